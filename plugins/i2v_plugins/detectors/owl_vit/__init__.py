"""OWL-ViT (Minderer and others, 2022): finds whatever it is given words for."""
