version: 1
groups: {worker: [person]}
zones: {door: [[0.1, 0.2], [0.3, 0.2], [0.3, 0.9], [0.1, 0.9]]}
disable: [follow]
rules:
  - name: walk-past
    infer: walk past
    subject: [worker, animal]
    sequence: [approaching, next to, receding]
    while: [subject.walking]
    within: 8s
  - infer: meet
    symmetric: true
    sequence:
      - approaching
      - {all: [next to, {not: subject.moving}], for: 2s}
    max_gap: 1s
  - infer: enter
    zone: door
    sequence: [{not: in zone}, in zone]
  - infer: get up from
    sequence: [lie on, sit on]
