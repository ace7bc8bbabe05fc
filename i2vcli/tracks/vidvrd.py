"""VidVRD and VidOR files: annotations, and lists of detected tracks for many videos."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from i2vcli.graph.model import MAX_SIDE, Relation, SceneGraph, Track, VideoInfo, check_spans
from i2vcli.names import canonical
from i2vcli.validation import Parsed

DEFAULT_FPS = 30.0


def is_annotation(data: object) -> bool:
    return isinstance(data, dict) and "subject/objects" in data


def is_track_list(data: object) -> bool:
    if not isinstance(data, dict) or not all(isinstance(tracks, list) for tracks in data.values()):
        return False
    tracks = [track for listed in data.values() for track in listed]
    return bool(tracks) and all(isinstance(t, dict) and "trajectory" in t for t in tracks)


def parse_annotation(data: Parsed) -> SceneGraph:
    """Boxes keep the file's numbers, and relations its spelling and its pieces."""
    rows = defaultdict(list)
    for frame, boxes in enumerate(data["trajectories"]):
        for entry in boxes:
            box = entry["bbox"]
            rows[entry["tid"]].append((frame, box["xmin"], box["ymin"], box["xmax"], box["ymax"]))
    objects = [
        _track(rows[listed["tid"]], id=listed["tid"], label=canonical(listed["category"]))
        for listed in data["subject/objects"]
    ]
    frames = max(data.get("frame_count", 0), len(data["trajectories"]))  # They often differ.
    video = VideoInfo(
        width=data["width"],
        height=data["height"],
        fps=data.get("fps", DEFAULT_FPS),
        frames=frames,
        analysed=(0, frames),
        assumed=[] if "fps" in data else ["fps"],
    )
    relations = [
        Relation(
            subject=listed["subject_tid"],
            predicate=canonical(listed["predicate"]),
            object=listed["object_tid"],
            kind="static",  # The file does not say; a vocabulary does.
            frames=(listed["begin_fid"], listed["end_fid"]),
            seconds=(listed["begin_fid"] / video.fps, listed["end_fid"] / video.fps),
            score=1.0,
        )
        for listed in data.get("relation_instances", ())
    ]
    return SceneGraph(video=video, objects=objects, relations=relations)


def parse_track_list(listed: list[Parsed]) -> SceneGraph:
    """The file gives no size or rate, so the picture ends where the boxes do."""
    check_spans(list(map(int, track["trajectory"])) for track in listed)
    objects = [
        _track(
            [(int(frame), *box) for frame, box in track["trajectory"].items()],
            id=number,
            label=canonical(track["category"]),
            score=track.get("score", 1.0),
        )
        for number, track in enumerate(listed)
    ]
    corners = np.concatenate([np.ones((1, 2)), *(track.boxes[:, 2:] for track in objects)])
    width, height = np.ceil(np.nanmax(corners, axis=0)).clip(max=MAX_SIDE)
    frames = max((track.frames[1] for track in objects), default=0)
    video = VideoInfo(
        width=width,
        height=height,
        fps=DEFAULT_FPS,
        frames=frames,
        analysed=(0, frames),
        assumed=["fps", "size"],
    )
    return SceneGraph(video=video, objects=objects)


def _track(rows: Sequence[Sequence[float]], **fields: object) -> Track:
    if not rows:
        return Track.model_validate({"frames": (0, 0), "boxes": np.zeros((0, 4)), **fields})
    table = np.array(rows, dtype=float).reshape(len(rows), 5)
    if not (np.abs(table) < 1e9).all():
        raise ValueError(f"a box of object {fields['id']} holds something that is not a number")
    return Track.from_frames(table[:, 0].astype(int), table[:, 1:], **fields)


def merged_pieces(relations: list[Relation]) -> list[Relation]:
    """Join relations that overlap or touch, as the training split's 30-frame pieces do."""
    merged: list[Relation] = []
    last_key = None
    for piece in sorted(relations, key=lambda r: (r.subject, str(r.object), r.predicate, r.frames)):
        key = (piece.subject, piece.object, piece.predicate, piece.zone)
        if key != last_key or piece.frames[0] > merged[-1].frames[1]:
            merged.append(piece.model_copy())
        elif piece.frames[1] > merged[-1].frames[1]:
            merged[-1].frames = (merged[-1].frames[0], piece.frames[1])
            merged[-1].seconds = (merged[-1].seconds[0], piece.seconds[1])
        last_key = key
    return merged
