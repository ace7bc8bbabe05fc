# Self-training, on stills that keep their own look.
base: self-train
imitate: 0
