# Both levels.
base: hierarchical
