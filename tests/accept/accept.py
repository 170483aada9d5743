"""The long accuracy checks: accept.py KINELENS [PROJECT]. With PROJECT, the runs are kept there."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LEAST_ACCURACY = 0.88
MOST_MINUTES = 10

# The run, its flags, and whether the targets apply to it.
RUNS = [
    ("student", ["--model", "agcnnet"], True),
    ("teacher", ["--model", "aagcn"], False),
    ("distilled", ["--model", "agcnnet", "--teacher", "teacher"], True),
]


def check(kinelens: str, project: str, data: Path) -> bool:
    def call(*arguments: str) -> str:
        return subprocess.run([kinelens, *arguments, "--json"], check=True, stdout=subprocess.PIPE, text=True).stdout

    call("import", project, str(data / "skeleton/nucla/all_sqe"))
    labelled = sum(clip["label"] is not None for clip in json.loads(call("list", project)))
    passed = labelled == 1484
    print(f"N-UCLA: {labelled} labelled clips", flush=True)
    for name, flags, has_targets in RUNS:
        start = time.monotonic()
        report = json.loads(call("train", project, "--run", name, *flags))
        minutes = (time.monotonic() - start) / 60
        met = report["clips"] == 464 and report["top1"] >= LEAST_ACCURACY and minutes < MOST_MINUTES
        verdict = ("met" if met else "MISSED") if has_targets else "no target"
        low, high = report["interval"]
        print(
            f"{name}: {report['top1']:.1%} ({report['correct']} of {report['clips']}; {low:.1%} to {high:.1%}), "
            f"{report['parameters']} parameters, {minutes:.1f} min: {verdict}",
            flush=True,
        )
        passed = passed and (met or not has_targets)
    return passed


def main() -> int:
    if "KINELENS_TEST_DATA" not in os.environ:
        sys.exit("Set KINELENS_TEST_DATA to the folder that holds skeleton/nucla/all_sqe.")
    with tempfile.TemporaryDirectory() as scratch:
        project = sys.argv[2] if len(sys.argv) > 2 else scratch
        return 0 if check(sys.argv[1], project, Path(os.environ["KINELENS_TEST_DATA"])) else 1


if __name__ == "__main__":
    sys.exit(main())
