# Self-training without tracking.
base: self-train
base_options: {labels: threshold}
