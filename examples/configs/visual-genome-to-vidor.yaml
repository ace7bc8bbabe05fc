# The scene-graph paper: Visual Genome to VidOR. docs/papers.md gives the commands.
adapt:
  preset: paper
  base: hierarchical
  label_map: visual-genome-to-vidor.labels.yaml
train_sgg:
  language_width: 1024
  dynamic_from: sampled
infer:
  reasoner: lstm
