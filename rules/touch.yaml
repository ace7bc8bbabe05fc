# Two people who touch. A still picture shows that they do, and their boxes show how.
version: 1
rules:
  - {infer: rooted, show: never, while: [{measure: joint speed, under: 0.2, soft: 0.03, smooth: 1s}]}
  - infer: embraced
    show: never
    subject: person
    object: person
    sequence: [{all: [comparable, {measure: gap, under: -0.25, soft: 0.04}, rooted], for: 0.6s}]
    examples:
      - {subject: &stander {path: [[5, 6]]}, object: {path: [[5.2, 6]]}}
      - {fires: false, subject: *stander, object: {path: [[6, 6]]}}
  - infer: clasped
    show: never
    subject: person
    object: person
    sequence: [{all: [comparable, {measure: gap, under: 0.08, soft: 0.02}, rooted, {not: round a hug}], for: 0.8s}]
    examples:
      - {subject: *stander, object: {path: [[5.65, 6]]}}
      - {fires: false, subject: *stander, object: {path: [[5.2, 6]]}}
  - infer: thrown off
    show: never
    subject: person
    object: person
    sequence:
      - {all: [comparable, {measure: gap, under: 0.07, soft: 0.015}, {measure: joint speed, over: 0.2, soft: 0.03}], for: 0.2s}
      - {all: [{measure: gap, over: 0.05, soft: 0.03}, {measure: object.speed, over: 0.7, soft: 0.06}, {measure: speed ratio, under: 1}, {not: round a hug}], for: 0.1s}
    within: 1.5s
    examples:
      - {lasts: 2s, subject: {path: [[4, 6], [5, 6], [5.2, 6]]}, object: {path: [[5.4, 6], [5.4, 6], [7.4, 6]]}}
      - {fires: false, subject: *stander, object: {path: [[5.2, 6]]}}
  - each:
      touch: [{name: hug, how: embraced}, {name: handshake, how: clasped}, {name: push, how: thrown off}]
    infer: round a $name
    description: The arms that reach out for it, and let go, look like those of a blow.
    show: never
    symmetric: true
    sequence: [{score: 1, for: 0.1s}, {fact: $how, for: 0.1s}, {score: 1, for: 0.1s}]
    within: 6s
  - infer: going past
    show: never
    subject: person
    object: person
    while: [{all: [{measure: side change, over: 0.1, soft: 0.05}, {measure: distance, under: 2.5}, {not: round a hug}]}]
  - infer: in passing
    description: Their boxes touch because one walks behind the other, or both walk on.
    show: never
    symmetric: true
    while:
      - any:
          - just by
          - all: [{measure: subject.pace, over: 0.75, soft: 0.05, smooth: 2s}, {measure: subject.straightness, over: 0.75, soft: 0.03}]
  - {infer: just by, show: never, sequence: [{score: 1, for: 0.1s}, {fact: going past, for: 0.2s}, {score: 1, for: 0.1s}], within: 5s}
  - {infer: in contact, show: never, symmetric: true, while: [does to.interact with someone, {not: in passing}]}
  - each:
      touch:
        - {verb: hug, how: embraced, mutual: true}
        - {verb: shake hands with, how: clasped, mutual: true}
        - {verb: push, how: thrown off, mutual: false}
    infer: $verb
    name: $verb by touch
    subject: person
    object: person
    symmetric: $mutual
    as fact: false
    while: [{all: [$how, in contact]}]
    hides: [$verb someone, interact with, interact with someone, next to, stand with, meet, stand, stop, walk]
