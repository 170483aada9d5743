"""Times Kinelens beside its peers: bench.py BIN_FOLDER [PART...]."""

import os
import sys
import tempfile
from pathlib import Path

import bench_annotations
import bench_events
import bench_findings
import bench_video
from bench_large import bench_large
from bench_networks import bench_distillation, bench_networks
from bench_pose import bench_pose
from bench_skeletons import bench_skeletons
from check_published import check_published


def main() -> None:
    if "KINELENS_TEST_DATA" not in os.environ:
        sys.exit("Set KINELENS_TEST_DATA to the folder that holds skeleton/, events/ and video/.")
    data = Path(os.environ["KINELENS_TEST_DATA"])
    parts = {
        "skeletons": (bench_skeletons, data / "skeleton"),
        "networks": (bench_networks, data),
        "distillation": (bench_distillation, data / "skeleton"),
        "large": (bench_large, data / "skeleton"),
        "event-reading": (bench_events.bench_reading, data / "events"),
        "event-graphs": (bench_events.bench_graphs, data / "events"),
        "event-training": (bench_events.bench_steps, data / "events"),
        "event-long": (bench_events.bench_long_recording, data / "events/expelliarmus/evt3_sample.raw"),
        "flow": (bench_video.bench_flow, data / "video"),
        "video-scoring": (bench_video.bench_scoring, data / "video"),
        "video-window": (bench_video.bench_window, data / "video"),
        "pose": (bench_pose, data / "video"),
        "annotation": (bench_annotations.bench_annotation, data),
        "findings": (bench_findings.bench_findings, data / "skeleton"),
        "wrong-labels": (bench_findings.check_wrong_labels, data / "skeleton"),
        "checkpoints": (check_published, data / "skeleton"),
    }
    if unknown := set(sys.argv[2:]) - set(parts):
        sys.exit(f"There is no part {min(unknown)}. Choose from: {', '.join(parts)}.")
    for name in sys.argv[2:] or parts:
        bench, source = parts[name]
        with tempfile.TemporaryDirectory() as scratch:
            bench(source, Path(scratch))


if __name__ == "__main__":
    main()
