# How one object gets about. These are facts for other rules: `subject.walking`.
# Given tracks carry no camera motion, and cameras follow their subjects, so a still box does not
# rule motion out: each gait keeps a least score, which is higher for those who favour it.
version: 1
rules:
  - infer: on the go
    description: Going somewhere, or moving its limbs as if it were.
    show: never
    while:
      - any:
          - {measure: pace, over: 0.25, soft: 0.12}
          - {measure: restlessness, over: 0.3, soft: 0.1, weight: 0.6}
  - {infer: at rest, show: never, while: [{not: on the go}]}
  - {infer: hurrying, show: never, while: [{measure: pace, over: 2.4, soft: 0.6}]}
  - {infer: mounted, show: never, subject: person, while: [{anyone: astride}]}

  - infer: walk
    aliases: [walking]
    show: never
    subject: person
    while:
      - any: [on the go, 0.1]
      - {not: {fact: hurrying, weight: 0.7}}
      - {not: mounted}
      - any: [{measure: aspect, over: 1, soft: 0.25}, 0.2]
    examples:
      - {subject: {path: [[2, 6], [7, 6]]}}
      - {score: 0.7, subject: {path: [[2, 6], [5, 6]]}}
      - {fires: false, score: 0.3, subject: {path: [[2, 6]]}}
  - infer: stand
    aliases: [standing]
    show: never
    subject: person
    while:
      - any: [at rest, 0.49]
      - {not: {fact: mounted, weight: 0.85}}
      - any: [{measure: aspect, over: 1.82, soft: 0.25}, 0.25]
    examples:
      - {score: 0.7, subject: {path: [[2, 6]]}}
      - {fires: false, subject: {path: [[2, 6], [7, 6]]}}
  - infer: sit
    aliases: [sitting]
    show: never
    subject: person
    while:
      - any: [at rest, 0.3]
      - {measure: aspect, under: 1.8, soft: 0.18}
      - {not: {fact: mounted, weight: 0.7}}
    weight: 0.8
    examples:
      - {subject: {size: [1, 1.1], path: [[2, 6]]}}
      - {fires: false, score: 0.3, subject: {path: [[2, 6]]}}
  - {infer: lie, aliases: [lying], show: never, subject: person, while: [at rest, {measure: aspect, under: 0.55}]}
  - infer: run
    aliases: [running]
    show: never
    subject: person
    while: [hurrying, {not: mounted}]
    examples:
      - {lasts: 3s, score: 0.7, subject: {path: [[2, 6], [14, 6]]}}
      - {fires: false, score: 0.3, subject: {path: [[2, 6], [7, 6]]}}

  - each:
      habit:
        - {who: grazer, share: 1.0}
        - {who: prowler, share: 0.85}
        - {who: lounger, share: 0.87}
        - {who: sitter, share: 0.14}
        - {who: [monkey, panda], share: 0.3}
        - {who: fowl, share: 1.0}
    infer: stand
    show: never
    subject: $who
    while: [{any: [at rest, 0.4]}, {any: [{measure: aspect, over: 0.39, soft: 0.06}, 0.59]}, {any: [{measure: stature, over: 0.85, soft: 0.05}, 0.7]}]
    weight: $share
  - each:
      habit:
        - {who: grazer, share: 1}
        - {who: prowler, share: 1.0}
        - {who: lounger, share: 0.6}
        - {who: sitter, share: 0.7}
        - {who: [squirrel, monkey], share: 0.8}
        - {who: fowl, share: 1}
    infer: walk
    show: never
    subject: $who
    while: [{any: [on the go, 0.15]}, {not: {fact: hurrying, weight: 0.41}}, {any: [{measure: straightness, over: 0.6, soft: 0.1}, 0.7]}]
    weight: $share
  - each:
      habit:
        - {who: prowler, share: 0.14}
        - {who: lounger, share: 0.4}
        - {who: sitter, share: 1.0}
    infer: sit
    show: never
    subject: $who
    while: [{any: [at rest, 0.3]}, {any: [{measure: aspect, over: 0.45, soft: 0.2}, 0.4]}]
    weight: $share
  - each:
      habit:
        - {who: grazer, share: 0.3}
        - {who: cow, share: 0.5}
        - {who: prowler, share: 0.5}
        - {who: lounger, share: 1.0}
        - {who: sitter, share: 0.5}
        - {who: [lion, panda], share: 0.7}
    infer: lie
    show: never
    subject: $who
    while: [{any: [at rest, 0.15]}, {any: [{measure: aspect, under: 0.65, soft: 0.15}, 0.3]}]
    weight: $share
  - each:
      habit:
        - {who: [dog, horse, antelope, squirrel], share: 0.9}
        - {who: [grazer, prowler, lounger, sitter], share: 0.5}
    infer: run
    show: never
    subject: $who
    while: [{any: [{measure: pace, over: 2, soft: 0.8}, {measure: restlessness, over: 0.65, soft: 0.12, weight: 0.6}]}]
    weight: $share
  - each:
      habit:
        - {who: [two wheeler, board, horse, whale], share: 0.5}
        - {who: creature, share: 0.2}
    infer: jump
    aliases: [jumping]
    show: never
    subject: $who
    while: [{measure: restlessness, over: 0.45, soft: 0.15}, {measure: pace, over: 0.8, soft: 0.3}]
    weight: $share
  - {infer: creep, aliases: [creeping], show: never, subject: crawler, while: [{any: [on the go, 0.58]}], weight: 0.8}
  - {infer: lie, show: never, subject: crawler, while: [{any: [at rest, 0.4]}], weight: 0.95}
  - {infer: swim, aliases: [swimming], show: never, subject: swimmer, while: [1]}
  - {infer: swim, show: never, subject: [turtle, crocodile, duck], while: [0.25]}
  - {infer: fly, aliases: [flying], show: never, subject: airplane, while: [{any: [on the go, 0.87]}]}
  - {infer: fly, show: never, subject: bird, while: [{measure: pace, over: 1.5, soft: 0.5}], weight: 0.28}
  - {infer: move, show: never, subject: [vehicle, not airplane], while: [{any: [on the go, 0.5]}], weight: 0.9}
  - {infer: move, show: never, subject: [boat, train, two wheeler], while: [1]}
  - {infer: move, show: never, subject: airplane, while: [0.2]}
  - {infer: stop, aliases: [stopped], show: never, subject: [cabin, not airplane], while: [{any: [at rest, 0.45]}], weight: 1}
  - {infer: stop, show: never, subject: [two wheeler, airplane], while: [{any: [at rest, 0.2]}], weight: 0.4}
  - infer: passive
    description: It has no gait of its own, so its place is told without one.
    show: never
    while: [{any: [mounted, inert, 0.03]}]
  - {infer: inert, show: never, subject: [fixture, belonging], while: [1]}
