# Actions that boxes can only hint at: the right kinds of thing, in the right place, for long
# enough. Their weights say how seldom the hint is right, and they stay out of the default graph.
version: 1
rules:
  - infer: in reach
    show: never
    while: [{measure: gap, under: -0.04, soft: 0.08}, {measure: distance, under: 1.7, soft: 1.44}, {not: mounting}]
  - infer: lingering
    show: never
    while: [{measure: distance, under: 3.5, soft: 1.2}, {not: mounting}]
  - infer: tussling
    show: never
    while: [{measure: distance, under: 2.0, soft: 0.38}, {any: [{measure: subject.restlessness, over: 0.33, soft: 0.1}, 0.3]}]
  - infer: face to face
    show: never
    while: [in reach, {measure: headroom, over: -0.3, under: 0.3, soft: 0.08}, subject.at rest, object.at rest]
  - infer: at arm's length
    show: never
    while: [{measure: gap, over: -0.25, under: 0.25, soft: 0.06}, next to]
  - infer: in tow
    show: never
    while: [next to, same direction, {measure: heading, under: -0.5}]

  - each:
      guess:
        - {verb: watch, who: creature, whom: [creature, plaything, tv], hint: [lingering, {any: [{measure: subject.company, under: 0.3, soft: 0.1}, 0.4]}, {any: [{measure: headroom, over: 0.54, soft: 0.2}, {fact: learned.look, weight: 0.7}, 0.29]}], share: 0.21}
        - {verb: watch, who: person, whom: animal, hint: [lingering, {any: [subject.at rest, 0.43]}], share: 0.2}
        - {verb: watch, who: playful, whom: crawler, hint: lingering, share: 0.83}
        - {verb: play, who: [bear, fox, panda, red panda], whom: playful, hint: tussling, share: 0.55}
        - {verb: touch, who: playful, whom: seat, hint: in reach, share: 0.2}
        - {verb: play, who: playful, whom: [playful, person, plaything], hint: tussling, share: 0.32}
        - {verb: play, who: person, whom: [playful, plaything], hint: tussling, share: 0.45}
        - {verb: fight, who: [antelope, snake, tiger], whom: [antelope, snake, tiger, dog], hint: tussling, share: 0.43}
        - {verb: fight, who: dog, whom: snake, hint: tussling, share: 0.4}
        - {verb: touch, who: [person, playful], whom: [creature, plaything], hint: in reach, share: 0.11}
        - {verb: hold, who: [person, monkey], whom: [playful, crawler], hint: [{measure: overlap, swap: true, over: 0.6}], share: 0.29}
        - {verb: bite, who: [playful, fowl], whom: [plaything, crawler], hint: in reach, share: 0.35}
        - {verb: feed, who: person, whom: animal, hint: in reach, share: 0.08}
        - {verb: pull, who: person, whom: [dog, horse, sheep, suitcase], hint: in tow, share: 0.29}
        - {verb: push, who: person, whom: [baby walker, baby seat, two wheeler, toy], hint: [in reach, heading for, same direction], share: 0.2}
        - {verb: kick, who: person, whom: ball, hint: [in reach, {measure: upward, over: 0.6}, object.moving], share: 0.2}
        - {verb: hit, who: [person, bat, racket], whom: ball, hint: [in reach, {measure: object.speed, over: 6}], share: 0.15}
        - {verb: caress, who: person, whom: animal, hint: [in reach, object.at rest], share: 0.15}
        - {verb: pat, who: person, whom: animal, hint: [in reach, taller], share: 0.08}
        - {verb: smell, who: animal, whom: [creature, belonging], hint: [in reach, subject.at rest], share: 0.05}
        - {verb: lick, who: animal, whom: [creature, food], hint: [in reach, subject.at rest], share: 0.04}
        - {verb: hug, who: person, whom: person, hint: [face to face, {measure: overlap, over: 0.4}], share: 0.3}
        - {verb: kiss, who: person, whom: person, hint: [face to face, overlapping], share: 0.05}
        - {verb: speak to, who: person, whom: person, hint: [next to, subject.at rest, object.at rest], share: 0.15}
        - {verb: shake hand with, who: person, whom: person, hint: [at arm's length, subject.stand, object.stand], share: 0.04}
        - {verb: hold hand of, who: person, whom: person, hint: [at arm's length, in step], share: 0.12}
        - {verb: lean on, who: person, whom: [person, seat, table], hint: [overlapping, in reach, subject.at rest], share: 0.15}
        - {verb: use, who: person, whom: [gadget, faucet, sink], hint: [in reach, subject.at rest], share: 0.3}
        - {verb: press, who: person, whom: [gadget, piano], hint: [in reach, object.at rest], share: 0.05}
        - {verb: play(instrument), who: person, whom: instrument, hint: in reach, share: 0.6}
        - {verb: wave, who: person, whom: [bat, racket, toy], hint: [in reach, object.on the go], share: 0.15}
        - {verb: eat, who: creature, whom: food, hint: in reach, share: 0.2}
        - {verb: drink from, who: person, whom: drink, hint: [in hand, {measure: upward, under: -0.5}], share: 0.3}
    infer: $verb
    show: ranked
    subject: $who
    object: $whom
    while: $hint
    weight: $share
    max_gap: 0.6s
    examples:
      - {infer: speak to, score: 0.1, subject: {path: [[5, 6]]}, object: {path: [[6, 6]]}}
      - {infer: speak to, score: 0.02, fires: false, subject: {path: [[5, 6]]}, object: {path: [[12, 6]]}}
