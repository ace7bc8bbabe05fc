# No self-training: dark frames get a gain, and the stills get the footage's look.
base: source-only
brighten: true
imitate: 0.7
