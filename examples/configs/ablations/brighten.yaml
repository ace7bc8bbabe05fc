# Only the gain for dark frames.
base: source-only
brighten: true
