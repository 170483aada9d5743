"""Findings beside the scripts that a researcher would write, and the ranking of wrong labels beside cleanlab's."""

import csv
import json
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from timing import kinelens, row, timed

LOAD = "import pickle, sys, numpy as np; d = pickle.load(open(sys.argv[1], 'rb')); x = np.array(list(d.values()))\n"
CLASSES = (
    "from sklearn.metrics import classification_report\n"
    "print(classification_report([int(name[17:20]) - 1 for name in d], x.argmax(1)))"
)
MAP = "from sklearn.manifold import TSNE; TSNE(n_jobs=-1).fit_transform(x)"


def script(code: str, scores: Path) -> float:
    return timed(lambda: subprocess.run([sys.executable, "-c", LOAD + code, scores], check=True, capture_output=True))


def bench_scores(scores: Path, project: Path, title: str, with_map: bool) -> None:
    row(
        f"Import and report {title}",
        timed(lambda: kinelens("import-scores", project, scores, "--run", "r")),
        script(CLASSES, scores),
    )
    row(
        "  precision and recall",
        timed(lambda: kinelens("table", project, "classes", "--run", "r")),
        script(CLASSES, scores),
    )
    row("  the worst slices", timed(lambda: kinelens("table", project, "slices", "--run", "r")))
    row(
        "  the map",
        timed(lambda: kinelens("table", project, "map", "--run", "r")),
        script(MAP, scores) if with_map else None,
    )
    row(
        "  the HTML report", timed(lambda: kinelens("report", project, "--run", "r", "--html", project / "report.html"))
    )


def bench_findings(data: Path, scratch: Path) -> None:
    bench_scores(data / "scores/ntux_msg3d/epoch1_test_score.pkl", scratch / "small", "4,294 clips of NTU-X", True)
    random = np.random.default_rng(0)
    scores = {}
    for index in range(50_880):
        name = f"S{index // 2120 + 1:03}C001P{index // 120 % 106 + 1:03}R{index // 12720 + 1:03}A{index % 120 + 1:03}"
        scores[name] = (random.normal(size=120) + 3.5 * (np.arange(120) == index % 120)).astype(np.float32)
    (scratch / "large.pkl").write_bytes(pickle.dumps(scores))
    bench_scores(scratch / "large.pkl", scratch / "large", f"{len(scores):,} synthetic clips", False)


def check_wrong_labels(data: Path, scratch: Path) -> None:
    """A tenth of N-UCLA's training labels get another class, at random."""
    from cleanlab.filter import find_label_issues
    from cleanlab.rank import get_label_quality_scores

    project = scratch / "project"
    kinelens("import", project, data / "nucla/all_sqe")
    labels = {
        clip["id"]: clip["label"] for clip in json.loads(kinelens("list", project, "--where", "view != 3", "--json"))
    }
    random = np.random.default_rng(0)
    swapped = set(random.choice(sorted(labels), len(labels) // 10, replace=False))
    names = sorted(set(labels.values()))
    labels |= {clip: random.choice([name for name in names if name != labels[clip]]) for clip in sorted(swapped)}
    with (scratch / "swapped.csv").open("w", newline="") as sheet:
        csv.writer(sheet).writerows([("clip", "label"), *labels.items()])
    kinelens("import", project, "--labels", scratch / "swapped.csv")
    kinelens("train", project, "--model", "agcnnet", "--run", "run")
    ranking = json.loads(kinelens("cross-check", project, "--run", "run", "--json"))["rows"]

    folder = project / "runs/run_out-of-fold"
    classes = [entry["name"] for entry in json.loads((folder / "run.json").read_text())["classes"]]
    with safe_open(folder / "scores.safetensors", "np") as scores:
        clips, logits = np.array(json.loads(scores.metadata()["kinelens"])["clips"]), scores.get_tensor("logits")
    chances = np.exp(logits) / np.exp(logits).sum(1, keepdims=True)
    given = np.array([classes.index(labels[clip]) for clip in clips])
    rankings: dict[str, Any] = {
        "Kinelens": [entry["clip"] for entry in ranking],
        "cleanlab's label quality": clips[np.argsort(get_label_quality_scores(given, chances))],
        "cleanlab's label issues": clips[
            find_label_issues(given, chances, return_indices_ranked_by="self_confidence", n_jobs=1)
        ],
    }
    for name, ranked in rankings.items():
        print(
            f"{name}: {len(swapped.intersection(ranked[: len(swapped)]))} of the first {len(swapped)} were swapped",
            flush=True,
        )
