"""The long accuracy checks. With --keep, the runs stay in that folder, and a second call resumes them."""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple


class Dataset(NamedTuple):
    folder: str
    clips: int
    test_clips: int


class Check(NamedTuple):
    group: str
    dataset: str
    run: str
    flags: str
    least_accuracy: float = 0
    most_minutes: float = float("inf")


DATASETS = {
    "N-UCLA": Dataset("skeleton/nucla/all_sqe", 1484, 464),
    "UTD-MHAD": Dataset("skeleton/utd_mhad", 861, 430),
    "signs": Dataset("events/dvs_sign_v2e", 250, 50),
    "N-MNIST": Dataset("events/nmnist_small", 1100, 100),
}
CHECKS = [
    Check("students", "N-UCLA", "student", "--model agcnnet", 0.88, 10),
    Check("students", "N-UCLA", "teacher", "--model aagcn"),
    Check("students", "N-UCLA", "distilled", "--model agcnnet --teacher teacher", 0.88, 10),
    Check("quick", "N-UCLA", "six-quick", "--model six-stream", 0.93),
    Check("best", "N-UCLA", "six-best", "--model six-stream --preset best", 0.95),
    Check("best", "UTD-MHAD", "six-best", "--model six-stream --preset best", 0.96),
    Check("events", "signs", "image", "--model ev-gait-img", 0.80, 10),
    Check("events", "signs", "graph", "--model ev-gait-3dgraph", 0.80, 10),
    Check("events", "N-MNIST", "image", "--model ev-gait-img", 0.95, 10),
    Check("events", "N-MNIST", "graph", "--model ev-gait-3dgraph", 0.93, 10),
    Check("baselines", "signs", "lstm", "--model lstm-cnn"),
    Check("baselines", "signs", "flat-graphs", "--model 2dgraph-3dcnn"),
    Check("baselines", "N-MNIST", "lstm", "--model lstm-cnn"),
    Check("baselines", "N-MNIST", "flat-graphs", "--model 2dgraph-3dcnn"),
]


def call(kinelens: str, command: str, project: Path, *arguments: str | Path) -> Any:
    words = [kinelens, command, project, *arguments, "--json"]
    return json.loads(subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True).stdout)


def describe(report: Any) -> str:
    low, high = report["interval"]
    return f"{report['top1']:.1%} ({report['correct']} of {report['clips']}; {low:.1%} to {high:.1%})"


def passes(check: Check, kinelens: str, projects: Path, data: Path) -> bool:
    dataset, project = DATASETS[check.dataset], projects / check.dataset
    call(kinelens, "import", project, data / dataset.folder)
    labelled = sum(clip["label"] is not None for clip in call(kinelens, "list", project))
    start = time.monotonic()
    report = call(kinelens, "train", project, "--run", check.run, "--resume", *check.flags.split())
    minutes = (time.monotonic() - start) / 60
    whole = labelled == dataset.clips and report["clips"] == dataset.test_clips
    met: bool = whole and report["top1"] >= check.least_accuracy and minutes < check.most_minutes
    print(
        f"{check.dataset} {check.run}: {describe(report)}, {report['parameters']} parameters, {minutes:.1f} min: "
        f"{'met' if met else 'MISSED'} {check.least_accuracy:.0%}",
        flush=True,
    )
    return met


def two_streams_pass(kinelens: str, project: Path, data: Path) -> bool:
    """The time runs from the import to the last fusion, flow included."""
    start = time.monotonic()
    call(kinelens, "import", project, data / "video/ucf101_7")
    reports = {}
    for stream in ("rgb", "flow"):
        flags = ("--model", "lrdcn", "--input", stream, "--run", stream, "--resume")
        reports[stream] = call(kinelens, "train", project, *flags)
    made = {run["run"] for run in call(kinelens, "runs", project)}
    for name, weights in (("1:1", "1,1"), ("1:2", "1,2")):
        if name not in made:
            call(kinelens, "fuse", project, "rgb", "flow", "--run", name, "--weights", weights)
        reports[name] = call(kinelens, "report", project, "--run", name)
    minutes = (time.monotonic() - start) / 60
    met = minutes < 30 and all(reports[name]["clips"] == 63 and reports[name]["top1"] >= 0.9 for name in ("1:1", "1:2"))
    for name, report in reports.items():
        print(f"ucf101_7 {name}: {describe(report)}")
    print(
        f"ucf101_7: {minutes:.1f} min in all: {'met' if met else 'MISSED'} 90% for both fusions in 30 min", flush=True
    )
    return met


