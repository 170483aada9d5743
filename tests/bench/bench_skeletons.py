"""Times the command line beside plain Python, then the window."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
from timing import BIN, kinelens, row, timed

JOINT_FIELDS = ("x", "y", "z", "depth u", "depth v", "colour u", "colour v", "qw", "qx", "qy", "qz", "state")


def read_ntu(path: Path) -> object:
    """Only the positions, with no handling of faults: less than the usual scripts do."""
    lines = iter(path.read_text().splitlines())
    poses = []
    for _ in range(int(next(lines))):
        for _ in range(int(next(lines))):
            next(lines)
            poses.append([[float(field) for field in next(lines).split()[:3]] for _ in range(int(next(lines)))])
    return np.array(poses, np.float32)


def read_ntu_as_usual(path: Path) -> object:
    """As the readers that come with research code do: every field into a dict, then the positions into an array."""
    with path.open() as file:
        frames = []
        for _ in range(int(file.readline())):
            bodies = []
            for _ in range(int(file.readline())):
                body = dict(enumerate(map(float, file.readline().split())))
                joints = [
                    {name: float(text) for name, text in zip(JOINT_FIELDS, file.readline().split(), strict=False)}
                    for _ in range(int(file.readline()))
                ]
                bodies.append((body, joints))
            frames.append(bodies)
    positions = np.zeros((2, len(frames), 25, 3))
    for frame, bodies in enumerate(frames):
        for person, (_, joints) in enumerate(bodies[:2]):
            for index, joint in enumerate(joints):
                positions[person, frame, index] = [joint["x"], joint["y"], joint["z"]]
    return positions


def read_nucla(path: Path) -> object:
    return np.array(json.loads(path.read_text())["skeletons"], np.float32)


def bench_import(name: str, folder: Path, read: Callable[[Path], object], project: Path) -> None:
    files = sorted(folder.iterdir())
    peer = timed(lambda: np.savez(project.with_suffix(".npz"), *map(read, files)))
    row(f"import {len(files)} files of {name}", timed(lambda: kinelens("import", project, folder)), peer)


def bench_reading(folder: Path) -> None:
    files = sorted(folder.iterdir())
    peer = timed(lambda: list(map(read_ntu_as_usual, files)))
    times = subprocess.run([BIN / "read_bench", folder], check=True, capture_output=True, text=True).stdout.split()
    for threads, seconds in zip(("one thread", "all threads"), times, strict=True):
        row(f"read {len(files)} NTU files (the usual reader), {threads}", float(seconds), peer)


def bench_skeletons(data: Path, scratch: Path) -> None:
    project, copies = scratch / "nucla", scratch / "copies"
    copies.mkdir()
    clip = data / "ntu_made/S001C001P102R001A058.skeleton"
    for index in range(3000):
        shutil.copy(clip, copies / f"S001C001P{index // 60 + 1:03}R001A{index % 60 + 1:03}.skeleton")

    os.sync()

    row("info", min(timed(lambda: kinelens("info", clip)) for _ in range(3)))
    bench_import("N-UCLA", data / "nucla/all_sqe", read_nucla, project)
    bench_reading(copies)
    bench_import("NTU (the usual reader)", copies, read_ntu_as_usual, scratch / "ntu-usual")
    bench_import("NTU (a lean reader)", copies, read_ntu, scratch / "ntu-lean")
    kinelens("train", project, "--model", "agcnnet", "--run", "agcnnet-quick", "--set", "epochs=2")
    row("report", timed(lambda: kinelens("report", project, "--run", "agcnnet-quick")))
    subprocess.run(
        [BIN / "window_bench", "WindowBench", "wholeLoop", "-silent"],
        check=True,
        env={**os.environ, "BENCH_PROJECT": str(project)},
    )
