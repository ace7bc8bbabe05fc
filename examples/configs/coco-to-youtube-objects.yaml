# STMP: COCO to YouTube-Objects. docs/papers.md gives the commands.
translate:
  preset: paper
adapt:
  preset: paper
  base: sw-faster
  propagate: both
  label_map: youtube-objects.labels.yaml
