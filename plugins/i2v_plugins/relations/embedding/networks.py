"""The networks. Equation numbers are those of Chen, Ji and Wu."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from i2v_plugins.relations.embedding.features import LAYOUT_SIZE, MASK_SIDE
from i2v_plugins.torch_modules import rename_on_load

EMBEDDING = 300
# Hiding a label in training teaches the model to read boxes, which carries to unseen labels.
LABEL_DROPOUT = 0.2
# Hiding the pixels lets the same model run on given tracks.
APPEARANCE_DROPOUT = 0.25


def box_masks(boxes: Tensor) -> Tensor:
    """Boxes (N, 2, 4), as fractions of their union, drawn into (N, 2, MASK_SIDE, MASK_SIDE)."""
    edges = torch.arange(MASK_SIDE, device=boxes.device)
    low, high = boxes[..., :2, None] * MASK_SIDE, boxes[..., 2:, None] * MASK_SIDE
    cover = (torch.minimum(high, edges + 1) - torch.maximum(low, edges)).clamp(min=0)
    return cover[:, :, 1, :, None] * cover[:, :, 0, None, :]


class VisualMapping(nn.Module):
    """Equation 5's φ: what is seen of a pair, as a unit vector."""

    def __init__(self, word_size: int, appearance_size: int) -> None:
        super().__init__()
        self.masks = nn.Sequential(
            nn.Conv2d(2, 16, 4, stride=4),
            nn.ReLU(),
            nn.Conv2d(16, 32, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(32 * (MASK_SIDE // 8) ** 2, 64),
            nn.ReLU(),
        )
        self.layout = nn.Sequential(nn.Linear(LAYOUT_SIZE, 128), nn.ReLU())
        self.label = nn.Sequential(nn.Linear(word_size, 96), nn.Dropout(0.1))
        self.appearance = nn.Sequential(
            nn.LayerNorm(appearance_size), nn.Dropout(0.3), nn.Linear(appearance_size, 64)
        )
        rename_on_load(self, {"look.": "appearance."})
        self.joint = nn.Sequential(
            nn.Linear(64 + 128 + 2 * 96 + 3 * 64, 256),
            nn.GELU(),
            nn.Dropout(0.2),
            nn.Linear(256, 256),
            nn.GELU(),
            nn.Dropout(0.2),
            nn.Linear(256, EMBEDDING),
        )

    def forward(self, layout: Tensor, labels: Tensor, appearances: Tensor) -> Tensor:
        """Of layouts (N, LAYOUT_SIZE), word vectors (N, 2, W) and appearances (N, 3, C) or 0."""
        seen = (appearances.abs().amax(dim=(1, 2)) > 0)[:, None]
        if self.training:
            labels = labels * (torch.rand_like(labels[..., :1]) > LABEL_DROPOUT)
            seen = seen & (torch.rand_like(layout[:, :1]) > APPEARANCE_DROPOUT)
        parts = [
            self.masks(box_masks(layout[:, :8].reshape(-1, 2, 4))),
            self.layout(layout),
            self.label(labels * 4).flatten(1),  # Unit vectors would start out too faint.
            self.appearance(appearances).flatten(1) * seen,
        ]
        return functional.normalize(self.joint(torch.cat(parts, dim=1)), dim=1)


class LanguageMapping(nn.Module):
    """Equation 5's other mapping: a predicate's word vector, as a unit vector beside φ's."""

    def __init__(self, word_size: int, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(word_size, width), nn.GELU(), nn.Linear(width, EMBEDDING)
        )

    def forward(self, words: Tensor) -> Tensor:
        return functional.normalize(self.layers(words * 8), dim=1)


def embedding_loss(logits: Tensor, matched: Tensor) -> Tensor:
    """Equation 6: logistic, summed over predicates and averaged over pairs."""
    return functional.binary_cross_entropy_with_logits(logits, matched, reduction="sum") / len(
        logits
    )


class StaticModel(nn.Module):
    predicate_words: Tensor

    def __init__(self, predicate_words: Tensor, appearance_size: int, language_width: int) -> None:
        super().__init__()
        word_size = predicate_words.shape[1]
        self.register_buffer("predicate_words", predicate_words)
        self.visual = VisualMapping(word_size, appearance_size)
        self.language = LanguageMapping(word_size, language_width)
        # A bare cosine could never say less than 0.27 or more than 0.73.
        self.scale = nn.Parameter(torch.tensor(10.0))
        self.bias = nn.Parameter(torch.tensor(-4.0))

    def logits(self, layout: Tensor, labels: Tensor, appearances: Tensor) -> Tensor:
        cosines = self.visual(layout, labels, appearances) @ self.language(self.predicate_words).T
        return self.scale * cosines + self.bias

    def forward(self, batch: tuple[Tensor, Tensor, Tensor, Tensor]) -> dict[str, Tensor]:
        return {"embedding": embedding_loss(self.logits(*batch[:3]), batch[3])}


class SequenceReader(nn.Module):
    """Equation 7: static embeddings in order (N, T, EMBEDDING), as one dynamic embedding."""

    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Linear(EMBEDDING, 64)
        self.lstm = nn.LSTMCell(64, 96)  # Stepped by hand, it exports for any batch size.
        self.exit = nn.Linear(96, EMBEDDING)

    def forward(self, sequences: Tensor) -> Tensor:
        state = None
        for step in self.entry(sequences * 8).unbind(dim=1):
            state = self.lstm(step, state)
        assert state is not None
        return self.exit(state[0])


class DynamicModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.reader = SequenceReader()

    def forward(self, batch: tuple[Tensor, Tensor]) -> dict[str, Tensor]:
        """Equation 8, squared, so that a doubtful sequence lands between its meanings."""
        sequences, targets = batch
        return {"distance": (self.reader(sequences) - targets).square().sum(dim=1).mean()}
