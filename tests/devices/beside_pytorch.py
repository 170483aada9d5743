"""Times a training step of each network beside eager PyTorch: beside_pytorch.py DEVICE_BENCH DEVICE STEPS [NETWORK...].

It needs only PyTorch. The peers have the sizes of network_cases.cpp. Both sides copy a ready batch to the device.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

sys.path.append(str(Path(__file__).resolve().parent.parent / "bench"))
from peer_network import Network
from peer_pictures import ev_gait_img, resnet18, vgg16

CLASSES = 10


def skeleton_peer(model: str) -> tuple[nn.Module, Tensor]:
    widths, strides = [64] * 4 + [128] * 3 + [256] * 3, [1, 1, 1, 1, 2, 1, 1, 2, 1, 1]
    network = Network(model, widths, strides, (2, 3, 25), CLASSES)
    return network, torch.rand(32, network.inputs, 2, 3, 64, 25)


PEERS: dict[str, Callable[[], tuple[nn.Module, Tensor]]] = {
    **{model: partial(skeleton_peer, model) for model in ("agcnnet", "aagcn", "agcn", "dgcnnet", "dgnn")},
    "ev-gait-img": partial(ev_gait_img, 32, CLASSES),
    "vgg16": partial(vgg16, 4, CLASSES),
    "resnet18": partial(resnet18, 4, CLASSES),
}


def seconds_per_step(name: str, device: torch.device, steps: int, *, mixed: bool) -> float:
    network, batch = PEERS[name]()
    network.to(device)
    batch = batch.pin_memory() if device.type == "cuda" else batch
    labels = torch.arange(len(batch), device=device) % CLASSES
    optimiser = torch.optim.SGD(network.parameters(), 1e-6, 0.9, nesterov=True, fused=True)
    times = []
    for _ in range(1 + steps // 4 + steps):
        start = time.perf_counter()
        optimiser.zero_grad()
        with torch.autocast(device.type, torch.bfloat16, enabled=mixed):
            loss = nn.functional.cross_entropy(network(batch.to(device, non_blocking=True)), labels)
        loss.backward()
        optimiser.step()
        loss.item()
        times.append(time.perf_counter() - start)
    return sum(times[-steps:]) / steps


def main() -> None:
    device, steps = torch.device(sys.argv[2]), int(sys.argv[3])
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name(device) if device.type == 'cuda' else device}")
    for line in subprocess.run(sys.argv[1:], check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        name, *times = line.split()
        for precision, ours in zip(("float32", "mixed"), map(float, times), strict=False):
            row = f"{name:16}{precision:8}{1000 * ours:9.1f} ms"
            if name in PEERS:
                peer = seconds_per_step(name, device, steps, mixed=precision == "mixed")
                row += f"  PyTorch {1000 * peer:9.1f} ms  {peer / ours:4.1f}x"
            print(row, flush=True)


if __name__ == "__main__":
    main()
