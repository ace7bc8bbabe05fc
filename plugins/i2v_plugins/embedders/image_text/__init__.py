"""Image-text models of the transformers library: SigLIP, CLIP and their kin."""
