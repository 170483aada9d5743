"""AAGCN and AGCNNet in plain PyTorch, laid out as research code does it: [N, C, T, V], with a module for each part."""

import time

import torch
from torch import Tensor, nn

PARTS = 3


def projection(inputs: int, outputs: int, stride: int) -> nn.Module:
    if inputs == outputs and stride == 1:
        return nn.Identity()
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, (stride, 1)), nn.BatchNorm2d(outputs))


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int, joints: int, light: bool, first: bool) -> None:
        super().__init__()
        self.graph = nn.Parameter(torch.rand(PARTS, joints, joints) / joints)
        self.alpha = nn.Parameter(torch.zeros(1))
        self.a, self.b, self.d = (
            nn.ModuleList(nn.Conv2d(inputs, width, 1) for _ in range(PARTS))
            for width in (outputs // 4, outputs // 4, outputs)
        )
        self.norm = nn.BatchNorm2d(outputs)
        self.down = projection(inputs, outputs, 1)
        taps = joints - 1 + joints % 2
        self.joint_gate = nn.Conv1d(outputs, 1, taps, padding=taps // 2)
        self.frame_gate = nn.Conv1d(outputs, 1, 9, padding=4)
        self.channel_gate = nn.Sequential(nn.Linear(outputs, outputs // 2), nn.ReLU(), nn.Linear(outputs // 2, outputs))
        self.temporal = nn.Sequential(
            nn.Conv2d(outputs, outputs, (9, 1), (stride, 1), (4, 0), groups=outputs if light else 1),
            nn.Conv2d(outputs, outputs, 1) if light else nn.Identity(),
            nn.BatchNorm2d(outputs),
        )
        self.skip = None if first else projection(inputs, outputs, stride)

    def forward(self, x: Tensor) -> Tensor:
        n, c, t, v = x.shape
        y = 0
        for k in range(PARTS):
            a = self.a[k](x).permute(0, 3, 1, 2).reshape(n, v, -1)
            graph = self.graph[k] + self.alpha * torch.tanh(a @ self.b[k](x).reshape(n, -1, v) / a.shape[2])
            y = y + self.d[k]((x.reshape(n, c * t, v) @ graph).view(n, c, t, v))
        z = torch.relu(self.norm(y) + self.down(x))
        z = z * (1 + self.joint_gate(z.mean(2)).sigmoid().unsqueeze(2))
        z = z * (1 + self.frame_gate(z.mean(3)).sigmoid().unsqueeze(3))
        z = z * (1 + self.channel_gate(z.mean((2, 3))).sigmoid()[:, :, None, None])
        z = self.temporal(z)
        return torch.relu(z if self.skip is None else z + self.skip(x))


class Network(nn.Module):
    def __init__(self, widths: list[int], strides: list[int], joints: int, classes: int, light: bool) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(3 * joints)
        sizes = zip([3, *widths], widths, strides, strict=False)
        self.blocks = nn.Sequential(*(Block(*size, joints, light, index == 0) for index, size in enumerate(sizes)))
        self.classifier = nn.Linear(widths[-1], classes)

    def forward(self, x: Tensor) -> Tensor:
        n, c, t, v = x.shape
        x = self.norm(x.permute(0, 3, 1, 2).reshape(n, v * c, t)).view(n, v, c, t).permute(0, 2, 3, 1).contiguous()
        return self.classifier(self.blocks(x).mean((2, 3)))


def seconds_per_step(network: Network, shape: tuple[int, ...], steps: int) -> float:
    """A training step on a ready batch, so the peer pays nothing for loading or augmentation."""
    optimiser = torch.optim.AdamW(network.parameters())
    batch, labels = torch.randn(shape), torch.zeros(shape[0], dtype=torch.long)
    times = []
    for _ in range(steps + 1):
        start = time.perf_counter()
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(batch), labels).backward()
        optimiser.step()
        times.append(time.perf_counter() - start)
    return sum(times[1:]) / steps
