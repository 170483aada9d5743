"""Compares imported checkpoints' logits with MMAction2's networks, which are pyskl's, and with peer_published.py.

Only hagrid.pth has real weights. The others are random, and the clips are synthetic.
"""

import pickle
import re
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import numpy as np
import peer_published as peer
import torch
from safetensors.numpy import load_file
from timing import kinelens

LENGTHS = (7, 14, 43, 150, 230)
Clip = dict[str, Any]


@cache
def mmaction() -> Any:
    # Its wheel lacks the first, and the second reads video.
    sys.modules.update({"mmaction.models.localizers": MagicMock(), "decord": MagicMock()})
    import mmaction.datasets.transforms
    import mmaction.models.backbones

    return mmaction


def synthetic_clips(people: int, joints: int, coordinates: int) -> list[Clip]:
    random = np.random.default_rng(0)
    clips = []
    for frames in LENGTHS:
        start = (
            random.normal(size=(people, 1, joints, coordinates)) * np.linspace(0.4, 0.2, people)[:, None, None, None]
        )
        points = start + random.normal(size=(people, frames, joints, coordinates)).cumsum(1) * 0.01
        clip: Clip = {"frame_dir": f"clip{frames:03}", "label": 0, "total_frames": frames, "img_shape": (480, 640)}
        clip["keypoint"] = (points + 2 if coordinates == 3 else 100 * points + 240).astype(np.float32)
        if joints == 17:
            clip["keypoint_score"] = random.uniform(0.1, 1, (people, frames, joints)).astype(np.float32)
        clips.append(clip)
    return clips


def pyskl_frames(available: int, frames: int, samplings: int) -> Any:
    """MMAction2's sampler lacks one of pyskl's draws, so this follows pyskl."""
    random = np.random.RandomState(255)
    chosen: list[Any] = []
    for sampling in range(samplings):
        random.rand()
        edges: Any = np.arange(frames + 1) * available // frames
        if available < frames:
            start = sampling if available < samplings else sampling * available // samplings
            chosen.append((start + np.arange(frames)) % available)
        elif available < 2 * frames:
            skipped = np.isin(np.arange(frames), random.choice(frames + 1, available - frames, replace=False))
            chosen.append(np.arange(frames) + skipped.cumsum())
        else:
            chosen.append(edges[:-1] + random.randint(np.diff(edges)))
    return np.array(chosen)


def pyskl_input(feature: str, clip: Clip) -> Any:
    steps = mmaction().datasets.transforms
    is_flat = clip["keypoint"].shape[-1] == 2
    clip = (steps.PreNormalize2D() if is_flat else steps.PreNormalize3D())(
        {**clip, "keypoint": clip["keypoint"].copy()}
    )
    points = steps.GenSkeFeat("coco" if is_flat else "nturgb+d", [feature])(clip)["keypoint"]
    return points[:, pyskl_frames(points.shape[1], 100, 10)].swapaxes(0, 1)


def hand_input(clip: Clip) -> Any:
    points = clip["keypoint"]
    low, high = points.min((0, 1, 2)), points.max((0, 1, 2))
    return ((2 * points - low - high) / (high - low))[:, pyskl_frames(points.shape[1], 10, 1)].swapaxes(0, 1)


def agcn_input(clip: Clip) -> Any:
    points = clip["keypoint"] - clip["keypoint"][:1, :, 1:2]
    points = mmaction().datasets.transforms.PreNormalize3D()({"keypoint": points})["keypoint"]
    return points[None, :, np.arange(300) % points.shape[1]]


def stgcn_input(clip: Clip) -> Any:
    return np.pad(clip["keypoint"], ((0, 0), (0, 300 - clip["total_frames"]), (0, 0), (0, 0)))[None]


def ctrgcn_input(clip: Clip) -> Any:
    frames = clip["total_frames"]
    margin = int((1 - 0.95) * frames / 2)
    points = torch.tensor(clip["keypoint"] - clip["keypoint"][0, 0, 1])[:, margin : frames - margin]
    resized = torch.nn.functional.interpolate(points.flatten(2).mT, 64, mode="linear")
    return resized.mT.unflatten(2, (-1, 3)).numpy()[None]


def of_mmaction(backbone: Any, state: dict[str, Any] | None = None) -> tuple[Callable[[Any], Any], dict[str, Any]]:
    if state is None:
        state = {"cls_head.fc_cls.weight": 0.3 * torch.randn(7, 32), "cls_head.fc_cls.bias": torch.randn(7)}
        for name, value in backbone.state_dict().items():
            noise = 0.1 * torch.randn(value.shape) if value.is_floating_point() else 0
            state[f"backbone.{name}"] = value + noise
    backbone.load_state_dict({name[9:]: value for name, value in state.items() if name.startswith("backbone.")})
    head = partial(
        torch.nn.functional.linear, weight=state["cls_head.fc_cls.weight"], bias=state["cls_head.fc_cls.bias"]
    )
    return lambda x: head(backbone.eval()(x).mean((1, 3, 4))), state


