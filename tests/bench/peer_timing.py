"""Times one network in PyTorch, in a process of its own: peer_timing.py eager|compile JSON.

The JSON is what `kinelens bench` printed. This prints the like.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import torch
from peer_network import Network, training_step
from peer_pictures import ev_gait_img, resnet18, vgg16
from torch import Tensor, nn
from torch.utils.flop_counter import FlopCounterMode

CLASSES = 60


def peer_of(model: str, settings: Any) -> tuple[nn.Module, Tensor]:
    if model == "ev-gait-img":
        return ev_gait_img(settings["batch"], CLASSES, channels=2)
    if model == "lrdcn":
        return {"vgg16": vgg16, "resnet18": resnet18}[settings["backbone"]](settings["batch"], CLASSES)
    channels = 6 if settings["with_motion"] else 3
    network = Network(model, settings["widths"], settings["strides"], (2, channels, 25), CLASSES)
    return network, torch.rand(settings["batch"], network.inputs, 2, channels, settings["frames"], 25)


def quickest(work: Callable[[], object]) -> float:
    """After a first go, of two or of as many as fit in two seconds."""
    work()
    times: list[float] = []
    while len(times) < 2 or sum(times) < 2:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    ours = json.loads(sys.argv[2])
    network, batch = peer_of(ours["model"], ours["settings"])
    with FlopCounterMode(display=False) as counter, torch.no_grad():
        network.eval()(batch[:1])
    runner = torch.compile(network, dynamic=False) if sys.argv[1] == "compile" else network
    with torch.no_grad():
        inference = quickest(lambda: runner(batch))
    network.train()
    figures = {
        # PyTorch's LSTM has its bias twice.
        "parameters": sum(values.numel() for name, values in network.named_parameters() if "bias_hh" not in name),
        "flops": counter.get_total_flops() * len(batch),
        "inference_seconds": inference,
        "training_seconds": quickest(training_step(runner, batch)),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
