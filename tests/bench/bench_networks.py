"""Times each network beside eager PyTorch and torch.compile, with their peak memory.

BENCH_MODELS and BENCH_MODES, such as "agcnnet dgnn" and "eager", narrow it: each compilation takes minutes.
"""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

import torch
from timing import BIN, best_of, kinelens, row, timed

SKELETON_MODELS = ("agcnnet", "dgcnnet", "aagcn", "dgnn")
# The batches are as large as the peer's memory allows, and each has two people in about 11 clips of 60.
CASES = [
    *(
        (model, "paper", f"frames={frames} batch={clips}")
        for frames, clips in ((64, 16), (300, 6))
        for model in SKELETON_MODELS
    ),
    ("agcnnet", "quick", ""),
    ("ev-gait-img", "paper", "batch=128"),
    ("lrdcn", "paper", "batch=1"),
]


def measured(*call: str | Path) -> Any:
    """What the program prints, and its most memory."""
    with subprocess.Popen(call, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        printed = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return json.loads(printed) | {"gigabytes": usage.ru_maxrss * 1024 / 1e9}


def peak_flops() -> float:
    """The better of MKL's matrix product and oneDNN's convolution."""
    square = torch.rand(2048, 2048)
    maps, filters = (
        torch.rand(shape).to(memory_format=torch.channels_last) for shape in ((16, 256, 34, 34), (256, 256, 3, 3))
    )
    product = 2 * 2048**3 / best_of(partial(torch.mm, square, square), 10)
    return max(product, 2 * 16 * 32 * 32 * 256 * 256 * 9 / best_of(partial(torch.conv2d, maps, filters), 10))


def bench_networks(_data: Path, _scratch: Path) -> None:
    peak, modes = peak_flops(), os.environ.get("BENCH_MODES", "eager compile").split()
    print(f"the machine's peak: {peak / 1e9:.0f} GFLOP/s", flush=True)
    for model, preset, settings in CASES:
        if model not in os.environ.get("BENCH_MODELS", model).split():
            continue
        flags = [word for setting in settings.split() for word in ("--set", setting)]
        call = (
            str(BIN / "kinelens"),
            "bench",
            "--model",
            model,
            "--preset",
            preset,
            "--device",
            "cpu",
            "--json",
            *flags,
        )
        ours = {"ours": measured(*call)}
        if model in SKELETON_MODELS:
            ours["ours, all pairs"] = measured(*call, "--pairs", "1")
        peer = Path(__file__).with_name("peer_timing.py")
        peers = {mode: measured(sys.executable, peer, mode, json.dumps(ours["ours"])) for mode in modes}
        if any(one["parameters"] != ours["ours"]["parameters"] for one in peers.values()):
            sys.exit("The peer is not the same network.")
        print(f"{model} at {preset}, {settings}")
        for name, one in (ours | peers).items():
            training, inference, flops = one["training_seconds"], one["inference_seconds"], peers[modes[0]]["flops"]
            print(
                f"  {name:16} training {training:7.3f} s ({3 * flops / training / peak:4.0%} of the peak)"
                f"  inference {inference:7.3f} s ({flops / inference / peak:4.0%})  {one['gigabytes']:5.2f} GB",
                flush=True,
            )


def bench_distillation(data: Path, scratch: Path) -> None:
    """Three epochs on 12 synthetic clips, and then the scores of 18. One in six has two people."""
    clips = scratch / "clips"
    clips.mkdir()
    for index in range(18):
        source = "S001C001P102R001A058" if index % 6 == 0 else "S001C001P101R001A012"
        shutil.copy(
            data / f"ntu_made/{source}.skeleton",
            clips / f"S001C001P{index // 6 + 1:03}R001A{index % 6 + 1:03}.skeleton",
        )
    flags = ("--preset", "paper", "--test", "subject = 3", "--set", "batch=6", "--set", "rate=0.001")
    train = partial(kinelens, "train", scratch / "project", *flags)
    ours = timed(partial(kinelens, "import", scratch / "project", clips))
    train("--model", "aagcn", "--run", "teacher", "--set", "epochs=1")
    ours += timed(partial(train, "--model", "agcnnet", "--run", "student", "--teacher", "teacher", "--set", "epochs=3"))
    peer = [sys.executable, str(Path(__file__).with_name("peer_distillation.py")), str(clips), "12", "6", "3"]
    row("a whole distillation job", ours, timed(partial(subprocess.run, peer, check=True, capture_output=True)))
