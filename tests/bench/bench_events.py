"""The event benchmarks. The long recordings are synthetic: a real one again and again, later each time."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import peer_events
from timing import BIN, best_of, kinelens, row, timed


def measured(*arguments: object) -> list[float]:
    words = [str(word) for word in (BIN / "event_bench", *arguments)]
    return [float(word) for word in subprocess.run(words, check=True, capture_output=True, text=True).stdout.split()]


def repeat_raw(source: Path, target: Path, encoding: str, copies: int) -> Path:
    contents = source.read_bytes()
    start = 0
    while contents.startswith(b"% ", start):
        start = contents.index(b"\n", start) + 1
    words = np.frombuffer(contents[start:], "<u4" if encoding == "evt2" else "<u2").copy()
    bits = 8 * words.itemsize - 4
    is_time = np.flatnonzero(words >> bits == 8)
    times = words[is_time].astype(np.int64) % 2**bits
    with target.open("wb") as file:
        file.write(contents[:start])
        for copy in range(copies):
            words[is_time] = 8 << bits | (times + copy * (np.ptp(times) + 1)) % 2**bits
            file.write(words.tobytes())
    return target


def bench_decoding(path: Path, encoding: str) -> None:
    ours, events = measured(path)
    peers = {}
    for name, read in peer_events.readers_of(path, encoding).items():
        if abs(read() - events) > events / 100:
            sys.exit(f"{name} finds another number of events in {path}.")
        peers[name] = best_of(read, 5 if events < 1e6 else 2)
    fastest = min(peers, key=lambda name: peers[name])
    row(f"decode {encoding}, {events:,.0f} events ({fastest})", ours, peers[fastest])


def table_of(path: Path, scratch: Path) -> Any:
    kinelens("convert", path, scratch / "table.npy")
    return np.load(scratch / "table.npy")


def bench_graph(path: Path, side: int, box: int, scratch: Path) -> None:
    ours, nodes, _ = measured(path, box, 5)
    points = peer_events.in_cube(table_of(path, scratch), side)
    peer = best_of(lambda: peer_events.build_graph(points, box, 5), 5)
    row(f"graph of {len(points):,} events, {nodes:,.0f} nodes", ours, peer)


def bench_step(name: str, files: list[Path], preset: str, scratch: Path) -> None:
    """Both take the same 16 clips, without augmentation of their events."""
    folder = scratch / f"{name}-{preset}"
    batch = [files[index % len(files)] for index in range(16)]
    for side, chosen in (("train", batch * 4), ("test", batch[:2])):
        for index, path in enumerate(chosen):
            (folder / side / str(index % 2)).mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / side / str(index % 2) / f"{index}{path.suffix}")
    kinelens("import", folder / "project", folder)
    flags = (
        "--model",
        "ev-gait-3dgraph",
        "--preset",
        preset,
        "--set",
        "epochs=3",
        "--set",
        "crop=1",
        "--set",
        "thin=0",
    )
    report = json.loads(kinelens("train", folder / "project", "--run", "run", "--json", *flags))
    epochs = json.loads((folder / "project/runs/run/curves.json").read_text())["epochs"]
    settings = report["recipe"]["settings"]
    network = peer_events.GraphNetwork(settings, 2)
    if sum(parameter.numel() for parameter in network.parameters()) != report["parameters"]:
        sys.exit("The peer is not the same network.")
    graphs = [peer_events.graph_of(table_of(path, scratch), settings) for path in batch]
    peer = peer_events.seconds_per_graph_step(network, graphs, 2 if preset == "paper" else 8)
    row(f"training step, ev-gait-3dgraph {preset}, 16 {name}", (epochs[1]["seconds"] + epochs[2]["seconds"]) / 8, peer)


def bench_long_recording(source: Path, scratch: Path) -> None:
    path, project = repeat_raw(source, scratch / "longest.raw", "evt3", 2280), scratch / "longest"
    peak = scratch / "peak"
    # A child of this large process would be charged with its memory.
    watch = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, capture_output=True);"
    watch += f"open({str(peak)!r}, 'w').write(str(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss))"
    seconds = timed(
        lambda: subprocess.run([sys.executable, "-c", watch, BIN / "kinelens", "import", project, path], check=True)
    )
    row(f"import 500 million events, in {int(peak.read_text()) / 1024:.0f} MB", seconds)
    environment = {**os.environ, "BENCH_PROJECT": str(project)}
    subprocess.run([BIN / "window_bench", "WindowBench", "scrubEvents", "-silent"], check=True, env=environment)


def bench_reading(data: Path, scratch: Path) -> None:
    for encoding, copies in (("evt2", 60), ("evt3", 150)):
        source = data / f"expelliarmus/{encoding}_sample.raw"
        bench_decoding(source, encoding)
        bench_decoding(repeat_raw(source, scratch / f"{encoding}.raw", encoding, copies), encoding)
    bench_decoding(data / "tonic/sample.aedat4", "aedat4")
    peer_events.write_aedat4(scratch / "long.aedat4", data / "tonic/sample.aedat4", 100)
    bench_decoding(scratch / "long.aedat4", "aedat4")
    signs = sorted((data / "dvs_sign_v2e").rglob("*.csv"))
    peer = timed(lambda: np.savez(scratch / "signs.npz", *(np.loadtxt(path, delimiter=",") for path in signs)))
    row(
        "import 250 CSV files of events",
        timed(lambda: kinelens("import", scratch / "signs", data / "dvs_sign_v2e")),
        peer,
    )


def bench_graphs(data: Path, scratch: Path) -> None:
    bench_graph(data / "nmnist_small/1.bs2", 34, 10, scratch)
    bench_graph(data / "slayer_bs2_128/2.bs2", 128, 40, scratch)
    bench_graph(data / "aedat2_dvs128_people/alex_walking_for_10secs.aedat", 128, 40, scratch)
    bench_graph(data / "expelliarmus/evt2_sample.raw", 640, 40, scratch)


def bench_steps(data: Path, scratch: Path) -> None:
    signs, gestures = (
        sorted((data / "dvs_sign_v2e/train").rglob("*.csv"))[::12],
        sorted((data / "slayer_bs2_128").iterdir()),
    )
    bench_step("signs", signs, "quick", scratch)
    bench_step("signs", signs, "paper", scratch)
    bench_step("gestures", gestures, "paper", scratch)
