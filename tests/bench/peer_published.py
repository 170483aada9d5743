"""2s-AGCN, CTR-GCN and DGNN as functions of a state dict with the published names.

Weights are drawn when first used.
"""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

WIDTHS = (16, 16, 32)
JOINTS = 25
PARENTS = [1, 20, 20, 2, 20, 4, 5, 6, 20, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18, 20, 22, 7, 24, 11]


class Weights:
    def __init__(self) -> None:
        self.state: dict[str, Tensor] = {}

    def get(self, name: str, *shape: int, scale: float = 0.2, mean: float = 0) -> Tensor:
        return self.state.setdefault(name, mean + scale * torch.randn(shape))

    def conv(self, name: str, x: Tensor, outputs: int, taps: int = 1, stride: int = 1, dilation: int = 1) -> Tensor:
        weight = self.get(f"{name}.weight", outputs, x.shape[1], taps, 1, scale=(x.shape[1] * taps) ** -0.5)
        padding = (taps // 2 * dilation, 0)
        return functional.conv2d(x, weight, self.get(f"{name}.bias", outputs), (stride, 1), padding, (dilation, 1))

    def linear(self, name: str, x: Tensor, outputs: int) -> Tensor:
        weight = self.get(f"{name}.weight", outputs, x.shape[-1], scale=x.shape[-1] ** -0.5)
        return functional.linear(x, weight, self.get(f"{name}.bias", outputs))

    def norm(self, name: str, x: Tensor) -> Tensor:
        mean, bias = (self.get(f"{name}.{part}", x.shape[1]) for part in ("running_mean", "bias"))
        variance, weight = (self.get(f"{name}.{p}", x.shape[1], scale=0.1, mean=1) for p in ("running_var", "weight"))
        return functional.batch_norm(x, mean, variance, weight, bias)

    def fold(self, name: str, x: Tensor) -> Tensor:
        """[N, M, T, V, C] to [N M, C, T, V]"""
        n, m, t, v, c = x.shape
        normed = self.norm(name, x.permute(0, 1, 3, 4, 2).reshape(n, -1, t))
        return normed.view(n * m, v, c, t).permute(0, 2, 3, 1)

    def skip(self, conv: str, norm: str, x: Tensor, outputs: int, stride: int = 1, taps: int = 1) -> Tensor:
        return x if x.shape[1] == outputs else self.norm(norm, self.conv(conv, x, outputs, taps, stride))


def body_graph() -> Tensor:
    inward = torch.zeros(JOINTS, JOINTS)
    for child, parent in enumerate(PARENTS):
        inward[parent, child] = child != parent
    return torch.stack([torch.eye(JOINTS), *(part / part.sum(0).clamp(min=1) for part in (inward, inward.T))])


def agcn_block(w: Weights, name: str, x: Tensor, width: int, stride: int) -> Tensor:
    graphs = body_graph() + w.get(f"{name}.gcn1.PA", 3, JOINTS, JOINTS, scale=0.05)
    y = 0
    for k in range(3):
        a, b = (w.conv(f"{name}.gcn1.conv_{side}.{k}", x, width // 4).flatten(1, 2) for side in "ab")
        graph = graphs[k] + (a.mT @ b / a.shape[1]).softmax(-2)
        y = y + w.conv(f"{name}.gcn1.conv_d.{k}", torch.einsum("nctv,nvw->nctw", x, graph), width)
    z = (w.norm(f"{name}.gcn1.bn", y) + w.skip(f"{name}.gcn1.down.0", f"{name}.gcn1.down.1", x, width)).relu()
    return w.norm(f"{name}.tcn1.bn", w.conv(f"{name}.tcn1.conv", z, width, 9, stride))


def ctrgcn_block(w: Weights, name: str, x: Tensor, width: int, stride: int) -> Tensor:
    of_pyskl = name.startswith("backbone")
    graphs = w.get(f"{name}.gcn1.{'A' if of_pyskl else 'PA'}", 3, JOINTS, JOINTS, scale=0.1)
    y = 0
    for k in range(3):
        part = f"{name}.gcn1.convs.{k}.conv"
        p, q = (w.conv(f"{part}{side}", x, 8 if x.shape[1] == 3 else x.shape[1] // 8).mean(2) for side in (1, 2))
        refined = w.conv(f"{part}4", (p[..., None] - q[..., None, :]).tanh(), width)
        refined = refined * w.get(f"{name}.gcn1.alpha", 1, scale=0.01, mean=0.1) + graphs[k]
        y = y + torch.einsum(
            "ncuv,nctu->nctv" if of_pyskl else "ncuv,nctv->nctu", refined, w.conv(f"{part}3", x, width)
        )
    z = (w.norm(f"{name}.gcn1.bn", y) + w.skip(f"{name}.gcn1.down.0", f"{name}.gcn1.down.1", x, width)).relu()
    branch = f"{name}.tcn1.branches"
    parts = [w.norm(f"{branch}.{k}.1", w.conv(f"{branch}.{k}.0", z, width // 4)).relu() for k in range(3)]
    for k in range(2):
        parts[k] = w.norm(f"{branch}.{k}.3.bn", w.conv(f"{branch}.{k}.3.conv", parts[k], width // 4, 5, stride, k + 1))
    parts[2] = w.norm(f"{branch}.2.4", functional.max_pool2d(parts[2], (3, 1), (stride, 1), (1, 0)))
    joined = torch.cat([*parts, w.norm(f"{branch}.3.1", w.conv(f"{branch}.3.0", z, width // 4, 1, stride))], 1)
    return joined.relu() if of_pyskl else joined


def network(
    w: Weights, x: Tensor, block: Callable[[Weights, str, Tensor, int, int], Tensor], of_pyskl: bool = False
) -> Tensor:
    samples = len(x)
    x = w.fold("backbone.data_bn" if of_pyskl else "data_bn", x)
    for index, width in enumerate(WIDTHS):
        name = f"backbone.net.{index}" if of_pyskl else f"l{index + 1}"
        stride = 2 if index and width != x.shape[1] else 1
        skipped = w.skip(f"{name}.residual.conv", f"{name}.residual.bn", x, width, stride) if index else 0
        x = (block(w, name, x, width, stride) + skipped).relu()
    return w.linear("cls_head.fc_cls" if of_pyskl else "fc", x.mean((2, 3)).view(samples, -1, WIDTHS[-1]).mean(1), 7)


def dgnn(w: Weights, x: Tensor) -> Tensor:
    both = [w.fold("data_bn_v", x), w.fold("data_bn_e", x - x[..., PARENTS, :])]
    for index, width in enumerate(WIDTHS):
        name, (joints, edges) = f"l{index + 1}", both
        source, target = (w.get(f"{name}.dgn.{end}_M", JOINTS, JOINTS) for end in ("source", "target"))
        gathered = {"v": [joints, edges @ source.T, edges @ target.T], "e": [edges, joints @ source, joints @ target]}
        stride = 2 if index and width != joints.shape[1] else 1
        for side, (key, parts) in enumerate(gathered.items()):
            y = w.linear(f"{name}.dgn.H_{key}", torch.cat(parts, 1).permute(0, 2, 3, 1), width).permute(0, 3, 1, 2)
            y = w.conv(f"{name}.tcn.tempconv.conv", w.norm(f"{name}.dgn.bn_{key}", y).relu(), width, 9, stride)
            around = f"{name}.residual.tempconv"
            skipped = w.skip(f"{around}.conv", f"{around}.bn", parts[0], width, stride, 9) if index else 0
            both[side] = (w.norm(f"{name}.tcn.tempconv.bn", y) + skipped).relu()
    return w.linear("fc", torch.cat([part.mean((2, 3)).view(len(x), -1, WIDTHS[-1]).mean(1) for part in both], 1), 7)
