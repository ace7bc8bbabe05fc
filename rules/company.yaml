# Who is with whom, and how that starts and ends.
version: 1
rules:
  # benchmarks/encounters.py --fit chooses the thresholds of these three.
  - {infer: side by side, show: never, while: [{measure: distance, under: 0.9, soft: 0.12, smooth: 1.5s}]}
  - {infer: within a group, show: never, while: [{measure: distance, under: 2.0, soft: 0.15, smooth: 1.5s}]}
  - {infer: both going, show: never, while: [{measure: joint speed, over: 0.2, soft: 0.05, smooth: 0.6s}]}

  - infer: could be company
    show: never
    while:
      - all:
          - {measure: subject.pixels, over: 12}
          - {measure: object.pixels, over: 12}
          - any: [{measure: subject.size, under: 0.5, soft: 0.02}, {measure: subject.footing, over: 0.5}]
          - {not: subject.in a party}
          - {not: object.in a party}
          - any: [{not: same kind}, {measure: size ratio, over: 0.55, under: 1.8, soft: 0.06, smooth: 1.5s}]
  - {infer: on foot, show: never, subject: person, while: [{not: mounted}]}
  - {infer: in line, show: never, symmetric: true, while: [{measure: heading, over: 0.85, soft: 0.03}]}
  - infer: move with
    symmetric: true
    subject: &movers [not fixture, not belonging, not part]
    object: *movers
    sequence:
      - all:
          - could be company
          - both going
          - {measure: subject.sure speed, over: 0, soft: 0.03, smooth: 1s}
          - {measure: object.sure speed, over: 0, soft: 0.03, smooth: 1s}
          - {measure: speed ratio, over: 0.3, under: 3.3, soft: 0.05, smooth: 1s}
          - {measure: parting speed, under: 0.45, soft: 0.06}
          - any:
              - side by side
              - all: [within a group, {fact: same direction, smooth: 1.5s}, {not: {all: [in line, {not: next to}]}}]
              - all: [close by, same direction, {not: on foot}, {not: in line}]
        for: 2s
    weight: 0.9
    hides: [next to, approach, move away, follow, pass, walk]
    examples:
      - {subject: &walker {path: [[2, 6], [8, 6]]}, object: {path: [[2.2, 6.3], [8.2, 6.3]]}}
      - {fires: false, subject: *walker, object: {path: [[8, 6.3], [2, 6.3]]}}
  - infer: within talking distance
    description: Upright people have narrow boxes, so the same distance is more of their sizes.
    show: never
    while: [{any: [side by side, {all: [subject.upright, object.upright, {measure: distance, under: 1.5, soft: 0.1, smooth: 1.5s}]}]}]
  - infer: stand with
    name: stay together
    symmetric: true
    subject: person
    object: person
    while:
      - all:
          - could be company
          - within talking distance
          - {not: both going}
          - {measure: relative speed, under: 0.6, soft: 0.08}
    for: 1.5s
    max_gap: 1s
    weight: 0.85
    hides: [next to, stand, stop]
    examples:
      - {subject: &stander {path: [[5, 6]]}, object: {path: [[6, 6]]}}
      - {fires: false, subject: *stander, object: {path: [[8, 6]]}}
      - {fires: false, subject: *walker, object: {path: [[2.2, 6.3], [8.2, 6.3]]}}

  - {infer: together, show: never, while: [{any: [move with, stand with]}]}
  - infer: well apart
    show: never
    while: [{all: [could be company, {measure: distance, over: 2.3, soft: 0.15}]}]
  - infer: came from afar
    show: never
    sequence: [well apart, {fact: together, for: 1.5s}]
    max_gap: 4s
  - infer: meet
    symmetric: true
    subject: creature
    object: creature
    sequence:
      - {all: [approaching, next to], for: 0.1s}
      - {all: [came from afar, stand with], for: 0.8s}
    max_gap: 1s
    within: 2.5s
    hides: [next to, join]
    examples:
      - {lasts: 7s, subject: {path: [[2, 6], [6, 6], [6, 6]]}, object: {path: [[11, 6], [7, 6], [7, 6]]}}
      - {fires: false, subject: *walker, object: {path: [[8, 6.3], [2, 6.3]]}}
  - infer: join
    subject: creature
    object: creature
    sequence: [{all: [came from afar, approaching, heading for], for: 0.8s}, {fact: together, for: 1s}]
    max_gap: 1.5s
    within: 5s
    weight: 0.85
    hides: [join, approach]
    examples:
      - {lasts: 9s, subject: {path: [[1, 6], [7, 6], [11, 6]]}, object: {path: [[6, 6.2], [7.6, 6.2], [11.6, 6.2]]}}
      - {fires: false, subject: *walker, object: {path: [[8, 6.3], [2, 6.3]]}}
  - infer: split from
    subject: creature
    object: creature
    sequence:
      - {fact: together, for: 2s}
      - {all: [receding, subject.under way, {measure: heading, under: -0.2, soft: 0.1}], for: 0.6s}
      - {fact: well apart, for: 0.5s}
    max_gap: 2s
    within: 7s
    weight: 0.85
    hides: [split from, move away]
    examples:
      - {lasts: 8s, subject: {path: [[6, 6], [6, 6], [1, 6]]}, object: {path: [[7, 6]]}}
      - {fires: false, lasts: 8s, subject: {path: [[7, 6]]}, object: {path: [[6, 6], [6, 6], [1, 6]]}}

  - {infer: appear, show: never, while: [{measure: time in view, under: 0.5, soft: 0.05}]}
  - {infer: disappear, show: never, while: [{measure: time left, under: 0.5, soft: 0.05}]}
  - infer: brings
    description: It comes with them, or is first seen at their feet.
    show: never
    subject: person
    object: belonging
    while:
      - all:
          - {measure: gap, under: 0.2, soft: 0.05}
          - {measure: object.pixels, over: 7}
          - any: [object.appear, {all: [object.moving, subject.moving, same direction], for: 1s}]
  - infer: leave behind
    subject: person
    object: belonging
    sequence:
      - {fact: brings, for: 0.2s}
      - all:
          - {measure: object.pace, under: 0.25, soft: 0.04}
          - {measure: object.time left, over: 2}
          - any: [{measure: distance, over: 3, soft: 0.2}, subject.disappear]
        for: 0.3s
    max_gap: 10min
    weight: 0.8
    examples:
      - lasts: 9s
        subject: {path: [[2, 6], [6, 6], [10, 6], [14, 6]]}
        object: {label: suitcase, size: [0.5, 0.7], path: [[2.4, 6], [6.4, 6], [6.4, 6], [6.4, 6]]}
      - {fires: false, lasts: 9s, subject: {path: [[2, 6], [14, 6]]}, object: {label: suitcase, size: [0.5, 0.7], path: [[6.4, 6]]}}
