"""Trains the static model, then the LSTM on top of it, and exports both."""

import logging
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor

from i2v_plugins.detectors.faster_rcnn.card import read_card
from i2v_plugins.onnx_export import to_onnx
from i2v_plugins.onnx_session import Session
from i2v_plugins.relations.embedding import card as files
from i2v_plugins.relations.embedding.backbone import backbone_onnx, regions_onnx
from i2v_plugins.relations.embedding.card import Card
from i2v_plugins.relations.embedding.examples import (
    Examples,
    choose_predicates,
    collect,
    mirror_order,
)
from i2v_plugins.relations.embedding.features import LAYOUT_SIZE, appearance_of
from i2v_plugins.relations.embedding.model import EmbeddingModel
from i2v_plugins.relations.embedding.networks import EMBEDDING, DynamicModel, StaticModel
from i2v_plugins.relations.embedding.sequences import sampled_sequences, simulated_sequences
from i2v_plugins.relations.embedding.windows import SEQUENCE_LENGTH
from i2v_plugins.relations.embedding.words import encode
from i2v_plugins.relations.job import SggJob
from i2vcli.boxes import Array
from i2vcli.files import replacing_together, write_bytes, write_text
from i2vcli.pipeline.pixels import build_embedder
from i2vcli.rcb.simulation import random_scenes
from i2vcli.training.loop import Stage, train
from i2vcli.training.runs import store_config, store_report
from i2vcli.vocabulary import own_label

log = logging.getLogger("i2v")
UNRELATED_SHARE = 0.25  # Of a batch: more makes the model warier, and worse at naming relations.
LEAST_TYPICAL = 0.05  # Keeps a predicate that was hardly learned from being scaled up to noise.
SIMULATED_SCENES = 3_000
_CAST = (
    *[("person", 2.4)] * 3,
    *((animal, 0.8) for animal in ("dog", "horse", "elephant", "bear", "cat", "sheep", "bird")),
    *(("car", 0.6), ("bus", 0.6), ("bicycle", 1.0), ("airplane", 0.45), ("ball", 1.0)),
)


def train_run(job: SggJob) -> dict[str, object]:
    settings = job.settings
    labels = sorted({label for picture in job.pictures for label in picture.labels})
    written = {predicate for picture in job.pictures for _, predicate, _ in picture.relations}
    # The rules' own words are stored too, so that ordinary use never has to encode one.
    ours = {*job.rules.inferring, *(name for names in job.rules.groups.values() for name in names)}
    source = settings.words
    words = encode(source, sorted({*labels, *written, *map(own_label, ours), "person"}))
    predicates = choose_predicates(job.pictures, set(words), settings.max_predicates, job.faults)
    relations = sum(len(picture.relations) for picture in job.pictures)
    log.info(
        f"{len(job.pictures):,} pictures, {relations:,} relations, "
        f"{len(labels):,} labels, {len(predicates)} predicates."
    )
    job.faults.report()
    appearance, backbone, side = None, None, None
    if settings.detector:
        backbone, side = regions_onnx(settings.detector), read_card(settings.detector).short_side
    elif settings.backbone:
        backbone = backbone_onnx(settings.backbone)
    if backbone:
        session = Session(backbone)
        appearance = appearance_of(lambda *inputs: session.run(*inputs)[0], side, "")
    elif settings.embedder:
        appearance = build_embedder(settings.embedder, device=settings.device)
    examples = collect(job.pictures, predicates, appearance)
    store_config(settings, job.folder)
    static = _train_static(job, examples, predicates, words)
    chances = _chances(static, examples, words)
    card = Card(
        words=source,
        phrases=list(words),
        labels=labels,
        typical=dict(zip(predicates, _typical(chances, examples.holds), strict=True)),
        scale=static.scale.item(),
        bias=static.bias.item(),
        backbone=settings.detector.name if settings.detector else settings.backbone,
        embedder=settings.embedder,
        detector_side=side,
        distinct_targets=True,
        appearance_size=examples.appearances.shape[-1],
    )
    with replacing_together(job.folder / "model", files.CARD) as folder:
        _export_static(static, card, words, backbone, folder)
        skipped = _train_dynamic(job, card, folder) if settings.dynamic_steps else {}
    held_out = examples.holds[examples.held_out]
    right = held_out[np.arange(len(held_out)), chances[examples.held_out].argmax(axis=1)]
    report = {
        "faults": dict(job.faults),
        "held-out relations": int(held_out.sum()),
        "held-out accuracy": round(100 * right.sum() / max(held_out.sum(), 1), 2),
        "skipped rules": skipped,
    }
    store_report(report, job.folder)
    return report


class _Inputs:
    """Examples as the tensors that the network takes."""

    def __init__(self, examples: Examples, words: dict[str, Array]) -> None:
        self.examples = examples
        names, which = np.unique(examples.labels, return_inverse=True)
        blank = np.zeros_like(next(iter(words.values())))
        self.vectors = np.array([words.get(name, blank) for name in names], np.float32)
        self.which = which.reshape(-1, 2)

    def of(self, chosen: Array, mirrored: Array | bool = False) -> list[Tensor]:
        parts = (
            self.examples.layouts(chosen, mirrored),
            self.vectors[self.which[chosen]],
            self.examples.appearances[chosen],
        )
        return [torch.from_numpy(part).float() for part in parts]


