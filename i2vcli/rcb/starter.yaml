version: 1

# Labels that belong together. A rule can name the group in their place.
groups:
  pet: [dog, cat]

# Parts of the picture, as corners in fractions of its width and height. Each zone gets the
# shipped rules enter, leave, cross and wait in.
# zones:
#   door: [[0.1, 0.2], [0.3, 0.2], [0.3, 0.9], [0.1, 0.9]]
#   gate: [[0.7, 0.1], [0.7, 0.9]]  # Two points make a line. `i2v view VIDEO` lets you draw both.

# Shipped rules to switch off; `i2v rules list` names them.
# disable: [follow]

rules:
  - infer: leave together
    symmetric: true
    subject: [person]
    object: [person, pet]
    sequence:
      - approaching
      - {all: [next to, same direction, subject.moving, object.moving], for: 2s}
    max_gap: 3s
    # Scenes for `i2v rules test`, on a stage of 16 by 9. A path lists where the feet are.
    examples:
      - lasts: 8s
        subject: {path: [[1, 6], [6, 6], [11, 6]]}
        object: {path: [[12, 6], [7, 6], [12, 6]]}
      - fires: false
        subject: {path: [[2, 6], [8, 6]]}
        object: {path: [[8, 6], [2, 6]]}
