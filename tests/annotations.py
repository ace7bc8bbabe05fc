"""VidVRD annotation files."""

import json
from pathlib import Path


def annotate(path, graph, relations):
    """`relations` are (subject, predicate, object, first frame, end frame)."""
    corners, keys = (
        ("xmin", "ymin", "xmax", "ymax"),
        ("subject_tid", "predicate", "object_tid", "begin_fid", "end_fid"),
    )
    video, path = graph.video, Path(path)
    data = {
        "video_id": path.stem,
        **{"width": video.width, "height": video.height, "fps": video.fps, "frame_count": 9},
        "subject/objects": [{"tid": t.id, "category": t.label} for t in graph.objects],
        "trajectories": [
            [
                {"tid": t.id, "bbox": dict(zip(corners, t.boxes[f].round(), strict=True))}
                for t in graph.objects
            ]
            for f in range(video.frames)
        ],
        "relation_instances": [dict(zip(keys, row, strict=True)) for row in relations],
    }
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(data))
    return path
