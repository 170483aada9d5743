"""EV-Gait-IMG and LRDCN in plain PyTorch, at the papers' sizes. Each comes with a batch."""

import torch
from torch import Tensor, nn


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
    def __init__(self, backbone: nn.Module, features: int, classes: int) -> None:
        super().__init__()
        self.backbone, self.lstm = backbone, nn.LSTM(features, 1024, batch_first=True)
        self.classifier = nn.Linear(1024, classes)

    def forward(self, clips: Tensor) -> Tensor:
        frames = self.backbone((clips.flatten(0, 1).permute(0, 3, 1, 2) / 255 - 0.45) / 0.225)
        return self.classifier(self.lstm(frames.unflatten(0, clips.shape[:2]))[0].mean(1))


def convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2), nn.ReLU(inplace=True))


def ev_gait_img(clips: int, classes: int, channels: int = 4) -> tuple[nn.Module, Tensor]:
    stem = [
        convolution(inputs, outputs, 3, 2) for inputs, outputs in ((channels, 64), (64, 128), (128, 256), (256, 512))
    ]
    blocks = [Residual(512, 512, normed=True) for _ in range(2)]
    head = [nn.Linear(512 * 64, 1024), nn.ReLU(), nn.BatchNorm1d(1024), nn.Linear(1024, 512), nn.ReLU()]
    return nn.Sequential(*stem, *blocks, nn.Flatten(), *head, nn.Linear(512, classes)), torch.rand(
        clips, channels, 128, 128
    )


def video_peer(layers: list[nn.Module], features: int, clips: int, classes: int) -> tuple[nn.Module, Tensor]:
    batch = torch.randint(256, (clips, 16, 224, 224, 3), dtype=torch.uint8)
    return Recurrent(nn.Sequential(*layers), features, classes), batch


def vgg16(clips: int, classes: int) -> tuple[nn.Module, Tensor]:
    layers, width = [], 3
    for outputs, count in ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3)):
        layers += [*(convolution(outputs if index else width, outputs) for index in range(count)), nn.MaxPool2d(2)]
        width = outputs
    return video_peer([*layers, nn.Flatten(), nn.Linear(512 * 49, 4096), nn.ReLU()], 4096, clips, classes)


def resnet18(clips: int, classes: int) -> tuple[nn.Module, Tensor]:
    """Without norms, which Kinelens folds into the convolutions."""
    widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
    blocks = [Residual(widths[index], widths[index + 1], normed=False) for index in range(8)]
    stem = [convolution(3, 64, 7, 2), nn.MaxPool2d(3, 2, 1)]
    return video_peer([*stem, *blocks, nn.AdaptiveAvgPool2d(1), nn.Flatten()], 512, clips, classes)
