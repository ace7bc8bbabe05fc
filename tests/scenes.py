"""Scenes with known truth, as tracks or as real video files."""

import os
import signal
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from i2vcli.backends import Detections, Detector
from i2vcli.graph.model import SceneGraph, Track, VideoInfo

RED, BLUE, GREEN = (230, 20, 20), (20, 20, 230), (20, 230, 20)


def actor(*path, label="person", size=(40, 100)):
    """Its feet pass the points of `path` at even times, in a picture of 1280 by 720."""
    return {"path": np.array(path, float), "label": label, "size": size}


def scene(*actors, seconds=6, fps=25, scale=1.0, pan=0.0):
    """`pan` is how fast the background slides to the right, in pixels a second."""
    frames = max(round(seconds * fps), 1)
    times = np.arange(frames) / fps
    tracks = []
    for number, one in enumerate(actors, start=1):
        knots = np.linspace(0, seconds, len(one["path"]))
        x, y = (np.interp(times, knots, axis) for axis in one["path"].T)
        x, (width, height) = x + pan * times, one["size"]
        boxes = np.stack([x - width / 2, y - height, x + width / 2, y], axis=1) * scale
        tracks.append(Track(id=number, label=one["label"], frames=(0, frames), boxes=boxes))
    camera = np.tile([pan * scale / fps, 0, 1, 0], (frames, 1)) if pan else None
    size = {"width": round(1280 * scale), "height": round(720 * scale)}
    video = VideoInfo(**size, fps=fps, frames=frames, analysed=(0, frames), camera=camera)
    return SceneGraph(video=video, objects=tracks)


def passing(**options):
    """Person 1 walks past person 2, who stands; they are level at three seconds."""
    return scene(actor((380, 400), (900, 400)), actor((640, 410)), **options)


GAITS = {"walk", "run", "stand", "stop", "turn", "jump", "fall", "drive", "park"}


def said(graph):
    """All but the gaits, which nearly every object has."""
    found = [(r.subject, r.predicate, r.zone or r.object) for r in graph.relations]
    return [one for one in found if one[2] or one[1] not in GAITS]


def gaits(graph):
    return [
        (r.subject, r.predicate) for r in graph.relations if not r.object and r.predicate in GAITS
    ]


def backdrop(seed, width=1400, height=240):
    noise = np.random.default_rng(seed).integers(60, 200, (height // 6, width // 6), np.uint8)
    grey = cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)
    return np.repeat(grey[..., None], 3, axis=2)


def film(path, blocks, frames=50, fps=25, pan=0, cut_at=None, codec="libx264", **options):
    """`blocks(frame)` lists (colour, x, y) in the world; the camera moves `pan` pixels a frame."""
    worlds = [backdrop(0), backdrop(1)]
    texture = backdrop(2, 30, 60) / 500 + 0.55

    def picture(frame):
        world = worlds[cut_at is not None and frame >= cut_at].copy()
        for colour, x, y in blocks(frame):
            world[round(y) : round(y) + 60, round(x) : round(x) + 30] = texture * colour
        return world[:, frame * pan : frame * pan + 400]

    return write_video(path, map(picture, range(frames)), fps, codec, **options)


def write_video(path, pictures, fps=25, codec="libx264", times_ms=None, encoder=(), **options):
    with av.open(str(path), "w", options.pop("format", None), options=options) as container:
        stream = container.add_stream(
            codec,
            fps,
            {
                "crf": "14",
                "g": "12",
                **({"qmax": "2", "qmin": "1"} if codec == "mpeg4" else {}),
                **dict(encoder),
            },
        )
        if times_ms:
            stream.time_base = stream.codec_context.time_base = Fraction(1, 1000)
        for index, pixels in enumerate(pictures):
            if not index:
                stream.codec_context.height, stream.codec_context.width = pixels.shape[:2]
                stream.codec_context.pix_fmt = {"gif": "rgb8", "mjpeg": "yuvj420p"}.get(
                    codec, "yuv420p"
                )
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
            if times_ms:
                frame.pts, frame.time_base = times_ms[index], Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def with_sound(source, path, tags=(), pictures_from_s=0):
    """A copy with a tone that grows louder by a tenth of full scale each second."""
    with av.open(source) as silent, av.open(path, "w") as container:
        container.metadata.update(tags)
        pictures = container.add_stream_from_template(silent.streams.video[0])
        sound = container.add_stream("aac", 48_000, layout="mono")
        times = np.arange(round(silent.duration / 1e6 * 48_000)) / 48_000
        tone = (times / 10 * np.sin(times * 2000)).astype(np.float32)
        frame = av.AudioFrame.from_ndarray(tone[None], "fltp", "mono")
        frame.sample_rate, frame.pts = 48_000, 0
        container.mux([*sound.encode(frame), *sound.encode(None)])
        for packet in (packet for packet in silent.demux() if packet.size):
            delay = round(pictures_from_s / packet.time_base)
            packet.stream, packet.pts, packet.dts = pictures, packet.pts + delay, packet.dts + delay
            container.mux(packet)
    return path


class BlockDetector(Detector):
    """Finds the coloured blocks of `film`."""

    labels = ("person",)

    def detect(self, frame):
        pixels = frame.rgb().astype(int)
        boxes = []
        for channel in range(3):
            rows, columns = np.nonzero(2 * pixels[..., channel] - pixels.sum(axis=2) > 60)
            if len(rows) > 300:
                boxes.append([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
        count = len(boxes)
        return Detections(
            np.reshape(boxes, (-1, 4)) * 1.0, np.full(count, 0.95), np.zeros(count, int)
        )


class WindowedBlocks(BlockDetector):
    """Sees only what is in its window, and notes each call."""

    def __init__(self, options):
        self.calls = []

    def detect_window(self, frame, window, pixels):
        self.calls.append((frame.index, window, pixels))
        found, corners = self.detect(frame), window.reshape(2, 2) * frame.size
        found.boxes = found.boxes.clip(*np.tile(corners, 2))
        return found[(found.boxes[:, 2:] - found.boxes[:, :2]).min(axis=1) > 4]


class DyingDetector(BlockDetector):
    """Kills its process in the middle of a video, for as long as the file $FUSE exists: once."""

    def detect(self, frame):
        if frame.index > 20 and (fuse := Path(os.environ["FUSE"])).exists():
            fuse.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().detect(frame)
