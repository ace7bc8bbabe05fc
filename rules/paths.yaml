# Which way the subject goes, in which gait: "walk past", "fly toward". For the long list.
version: 1
rules:
  - infer: closing in
    show: never
    while:
      - {measure: closing speed, over: 0.4, soft: 0.29}
      - any: [{measure: heading, over: 0.4, soft: 0.12}, 0.32]
      - any: [{measure: speed ratio, over: 1, soft: 0.3}, 0.7]
      - any: [{measure: distance, under: 4, soft: 1}, 0.7]
      - any: [{measure: alignment, under: 0.6, soft: 0.15}, 0.7]
  - infer: drawing off
    show: never
    while:
      - {measure: closing speed, under: -0.1, soft: 0.29}
      - any: [{measure: heading, under: -0.4, soft: 0.32}, 0.15]
      - any: [{measure: speed ratio, over: 1, soft: 0.3}, 0.7]
      - any: [{measure: distance, under: 2.8, soft: 1}, 0.7]
      - any: [{measure: alignment, under: 0.42, soft: 0.15}, 0.7]
  - infer: going by
    show: never
    while:
      - {measure: side change, over: -0.5, soft: 0.2}
      - any: [{measure: speed ratio, over: 1.2, soft: 0.19}, 0.59]
      - any: [{measure: alignment, under: -0.02, soft: 0.2}, 0.7]
      - any: [{measure: relative speed, over: 0.3, soft: 0.15}, 0.7]
      - any: [{measure: object.company, over: 1.7, soft: 0.33}, 0.7]
      - {not: mounting}
  - infer: going by
    description: Coming up to the object and going on beyond it, along its own course.
    show: never
    sequence: [{measure: lead, under: -0.3, soft: 0.15}, {measure: lead, over: 0.3, soft: 0.26}]
    while: [{measure: relative speed, over: 0.5, soft: 0.2}, {not: mounting}]
    within: 4s
    weight: 0.14
  - infer: in step
    show: never
    while:
      - {measure: distance, under: 3.0, soft: 1.0}
      - {measure: relative speed, under: 0.7, soft: 0.48}
      - any: [{measure: alignment, over: 0.5, soft: 0.2}, 1]
      - {measure: size ratio, over: 0.24, under: 2.73, soft: 0.12}
      - {not: mounting}

  - each:
      gait:
        - {gait: walk, word: "walk "}
        - {gait: run, word: "run "}
        - {gait: jump, word: "jump "}
        - {gait: creep, word: "creep "}
        - {gait: swim, word: "swim "}
        - {gait: fly, word: "fly "}
        - {gait: move, word: "move "}
        - {gait: passive, word: ""}
      path:
        - {path: toward, fact: closing in, share: 0.35}
        - {path: away, fact: drawing off, share: 0.35}
        - {path: past, fact: going by, share: 0.72}
    infer: $word$path
    show: ranked
    sequence: [{fact: $fact, smooth: 1s, for: 0.5s}]
    while: [subject.$gait, noticed]
    weight: $share
    examples:
      - {infer: walk toward, score: 0.08, subject: &walker {path: [[2, 6], [7, 6]]}, object: {path: [[9, 6]]}}
      - {infer: walk away, score: 0.03, fires: false, subject: *walker, object: {path: [[9, 6]]}}
      - {infer: walk away, score: 0.06, subject: *walker, object: {path: [[1, 6]]}}
      - {infer: walk past, score: 0.08, subject: *walker, object: {path: [[4.5, 6.2]]}}
      - {infer: walk past, score: 0.05, fires: false, subject: *walker, object: {path: [[11, 6]]}}

  - each:
      company:
        - {gait: walk, share: 0.32}
        - {gait: run, share: 0.45}
        - {gait: jump, share: 0.3}
        - {gait: swim, share: 0.8}
        - {gait: move, share: 0.45}
        - {gait: stand, share: 0.08}
        - {gait: lie, share: 0.08}
        - {gait: stop, share: 0.02}
    infer: $gait with
    show: ranked
    while: [{all: [subject.$gait, object.$gait]}, in step, noticed, {any: [{measure: subject.company, over: 0.5, soft: 0.1}, 0.55]}]
    weight: $share
    max_gap: 1s
    examples:
      - {infer: walk with, score: 0.08, subject: *walker, object: {path: [[2.8, 6], [7.8, 6]]}}
      - {infer: walk with, score: 0.05, fires: false, subject: *walker, object: {path: [[9, 6]]}}
  - infer: fly with
    description: Flocks and formations keep wider distances than walkers do.
    show: ranked
    while: [{all: [subject.fly, object.fly]}, {measure: size ratio, over: 0.65, under: 1.5, soft: 0.1}]
    max_gap: 1s
    examples:
      - {score: 0.3, subject: &plane {label: airplane, size: [2, 1], path: [[2, 3], [12, 3]]}, object: {label: airplane, size: [2, 1], path: [[2, 6], [12, 6]]}}
      - {score: 0.1, fires: false, subject: *plane, object: *walker}

  - each:
      pursuit:
        - {verb: follow, gait: on the go, share: 0.21}
        - {verb: chase, gait: run, share: 0.25}
    infer: $verb
    name: $verb loosely
    show: ranked
    subject: [not fixture, not belonging]
    object: [not fixture]
    sequence:
      - product:
          - {measure: heading, over: 0.8, soft: 0.1}
          - {measure: alignment, over: 0.5, soft: 0.12}
          - {measure: gap, over: -0.1, soft: 0.15}
        for: 0.8s
    while: [subject.$gait]
    weight: $share
    examples:
      - {infer: follow, score: 0.1, subject: *walker, object: {path: [[5, 6], [10, 6]]}}
      - {fires: false, score: 0.05, subject: *walker, object: {path: [[1, 6], [4, 6]]}}
