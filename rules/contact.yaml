# Riding, resting on and holding, and the changes into and out of them.
version: 1
rules:
  - infer: astride
    description: Over the middle of something ridden, with the head above it and the feet no lower.
    show: never
    subject: [person, dog, bear, monkey]
    object: mount
    while:
      - all:
          - {measure: gap, under: -0.15, soft: 0.08}
          - {measure: upward, over: 0.08, soft: 0.05}
          - {measure: nearer, under: -0.02, soft: 0.04}
          - {measure: rightward, over: -0.55, under: 0.55, soft: 0.1}
          - {measure: size ratio, over: 0.25, under: 4, soft: 0.05}
  - infer: ride
    inverse: ridden by
    subject: person
    object: mount
    while: [{all: [astride, {any: [learned.ride, learned.on, learned.sit on]}], smooth: 0.6s}, {measure: relative speed, under: 1.3, soft: 0.2}]
    max_gap: 1s
    hides: [next to, move with, follow, pass, approach, move away, meet, sit on, ride, walk, run, stand, sit, jump, turn]
    examples:
      - {subject: &rider {path: [[3, 5.7], [9, 5.7]]}, object: &bike {label: bicycle, size: [1.7, 1.1], path: [[3, 6], [9, 6]]}}
      - {fires: false, subject: {path: [[6, 6]]}, object: &parked {label: bicycle, size: [1.7, 1.1], path: [[5, 6]]}}
  - infer: drive
    show: ranked
    subject: person
    object: cabin
    while: [inside, {any: [object.on the go, 0.5]}]
    weight: 0.7
    examples:
      - {subject: {size: [0.5, 0.6], path: [[3, 5.3], [12, 5.3]]}, object: &car {label: car, size: [4, 1.5], path: [[3, 6], [12, 6]]}}
      - {fires: false, subject: {path: [[3, 8]]}, object: *car}

  - infer: resting on
    show: never
    subject: creature
    object: seat
    while:
      - all:
          - {measure: overlap, over: 0.35, soft: 0.08}
          - {measure: nearer, under: 0.25, over: -1.0, soft: 0.06}
          - {measure: rightward, over: -0.8, under: 0.8, soft: 0.1}
          - {measure: size ratio, under: 2.0, soft: 0.15}
          - {not: moving}
  - infer: sit on
    subject: creature
    object: seat
    while: [{all: [resting on, learned.sit on, {measure: aspect, over: 0.75, under: 1.9, soft: 0.1}]}]
    for: 1s
    hides: [next to, sit, stand]
    examples:
      - {subject: &seated {size: [0.8, 1.3], path: [[5, 6]]}, object: &couch {label: couch, size: [2.2, 1], path: [[5, 6]]}}
      - {fires: false, subject: {path: [[8, 6]]}, object: *couch}
  - infer: lie on
    show: ranked
    while: [resting on, {measure: aspect, under: 0.7, soft: 0.08}]
    examples:
      - {subject: {size: [1.8, 0.5], path: [[5, 5.6]]}, object: *couch}
      - {fires: false, subject: *seated, object: *couch}
  - infer: stand on
    show: ranked
    subject: creature
    object: [seat, board, table]
    while: [{measure: gap, under: 0.05, soft: 0.03}, above, {measure: overlap, under: 0.3}, {measure: aspect, over: 1.6}]
    weight: 0.7
    examples:
      - {subject: {path: [[5, 5.1]]}, object: *couch}
      - {fires: false, subject: *seated, object: *couch}

  - infer: in hand
    show: never
    subject: person
    object: belonging
    while:
      - all:
          - {measure: overlap, swap: true, over: 0.3, soft: 0.1}
          - {measure: size ratio, over: 1.2, under: 14, soft: 0.2}
          - {measure: nearer, over: -0.1, soft: 0.05}
  - infer: hold
    inverse: held by
    subject: person
    object: [belonging, not tie, not backpack]
    while:
      - all: [in hand, learned.hold, {measure: object.pixels, over: 10}]
      - {measure: relative speed, under: 1.0, soft: 0.2}
    for: 1s
    examples:
      - {subject: &still {path: [[5, 6]]}, object: {label: cup, size: [0.2, 0.2], path: [[5.25, 5.1]]}}
      - {fires: false, subject: *still, object: {label: cup, size: [0.2, 0.2], path: [[7, 5.1]]}}
  - infer: carry
    object: bag
    sequence: [{all: [in hand, subject.under way, same direction, {measure: object.pixels, over: 16}], for: 1.5s}]
    hides: [hold]
    examples:
      - {subject: {path: [[3, 6], [8, 6]]}, object: {label: handbag, size: [0.5, 0.5], path: [[3.2, 5.4], [8.2, 5.4]]}}
      - {fires: false, subject: {path: [[3, 6], [8, 6]]}, object: {label: handbag, size: [0.5, 0.5], path: [[5, 6]]}}

  - infer: apart
    show: never
    while: [{measure: gap, over: 0.05, soft: 0.04}]
  - {infer: aboard, show: never, while: [{any: [astride, sit on, lie on, drive]}]}
  - infer: alongside
    show: never
    while: [{all: [near, {not: astride}, {not: resting on}, {not: inside}]}]
  - each:
      change:
        - {verb: get on, before: alongside, after: aboard}
        - {verb: get off, before: aboard, after: alongside}
        - {verb: fall off, before: astride, after: {all: [alongside, subject.lie]}}
        - {verb: sit down on, before: alongside, after: sit on}
        - {verb: stand up from, before: sit on, after: alongside}
        - {verb: lie down on, before: sit on, after: lie on}
        - {verb: get up from, before: lie on, after: sit on}
        - {verb: grab, before: apart, after: hold}
        - {verb: release, before: hold, after: apart}
        - {verb: lift, before: {all: [in hand, {not: object.moving}]}, after: {all: [in hand, {measure: object.rise, over: 0.5}]}}
        - {verb: throw, before: in hand, after: {all: [apart, {measure: object.speed, over: 6}]}}
        - {verb: catch, before: {all: [apart, {measure: object.speed, over: 6}]}, after: in hand}
    infer: $verb
    show: ranked
    sequence: [$before, $after]
    max_gap: 1s
    within: 3s
    weight: 0.6
    examples:
      - {infer: get on, score: 0.4, subject: &mounting {path: [[2, 6], [3.6, 6], [5, 5.7], [5, 5.7]]}, object: *parked}
      - {infer: get off, score: 0.4, fires: false, subject: *mounting, object: *parked}
      - {infer: release, score: 0.4, subject: {path: [[5, 6], [5, 6], [8, 6]]}, object: {label: cup, size: [0.2, 0.2], path: [[5.2, 5.1]]}}
