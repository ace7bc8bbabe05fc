"""A transformers detector as one module, from bytes to class scores and boxes."""

from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from i2v_plugins.detectors.huggingface.card import ModelCard
from i2vcli.errors import I2VError, first_line
from i2vcli.graph.boxes import Array
from i2vcli.names import canonical

# Training weighs "nothing" down tenfold, which makes such a model overconfident.
SOFTMAX_EVEN_SCORE = 0.85


class Network(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, folder: Path, attention: str | None = None) -> None:
        super().__init__()
        self.model, processor = _load(folder, attention)
        scale = processor.rescale_factor if processor.do_rescale else 1.0
        mean, spread = ([0.0] * 3, [1.0] * 3)
        if processor.do_normalize:
            mean, spread = processor.image_mean, processor.image_std
        self.register_buffer("mean", torch.tensor(mean).view(1, 3, 1, 1) / scale)
        self.register_buffer("spread", torch.tensor(spread).view(1, 3, 1, 1) / scale)
        names = self.model.config.id2label
        size = dict(processor.size)
        self.card = ModelCard(
            labels=[canonical(names.get(index, "n/a")) for index in range(max(names) + 1)],
            fixed_size=(size["width"], size["height"]) if size.get("width") else None,
        )
        self.eval()
        with torch.inference_mode():
            width, height = self.card.input_size((1, 1), 320)
            classes = self.model(pixel_values=torch.zeros(1, 3, height, width)).logits.shape[-1]
        # DETR has a last class for "nothing"; its successors score each class on its own.
        self.has_background = classes > len(self.card.labels)
        if self.has_background:
            self.card.even_score = SOFTMAX_EVEN_SCORE

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Bytes (1, H, W, 3) to scores (Q, C) and boxes (Q, 4): centre and size, as fractions."""
        outputs = self.model(pixel_values=(pixels.permute(0, 3, 1, 2) - self.mean) / self.spread)
        logits = outputs.logits[0]
        scores = logits.softmax(-1)[:, :-1] if self.has_background else logits.sigmoid()
        return scores, outputs.pred_boxes[0]

    @torch.inference_mode()
    def run(self, pixels: Array) -> list[Array]:
        outputs = self(torch.from_numpy(pixels).to(self.mean.device))
        return [output.cpu().numpy() for output in outputs]


def _load(folder: Path, attention: str | None) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    inert = {"local_files_only": True, "trust_remote_code": False}
    try:
        model, report = transformers.AutoModelForObjectDetection.from_pretrained(
            folder,
            use_safetensors=True,
            attn_implementation=attention,
            output_loading_info=True,
            dtype=torch.float32,
            **inert,
        )
        processor = transformers.AutoImageProcessor.from_pretrained(folder, **inert)
    except Exception as error:  # Transformers raises many kinds for a bad folder.
        raise I2VError(
            f"{folder}: not a detection model with safetensors weights: {first_line(error)}"
        ) from error
    if missing := sorted(report["missing_keys"]):
        raise I2VError(f"{folder}: has no weights for {missing[0]}. Save the whole model again.")
    return model, processor
