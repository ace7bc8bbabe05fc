# Self-training on tracked labels.
base: self-train