def skeletons_from_video_pass(kinelens: str, project: Path, data: Path) -> bool:
    """A test clip in which nobody is found counts as a mistake."""
    call(kinelens, "import", project, data / "video/ucf101_7")
    folder = Path(os.environ["KINELENS_POSE_NETWORKS"])
    networks = ("--detector", folder / "pose_detection.tflite", "--estimator", folder / "pose_landmark_full.tflite")
    print(f"ucf101_7: nobody was found in {call(kinelens, 'pose', project, *networks)['empty']}")
    call(kinelens, "simulate-events", project)
    runs = {
        "skeleton": "--model agcnnet",
        "rgb": "--model lrdcn",
        "flow": "--model lrdcn --input flow",
        "hands": "--model lrdcn --input hands",
        "events": "--model ev-gait-img",
        "skeleton-taught": "--model agcnnet --teacher flow",
        "events-taught": "--model ev-gait-img --teacher flow",
    }
    reports = {run: call(kinelens, "train", project, "--run", run, "--resume", *runs[run].split()) for run in runs}
    made = {run["run"] for run in call(kinelens, "runs", project)}
    for name in ("skeleton+hands", "skeleton+rgb+flow"):
        if name not in made:
            call(kinelens, "fuse", project, *name.split("+"), "--run", name)
        reports[name] = call(kinelens, "report", project, "--run", name)
    for name, report in reports.items():
        print(f"ucf101_7 {name}: {describe(report)}")
    met: bool = reports["skeleton"]["correct"] / 63 >= 0.75
    print(f"ucf101_7: {'met' if met else 'MISSED'} 75% of all 63 test clips from skeletons", flush=True)
    return met


def proposals_pass(kinelens: str, project: Path, data: Path) -> bool:
    start = time.monotonic()
    call(kinelens, "import", project, data / "skeleton/utkinect")
    flags = ("--model", "agcnnet", "--run", "takes", "--test", "subject in (2, 4, 6, 8, 10)", "--resume")
    report = call(kinelens, "train", project, *flags)
    made = call(kinelens, "propose", project, "--run", "takes")
    met: bool = made["clips"] == 10 and made["f1"] >= 0.7
    print(
        f"UTKinect: {describe(report)} on spans, and a segmental F1 of {made['f1']:.3f} {made['judged']}, "
        f"{(time.monotonic() - start) / 60:.1f} min: {'met' if met else 'MISSED'} 0.7",
        flush=True,
    )
    return met


def ranks_pass(kinelens: str, project: Path, data: Path) -> bool:
    """Two ranks on loopback, beside one process. Each has one thread."""
    call(kinelens, "import", project, data / DATASETS["N-UCLA"].folder)
    with socket.create_server(("127.0.0.1", 0)) as server:
        meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(server.getsockname()[1]), "OMP_NUM_THREADS": "1"}
    accuracies = []
    for size in (1, 2):
        start, run = time.monotonic(), f"ranks-{size}"
        words = [kinelens, "train", str(project), "--model", "agcnnet", "--run", run, "--resume", "--device", "cpu"]
        variables = [os.environ | meeting | {"WORLD_SIZE": str(size), "RANK": str(rank)} for rank in range(size)]
        for rank in [subprocess.Popen(words, env=own, stdout=subprocess.DEVNULL) for own in variables]:
            rank.wait()
        report = call(kinelens, "report", project, "--run", run)
        accuracies.append(report["top1"])
        print(f"N-UCLA {run}: {describe(report)}, {time.monotonic() - start:.0f} s", flush=True)
    met: bool = abs(accuracies[0] - accuracies[1]) <= 0.02
    print(f"N-UCLA: {'met' if met else 'MISSED'} two ranks within two points of one", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinelens")
    others = {
        "video": (two_streams_pass, "ucf101_7"),
        "from-video": (skeletons_from_video_pass, "ucf101_7"),
        "proposals": (proposals_pass, "UTKinect"),
        "ranks": (ranks_pass, "N-UCLA"),
    }
    parser.add_argument("--only", choices=sorted({*others, *(check.group for check in CHECKS)}))
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    if "KINELENS_TEST_DATA" not in os.environ:
        sys.exit("Set KINELENS_TEST_DATA to the folder that holds skeleton/, events/ and video/.")
    data = Path(os.environ["KINELENS_TEST_DATA"])
    chosen = [check for check in CHECKS if arguments.only in (None, check.group)]
    with tempfile.TemporaryDirectory() as scratch:
        results = [passes(check, arguments.kinelens, arguments.keep or Path(scratch), data) for check in chosen]
        for name, (other_passes, project) in others.items():
            if arguments.only in (None, name):
                results.append(other_passes(arguments.kinelens, (arguments.keep or Path(scratch)) / project, data))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
