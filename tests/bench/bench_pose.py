"""Times `pose` beside MediaPipe's Python package, on the same two networks."""

import json
import os
import subprocess
import venv
from functools import partial
from pathlib import Path

from timing import kinelens, row, timed


def frames_with_somebody(project: Path) -> int:
    found = 0
    for clip in json.loads(kinelens("list", project, "--json")):
        if "skeleton" in clip["streams"]:
            people = json.loads(kinelens("tracks", project, clip["id"], "--json"))["people"]
            found += len({frame for one in people for first, last in one["frames"] for frame in range(first, last + 1)})
    return found


def bench_pose(data: Path, scratch: Path) -> None:
    venv.create(scratch / "peer", with_pip=True)  # it needs an older NumPy than the other peers
    python = scratch / "peer/bin/python"
    subprocess.run([python, "-m", "pip", "install", "-q", "mediapipe==0.10.21"], check=True)
    folder = Path(os.environ["KINELENS_POSE_NETWORKS"])
    networks = ("--detector", folder / "pose_detection.tflite", "--estimator", folder / "pose_landmark_full.tflite")
    clips = sorted(data.glob("ucf101_7/*/*.avi"))
    for videos in (clips[60:61], clips[::10]):
        call = [python, Path(__file__).with_name("peer_pose.py"), *videos]
        seconds, found = subprocess.run(call, check=True, capture_output=True, text=True).stdout.split()
        for people in ("1", "4"):
            project = scratch / f"{len(videos)}-{people}"
            kinelens("import", project, *videos)
            frames = sum(json.loads(kinelens("info", video, "--json"))["frames"] for video in videos)
            ours = timed(partial(kinelens, "pose", project, "--people", people, *networks))
            row(f"pose --people {people}, {len(videos)} clips, {frames} frames", ours, float(seconds))
            print(f"  somebody in {frames_with_somebody(project)} frames; the peer in {found}", flush=True)
