"""The one trainer of detectors. Methods only add losses to it."""

import copy
from functools import cached_property
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

from i2v_plugins.adaptation.batches import Batch, Sampler
from i2v_plugins.adaptation.feature_plot import plot_features
from i2v_plugins.adaptation.job import AdaptJob
from i2v_plugins.adaptation.method import Method
from i2v_plugins.adaptation.report import check_not_collapsed, write_report
from i2v_plugins.adaptation.settings import DEFAULT_BACKBONE, AdaptSettings
from i2v_plugins.adaptation.start import apply_start, default_backbone, read_start
from i2v_plugins.adaptation.step import Setup, Step, as_detector, lowest_stride
from i2v_plugins.detectors.faster_rcnn.card import CALIBRATION, RunCard
from i2v_plugins.detectors.faster_rcnn.network import FasterRcnn
from i2v_plugins.detectors.faster_rcnn.weights import save_detector
from i2v_plugins.timm_models import timm_model
from i2vcli.backends import Report
from i2vcli.datasets.footage import spread
from i2vcli.devices import is_main_process, resolve_device
from i2vcli.errors import UsageError
from i2vcli.files import write_bytes
from i2vcli.training.loop import Stage, cosine_rate, train
from i2vcli.training.runs import store_report

# With Adam, the pretrained backbone learns this much slower than the layers that are new.
BACKBONE_RATE = 0.3
AVERAGE_TURNOVERS = 8  # In a short run, the average must still leave its start behind.
CALIBRATION_FRAMES = 8
SGD_DROP_AT = 5 / 8  # The STMP paper's rate falls tenfold after 50k of its 80k steps.


class Student(nn.Module):
    done: Tensor

    def __init__(self, job: AdaptJob, network: FasterRcnn) -> None:
        super().__init__()
        self.settings, self.network = job.settings, network
        self.average = copy.deepcopy(network).requires_grad_(False)
        self.register_buffer("done", torch.tensor(0))
        methods = cast(list[Method], job.adapters)
        for method in methods:
            method.attach(Setup(job, network, self.average))
        self.adapters = nn.ModuleList(methods)
        # As the pixels are. Otherwise each convolution reorders its weights at every step.
        self.to(memory_format=torch.channels_last)

    @cached_property
    def _averaged(self) -> tuple[list[Tensor], list[Tensor]]:
        pairs = zip(self.average.parameters(), self.network.parameters(), strict=True)
        kept, learning = zip(*(pair for pair in pairs if pair[1].requires_grad), strict=True)
        return list(kept), list(learning)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        self.average.eval()
        step = Step(int(self.done), self.network, batch)
        losses = dict(step.source.losses)
        for adapter in self.adapters:
            losses |= adapter(step)
        return losses

    @torch.no_grad()
    def after_step(self) -> None:
        self.done += 1
        decay = min(self.settings.average, max(1 - AVERAGE_TURNOVERS / self.settings.steps, 0))
        if not self.settings.init:  # Random layers are not worth remembering.
            decay = min(decay, int(self.done) / (int(self.done) + 9))
        get_ema_multi_avg_fn(decay)(*self._averaged, None)
        if self.network.context:  # It has the only batch norms that are not frozen.
            assert self.average.context
            latest = self.network.context.buffers()
            for statistic, new in zip(self.average.context.buffers(), latest, strict=True):
                statistic.copy_(new)


def starting_network(job: AdaptJob) -> FasterRcnn:
    settings = job.settings
    start = read_start(settings.init) if settings.init else None
    start = start or (default_backbone() if settings.backbone == DEFAULT_BACKBONE else None)
    named = None if settings.backbone == DEFAULT_BACKBONE else settings.backbone
    backbone = named or (start and start.backbone)
    if not backbone:
        raise UsageError(f"--init {settings.init}: holds just a backbone. Name it with --backbone.")
    shape = (start and start.shape) or settings.shape
    uses_context = any(adapter.uses_context for adapter in job.adapters)
    kind = backbone.removeprefix("timm/")
    if Path(backbone).is_dir():
        kind = timm_model(backbone, pretrained=False).pretrained_cfg["architecture"]
    elif not kind.replace(".", "_").isidentifier():
        raise UsageError(f'--backbone "{backbone}" is no timm name or folder. Try resnet18.')
    card = RunCard(
        labels=job.classes,
        backbone=kind,
        shape=shape,
        short_side=settings.size,
        brightens=settings.brighten,
        context_stride=lowest_stride(job, 4) if uses_context else None,
    )
    torch.manual_seed(settings.seed)
    network = FasterRcnn(card, pretrained=None if start else backbone)
    if start:
        apply_start(network, start)
    network.backbone.freeze(settings.frozen_stride)
    return network


def _optimiser(model: Student, settings: AdaptSettings) -> torch.optim.Optimizer:
    learning = {n: value for n, value in model.named_parameters() if value.requires_grad}
    rate = settings.learning_rate
    if settings.optimiser == "sgd":
        return torch.optim.SGD(learning.values(), rate, momentum=0.9, weight_decay=5e-4)
    body = [value for name, value in learning.items() if ".body." in name]
    rest = [value for name, value in learning.items() if ".body." not in name]
    groups: list[dict[str, object]] = [
        {"params": body, "lr": rate * BACKBONE_RATE},
        {"params": rest},
    ]
    return torch.optim.AdamW(groups, rate, weight_decay=0.05, fused=True)


def stepped_rate(step: int, steps: int) -> float:
    return 1.0 if step < SGD_DROP_AT * steps else 0.1


def detector_stage(job: AdaptJob, model: Student) -> Stage:
    settings = job.settings
    uses_target = any(adapter.uses_target for adapter in job.adapters)
    return Stage(
        "checkpoint",
        model,
        _optimiser(model, settings),
        Sampler(settings, job.examples, job.footage, draws_footage=uses_target),
        settings.steps,
        rate=stepped_rate if settings.optimiser == "sgd" else cosine_rate,
        after_step=model.after_step,
        mixed_precision=True,
    )


def train_run(job: AdaptJob) -> Report:
    settings, network = job.settings, starting_network(job)
    before = copy.deepcopy(network).eval()
    model = Student(job, network)
    job.store_config()
    train(detector_stage(job, model), job.folder, settings.device, settings.seed)
    if not is_main_process():
        return {}
    networks = {"before": before, "after": model.average.eval()}
    detectors = {
        name: as_detector(one.to(resolve_device(settings.device)))
        for name, one in networks.items()
        if name == "after" or settings.init
    }
    report = write_report(job, detectors)
    check_not_collapsed(job, report)
    for number, frame in enumerate(spread(job.footage.frames, CALIBRATION_FRAMES)):
        write_bytes(job.folder / CALIBRATION.format(number), frame.jpeg)
    save_detector(model.average, job.folder)
    if settings.report_s and settings.labelled:
        report["JS divergence"] = plot_features(job, networks)
    store_report(report, job.folder)
    return report
