"""TrackEval's scores for a MOT file, to check `i2v export` and `i2v evaluate` against.

Takes the sequence's folder, with gt.txt and seqinfo.ini, and the file of tracks.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import trackeval


def main() -> None:
    sequence, tracks = map(Path, sys.argv[1:])
    with TemporaryDirectory() as scratch:
        (folder := Path(scratch, "i2v", "data")).mkdir(parents=True)
        shutil.copyfile(tracks, folder / f"{sequence.name}.txt")
        settings = {
            "GT_FOLDER": str(sequence.parent),
            "GT_LOC_FORMAT": "{gt_folder}/{seq}/gt.txt",
            "TRACKERS_FOLDER": scratch,
            "SKIP_SPLIT_FOL": True,
            "SEQ_INFO": {sequence.name: None},
            "PRINT_CONFIG": False,
        }
        dataset = trackeval.datasets.MotChallenge2DBox(settings)
        raw = dataset.get_raw_seq_data("i2v", sequence.name)
        data = dataset.get_preprocessed_seq_data(raw, "pedestrian")
    hota = trackeval.metrics.HOTA().eval_sequence(data)["HOTA"].mean()
    idf1 = trackeval.metrics.Identity({"PRINT_CONFIG": False}).eval_sequence(data)["IDF1"]
    print(f"HOTA {100 * hota:.1f}, IDF1 {100 * idf1:.1f}")


if __name__ == "__main__":
    main()
