"""OWL-ViT's two halves. The picture's half knows no class, so one export serves any words."""

from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from torch import Tensor
from torch.nn import functional

from i2v_plugins.detectors.exported.network import Network
from i2v_plugins.detectors.huggingface.network import INERT, load_model
from i2vcli.backends import Array

NMS_IOU = 0.4


class OwlVitNetwork(Network):
    def __init__(self, folder: Path, *, for_export: bool) -> None:
        super().__init__()
        kind = transformers.AutoModelForZeroShotObjectDetection
        self.model, self.normalise, self.card = load_model(
            kind, folder, "an OWL-ViT model", for_export=for_export
        )
        self.folder, self.card.nms_iou = folder, NMS_IOU
        self.eval()

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """In place of scores, rows whose product with [a word's vector, 1] is that word's logit."""
        grid = self.model.image_embedder(self.normalise(pixels))[0]
        patches, head = grid.flatten(1, 2), self.model.class_head
        rows = torch.cat(
            [functional.normalize(head.dense0(patches), dim=2), head.logit_shift(patches)], 2
        )
        return rows * (head.elu(head.logit_scale(patches)) + 1), self.model.box_predictor(
            patches, grid
        )

    @torch.no_grad()
    def encode(self, phrases: Sequence[str]) -> Array:
        tokenizer = transformers.AutoTokenizer.from_pretrained(self.folder, **INERT)
        tokens = tokenizer(
            list(phrases), padding="max_length", truncation=True, return_tensors="pt"
        )
        text = self.model.get_submodule(self.model.config.model_type)
        pooled = text.text_model(tokens["input_ids"], tokens["attention_mask"])[1]
        return functional.pad(
            functional.normalize(text.text_projection(pooled)), (0, 1), value=1
        ).numpy()
