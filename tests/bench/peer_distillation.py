"""A whole distillation job in eager PyTorch: peer_distillation.py FOLDER TRAINING_CLIPS BATCH EPOCHS.

It reads NTU files, teaches an AGCNNet by an AAGCN at the paper's size, and scores every clip.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from peer_network import Network
from torch import Tensor, nn


def read_clip(path: Path) -> Tensor:
    """[1, people, 3, 300, joints], centred and looped."""
    lines = iter(path.read_text().splitlines())
    poses: np.ndarray = np.zeros((int(next(lines)), 2, 25, 3), np.float32)
    for frame in poses:
        people = int(next(lines))
        for person in range(people):
            next(lines)
            frame[person] = [next(lines).split()[:3] for _ in range(int(next(lines)))]
        frame[:people] -= frame[0, 1].copy()
    return torch.from_numpy(poses[np.arange(300) % len(poses)]).permute(1, 3, 0, 2)[None]


def main() -> None:
    clips = torch.stack([read_clip(path) for path in sorted(Path(sys.argv[1]).iterdir())])
    training, batch_size, epochs = map(int, sys.argv[2:])
    widths, strides = [64] * 4 + [128] * 3 + [256] * 3, [1, 1, 1, 1, 2, 1, 1, 2, 1, 1]
    teacher, student = (Network(model, widths, strides, (2, 3, 25), 60) for model in ("aagcn", "agcnnet"))
    optimiser = torch.optim.SGD(student.parameters(), 1e-3, 0.9, nesterov=True, fused=True)
    for _ in range(epochs):
        for chosen in torch.randperm(training).split(batch_size):
            with torch.no_grad():
                taught = teacher.eval().features(clips[chosen])
            features = student.features(clips[chosen])
            loss = nn.functional.cross_entropy(student.classifier(features), chosen % 60)
            optimiser.zero_grad()
            (loss + 50 * nn.functional.mse_loss(features, taught)).backward()
            optimiser.step()
    with torch.no_grad():
        print(torch.cat([student.eval()(some) for some in clips.split(batch_size)]).argmax(1))


if __name__ == "__main__":
    main()
