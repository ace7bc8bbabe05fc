# Self-training, with stills and frames that keep their own look.
base: self-train
brighten: false
imitate: 0
