"""A folder of 720p videos through one `i2v infer`, from start to exit, on an idle machine."""

from itertools import cycle, islice

from common import I2V, parser, table, timed
from footage import DOG, MALL, NIGHT

from i2vcli.video.decode import Video

CLIPS = (DOG, MALL, NIGHT)
PADDING = b"\0\0\0\x10free"  # An MP4 box that players skip. It makes each copy another file.


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--videos", type=int, default=6)
    options.add_argument("--jobs", nargs="+", default=["auto"], help="values of infer's --jobs")
    arguments = options.parse_args()
    (folder := arguments.work / f"batch-{arguments.videos}").mkdir(parents=True, exist_ok=True)
    clips = [arguments.data / clip for clip in islice(cycle(CLIPS), arguments.videos)]
    for number, clip in enumerate(clips):
        (folder / f"{number}.mp4").write_bytes(clip.read_bytes() + PADDING + number.to_bytes(8))
    length_s = sum(Video(clip).stated_s for clip in clips)
    infer = [*I2V, "infer", folder, "--force", "-o", f"{folder}-graphs"]
    times = (
        (jobs, timed(infer + ([] if jobs == "auto" else ["--jobs", jobs])).seconds)
        for jobs in arguments.jobs
    )
    rows = ((jobs, length_s, taken_s, length_s / taken_s) for jobs, taken_s in times)
    table(("--jobs", "s of video", "s", "× real time"), rows)


if __name__ == "__main__":
    main()
