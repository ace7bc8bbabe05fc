"""Source and target features before and after training (t-SNE), with their JS divergence."""

from collections.abc import Iterable, Mapping

import numpy as np
import torch
from matplotlib.figure import Figure
from scipy.spatial.distance import jensenshannon
from scipy.stats import gaussian_kde
from sklearn.manifold import TSNE

from i2v_plugins.adaptation.job import AdaptJob
from i2v_plugins.detectors.faster_rcnn.network import FasterRcnn
from i2vcli.boxes import Array
from i2vcli.datasets.footage import spread
from i2vcli.datasets.pixels import resized
from i2vcli.training.metrics import save_figure

PICTURES, REGIONS = 12, 8  # Of each domain, and of each picture.


def js_divergence(first: Array, second: Array) -> float:
    """Between two clouds of points (N, 2), by their kernel densities, in bits from 0 to 1."""
    both = np.vstack([first, second])
    axes = np.linspace(both.min(axis=0), both.max(axis=0), 48).T
    grid = np.reshape(np.meshgrid(*axes), (2, -1))
    return float(jensenshannon(*(gaussian_kde(c.T)(grid) for c in (first, second)), base=2) ** 2)


@torch.no_grad()
def _features(network: FasterRcnn, pictures: Iterable[Array]) -> Array:
    found = []
    for pixels in pictures:
        fitted = resized(pixels, network.card.input_size(pixels.shape[1::-1], 0))
        features = network.extract(torch.from_numpy(fitted[None]).to(network.device))
        found.append(features.pooled[:REGIONS].mean(dim=(2, 3)).cpu().numpy())
    return np.concatenate(found)


def plot_features(job: AdaptJob, networks: Mapping[str, FasterRcnn]) -> dict[str, float]:
    figure, divergences = Figure(figsize=(10, 5), layout="tight"), {}
    for axes, (name, network) in zip(figure.subplots(1, 2), networks.items(), strict=True):
        source, target = (
            _features(network, (one.pixels() for one in spread(job.examples, PICTURES))),
            _features(network, (one.pixels() for one in spread(job.footage.frames, PICTURES))),
        )
        both = np.vstack([source, target])
        places = TSNE(perplexity=min(20, len(both) / 4), random_state=0).fit_transform(both)
        clouds = np.split(places, [len(source)])
        divergences[name] = round(js_divergence(*clouds), 3)
        for cloud, title, colour in zip(clouds, ("source", "target"), "br", strict=True):
            axes.scatter(*cloud.T, s=12, color=colour, label=title)
        axes.set(title=f"{name}: JS divergence {divergences[name]:.2f}", xticks=[], yticks=[])
        axes.legend()
    save_figure(figure, job.folder / "features.png")
    return divergences
