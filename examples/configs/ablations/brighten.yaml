# Dark or hazy frames are cleared, and nothing else.
base: source-only
brighten: true
