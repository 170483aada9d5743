"""Times a training step of each network beside eager PyTorch: beside_pytorch.py DEVICE_BENCH DEVICE STEPS [NETWORK...].

It needs only PyTorch. The peers have the sizes of network_cases.cpp. Both sides copy a ready batch to the device.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

sys.path.append(str(Path(__file__).resolve().parent.parent / "bench"))
from peer_network import Network

CLASSES = 10


class Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int, *, normed: bool) -> None:
        super().__init__()
        stride, norm = outputs // inputs, nn.BatchNorm2d if normed else nn.Identity
        first, second = nn.Conv2d(inputs, outputs, 3, stride, 1), nn.Conv2d(outputs, outputs, 3, 1, 1)
        self.main = nn.Sequential(first, norm(outputs), nn.ReLU(inplace=True), second, norm(outputs))
        self.skip = nn.Identity() if stride == 1 else nn.Conv2d(inputs, outputs, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.main(x) + self.skip(x))


class Recurrent(nn.Module):
    def __init__(self, backbone: nn.Module, features: int) -> None:
        super().__init__()
        self.backbone, self.lstm = backbone, nn.LSTM(features, 1024, batch_first=True)
        self.classifier = nn.Linear(1024, CLASSES)

    def forward(self, clips: Tensor) -> Tensor:
        frames = self.backbone((clips.flatten(0, 1).permute(0, 3, 1, 2) / 255 - 0.45) / 0.225)
        return self.classifier(self.lstm(frames.unflatten(0, clips.shape[:2]))[0].mean(1))


def convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2), nn.ReLU(inplace=True))


def skeleton_peer(*, light: bool) -> tuple[nn.Module, Tensor]:
    widths, strides = [64] * 4 + [128] * 3 + [256] * 3, [1, 1, 1, 1, 2, 1, 1, 2, 1, 1]
    return Network(widths, strides, 25, CLASSES, light), torch.rand(2 * 32, 3, 64, 25)


def ev_gait_img() -> tuple[nn.Module, Tensor]:
    stem = [convolution(inputs, outputs, 3, 2) for inputs, outputs in ((4, 64), (64, 128), (128, 256), (256, 512))]
    blocks = [Residual(512, 512, normed=True) for _ in range(2)]
    head = [nn.Linear(512 * 64, 1024), nn.ReLU(), nn.BatchNorm1d(1024), nn.Linear(1024, 512), nn.ReLU()]
    return nn.Sequential(*stem, *blocks, nn.Flatten(), *head, nn.Linear(512, CLASSES)), torch.rand(32, 4, 128, 128)


def video_peer(layers: list[nn.Module], features: int) -> tuple[nn.Module, Tensor]:
    return Recurrent(nn.Sequential(*layers), features), torch.randint(256, (4, 16, 224, 224, 3), dtype=torch.uint8)


def vgg16() -> tuple[nn.Module, Tensor]:
    layers, width = [], 3
    for outputs, count in ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3)):
        layers += [*(convolution(outputs if index else width, outputs) for index in range(count)), nn.MaxPool2d(2)]
        width = outputs
    return video_peer([*layers, nn.Flatten(), nn.Linear(512 * 49, 4096), nn.ReLU()], 4096)


def resnet18() -> tuple[nn.Module, Tensor]:
    """Without norms, which Kinelens folds into the convolutions."""
    widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
    blocks = [Residual(widths[index], widths[index + 1], normed=False) for index in range(8)]
    stem = [convolution(3, 64, 7, 2), nn.MaxPool2d(3, 2, 1)]
    return video_peer([*stem, *blocks, nn.AdaptiveAvgPool2d(1), nn.Flatten()], 512)


PEERS: dict[str, Callable[[], tuple[nn.Module, Tensor]]] = {
    "agcnnet": lambda: skeleton_peer(light=True),
    "aagcn": lambda: skeleton_peer(light=False),
    "ev-gait-img": ev_gait_img,
    "vgg16": vgg16,
    "resnet18": resnet18,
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