def _train_static(
    job: SggJob, examples: Examples, predicates: list[str], words: dict[str, Array]
) -> StaticModel:
    settings, inputs = job.settings, _Inputs(examples, words)
    mirror = mirror_order(predicates, examples)
    has_relation = examples.holds.any(axis=1)
    usable = ~examples.held_out if (has_relation & ~examples.held_out).any() else np.True_
    related, unrelated = (np.flatnonzero(usable & kind) for kind in (has_relation, ~has_relation))
    unrelated_count = round(settings.batch * UNRELATED_SHARE) if len(unrelated) else 0

    def batch(random: np.random.Generator) -> tuple[Tensor, ...]:
        chosen = np.concatenate(
            [
                random.choice(related, settings.batch - unrelated_count),
                random.choice(unrelated, unrelated_count),
            ]
        )
        holds = examples.holds[chosen]
        mirrored = (random.random(len(chosen)) < 0.5) & ~holds[:, mirror < 0].any(axis=1)
        holds = np.where(mirrored[:, None], holds[:, mirror] & (mirror >= 0), holds)
        return *inputs.of(chosen, mirrored), torch.from_numpy(holds).float()

    torch.manual_seed(settings.seed)
    vectors = torch.from_numpy(np.array([words[name] for name in predicates], np.float32))
    model = StaticModel(vectors, examples.appearances.shape[-1], settings.language_width)
    train(
        Stage("static", model, _optimiser(model, settings.learning_rate), batch, settings.steps),
        job.folder,
        settings.device,
        settings.seed,
    )
    return model


def _optimiser(model: torch.nn.Module, rate: float) -> torch.optim.Optimizer:
    weights = [value for value in model.parameters() if value.ndim > 1]
    others = [value for value in model.parameters() if value.ndim <= 1]
    groups = [{"params": weights, "weight_decay": 0.4}, {"params": others, "weight_decay": 0.0}]
    return torch.optim.AdamW(groups, rate, fused=True)


@torch.inference_mode()
def _chances(model: StaticModel, examples: Examples, words: dict[str, Array]) -> Array:
    inputs, count = _Inputs(examples, words), len(examples.holds)
    chunks = np.array_split(np.arange(count), count // 4096 + 1)
    return torch.cat([model.logits(*inputs.of(chosen)).sigmoid() for chosen in chunks]).numpy()


def _typical(chances: Array, holds: Array) -> list[float]:
    """The upper quartile among true cases: the mean would be dragged down by odd ones."""
    quartiles = (np.quantile(own[true], 0.75) for own, true in zip(chances.T, holds.T, strict=True))
    return [round(max(float(quartile), LEAST_TYPICAL), 4) for quartile in quartiles]


def _export_static(
    model: StaticModel, card: Card, words: dict[str, Array], backbone: bytes | None, folder: Path
) -> None:
    size = model.predicate_words.shape[1]
    seen = {
        "layout": torch.rand(4, LAYOUT_SIZE),
        "labels": torch.rand(4, 2, size),
        "appearances": torch.rand(4, 3, card.appearance_size),
    }
    parts = {
        files.VISUAL: to_onnx(model.visual, seen, free_axes=[0]).SerializeToString(),
        files.LANGUAGE: to_onnx(
            model.language, {"words": torch.rand(4, size)}, free_axes=[0]
        ).SerializeToString(),
        files.WORDS: save({"vectors": np.array(list(words.values()))}),
    } | ({files.BACKBONE: backbone} if backbone else {})
    for name, content in parts.items():
        write_bytes(folder / name, content)
    write_text(folder / files.CARD, card.model_dump_json())


def _train_dynamic(job: SggJob, card: Card, folder: Path) -> dict[str, str]:
    settings = job.settings
    static = EmbeddingModel(folder)
    if settings.dynamic_from == "sampled" or (settings.dynamic_from == "auto" and job.footage):
        footage = job.footage or [random_scenes(_CAST, SIMULATED_SCENES, settings.seed)]
        sampler = sampled_sequences(static, job.rules, footage)
    else:
        sampler = simulated_sequences(
            static, job.rules, random_scenes(_CAST, SIMULATED_SCENES, settings.seed)
        )
    log.info(
        f"The LSTM learns {len(sampler.predicates)} predicates, "
        f"and skips {len(sampler.skipped)} rules (named in report.json)."
    )
    for reason, count in Counter(sampler.skipped.values()).most_common(5):
        log.info(f"  {count}: {reason}")
    if not sampler.predicates:
        return sampler.skipped
    targets = np.vstack(
        [static.dynamic_targets(sampler.predicates), np.zeros(EMBEDDING, np.float32)]
    )

    def batch(random: np.random.Generator) -> tuple[Tensor, Tensor]:
        sequences, meant = sampler.draw(random, settings.batch)
        return torch.from_numpy(sequences).float(), torch.from_numpy(targets[meant])

    torch.manual_seed(settings.seed)
    model = DynamicModel()
    name = f"reader-on-{settings.steps}"  # More static steps make a new space, and so a new LSTM.
    train(
        Stage(name, model, _optimiser(model, 4e-3), batch, settings.dynamic_steps),
        job.folder,
        settings.device,
        settings.seed,
    )
    example = {"sequences": torch.rand(4, SEQUENCE_LENGTH, EMBEDDING)}
    write_bytes(
        folder / files.LSTM, to_onnx(model.reader, example, free_axes=[0]).SerializeToString()
    )
    card.dynamic = sampler.predicates
    write_text(folder / files.CARD, card.model_dump_json())
    return sampler.skipped
