"""Times the commands and the window on synthetic projects of 10,000 and 100,000 clips, in 120 classes with ten runs."""

import os
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from timing import BIN, kinelens, row, timed

TINY = ("widths=8", "strides=1", "frames=4", "epochs=1", "batch=256", "test_samplings=1")


def write_clips(source: Path, folder: Path, numbers: range) -> None:
    """NTU's names, on eight frames of one synthetic body that stands somewhere else in each."""
    joints = np.array([line.split()[:3] for line in source.read_text().splitlines()[4:29]], float)
    folder.mkdir()
    for number in numbers:
        moved = joints + np.random.default_rng(number).normal(0, 0.02, joints.shape)
        frame = "1\n1 0 1 1 1 1 0 0 0 2\n25\n" + "".join(
            f"{x:.3f} {y:.3f} {z:.3f} 1 1 1 1 0 0 1 0 2\n" for x, y, z in moved
        )
        take = number // 120
        name = f"S{take // 106 + 18:03}C001P{take % 106 + 1:03}R001A{number % 120 + 1:03}.skeleton"
        (folder / name).write_text("8\n" + 8 * frame)


def bench_size(source: Path, scratch: Path, count: int) -> None:
    project, clips, more = scratch / f"project-{count}", scratch / f"clips-{count}", scratch / f"more-{count}"
    write_clips(source, clips, range(count))
    write_clips(source, more, range(count, count + 5000))
    print(f"{count:,} clips", flush=True)
    row("import", timed(partial(kinelens, "import", project, clips)))
    train = partial(kinelens, "train", project, "--model", "agcnnet", *(f"--set={one}" for one in TINY))
    row("train a tiny network", min(timed(partial(train, "--run", seed, "--seed", seed)) for seed in "01"))
    fusions = [
        partial(kinelens, "fuse", project, "0", "1", "--run", str(n), "--weights", f"1,{n}") for n in range(2, 10)
    ]
    row("fuse", min(map(timed, fusions)))
    for call in (
        ("info", next(clips.iterdir())),
        ("report", project, "--run", "0"),
        ("runs", project),
        ("list", project, "--run", "0", "--where", "subject = 3 and correct = no"),
        ("label", project, "S018C001P001R001A001", "writing"),
    ):
        row(str(call[0]), min(timed(partial(kinelens, *call)) for _ in range(3)))
    environment = {**os.environ, "BENCH_PROJECT": str(project), "BENCH_MORE": str(more)}
    subprocess.run([BIN / "window_bench", "WindowBench", "browseMany", "-silent"], check=True, env=environment)


def bench_large(data: Path, scratch: Path) -> None:
    for count in (10_000, 100_000):
        bench_size(data / "ntu_made/S001C001P102R001A058.skeleton", scratch, count)
