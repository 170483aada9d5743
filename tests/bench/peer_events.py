"""Events as a PyTorch user handles them: the readers, graphs from SciPy, and the network in PyTorch Geometric."""

import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import dv_processing
import evlib
import expelliarmus
import faery
import numpy as np
import torch
from scipy.spatial import cKDTree
from torch import Tensor, nn
from torch_geometric.data import Batch, Data
from torch_geometric.nn import GMMConv, max_pool
from torch_geometric.transforms import Cartesian
from torch_geometric.utils import scatter


def readers_of(path: Path, encoding: str) -> dict[str, Callable[[], int]]:
    """Each way in which a peer reads the file, whole or in parts. They return the number of events."""

    def by_dv() -> int:
        recording, count = dv_processing.io.MonoCameraRecording(str(path)), 0
        while (batch := recording.getNextEventBatch()) is not None:
            count += len(batch)
        return count

    def wizard() -> Any:
        return expelliarmus.Wizard(encoding=encoding, fpath=path, chunk_size=1 << 16)

    readers: dict[str, Callable[[], int]] = {
        "faery": lambda: sum(len(packet) for packet in faery.events_stream_from_file(path)),
        "evlib": lambda: len(evlib.load_events(str(path), sort=False).collect()),
    }
    if encoding == "aedat4":
        return readers | {"dv-processing": by_dv}
    return readers | {
        "expelliarmus": lambda: len(wizard().read()),
        "expelliarmus in chunks": lambda: sum(len(chunk) for chunk in wizard().read_chunk()),
    }


def write_aedat4(path: Path, source: Path, copies: int) -> None:
    """The source's packets of events again and again, by iniVation's own writer."""
    recording, packets = dv_processing.io.MonoCameraRecording(str(source)), []
    while (batch := recording.getNextEventBatch()) is not None:
        packets.append(batch.numpy().tolist())
    writing = dv_processing.io.MonoCameraWriter
    writer = writing(str(path), writing.EventOnlyConfig("copy", recording.getEventResolution()))
    length = packets[-1][-1][0] - packets[0][0][0] + 1
    for copy in range(copies):
        for packet in packets:
            store = dv_processing.EventStore()
            for t, x, y, on in packet:
                store.push_back(t + copy * length, x, y, bool(on))
            writer.writeEvents(store)


def in_cube(events: Any, side: int) -> Any:
    """From a table of t, x, y and p."""
    t = events[:, 0] - events[0, 0]
    return np.column_stack([events[:, 1] * 128 / side, events[:, 2] * 128 / side, t * 128 / t[-1]])


def build_graph(points: Any, box: int, radius: float) -> tuple[Any, Any]:
    """A k-d tree that is cut at medians keeps each box's events together, so equal runs of its order stand for them."""
    boxes = 2 ** int(np.ceil(np.log2(len(points) / box)))
    order = cKDTree(points, leafsize=box, compact_nodes=False).indices
    places = (np.arange(boxes) + np.random.default_rng(0).random(boxes)) * len(points) / boxes
    chosen = np.sort(order[places.astype(int)])
    return chosen, cKDTree(points[chosen]).query_pairs(radius, output_type="ndarray")


def graph_of(events: Any, settings: dict[str, Any]) -> Data:
    points = in_cube(events, 128)
    if settings["spread"]:
        points[:, :2] = (points[:, :2] - points[:, :2].mean(0)) / points[:, :2].std(0) * settings["spread"] + 64
    box = settings["box"] or -(-len(points) // settings["nodes"])
    chosen, pairs = build_graph(points, box, settings["radius"] or 80 / settings["nodes"] ** (1 / 3))
    pairs = pairs[np.lexsort(pairs.T[::-1])]
    pairs = pairs[np.arange(len(pairs)) - np.searchsorted(pairs[:, 0], pairs[:, 0]) < 33]
    x = torch.tensor(2.0 * events[chosen, 3:] - 1, dtype=torch.float)
    edges = torch.from_numpy(np.concatenate([pairs, pairs[:, ::-1]]).T.copy())
    x = torch.cat([torch.ones_like(x), x], 1) if settings["with_ones"] else x
    return Cartesian(cat=False)(Data(x, edges, pos=torch.tensor(points[chosen], dtype=torch.float)))


class Convolution(nn.Module):
    def __init__(self, inputs: int, outputs: int, kernels: int) -> None:
        super().__init__()
        self.convolution, self.norm = GMMConv(inputs, outputs, 3, kernels), nn.BatchNorm1d(outputs)

    def forward(self, x: Tensor, graph: Data) -> Tensor:
        return self.norm(self.convolution(x, graph.edge_index, graph.edge_attr))


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, kernels: int) -> None:
        super().__init__()
        self.first, self.second = Convolution(inputs, outputs, kernels), Convolution(outputs, outputs, kernels)
        self.shortcut = Convolution(inputs, outputs, 1)

    def forward(self, x: Tensor, graph: Data) -> Tensor:
        return self.second(nn.functional.elu(self.first(x, graph)), graph) + self.shortcut(x, graph)


class GraphNetwork(nn.Module):
    def __init__(self, settings: dict[str, Any], classes: int) -> None:
        super().__init__()
        widths, kernels, hidden = settings["widths"], settings["kernel"], settings["hidden"]
        self.cells, self.last_cell = settings["cells"], settings["last_cell"]
        self.last_axes = 3 if settings["keep_time"] else 2
        self.slots = (128 // self.last_cell) ** self.last_axes
        blocks = (Block(*pair, kernels) for pair in pairwise(widths))
        self.stages = nn.ModuleList([Convolution(1 + settings["with_ones"], widths[0], kernels), *blocks])
        layers = nn.Linear(self.slots * widths[-1], hidden), nn.ELU(), nn.BatchNorm1d(hidden), nn.Dropout()
        self.head = nn.Sequential(*layers, nn.Linear(hidden, classes))

    @staticmethod
    def voxels(graph: Batch, cell: int, axes: int) -> Tensor:
        side, cluster = -(-128 // cell), graph.batch
        for axis in range(axes):
            cluster = cluster * side + graph.pos[:, axis].clamp(0, 127.5).long() // cell
        return cluster

    def forward(self, batch: Batch) -> Tensor:
        graph = batch.clone()
        for index, stage in enumerate(self.stages):
            graph.x = nn.functional.elu(stage(graph.x, graph))
            if index < len(self.cells):
                graph.edge_attr = None
                graph = max_pool(self.voxels(graph, self.cells[index], 3), graph, transform=Cartesian(cat=False))
        voxels = self.voxels(graph, self.last_cell, self.last_axes)
        slots = scatter(graph.x, voxels, 0, len(batch) * self.slots, "max")
        return self.head(slots.view(len(batch), -1))


def seconds_per_graph_step(network: GraphNetwork, graphs: list[Data], steps: int) -> float:
    """On a ready batch of graphs, so the peer pays nothing for building or collating them."""
    optimiser, batch, times = torch.optim.AdamW(network.parameters()), Batch.from_data_list(graphs), []
    for _ in range(steps + 1):
        start = time.perf_counter()
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(batch), torch.zeros(len(graphs), dtype=torch.long)).backward()
        optimiser.step()
        times.append(time.perf_counter() - start)
    return sum(times[1:]) / steps
