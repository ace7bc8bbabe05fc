"""A transformers detector as one module."""

import os
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from i2v_plugins.detectors.exported.card import ModelCard
from i2v_plugins.detectors.exported.network import Network, Normalise
from i2vcli.backends import I2VError, canonical, first_line

# Training weighs "nothing" down tenfold, which makes such a model overconfident.
SOFTMAX_EVEN_SCORE = 0.85
INERT = {"local_files_only": True, "trust_remote_code": False}


class TransformersNetwork(Network):
    def __init__(self, folder: Path, *, for_export: bool) -> None:
        super().__init__()
        self.model, self.normalise, self.card = load_model(
            transformers.AutoModelForObjectDetection,
            folder,
            "a detection model",
            for_export=for_export,
        )
        names = self.model.config.id2label
        labels = [canonical(names.get(index, "n/a")) for index in range(max(names) + 1)]
        self.card.labels = labels
        self.works_in_fp16 = self.model.config.model_type == "detr"
        self.eval()
        with torch.no_grad():
            width, height = self.card.input_size((1, 1), 320)
            classes = self.model(pixel_values=torch.zeros(1, 3, height, width)).logits.shape[-1]
        # DETR has a last class for "nothing"; its successors score each class on its own.
        self.has_background = classes > len(labels)
        if self.has_background:
            self.card.even_score = SOFTMAX_EVEN_SCORE

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        mask = None
        if self.card.padding:  # DETR is trained with a mask of the rows and columns of picture.
            filled = (pixels != pixels.new_tensor(self.card.padding)).any(dim=3)
            mask = (filled.any(dim=1, keepdim=True) & filled.any(dim=2, keepdim=True)).long()
        outputs = self.model(pixel_values=self.normalise(pixels), pixel_mask=mask)
        logits = outputs.logits.float()
        scores = logits.softmax(-1)[..., :-1] if self.has_background else logits.sigmoid()
        return scores, outputs.pred_boxes


def load_model(
    kind: Any, folder: Path, noun: str, *, for_export: bool
) -> tuple[Any, Normalise, ModelCard]:
    """The model, how its pixels are scaled, and the shape of its input. It lists no labels."""
    if for_export:  # Its checks of shapes become assertions that ONNX has no operator for.
        os.environ["TRANSFORMERS_DISABLE_TORCH_CHECK"] = "1"
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = kind.from_pretrained(
            folder,
            use_safetensors=True,
            attn_implementation="eager" if for_export else None,  # It exports without masking.
            output_loading_info=True,
            dtype=torch.float32,
            **INERT,
        )
        processor = transformers.AutoImageProcessor.from_pretrained(folder, **INERT)
    except Exception as error:  # Transformers raises many kinds for a bad folder.
        raise I2VError(
            f"{folder}: not {noun} with safetensors weights: {first_line(error)}"
        ) from error
    if missing := sorted(report["missing_keys"]):
        raise I2VError(f"{folder}: has no weights for {missing[0]}. Save the whole model again.")
    statistics = ([0.0] * 3, [1.0] * 3)
    if processor.do_normalize:
        statistics = (processor.image_mean, processor.image_std)
    unit = 1 / processor.rescale_factor if processor.do_rescale else 1.0
    size, card = dict(processor.size), ModelCard(labels=[])
    if size.get("max_width") and processor.do_pad:  # As transformers' own recipe fine-tunes.
        padded = dict(processor.pad_size or {})
        width, height = (padded.get(side) or size[f"max_{side}"] for side in ("width", "height"))
        red, green, blue = (round(unit * mean) for mean in statistics[0])  # Zero, once normalised.
        card.fixed_size, card.padding = (width, height), (red, green, blue)
    elif size.get("width"):
        card.fixed_size = (size["width"], size["height"])
        card.padding = (0, 0, 0) if model.config.model_type == "owlv2" else None
    return model, Normalise(*statistics, unit), card
