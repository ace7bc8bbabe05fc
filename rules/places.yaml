# Where the subject is, in which gait: "walk left of", "sit above". For the long list.
# The facts named "... side" are gentler than the built-in ones, since ranking needs soft scores.
version: 1
rules:
  - infer: left side
    show: never
    while:
      - {measure: rightward, under: -0.55, soft: 0.18}
      - {not: {measure: nearer, over: 0.63, soft: 0.3, weight: 0.34}}
      - {not: {measure: nearer, under: -0.9, soft: 0.3, weight: 0.5}}
      - any: [{measure: gap, over: -0.4, soft: 0.15}, 0.85]
      - {not: {fact: mounting, weight: 0.7}}
  - {infer: right side, show: never, while: [{fact: left side, swap: true}]}
  - infer: near side
    description: Nearer to the camera, or ahead on the same course.
    show: never
    while:
      - any:
          - {measure: nearer, over: 0.35, soft: 0.07, weight: 0.8}
          - {product: [{measure: heading, under: -0.88, soft: 0.15}, {measure: alignment, over: 0.5, soft: 0.12}], weight: 0.5}
          - product: [{measure: nearer, over: 0.1, soft: 0.04}, {measure: gap, under: 0.0, soft: 0.15}]
            weight: 0.72
          - product: [{measure: nearer, over: 0.08, soft: 0.1}, {measure: size ratio, over: 1.3, soft: 0.2}]
            weight: 0.4
          - {product: [learned.in front of, {fact: learned.behind, swap: true}], weight: 0.7}
          - 0.07
      - any: [{measure: rightward, over: -2.5, under: 2.5, soft: 0.8}, 0.8]
      - {not: mounting}
  - {infer: far side, show: never, while: [{fact: near side, swap: true}]}
  - infer: close side
    show: never
    weight: 0.6
    while:
      - {measure: distance, under: 1.69, soft: 0.85}
      - any: [{measure: relative speed, under: 0.5, soft: 0.2}, 0.4]
      - any: [learned.next to, 0.55]
      - any: [{measure: alignment, over: 0.6, soft: 0.15}, 0.8]
      - {not: mounting}
  - infer: close side
    description: Aircraft count as side by side at a distance that walkers would not.
    show: never
    subject: airplane
    while: [{measure: gap, under: 0.88, soft: 0.2}, {measure: size ratio, over: 0.65, under: 1.5, soft: 0.1}]
  - infer: top side
    show: never
    while:
      - any:
          - astride
          - {product: [learned.on, overlapping], weight: 0.3}
          - {product: [{measure: headroom, over: 0.8, soft: 0.25}, {measure: nearer, under: -0.4, soft: 0.34}, {measure: rightward, over: -0.88, under: 0.7, soft: 0.54}], weight: 0.6}
  - {infer: under side, show: never, while: [{fact: top side, swap: true}]}
  - infer: shifting
    description: Their places change, or they travel as one; no camera's motion fakes that.
    show: never
    while: [{any: [{measure: relative speed, over: 0.08, soft: 0.05}, mounting, {fact: same direction, weight: 0.6}, 0.4], smooth: 2s}]
  - infer: noticed
    description: People speak first of what is large in the picture.
    show: never
    while:
      - any: [{measure: subject.size, over: 0.15, soft: 0.06}, 0.7]
      - any: [{measure: object.size, over: 0.15, soft: 0.06}, 0.7]
      - any: [{measure: gap, under: 3, soft: 1}, 0.85]
  - {infer: mounting, show: never, while: [{any: [astride, {fact: astride, swap: true}]}]}

  - each:
      gait:
        - {gait: stand, bearing: 1, share: 1}
        - {gait: sit, bearing: 1, share: 1}
        - {gait: lie, bearing: 1, share: 0.9}
        - {gait: stop, bearing: 1, share: 0.95}
        - {gait: walk, bearing: shifting, share: 0.6}
        - {gait: run, bearing: shifting, share: 0.55}
        - {gait: jump, bearing: shifting, share: 0.43}
        - {gait: creep, bearing: shifting, share: 0.6}
        - {gait: move, bearing: {product: [shifting, {any: [{measure: gap, over: 0.28, soft: 0.33}, 0.55]}]}, share: 0.9}
        - {gait: swim, bearing: 1, share: 1}
        - {gait: fly, bearing: 1, share: 0.45}
      place: &places
        - {place: left of, side: left side}
        - {place: right of, side: right side}
        - {place: in front of, side: near side}
        - {place: behind, side: far side}
        - {place: next to, side: close side}
        - {place: above, side: top side}
        - {place: beneath, side: under side}
    infer: $gait $place
    show: ranked
    while: [{fact: subject.$gait, smooth: 1s}, {fact: $side, smooth: 1s}, $bearing, noticed]
    weight: $share
    max_gap: 1s
    examples:
      - {infer: walk left of, score: 0.2, subject: {path: [[1, 6], [6, 6]]}, object: {path: [[9, 6]]}}
      - {infer: walk right of, fires: false, score: 0.1, subject: {path: [[1, 6], [6, 6]]}, object: {path: [[9, 6]]}}
      - {infer: stand behind, score: 0.2, subject: {path: [[5, 5]]}, object: {path: [[5, 6.5]]}}
      - {infer: walk behind, fires: false, score: 0.1, subject: {path: [[5, 5]]}, object: {path: [[5, 6.5]]}}
  - each: {place: *places}
    infer: $place
    show: ranked
    while: [subject.passive, {fact: $side, smooth: 1s}]
    weight: 0.55
    max_gap: 1s
    examples:
      - {infer: left of, score: 0.2, subject: {label: chair, path: [[3, 6]]}, object: {path: [[6, 6]]}}
      - {infer: left of, fires: false, score: 0.1, subject: {label: chair, path: [[9, 6]]}, object: {path: [[6, 6]]}}

  - each: {seated: [{gait: sit, share: 1}, {gait: stand, share: 0.3}]}
    infer: $gait above
    show: ranked
    while: [{fact: astride, smooth: 1s}]
    weight: $share
    max_gap: 1s
    examples:
      - {infer: sit above, subject: {path: [[5, 5.6]]}, object: {label: horse, size: [2.4, 1.7], path: [[5, 6.3]]}}
      - {infer: sit above, fires: false, subject: {path: [[8, 6.3]]}, object: {label: horse, size: [2.4, 1.7], path: [[5, 6.3]]}}
  - each: {carrying: [{gait: move, share: 0.9}, {gait: walk, share: 0.7}, {gait: run, share: 0.7}, {gait: jump, share: 0.7}]}
    infer: $gait beneath
    show: ranked
    while: [{fact: subject.$gait, smooth: 2s}, {fact: astride, swap: true, smooth: 1s}]
    weight: $share
    max_gap: 1s
    examples:
      - {infer: move beneath, score: 0.3, subject: &bike {label: bicycle, size: [1.7, 1.1], path: [[3, 6], [9, 6]]}, object: {path: [[3, 5.7], [9, 5.7]]}}
      - {infer: move beneath, score: 0.1, fires: false, subject: *bike, object: {path: [[12, 6]]}}
  - each: {within: [{gait: sit, share: 1}, {gait: stand, share: 0.1}, {gait: lie, share: 0.05}]}
    infer: $gait inside
    show: ranked
    subject: creature
    object: cabin
    while: [inside]
    weight: $share
    examples:
      - {infer: sit inside, subject: {size: [0.5, 0.6], path: [[5, 5.3]]}, object: {label: car, size: [4, 1.5], path: [[5, 6]]}}
      - {infer: sit inside, fires: false, subject: {path: [[9, 6]]}, object: {label: car, size: [4, 1.5], path: [[5, 6]]}}
  - infer: inside
    show: ranked
    while: [inside]
    weight: 0.2
    examples:
      - {score: 0.1, subject: &ball {label: ball, size: [0.3, 0.3], path: [[5, 5.5]]}, object: {label: car, size: [4, 1.5], path: [[5, 6]]}}
      - {score: 0.1, fires: false, subject: *ball, object: {label: car, size: [4, 1.5], path: [[9, 6]]}}

  - each:
      compared:
        - {word: larger, by: {measure: size ratio, over: 1.5, soft: 0.19}}
        - {word: taller, by: {measure: height ratio, over: 1.4, soft: 0.15}}
    infer: $word
    show: ranked
    while:
      - {all: [$by], smooth: 4s}
      - any: [{measure: upward, over: -0.14, soft: 0.05}, 0.14]
      - {not: mounting}
      - any: [{not: same kind}, 0.7]
      - any: [{measure: subject.size, over: 0.25, soft: 0.04}, 0.35]
      - any: [{measure: gap, under: 0.14, soft: 0.12}, 0.65]
      - any: [{measure: nearer, under: 0.8, soft: 0.12}, 0.85]
      - any: [{measure: object.size, over: 0.07, soft: 0.02}, 0.7]
    weight: 0.7
    max_gap: 2s
    examples:
      - {score: 0.05, subject: {path: [[5, 6]]}, object: {label: dog, size: [0.9, 0.6], path: [[6, 6]]}}
      - {fires: false, score: 0.03, subject: {path: [[5, 6]]}, object: {path: [[6, 6]]}}
  - infer: faster
    show: ranked
    while: [faster, subject.on the go]
    weight: 0.02
    examples:
      - {score: 0.015, subject: {path: [[1, 6], [9, 6]]}, object: {path: [[4, 7], [7, 7]]}}
      - {score: 0.01, fires: false, subject: {path: [[4, 7], [7, 7]]}, object: {path: [[1, 6], [9, 6]]}}
