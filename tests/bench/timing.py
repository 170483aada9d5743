"""What the benchmarks share. The folder of the programs is the first argument."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

BIN = Path(sys.argv[1])


def kinelens(*arguments: str | Path) -> str:
    return subprocess.run([BIN / "kinelens", *arguments], check=True, capture_output=True, text=True).stdout


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(work: Callable[[], object], trials: int) -> float:
    return min(timed(work) for _ in range(trials))


def row(work: str, ours: float, peer: float | None = None) -> None:
    beside = "" if peer is None else f"  peer {peer:9.5f} s  {peer / ours:4.1f}x"
    print(f"{work:64}{ours:9.5f} s{beside}", flush=True)
