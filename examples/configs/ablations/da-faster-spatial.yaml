# Spatial propagation (SMP).
base: da-faster
propagate: spatial
