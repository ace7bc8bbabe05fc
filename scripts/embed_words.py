"""Makes what ships with the default image-text model: its phrases, and its ordinary pictures.

python scripts/embed_words.py           the captions of the shipped rule files
python scripts/embed_words.py VOC       also the statistics, from Pascal VOC's training split
"""

import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from i2v_plugins.embedders.image_text import embedder as image_text
from i2v_plugins.embedders.image_text.phrases import read_phrases, write_phrases
from i2vcli.backends import Frame, view_around
from i2vcli.datasets.labels import read_labels
from i2vcli.datasets.pixels import pixels_of
from i2vcli.graph.model import VideoInfo
from i2vcli.rcb.loading import load_rules
from i2vcli.recognition.captions import all_captions

PICTURES, DEVIATIONS = 900, 96


def store_statistics(embedder: image_text.HuggingFaceEmbedder, voc: Path) -> None:
    """Of one view in each picture, round one of its objects."""
    random, vectors = np.random.default_rng(0), []
    for picture in [one for one in read_labels(voc, need_pixels=True)[0] if one.labels][:PICTURES]:
        width, height = picture.size
        still = VideoInfo(width=width, height=height, fps=1, frames=1, analysed=(0, 1))
        view = view_around(random.choice(picture.boxes)[None], still)
        vectors.append(embedder.embed(Frame.of(pixels_of(picture)), view)[0])
    mean = np.mean(vectors, axis=0)
    _, spreads, axes = np.linalg.svd((vectors - mean) / len(vectors) ** 0.5, full_matrices=False)
    ordinary = np.vstack([mean, (spreads[:, None] * axes)[:DEVIATIONS]]).astype(np.float16)
    scale = np.array(embedder.card().scale, np.float32)
    save_file({"ordinary": ordinary, "scale": scale}, image_text.SHIPPED_STATISTICS)


def main() -> None:
    embedder = image_text.HuggingFaceEmbedder(image_text.HuggingFaceEmbedder.Options(int8=False))
    known, captions = read_phrases(image_text.SHIPPED_PHRASES), sorted(all_captions(load_rules()))
    known |= embedder.encoded([caption for caption in captions if caption not in known])
    write_phrases(image_text.SHIPPED_PHRASES, {caption: known[caption] for caption in captions})
    print(f"{len(captions):,} captions")
    if sys.argv[1:]:
        store_statistics(embedder, Path(sys.argv[1]))


if __name__ == "__main__":
    main()
