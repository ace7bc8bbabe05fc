"""Small labelled datasets and tiny models, for tests of training."""

import json
from pathlib import Path

import cv2
import numpy as np
from scenes import RED, backdrop, film


def block_pictures(folder="stills", count=12):
    """Red blocks on noise, in i2v's own format."""
    random, entries = np.random.default_rng(0), []
    Path(folder).mkdir()
    for number in range(count):
        pixels = backdrop(number + 10, 256, 192)
        x, y, width = (int(v) for v in random.integers((5, 5, 24), (200, 90, 48)))
        pixels[y : y + 2 * width, x : x + width] = backdrop(
            2, width, 2 * width
        ) / 500 * RED + np.multiply(RED, 0.55)
        cv2.imwrite(f"{folder}/{number}.jpg", pixels[..., ::-1])
        box = [x, y, x + width, y + 2 * width]
        entries.append({"file": f"{number}.jpg", "objects": [{"label": "person", "box": box}]})
    Path(folder, "labels.json").write_text(json.dumps({"pictures": entries}))
    return Path(folder)


def block_clip(path="clip.mp4"):
    return film(path, lambda frame: [(RED, 40 + 4 * frame, 80)], frames=40)


def tiny_backbone(folder):
    """A random ResNet of a few channels, saved as timm saves one."""
    import timm
    import torch
    from timm.models._hub import save_for_hf

    torch.manual_seed(0)
    model = timm.create_model("test_resnet", zero_init_last=False)
    save_for_hf(model, folder, safe_serialization=True)
    return folder
