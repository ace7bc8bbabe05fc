# Source only. With --intermediate, the CycleGAN row.
base: source-only
