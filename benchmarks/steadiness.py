"""The share of a graph's relations that outlive changes to its video which change nothing."""

import subprocess

from agreement import kept
from common import HERE, parser, quiet, table

import i2vcli

CLOCK = "drawtext=text='%{pts\\:hms}':x=20:y=20:fontsize=28:fontcolor=white:box=1:boxcolor=black"
FILTERS = {
    "coded again": "null",
    "a clock": CLOCK,
    "dimmed": "lutyuv=y=val*0.6",
    "120 a second": "fps=120",
}


def main() -> None:
    arguments = parser(__doc__ + " It needs ffmpeg on the PATH.").parse_args()
    quiet()
    clips = [HERE.parent / "examples/campus.mp4", arguments.data / "clips/dog-fetch-720p.mp4"]
    clips.append(arguments.data / "videos/TUD-Stadtmitte/TUD-Stadtmitte.mp4")
    pipeline, copy, rows = i2vcli.Pipeline(), arguments.work / "changed.mp4", []
    for clip in clips:
        graph, counts = pipeline.infer(clip), []
        for chain in FILTERS.values():
            options = ["-vf", chain, "-crf", "23", "-preset", "veryfast", "-an", copy]
            subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", clip, *options], check=True)
            counts.append(kept(graph, pipeline.infer(copy)))
        rows.append([clip.stem, len(graph.relations), *counts])
    totals = [sum(column) for column in list(zip(*rows, strict=True))[1:]]
    table(
        ("clip", "relations", *FILTERS),
        [*rows, ["kept, %", *(100 * n / totals[0] for n in totals)]],
    )


if __name__ == "__main__":
    main()
