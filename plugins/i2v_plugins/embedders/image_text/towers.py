"""An image-text model's two towers in torch: to run on a GPU, or to export to ONNX."""

from pathlib import Path
from typing import Self

import torch
import transformers
from onnx import ModelProto
from torch import Tensor, nn

from i2v_plugins.detectors.huggingface.network import INERT, load_model
from i2v_plugins.embedders.image_text.card import CARD, TowerCard
from i2v_plugins.onnx_export import to_onnx
from i2vcli.backends import Array, I2VError


class Towers(nn.Module):
    def __init__(self, folder: Path, *, for_export: bool) -> None:
        super().__init__()
        self.model, self.normalise, _ = load_model(
            transformers.AutoModel, folder, "an image-text model", for_export=for_export
        )
        config = self.model.config
        if not {"text_config", "vision_config"} <= config.sub_configs.keys():
            raise I2VError(f"{folder}: not an image-text model. Give one like SigLIP or CLIP.")
        tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(folder, **INERT)
        self.card = TowerCard(
            side=config.vision_config.image_size,
            tokens=config.text_config.max_position_embeddings,
            padding=tokenizer.pad_token_id,
            scale=self.model.logit_scale.exp().item(),
        )

    def forward(self, batch: Tensor) -> Tensor:
        """Pictures (B, H, W, 3) of bytes, or tokens (B, T)."""
        if batch.dtype == torch.uint8:
            return self.model.get_image_features(self.normalise(batch)).pooler_output
        return self.model.get_text_features(batch).pooler_output

    def for_pictures_on(self, device: str) -> Self:
        del self.model.text_model
        return self.to(device, torch.float16)

    @torch.no_grad()
    def run(self, pictures: Array) -> Array:
        return self(torch.from_numpy(pictures).to(self.normalise.mean.device)).float().cpu().numpy()


def trace_tower(folder: Path, part: str) -> ModelProto:
    """`part` is "picture" or "text"."""
    tower = Towers(folder, for_export=True)
    side, tokens = tower.card.side, tower.card.tokens
    pixels, ids = torch.zeros(1, side, side, 3, dtype=torch.uint8), torch.ones(1, tokens).long()
    model = to_onnx(tower, {"batch": pixels if part == "picture" else ids}, ())
    model.metadata_props.add(key=CARD, value=tower.card.model_dump_json())
    return model