def renamed(state: dict[str, Any], *changes: tuple[str, Any]) -> dict[str, Any]:
    for pattern, replacement in changes:
        state = {re.sub(pattern, replacement, name): value for name, value in state.items()}
    return state


def as_first_stgcn(state: dict[str, Any]) -> dict[str, Any]:
    return renamed(
        state,
        (r".*\.A$", "A"),
        (r".*\.(\d)\.gcn\.PA", r"edge_importance.\1"),
        ("backbone.gcn", "st_gcn_networks"),
        ("backbone.", ""),
        *((old, f"tcn.{place}") for old, place in (("gcn.bn", 0), ("tcn.conv", 2), ("tcn.bn", 3))),
        ("residual.conv", "residual.0"),
        ("residual.bn", "residual.1"),
        ("cls_head.fc_cls", "fcn"),
    )


def as_first_aagcn(state: dict[str, Any]) -> dict[str, Any]:
    state = {name: value for name, value in state.items() if name != "backbone.A"}
    block = (r"backbone\.gcn\.(\d)", lambda found: f"l{int(found[1]) + 1}")
    return renamed(
        state, block, (r"\.([gt]cn)\.", r".\g<1>1."), (r"\.A$", ".PA"), ("backbone.", ""), ("cls_head.fc_cls", "fc")
    )


def compare(scratch: Path, name: str, clips: list[Clip], prepare: Any, forward: Any, state: dict[str, Any]) -> None:
    with torch.no_grad():
        outputs = [forward(torch.tensor(prepare(clip)).float()) for clip in clips]
    # Kinelens keeps a mean probability at 1e-30 or more, so that its logarithm is finite.
    means = [each[0] if len(each) == 1 else each.softmax(1).mean(0).clamp(min=1e-30).log() for each in outputs]
    wanted = np.array([each.numpy() for each in means])
    project = scratch / name
    (scratch / "clips.pkl").write_bytes(pickle.dumps(clips))
    torch.save(state, scratch / f"{name}.pth")
    kinelens("import", project, scratch / "clips.pkl")
    kinelens("import-model", project, scratch / f"{name}.pth", "--run", "run")
    gap = np.abs(load_file(project / "runs/run/scores.safetensors")["logits"] - wanted).max()
    print(
        f"{name:24} logits up to {np.abs(wanted).max():5.1f} differ by {gap:.1e}{'' if gap < 1e-4 else ': MISSED'}",
        flush=True,
    )


def check_published(data: Path, scratch: Path) -> None:
    torch.manual_seed(0)
    backbones = mmaction().models.backbones
    small = {"base_channels": 16, "num_stages": 3, "inflate_stages": [3], "down_stages": [3]}
    plus = {"gcn_adaptive": "init", "gcn_with_res": True, "tcn_type": "mstcn"}
    ntu, coco = {"layout": "nturgb+d", "mode": "spatial"}, {"layout": "coco", "mode": "spatial"}
    hand = {"layout": {"num_node": 21, "inward": [(1, 0)], "center": 0}, "mode": "spatial"}  # the file has its graph
    hagrid = backbones.STGCN(hand, in_channels=2, num_stages=6, inflate_stages=[6], down_stages=[6], **plus)
    state = torch.load(data / "checkpoints/hagrid.pth", weights_only=True)
    compare(scratch, "hagrid", synthetic_clips(1, 21, 2), hand_input, *of_mmaction(hagrid, state))

    bodies, joints = synthetic_clips(2, 25, 3), partial(pyskl_input, "j")
    compare(scratch, "pyskl-stgcnpp", bodies, joints, *of_mmaction(backbones.STGCN(ntu, **small, **plus)))
    flat = of_mmaction(backbones.STGCN(coco, **small, **plus))
    compare(scratch, "pyskl-2d-bone-motion", synthetic_clips(2, 17, 2), partial(pyskl_input, "bm"), *flat)
    stgcn = backbones.STGCN(ntu, **small)
    compare(scratch, "pyskl-stgcn-bone", bodies, partial(pyskl_input, "b"), *of_mmaction(stgcn))
    state = of_mmaction(stgcn)[1]
    state |= {name: state["backbone.gcn.0.gcn.A"] for name in state if name.endswith(".A")}
    compare(scratch, "stgcn", bodies, stgcn_input, of_mmaction(stgcn, state)[0], as_first_stgcn(state))
    forward, state = of_mmaction(backbones.AAGCN(ntu, **small))
    compare(scratch, "pyskl-aagcn", bodies, joints, forward, state)
    compare(scratch, "aagcn", bodies, agcn_input, forward, as_first_aagcn(state))
    for name, prepare, network in (
        ("agcn", agcn_input, partial(peer.network, block=peer.agcn_block)),
        ("ctrgcn", ctrgcn_input, partial(peer.network, block=peer.ctrgcn_block)),
        ("pyskl-ctrgcn", joints, partial(peer.network, block=peer.ctrgcn_block, of_pyskl=True)),
        ("dgnn", agcn_input, peer.dgnn),
    ):
        weights = peer.Weights()
        compare(scratch, name, bodies, prepare, partial(network, weights), weights.state)
