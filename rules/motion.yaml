# What one object does, as far as its box can tell. gaits.yaml has gentler facts of the same names,
# which other rules build on. These are strict, since the default graph shows them.
version: 1
rules:
  - infer: in full view
    description: Its feet are in the picture, and it is large enough for its shape to be trusted.
    show: never
    while: [{all: [{measure: footing, over: 0.5, soft: 0.1}, {measure: pixels, over: 28, soft: 2}]}]
  - {infer: steady shot, show: never, while: [{measure: sweep, under: 0.5, soft: 0.06, smooth: 2s}]}
  - infer: upright
    show: never
    while: [{measure: aspect, over: 1.75, soft: 0.12}]
  - infer: going somewhere
    show: never
    while: [{all: [clear, {measure: sure speed, over: 0.55, soft: 0.08}, {measure: straightness, over: 0.6, soft: 0.06}]}]
  - infer: keeping still
    show: never
    while: [{all: [{measure: speed, under: 0.16, soft: 0.03}, clear]}]

  - infer: walk
    name: walk along
    as fact: false
    subject: person
    while: [{all: [going somewhere, upright, {measure: pace, under: 3.2, soft: 0.15}, {not: mounted}], smooth: 0.6s}]
    for: 1.5s
    max_gap: 1s
    weight: &likely 0.88
    examples:
      - {subject: &walker {path: [[2, 6], [7, 6]]}}
      - {fires: false, subject: &stander {path: [[2, 6]]}}
  - infer: run
    name: run along
    as fact: false
    subject: person
    while: [{all: [going somewhere, in full view, {measure: pace, over: 3.2, soft: 0.15}, {measure: aspect, over: 1.2}, {not: mounted}]}]
    for: 1s
    weight: *likely
    hides: [walk]
    examples:
      - {lasts: 3s, subject: &runner {path: [[1, 6], [15, 6]]}}
      - {fires: false, subject: *walker}
  - each:
      gait:
        - {verb: walk, pace: {measure: pace, over: 0.25, under: 1.3, soft: 0.06}}
        - {verb: run, pace: {measure: pace, over: 1.7, soft: 0.15}}
    infer: $verb
    name: animals $verb
    as fact: false
    subject: [grazer, prowler, lounger]
    while: [{all: [$pace, clear, {measure: sure speed, over: 0.15, soft: 0.04}], smooth: 0.6s}]
    for: 1s
    weight: *likely
    examples:
      - {infer: walk, subject: {label: dog, size: [1, 0.7], path: [[2, 6], [5, 6]]}}
      - {infer: run, fires: false, subject: {label: dog, size: [1, 0.7], path: [[2, 6], [5, 6]]}}
  - infer: walk
    name: large animals amble
    as fact: false
    subject: grazer
    while:
      - all: [{measure: pace, over: 0.12, under: 0.3, soft: 0.02}, {measure: straightness, over: 0.68, soft: 0.03}, clear, {measure: sure speed, over: -0.04, soft: 0.02}]
        smooth: 1s
    for: 2s
    weight: *likely
    examples:
      - {subject: {label: cow, size: [2.4, 1.5], path: [[2, 6], [3.8, 6]]}}
      - {fires: false, subject: {label: cow, size: [2.4, 1.5], path: [[2, 6]]}}
  - infer: stand
    name: stand still
    as fact: false
    subject: person
    while: [{all: [keeping still, in full view, {measure: aspect, over: 2.2, soft: 0.1}, {not: mounted}, {measure: company, under: 2.5, soft: 0.15}], smooth: 0.6s}]
    for: 2.5s
    max_gap: 1s
    weight: 0.75
    examples:
      - {subject: *stander}
      - {fires: false, subject: *walker}
  - infer: stop
    name: come to a stop
    as fact: false
    subject: [creature, vehicle]
    sequence: [{fact: going somewhere, for: 1s}, {fact: keeping still, for: 1s}]
    max_gap: 1.5s
    within: 3.5s
    weight: *likely
    examples:
      - {lasts: 6s, subject: {path: [[2, 6], [6, 6], [6, 6]]}}
      - {fires: false, subject: *walker}
  - infer: turn
    description: It changes its course by a right angle or more.
    subject: [creature, vehicle]
    sequence: [{all: [{measure: turning, over: 0.6, soft: 0.06}, in full view, steady shot], for: 0.4s}]
    weight: 0.8
    examples:
      - {lasts: 8s, subject: {path: [[2, 6], [7, 6], [2, 6]]}}
      - {fires: false, lasts: 8s, subject: {path: [[2, 6], [12, 6]]}}
  - infer: jump
    name: jump up
    as fact: false
    subject: creature
    sequence: [{all: [{measure: lift, over: 0.3, soft: 0.03}, in full view, clear], for: 0.1s}]
    max_gap: 1s
    weight: 0.8
    hides: [walk, stand, turn]
    examples:
      - {lasts: 2.4s, subject: {path: [[5, 6], [5, 6], [5, 6], [5, 5.2], [5, 6], [5, 6], [5, 6]]}}
      - {fires: false, subject: {path: [[5, 6], [5, 5], [5, 6]]}}
  - infer: fall
    subject: person
    sequence:
      - {all: [upright, in full view], for: 0.5s}
      - {all: [{measure: sinking, over: 0.6, soft: 0.1}, in full view], for: 0.2s}
      - {all: [{measure: aspect, under: 0.85, soft: 0.08}, in full view], for: 0.5s}
    within: 3s
    weight: *likely
    hides: [walk, stand, stop, turn]
    examples:
      - {lasts: 2.4s, subject: {end_size: [1.8, 0.4], path: [[5, 6]]}, score: 0.3}
      - {fires: false, subject: *walker}
  - infer: drive
    name: drive along
    as fact: false
    subject: &motors [car, truck, bus, machine, golf cart]
    while: [{all: [clear, {measure: sure speed, over: 0.45, soft: 0.06}, {measure: straightness, over: 0.7, soft: 0.06}], smooth: 0.6s}]
    for: 1.5s
    max_gap: 1s
    weight: *likely
    examples:
      - {subject: &driving {label: car, size: [4, 1.5], path: [[3, 6], [13, 6]]}}
      - {fires: false, subject: &parked {label: car, size: [4, 1.5], path: [[3, 6]]}}
  - infer: park
    description: It drives up, and then stays. A car that was there all along has done nothing.
    subject: *motors
    sequence: [{measure: speed, over: 0.3, soft: 0.05, for: 1s}, {fact: keeping still, for: 15s}]
    max_gap: 3s
    within: 20s
    weight: 0.8
    hides: [stop]
    examples:
      - {lasts: 30s, subject: {label: car, size: [4, 1.5], path: [[3, 6], [10, 6], [10, 6], [10, 6], [10, 6], [10, 6], [10, 6]]}}
      - {fires: false, lasts: 30s, subject: *parked}
