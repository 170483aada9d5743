"""Times the annotation formats beside pympi, and the timeline on a long take."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pympi
from timing import BIN, best_of, kinelens, row, timed


def write_long_take(data: Path, scratch: Path) -> None:
    """Synthetic: a real take repeated for two hours, with 10,000 random intervals on four tiers."""
    kinelens("convert", data / "skeleton/utkinect/joints_s01_e01.txt", scratch / "take.npy")
    np.save(scratch / "long.npy", np.resize(np.load(scratch / "take.npy"), (1, 216_000, 20, 3)))
    random = np.random.default_rng(0)
    starts = random.uniform(0, 7190, 10_000)
    rows = (
        f"long,action {random.integers(30)},{start:.3f},{start + random.uniform(0.2, 3):.3f},tier {index % 4}"
        for index, start in enumerate(starts)
    )
    (scratch / "long.csv").write_text("\n".join(["clip,label,start,end,tier", *rows]))


def read_with_pympi(path: Path) -> None:
    document = pympi.Elan.Eaf(str(path))
    for tier in document.get_tier_names():
        document.get_annotation_data_for_tier(tier)


def bench_annotation(data: Path, scratch: Path) -> None:
    project = scratch / "project"
    write_long_take(data, scratch)
    kinelens("import", project, scratch / "long.npy", "--layout", "kinect-v1", "--axes", "MTVC")
    row("import a sheet of 10,000 intervals", timed(lambda: kinelens("import", project, scratch / "long.csv")))
    row("export them for ELAN", timed(lambda: kinelens("export", project, scratch / "elan", "--format", "elan")))
    ours = scratch / "elan/long.eaf"
    peer = best_of(lambda: read_with_pympi(ours), 5)
    row("`info` on that file, its start included (pympi)", best_of(lambda: kinelens("info", ours), 5), peer)
    predictions = data / "video/annotations/activitynet/sample_detection_prediction.json"
    row("import ActivityNet's 7,654 predictions", timed(lambda: kinelens("import", scratch / "other", predictions)))
    environment = {**os.environ, "BENCH_PROJECT": str(project)}
    subprocess.run([BIN / "window_bench", "WindowBench", "panAndZoomTiers", "-silent"], check=True, env=environment)
