# What the default graph says about things that move among each other.
# These rules are strict: a person who watches the clip should agree with each.
version: 1
rules:
  - infer: clear
    description: Its box shows how it moves, as it is no speck, no close-up and no glimpse.
    show: never
    while:
      - all:
          - {measure: pixels, over: 20, soft: 1.5}
          - {measure: duration, over: 0.9, soft: 0.05}
          - any: [{measure: size, under: 0.42, soft: 0.02}, {measure: footing, over: 0.5, soft: 0.1}]
  - {infer: bears, show: never, subject: mount, object: creature, while: [{fact: astride, swap: true}, {measure: rightward, over: -0.55, under: 0.55, soft: 0.04}]}
  - {infer: rides in, show: never, subject: creature, object: cabin, while: [{all: [inside, {measure: nearer, under: -0.15, soft: 0.05}]}]}
  - infer: in a party
    description: A ridden bicycle, or a passenger. Its encounters are said of the rider, or the car.
    show: never
    while: [{any: [{anyone: bears}, {anyone: rides in}], smooth: 2s}]
  - infer: under way
    show: never
    subject: [not fixture, not belonging, not part]
    while: [{all: [{measure: sure speed, over: 0.4, soft: 0.08}, clear, {not: in a party}]}]
  - infer: comparable
    description: Two of a kind that differ much in size are far apart, whatever their boxes say.
    show: never
    while:
      - all:
          - object.clear
          - {not: object.in a party}
          - any: [{not: same kind}, {measure: size ratio, over: 0.55, under: 1.8, soft: 0.06}]
  - each: {kind: [person, cabin]}
    infer: same kind
    show: never
    subject: $kind
    object: $kind
    while: [1]
  - {infer: near, show: never, while: [{all: [{measure: distance, under: 2.8, soft: 0.25}, comparable]}]}
  - {infer: heading for, show: never, while: [{all: [subject.under way, {measure: heading, over: 0.6, soft: 0.1}]}]}
  - {infer: heading off, show: never, while: [{all: [subject.under way, {measure: heading, under: -0.6, soft: 0.1}]}]}

  - infer: in a crowd
    description: Here everyone nears and leaves someone all the time, which is not worth saying.
    show: never
    while: [{measure: traffic, over: 2.3, soft: 0.15}]
  - infer: in range
    show: never
    symmetric: true
    while:
      - any:
          - {measure: distance, under: 3.5, soft: 0.2}
          - all: [{measure: distance, under: 7, soft: 0.2}, {not: subject.in a crowd}]
  - infer: close by
    show: never
    while:
      - all:
          - near
          - any: [{measure: distance, under: 2.0, soft: 0.15}, {not: subject.in a crowd}]

  - infer: coming up
    show: never
    while: [{all: [in range, {measure: closing speed, over: 0.12, soft: 0.04}, {measure: lead, under: -0.3}]}]
  - infer: going on
    show: never
    while: [{all: [in range, {measure: closing speed, under: -0.12, soft: 0.04}, {measure: lead, over: 0.3}]}]
  - infer: abreast
    description: Level with the object, and not just turning back from it.
    show: never
    while:
      - all:
          - close by
          - any:
              - {measure: side change, over: 0, soft: 0.12}
              - all: [{measure: lead, over: -0.35, under: 0.35}, subject.under way, steady]
  - {infer: steady, show: never, while: [{measure: straightness, over: 0.7, soft: 0.05}]}
  - infer: pass
    object: &others [not belonging, not part]
    sequence:
      - coming up
      - {fact: abreast, for: 0.1s}
      - going on
    while: [subject.under way, {any: [{measure: speed ratio, over: 0.8, soft: 0.1}, 0.7]}]
    hides: [pass, approach, move away, next to]
    examples:
      - {subject: &walker {path: [[2, 6], [8, 6]]}, object: {path: [[5, 6.3]]}}
      - {fires: false, subject: {path: [[5, 6.3]]}, object: *walker}
      - {fires: false, subject: {path: [[2, 6], [4.5, 6], [2, 6]]}, object: {path: [[5.3, 6]]}}

  - infer: singled out
    show: never
    while:
      - all:
          - in range
          - comparable
          - {not: subject.in a crowd}
          - {not: object.in a crowd}
          - {measure: subject.sweep, under: 1.0, soft: 0.1}
  - infer: a few steps off
    show: never
    while: [{measure: distance, under: 3.2, soft: 0.2}]
  - {infer: arriving, show: never, sequence: [approaching, a few steps off]}
  - {infer: departing, show: never, sequence: [a few steps off, receding]}
  - infer: approach
    object: *others
    sequence: [{all: [approaching, heading for, arriving, singled out], for: 1.2s}]
    hides: [approach]
    examples:
      - {subject: *walker, object: {path: [[9, 6]]}}
      - {fires: false, subject: {path: [[9, 6]]}, object: *walker}
  - infer: move away
    object: *others
    sequence: [{all: [receding, heading off, departing, singled out], for: 1.2s}]
    hides: [move away]
    examples:
      - {subject: *walker, object: {path: [[1, 6]]}}
      - {fires: false, subject: *walker, object: {path: [[9, 6]]}}

  - infer: follow
    inverse: lead
    sequence:
      - all:
          - subject.under way
          - object.under way
          - comparable
          - {measure: alignment, over: 0.85, soft: 0.04}
          - {measure: heading, over: 0.85, soft: 0.03}
          - {measure: distance, over: 1.5, under: 6, soft: 0.25}
          - {measure: speed ratio, over: 0.6, under: 1.6, soft: 0.08}
        for: 2s
    hides: [approach, move away]
    examples:
      - {subject: *walker, object: {path: [[5, 6], [11, 6]]}}
      - {fires: false, subject: {path: [[5, 6], [11, 6]]}, object: *walker}

  - infer: next to
    symmetric: true
    subject: [creature]
    object: *others
    while:
      - all:
          - next to
          - subject.clear
          - comparable
          - {not: subject.in a party}
          - {measure: relative speed, under: 1.0, soft: 0.1}
          - not: {all: [subject.under way, object.under way]}
          - {measure: overlap, under: 0.75, soft: 0.05}
    for: 2s
    weight: 0.8
    examples:
      - {subject: {path: [[5, 6]]}, object: {path: [[6, 6]]}}
      - {fires: false, subject: {path: [[5, 4]]}, object: {path: [[6, 6]]}}

  - infer: overtake
    show: ranked
    sequence: [{all: [pass, same direction, faster, object.moving]}]
    examples:
      - {subject: {path: [[1, 6], [11, 6]]}, object: {path: [[4, 6.3], [8, 6.3]]}}
      - {fires: false, subject: *walker, object: {path: [[8, 6.3], [2, 6.3]]}}
