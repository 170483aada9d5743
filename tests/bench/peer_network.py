"""The skeleton networks in plain PyTorch, as research code lays them out: [N, C, T, V], with a module for each part."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

PARTS = 3


def projection(inputs: int, outputs: int, stride: int) -> nn.Module:
    if inputs == outputs and stride == 1:
        return nn.Identity()
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, (stride, 1)), nn.BatchNorm2d(outputs))


class Gates(nn.Module):
    def __init__(self, width: int, joints: int) -> None:
        super().__init__()
        taps = joints - 1 + joints % 2
        self.joint = nn.Conv1d(width, 1, taps, padding=taps // 2)
        self.frame = nn.Conv1d(width, 1, 9, padding=4)
        self.channel = nn.Sequential(nn.Linear(width, width // 2), nn.ReLU(), nn.Linear(width // 2, width))

    def forward(self, z: Tensor) -> Tensor:
        z = z * (1 + self.joint(z.mean(2)).sigmoid().unsqueeze(2))
        z = z * (1 + self.frame(z.mean(3)).sigmoid().unsqueeze(3))
        return z * (1 + self.channel(z.mean((2, 3))).sigmoid()[:, :, None, None])


class Tail(nn.Module):
    def __init__(self, model: str, inputs: int, outputs: int, stride: int, joints: int, first: bool) -> None:
        super().__init__()
        light = model.endswith("cnnet")
        self.gates = nn.Identity() if model in ("agcn", "dgnn") else Gates(outputs, joints)
        self.temporal = nn.Sequential(
            nn.Conv2d(outputs, outputs, (9, 1), (stride, 1), (4, 0), groups=outputs if light else 1),
            nn.Conv2d(outputs, outputs, 1) if light else nn.Identity(),
            nn.BatchNorm2d(outputs),
        )
        self.skip = None if first else projection(inputs, outputs, stride)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        z = self.temporal(self.gates(y))
        return torch.relu(z if self.skip is None else z + self.skip(x))


class AdaptiveBlock(nn.Module):
    def __init__(self, model: str, inputs: int, outputs: int, stride: int, joints: int, first: bool) -> None:
        super().__init__()
        self.graph = nn.Parameter(torch.rand(PARTS, joints, joints) / joints)
        self.alpha = None if model == "agcn" else nn.Parameter(torch.zeros(1))
        self.a, self.b, self.d = (
            nn.ModuleList(nn.Conv2d(inputs, width, 1) for _ in range(PARTS))
            for width in (outputs // 4, outputs // 4, outputs)
        )
        self.norm = nn.BatchNorm2d(outputs)
        self.down = projection(inputs, outputs, 1)
        self.tail = Tail(model, inputs, outputs, stride, joints, first)

    def forward(self, x: Tensor) -> tuple[Tensor]:
        n, c, t, v = x.shape
        y = 0
        for k in range(PARTS):
            a = self.a[k](x).permute(0, 3, 1, 2).reshape(n, v, -1)
            similarity = a @ self.b[k](x).reshape(n, -1, v) / a.shape[2]
            graph = self.graph[k] + (similarity.softmax(1) if self.alpha is None else self.alpha * similarity.tanh())
            y = y + self.d[k]((x.reshape(n, c * t, v) @ graph).view(n, c, t, v))
        return (self.tail(x, torch.relu(self.norm(y) + self.down(x))),)


class DirectedBlock(nn.Module):
    def __init__(self, model: str, inputs: int, outputs: int, stride: int, joints: int, first: bool) -> None:
        super().__init__()
        self.incidence = nn.Parameter(torch.rand(2, joints, joints) / joints)
        self.updates = nn.ModuleList(
            nn.Sequential(nn.Conv2d(3 * inputs, outputs, 1), nn.BatchNorm2d(outputs), nn.ReLU()) for _ in range(2)
        )
        self.tails = nn.ModuleList(Tail(model, inputs, outputs, stride, joints, first) for _ in range(2))

    def forward(self, joints: Tensor, bones: Tensor) -> tuple[Tensor, Tensor]:
        source, target = self.incidence
        new_joints = self.updates[0](torch.cat((joints, bones @ source.T, bones @ target.T), 1))
        new_bones = self.updates[1](torch.cat((bones, joints @ source, joints @ target), 1))
        return self.tails[0](joints, new_joints), self.tails[1](bones, new_bones)


class Network(nn.Module):
    """It takes [N, inputs, M, C, T, V]: the joints and, for a directed network, the bones."""

    def __init__(self, model: str, widths: list[int], strides: list[int], body: tuple[int, ...], classes: int) -> None:
        super().__init__()
        people, channels, joints = body
        self.inputs, block = (2, DirectedBlock) if model.startswith("dg") else (1, AdaptiveBlock)
        self.norms = nn.ModuleList(nn.BatchNorm1d(people * joints * channels) for _ in range(self.inputs))
        sizes = zip([channels, *widths], widths, strides, strict=False)
        self.blocks = nn.ModuleList(block(model, *size, joints, index == 0) for index, size in enumerate(sizes))
        self.classifier = nn.Linear(self.inputs * widths[-1], classes)

    def forward(self, batch: Tensor) -> Tensor:
        return self.classifier(self.features(batch))

    def features(self, batch: Tensor) -> Tensor:
        n, _, m, c, t, v = batch.shape
        all_inputs = [
            norm(x.permute(0, 1, 4, 2, 3).reshape(n, -1, t)).view(n * m, v, c, t).permute(0, 2, 3, 1).contiguous()
            for norm, x in zip(self.norms, batch.unbind(1), strict=True)
        ]
        for block in self.blocks:
            all_inputs = block(*all_inputs)
        return torch.cat([x.mean((2, 3)).view(n, m, -1).mean(1) for x in all_inputs], 1)


def training_step(network: nn.Module, batch: Tensor) -> Callable[[], None]:
    """On a ready batch, so the peer pays nothing for loading or augmentation."""
    optimiser = torch.optim.SGD(network.parameters(), 1e-6, 0.9, nesterov=True, fused=True)
    labels = torch.zeros(len(batch), dtype=torch.long)

    def step() -> None:
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(batch), labels).backward()
        optimiser.step()

    return step
