"""Times flow beside OpenCV's and scoring beside PyTorch, checks that the answers agree, and times the window."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from flow_scenes import Picture, endpoint_error, make_scene
from peer_video import Scorer, read_frames
from timing import BIN, kinelens, row, timed

PUBLISHED = {"resnet18": "timm--resnet18.a1_in1k", "vgg16": "timm--vgg16.tv_in1k"}


def errors_of(first: Picture, second: Picture, truth: Picture, scratch: Path) -> tuple[float, float]:
    """Ours, and the better of OpenCV's at its defaults and with a pyramid that halves."""
    cv2.imwrite(str(scratch / "a.png"), first)
    cv2.imwrite(str(scratch / "b.png"), second)
    kinelens("flow", scratch / "a.png", scratch / "b.png", "-o", scratch / "ab.flo")
    theirs = (cv2.optflow.DualTVL1OpticalFlow_create(scaleStep=step).calc(first, second, None) for step in (0.8, 0.5))
    ours = cv2.readOpticalFlow(str(scratch / "ab.flo"))
    return endpoint_error(ours, truth), min(endpoint_error(flow, truth) for flow in theirs)


def bench_flow(data: Path, scratch: Path) -> None:
    videos = sorted(data.glob("ucf101_7/*/*.avi"))[::10]
    printed = subprocess.run([BIN / "flow_bench", *videos], check=True, capture_output=True, text=True).stdout
    ours, one_thread, all_threads = map(float, printed.split())
    row(f"TV-L1, a pair from each of {len(videos)} UCF101 clips, one thread", ours, one_thread)
    pairs = len(read_frames(videos[0])) - 1
    seconds = timed(lambda: kinelens("flow", videos[0], "-o", scratch / "flow"))
    row("a pair of `flow VIDEO`, all threads, with decoding and writing", seconds / pairs, min(one_thread, all_threads))

    for scene in sorted((data / "middlebury").iterdir()):
        first, second = (cv2.imread(str(scene / f"frame{number}.png"), cv2.IMREAD_GRAYSCALE) for number in (10, 11))
        error, peer = errors_of(first, second, cv2.readOpticalFlow(str(scene / "flow10.flo")), scratch)
        print(f"endpoint error on {scene.name}: {error:.3f}, OpenCV's best {peer:.3f}", flush=True)
    # The settings were chosen on other seeds, and other pictures.
    textures = [
        cv2.cvtColor(read_frames(path)[0], cv2.COLOR_RGB2GRAY) for path in data.glob("ucf101_7/*/*_g2?_c01.avi")
    ]
    textures.sort(key=lambda picture: int(picture.sum()))
    ratios = np.array([np.divide(*errors_of(*make_scene(seed, textures, (480, 360)), scratch)) for seed in range(12)])
    print(f"on 12 synthetic scenes, as a share of OpenCV's best: {np.sort(ratios).round(2)}", flush=True)


def check_agreement(project: Path, run: str, peer: Scorer, video: Path, folder: Path) -> None:
    """On pictures that need no scaling, so that only the networks can differ."""
    frames = read_frames(video)[:24]
    folder.mkdir(exist_ok=True)
    for number, frame in enumerate(frames):
        cv2.imwrite(str(folder / f"{number}.png"), frame[..., ::-1])
    top = json.loads(kinelens("predict", project, "--run", run, folder, "--json"))[0]["top"]
    expected = sorted(peer.probabilities(frames), reverse=True)
    gap = max(abs(guess["probability"] - value) for guess, value in zip(top, expected, strict=False))
    print(f"{run}: the probabilities differ from PyTorch's by at most {gap:.1e}", flush=True)
    if gap > (0.05 if peer.tuned else 1e-4):
        sys.exit("The peer is not the same network.")


def score_all(peer: Scorer, videos: list[Path]) -> None:
    for video in videos:
        peer.probabilities(read_frames(video))


def bench_scoring(data: Path, scratch: Path) -> None:
    project, videos = scratch / "project", sorted(data.glob("ucf101_7/*/*.avi"))
    peer_import = timed(lambda: [len(list(iter(cv2.VideoCapture(str(path)).grab, False))) for path in videos])
    row(
        "import 201 clips (OpenCV only counts their frames)",
        timed(lambda: kinelens("import", project, *videos)),
        peer_import,
    )
    kinelens("import", scratch / "few", *videos[:3], *videos[-3:])
    weights = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kinelens/weights"
    for backbone, chosen in (("resnet18", videos[5::25]), ("vgg16", videos[5:6])):
        for tuned in (False, True):
            run = f"{backbone}-{'bfloat16' if tuned else 'float'}"
            # The paper's windows: one of each clip to train on, and then all of them.
            settings = f"backbone={backbone} bfloat16={tuned} step=1 views=1 last_window=no epochs=3 most_windows=1"
            flags = [word for setting in settings.split() for word in ("--set", setting)]
            kinelens("train", scratch / "few", "--model", "lrdcn", "--run", run, "--split", "80-20", *flags)
            record = scratch / "few/runs" / run / "run.json"
            record.write_text(record.read_text().replace('"most_windows": 1', '"most_windows": 0'))
            peer = Scorer(backbone, weights / f"{PUBLISHED[backbone]}.safetensors", record.parent, tuned=tuned)
            check_agreement(scratch / "few", run, peer, chosen[0], scratch / "frames")
            ours = timed(partial(kinelens, "predict", scratch / "few", "--run", run, *chosen))
            row(f"score {len(chosen)} clips, {run}", ours, timed(partial(score_all, peer, chosen)))


def bench_window(data: Path, scratch: Path) -> None:
    """On two minutes of synthetic 1080p H.264: a real clip, enlarged and repeated, with a key frame in 250."""
    ffmpeg = ["ffmpeg", "-v", "error", "-stream_loop"]
    source, once, long = data / "awkward/torchcodec/nasa_13013.mp4", scratch / "once.mp4", scratch / "long.mp4"
    encoding = ["-vf", "scale=1920:1080,noise=alls=6:allf=t", "-r", "30", "-an", "-preset", "veryfast", "-g", "250"]
    subprocess.run([*ffmpeg, "0", "-i", source, *encoding, "-sc_threshold", "0", once], check=True)
    subprocess.run([*ffmpeg, "9", "-i", once, "-c", "copy", long], check=True)
    row("import two minutes of 1080p", timed(lambda: kinelens("import", scratch / "long", long)))
    environment = {**os.environ, "BENCH_PROJECT": str(scratch / "long")}
    subprocess.run([BIN / "window_bench", "WindowBench", "stepThroughVideo", "-silent"], check=True, env=environment)
