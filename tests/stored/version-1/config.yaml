version: 1
device: cpu
seed: 3
infer:
  preset: balanced
  rules: [rules.yaml]
  classes: [person, vehicle]
  reasoner: rules
  tracker: flow
  detector_options: {min_score: 0.2, int8: true}
  tracker_options: {budget: 0.6}
adapt: {base: [self-train], base_options: {round_steps: 100}, average: 0.99, shape: light}
translate: {translator: colour}
train_sgg: {steps: 500, dynamic_from: simulated}
