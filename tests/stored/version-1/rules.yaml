version: 1
groups: {walker: [person]}
zones: {lawn: [[0.4, 0.3], [0.8, 0.3], [0.8, 0.6], [0.4, 0.6]]}
disable: [follow]
rules:
  - infer: leave together
    subject: walker
    object: walker
    symmetric: true
    sequence: [next to, {fact: move with, for: 2s}]
    hides: [move with]
  - infer: stroll in
    while: [in zone, under way, clear, {not: in a crowd}, {measure: company, under: 9}]
  - infer: lean on
    while: [learned.on, overlapping]
