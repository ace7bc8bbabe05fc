version: 1
rules:
  - infer: turn back
    sequence: [going right, {all: [moving, {not: going right}]}]
    max_gap: 1s
