# Spatial propagation (SMP).
base: sw-faster
propagate: spatial
