# Long-list rules in which no number was fitted to video labels: a gait, times a built-in fact.
# benchmarks/vidvrd.py uses them in place of the shipped ones.
version: 1
rules:
  - each:
      gait:
        - {gait: stand, who: [creature, not crawler, not swimmer], when: {not: moving}}
        - {gait: walk, who: [creature, not crawler, not swimmer], when: moving}
        - {gait: creep, who: crawler, when: 1}
        - {gait: swim, who: swimmer, when: 1}
        - {gait: fly, who: airplane, when: 1}
        - {gait: move, who: [vehicle, not airplane], when: moving}
        - {gait: stop, who: [vehicle, not airplane], when: {not: moving}}
      place: [left of, right of, in front of, behind, next to, above]
    infer: $gait $place
    name: unfitted $gait $place
    show: ranked
    subject: $who
    while: [$when, $place]
  - each:
      gait:
        - {gait: walk, who: [creature, not crawler, not swimmer]}
        - {gait: fly, who: airplane}
        - {gait: move, who: [vehicle, not airplane]}
      path:
        - {path: toward, steps: [approaching]}
        - {path: away, steps: [receding]}
        - {path: past, steps: [approaching, next to, receding]}
    infer: $gait $path
    name: unfitted $gait $path
    show: ranked
    subject: $who
    sequence: $steps
    while: [subject.moving]
    weight: 0.5
  - {each: {word: [larger, taller]}, infer: $word, name: unfitted $word, show: ranked, while: [$word], weight: 0.5}
  - {infer: ride, name: unfitted ride, show: ranked, subject: person, object: mount, while: [learned.ride]}
