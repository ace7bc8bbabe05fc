# What must and must not be in the default graph of each real clip.
# Model-labelled from contact sheets of the frames, without sight of i2v's output.
# The three long clips are labelled for their first seconds only.
#
# An actor is a label, or [label, seconds, x, y]: whatever is at that point of the picture then.
# An event is [subject, predicates, object, from seconds, to seconds]; "a|b" accepts either,
# and "~" before the predicates accepts either direction. "*" is anything.
clips/dog-fetch-720p.mp4:
  must:
    - [dog, move away, person, 1.0, 2.6]
    - [dog, approach|meet, person, 3.4, 5.2]
    - [dog, move away, person, 5.8, 7.2]
    - [dog, approach|meet, person, 7.4, 9.4]
    - [dog, ~next to|meet, person, 4.8, 6.0]
  never:
    - ["*", ride|sit on|follow|chase, "*", 0, 10]
    - [dog, ~pass|move with, person, 0, 10]
    - [person, approach|move away, dog, 1.5, 4.2]
clips/two-cars-pass.mp4:
  actors: {white: ["*", 4.5, 0.22, 0.5], red: ["*", 4.5, 0.53, 0.65]}
  must:
    - [white, ~pass, red, 3.8, 5.6]
  never:
    - ["*", follow|move with|ride|meet|chase, "*", 0, 8]
clips/motorway-a40.mp4:
  actors:
    silver: [car, 1.0, 0.272, 0.805]
    black: [car, 1.0, 0.36, 0.81]
    grey: [car, 4.0, 0.25, 0.82]
    navy: [car, 4.0, 0.325, 0.84]
    white: [car, 6.0, 0.43, 0.745]
    ahead: [car, 6.0, 0.32, 0.84]
  must:
    - [silver, ~move with, black, 0, 2.6]
    - [grey, ~move with, navy, 2.5, 5.4]
    - [white, follow, ahead, 4, 7.5]
  never:
    - ["*", ride|meet|hold|carry, "*", 0, 20]
    - [ahead, follow, white, 0, 8]
    - [silver, ~pass, black, 0, 3]
videos/TUD-Stadtmitte/TUD-Stadtmitte.mp4:
  actors:
    tall man: [person, 0, 0.60, 0.42]
    partner: [person, 0, 0.75, 0.42]
    brown coat: [person, 0, 0.33, 0.42]
    jeans: [person, 3.9, 0.555, 0.38]
    white coat: [person, 4.5, 0.64, 0.36]
    window shopper: [person, 3.2, 0.32, 0.35]
    red hair: [person, 4.5, 0.76, 0.38]
    long hair: [person, 4.5, 0.83, 0.36]
  must:
    - [tall man, ~move with, partner, 0, 2.4]
    - [brown coat, ~pass, jeans, 1.8, 3.2]
    - [jeans, pass, white coat, 2.6, 4.2]
    - [red hair, pass, white coat, 4.6, 6.2]
    - [red hair, ~move with|follow, long hair, 3.6, 7.1]
    - [jeans, approach|meet, window shopper, 3.5, 7.1]
  never:
    - ["*", ride|sit on|chase, "*", 0, 8]
    - [tall man, ~pass, partner, 0, 3]
    - [window shopper, pass|follow|move with, "*", 0, 7.1]
    - [brown coat, ~move with|follow, jeans, 0, 4]
videos/PETS09-S2L1/PETS09-S2L1.mp4:
  actors:
    from left: [person, 1.0, 0.41, 0.44]
    from top: [person, 1.0, 0.647, 0.345]
    from right: [person, 1.0, 0.78, 0.49]
    striped: [person, 6.0, 0.754, 0.48]
    companion: [person, 6.0, 0.795, 0.47]
    straggler: [person, 8.0, 0.855, 0.52]
  must:
    - [from left, ~approach|meet, from top, 0, 5]
    - [from right, ~approach|meet, from left, 0, 6]
    - [striped, ~move with, companion, 3, 15]
    - [striped, pass, "*", 8, 13]
  never:
    - ["*", ride|sit on, "*", 0, 114]
    - [truck, pass|approach|move away|follow|move with, "*", 0, 114]
    - [car, pass|approach|move away|follow|move with, "*", 0, 114]
    - [striped, ~pass, companion, 2, 15]
    - [straggler, ~move with, striped, 6, 15]
videos/MOT16-11/MOT16-11.mp4:
  actors:
    red shirt: [person, 3.6, 0.455, 0.4]
    white shirt: [person, 3.6, 0.61, 0.42]
    lad: [person, 0.9, 0.24, 0.45]
    other lad: [person, 0.9, 0.32, 0.45]
    black dress: [person, 4.5, 0.195, 0.47]
    blonde: [person, 7.3, 0.225, 0.55]
    vest: [person, 7.3, 0.31, 0.52]
    teal: [person, 9.1, 0.22, 0.53]
    print: [person, 9.1, 0.315, 0.52]
  must:
    - [lad, ~move with, other lad, 0, 2.6]
    - [blonde, ~move with, vest, 6, 8.6]
    - [teal, ~move with, print, 8, 10.4]
    - [other lad, ~pass, red shirt, 1, 3]
    - [black dress, ~pass, red shirt, 4, 5.8]
    - [vest, ~pass, red shirt, 6.6, 8.6]
  never:
    - ["*", ride, "*", 0, 30]
    - [blonde, ~pass, vest, 5, 9]
    - [teal, ~pass, print, 7, 11]
    - [black dress, ~move with|follow, red shirt, 3, 6]
videos/davis-horsejump-high/davis-horsejump-high.mp4:
  must:
    - [person, ride, horse, 0, 2.1]
  never:
    - [horse, ride, "*", 0, 2.1]
    - [potted plant, pass|approach|move away|follow|move with, "*", 0, 2.1]
videos/davis-bmx-trees/davis-bmx-trees.mp4:
  must:
    - [person, ride, bicycle, 0, 3.3]
  never:
    - [person, ~pass|follow|approach|move away, bicycle, 0, 3.3]
videos/davis-car-roundabout/davis-car-roundabout.mp4:
  actors: {mini: [car, 1.0, 0.5, 0.55]}
  never:
    - ["*", ride, "*", 0, 3.2]
    - [mini, ~move with|meet, "*", 0, 3.2]
videos/davis-dog/davis-dog.mp4:
  never:
    - [dog, "*", dog, 0, 2.5]
videos/davis-cows/davis-cows.mp4:
  never:
    - [cow, "*", cow, 0, 4.4]
