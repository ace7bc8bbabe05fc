# No self-training: only the stills get the footage's look.
base: source-only
imitate: 0.7
