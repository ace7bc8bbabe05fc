# These hold for each zone that a rule file names under `zones:`.
version: 1
rules:
  - infer: enter
    subject: &movers [not fixture, not belonging, not part]
    sequence: [{fact: entering zone, for: 0.1s}]
    examples:
      - {zone: &middle [[0.4, 0], [0.6, 0], [0.6, 1], [0.4, 1]], subject: &arriving {path: [[3, 6], [8, 6]]}}
      - {fires: false, zone: *middle, subject: &leaving {path: [[8, 6], [13, 6]]}}
  - infer: leave
    subject: *movers
    sequence: [{fact: leaving zone, for: 0.1s}]
    examples:
      - {zone: *middle, subject: *leaving}
      - {fires: false, zone: *middle, subject: *arriving}
  - infer: cross
    description: In on one side, and out on another.
    subject: *movers
    sequence: [{fact: crossing zone, for: 0.1s}]
    examples:
      - {zone: *middle, subject: {path: [[4, 6], [12, 6]]}}
      - {fires: false, zone: *middle, subject: {path: [[4, 6], [8, 6], [4, 6]]}}
  - infer: wait in
    subject: *movers
    while: [in zone, {not: moving}]
    for: 3s
    examples:
      - {zone: *middle, subject: {path: [[8, 6]]}}
      - {fires: false, zone: *middle, subject: {path: [[3, 6]]}}
