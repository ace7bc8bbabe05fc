"""The VidVRD protocol as a plain loop over frames: the tests' reference, and the speed baseline.

Relations are dicts as in a prediction file.
"""


def volume(boxes):
    return sum((x2 - x1 + 1) * (y2 - y1 + 1) for x1, y1, x2, y2 in boxes)


def overlap(first, second, key):
    shared = 0
    (start, end), (other_start, other_end) = first["duration"], second["duration"]
    for frame in range(max(start, other_start), min(end, other_end)):
        a, b = first[key][frame - start], second[key][frame - other_start]
        width, height = min(a[2], b[2]) - max(a[0], b[0]) + 1, min(a[3], b[3]) - max(a[1], b[1]) + 1
        shared += max(width, 0) * max(height, 0)
    return shared / (volume(first[key]) + volume(second[key]) - shared)


def scores(predictions, truth):
    precisions, found, tagged = [], {50: 0, 100: 0}, {1: [], 5: [], 10: []}
    for video, true in truth.items():
        if not true:
            continue
        ranked = sorted(predictions.get(video, []), key=lambda row: -row["score"])
        taken, hits = set(), []
        for guess in ranked:
            best, best_overlap = None, -1
            for index, candidate in enumerate(true):
                if index not in taken and candidate["triplet"] == guess["triplet"]:
                    least = min(overlap(guess, candidate, key) for key in ("sub_traj", "obj_traj"))
                    if least >= 0.5 and least > best_overlap:
                        best, best_overlap = index, least
            taken.add(best)
            hits.append(best is not None)
        curve = [sum(hits[: rank + 1]) / (rank + 1) for rank in range(len(hits))]
        precisions.append(
            sum(max(curve[rank:]) for rank, hit in enumerate(hits) if hit) / len(true)
        )
        for k in found:
            found[k] += sum(hits[:k])
        tags = []
        for guess in ranked:
            tags += [guess["triplet"]] * (guess["triplet"] not in tags)
        for k, shares in tagged.items():
            right = sum(any(tag == row["triplet"] for row in true) for tag in tags[:k])
            shares.append(right / min(k, len(tags)) if tags else 0)
    total = sum(map(len, truth.values()))
    return (
        {"mAP": 100 * sum(precisions) / len(precisions)}
        | {f"R@{k}": 100 * count / total for k, count in found.items()}
        | {f"P@{k}": 100 * sum(shares) / len(shares) for k, shares in tagged.items()}
    )
