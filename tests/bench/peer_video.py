"""LRDCN as a PyTorch script scores it: each overlapping window goes through the whole network."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
import torchvision
from safetensors.torch import load_file

Frames = np.ndarray[Any, Any]
MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])


def read_frames(path: Path) -> Frames:
    capture, frames = cv2.VideoCapture(str(path)), []
    while (read := capture.read())[0]:
        frames.append(cv2.cvtColor(cv2.resize(read[1], (340, 256)), cv2.COLOR_BGR2RGB))
    stacked: Frames = np.stack(frames)
    return stacked


def load_backbone(name: str, published: Path) -> Any:
    """torchvision's own layers, with the published weights and not with Kinelens's copy of them."""
    weights = load_file(published)
    if name == "resnet18":
        network = torchvision.models.resnet18()
        network.load_state_dict(weights)
        network.fc = torch.nn.Identity()
        return network
    network = torchvision.models.vgg16()
    network.classifier = network.classifier[:2]
    own = {key: value for key, value in weights.items() if key.startswith("features.")}
    own["classifier.0.weight"] = weights["pre_logits.fc1.weight"].flatten(1)
    own["classifier.0.bias"] = weights["pre_logits.fc1.bias"]
    network.load_state_dict(own)
    return network


class Scorer:
    def __init__(self, backbone: str, published: Path, run: Path, *, tuned: bool) -> None:
        """With `tuned`, the channels are last and the backbone runs in bfloat16."""
        self.trained, self.tuned = load_file(run / "weights.safetensors"), tuned
        self.backbone = load_backbone(backbone, published).eval()
        if tuned:
            self.backbone = self.backbone.to(dtype=torch.bfloat16, memory_format=torch.channels_last)
        self.lstm = torch.nn.LSTM(self.trained["lstm1.input.weight"].shape[1], self.trained["lstm1.recurrent"].shape[1])
        self.lstm.load_state_dict(
            {
                "weight_ih_l0": self.trained["lstm1.input.weight"],
                "weight_hh_l0": self.trained["lstm1.recurrent"],
                "bias_ih_l0": self.trained["lstm1.input.bias"],
                "bias_hh_l0": torch.zeros_like(self.trained["lstm1.input.bias"]),
            }
        )

    def probabilities(self, frames: Frames) -> list[float]:
        norm = [self.trained[f"norm.{name}"] for name in ("running_mean", "running_var", "weight", "bias")]
        pictures = ((torch.from_numpy(frames[:, 16:240, 58:282]) / 255 - MEAN) / DEVIATION).permute(0, 3, 1, 2)
        pictures = pictures.bfloat16() if self.tuned else pictures.contiguous()
        scores = []
        with torch.inference_mode():
            for start in range(0, len(frames) - 15, 8):
                features = torch.nn.functional.batch_norm(self.backbone(pictures[start : start + 16]).float(), *norm)
                outputs = self.lstm(features)[0].mean(0)
                scores.append(
                    (self.trained["classifier.weight"] @ outputs + self.trained["classifier.bias"]).softmax(0)
                )
        mean: list[float] = torch.stack(scores).mean(0).tolist()
        return mean
