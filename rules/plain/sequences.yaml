# Rules in the paper's form: a dynamic relation, and the static ones that it passes through.
# `train-sgg` teaches its LSTM from them. To match them as well, give this file to --rules.
version: 1
rules:
  - each:
      gait: &gaits
        - {gait: walk, who: [creature, not crawler, not swimmer]}
        - {gait: move, who: [vehicle, not airplane]}
        - {gait: fly, who: [airplane]}
      way:
        - {way: [left of, next to, right of]}
        - {way: [right of, next to, left of]}
        - {way: [left of, in front of, right of]}
        - {way: [right of, in front of, left of]}
        - {way: [left of, behind, right of]}
        - {way: [right of, behind, left of]}
        - {way: [behind, next to, in front of]}
        - {way: [in front of, next to, behind]}
    infer: $gait past
    subject: $who
    sequence: $way
    weight: &unsure 0.05
    show: ranked
  - each:
      gait: *gaits
      side: &sides [left of, right of, in front of, behind]
    infer: $gait toward
    subject: $who
    sequence: [$side, next to]
    weight: *unsure
    show: ranked
  - each: {gait: *gaits, side: *sides}
    infer: $gait away
    subject: $who
    sequence: [next to, $side]
    weight: *unsure
    show: ranked
  - each:
      change:
        - {verb: get on, way: [next to, ride]}
        - {verb: get off, way: [ride, next to]}
        - {verb: sit down on, way: [next to, sit on]}
        - {verb: stand up from, way: [sit on, next to]}
        - {verb: lie down on, way: [sit on, lie on]}
        - {verb: get up from, way: [lie on, sit on]}
        - {verb: grab, way: [next to, hold]}
        - {verb: release, way: [hold, next to]}
    infer: $verb
    subject: person
    sequence: $way
    weight: *unsure
    show: ranked
