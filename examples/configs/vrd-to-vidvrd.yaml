# The scene-graph paper: VRD to VidVRD. docs/papers.md gives the commands.
adapt:
  preset: paper
  base: hierarchical
  label_map: vrd-to-vidvrd.labels.yaml
train_sgg:
  language_width: 1024
  dynamic_from: sampled
infer:
  reasoner: lstm
