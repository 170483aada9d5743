"""Synthetic pairs with known flow: cut-outs of real pictures, which move over a moving background."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

Picture = np.ndarray[Any, Any]


def random_motion(random: np.random.Generator, centre: Picture, reach: float) -> Picture:
    turn, zoom = random.normal(0, reach / 8), 1 + random.normal(0, reach / 500)
    motion: Picture = np.array(cv2.getRotationMatrix2D(centre.tolist(), turn, zoom))
    motion[:, 2] += random.uniform(-reach, reach, 2)
    return motion


def random_outline(random: np.random.Generator, centre: Picture, size: tuple[int, int]) -> Picture:
    """A blob, or some thin branches."""
    mask = np.zeros(size[::-1], np.uint8)
    points = (centre + random.normal(0, size[1] / 7, (7, 2))).astype(np.int32)
    if random.random() < 0.3:
        cv2.polylines(mask, [points], False, (255,), int(random.integers(4, 14)), cv2.LINE_AA)
    else:
        cv2.fillConvexPoly(mask, cv2.convexHull(points), (255,), cv2.LINE_AA)
    outline: Picture = mask.astype(np.float32) / 255
    return outline


def make_scene(seed: int, textures: Sequence[Picture], size: tuple[int, int]) -> tuple[Picture, Picture, Picture]:
    """Two grey pictures and the flow between them. Seeds take turns at motions of 2, 5 and 12 pixels."""
    random = np.random.default_rng(seed)
    reach = (2, 5, 12)[seed % 3]
    grid = np.dstack([*np.meshgrid(np.arange(size[0]), np.arange(size[1])), np.ones(size[::-1])])
    first, second, flow = np.zeros(size[::-1]), np.zeros(size[::-1]), np.zeros((*size[::-1], 2))
    for layer in range(6):
        texture = cv2.resize(textures[int(random.integers(len(textures)))], size, interpolation=cv2.INTER_CUBIC)
        texture = np.roll(texture, random.integers(0, 200, 2) * min(layer, 1), (0, 1)).astype(np.float32)
        centre = random.uniform(0.15, 0.85, 2) * size
        motion = random_motion(random, centre, reach if layer else reach / 2)
        mask = random_outline(random, centre, size) if layer else np.ones(size[::-1], np.float32)
        moved, moved_mask = (
            cv2.warpAffine(plane, motion, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
            for plane, flags in ((texture, cv2.INTER_LANCZOS4), (mask, cv2.INTER_LINEAR))
        )
        first += mask * (texture - first)
        second += moved_mask * (moved * random.normal(1, 0.01) - second)
        flow[mask > 0.5] = (grid @ motion.T - grid[..., :2])[mask > 0.5]
    noisy = [(plane + random.normal(0, seed % 2 * 1.5, plane.shape)).clip(0, 255).round() for plane in (first, second)]
    return noisy[0].astype(np.uint8), noisy[1].astype(np.uint8), flow


def endpoint_error(flow: Picture, truth: Picture) -> float:
    known = np.abs(truth).max(axis=2) < 1e9
    return float(np.linalg.norm(flow[known] - truth[known], axis=1).mean())
