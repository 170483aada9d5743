"""Runs clang-tidy on every source of a finished build: run_tidy.py BUILD_FOLDER CACHE_FOLDER.

A source that passed is not checked again until it, a header that it includes, its flags or the checks change.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRECOMPILED = re.compile(r' -Winvalid-pch -include ("[^"]+"|\S+)')


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def own_inputs(build: Path) -> dict[Path, list[Path]]:
    """The project's files that went into each object file. The libraries' headers are covered by the flags."""
    inputs = {}
    for block in output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n"):
        target, *lines = block.splitlines()
        paths = (Path(os.path.normpath(build / line.strip())) for line in lines)
        inputs[build / target.split(": #deps")[0]] = sorted(
            path for path in paths if path.is_relative_to(ROOT) and not path.is_relative_to(build)
        )
    return inputs


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def for_clang(command: str, folder: Path) -> str:
    """Clang cannot read GCC's precompiled headers, and does not look in the environment unasked."""
    command = PRECOMPILED.sub(
        lambda found: " -include-pch " + shlex.quote(str(clang_form(shlex.split(found[1])[0], folder))), command
    )
    command = command.replace(" -O3", "")  # it would refuse a header that was precompiled at another level
    return command + " -isystem " + shlex.quote(f"{sys.prefix}/include")


def clang_form(header: str, folder: Path) -> Path:
    return folder / f"{Path(header).parent.name}.pch"


def precompile(entry: dict[str, str], folder: Path) -> None:
    """Makes clang's own form of one of the build's precompiled headers, which halves the time of a check."""
    compiler, *flags = shlex.split(for_clang(entry["command"], folder))
    flags[flags.index("-o") + 1] = str(clang_form(entry["file"], folder))
    target = output_of(compiler, "-dumpmachine").strip()
    toolchain = [f"--gcc-toolchain={sys.prefix}", f"--target={target}", f"--sysroot={sys.prefix}/{target}/sysroot"]
    clang = next(Path(sys.prefix).glob("bin/clang-[0-9]*"))
    subprocess.run(
        [str(clang), "--driver-mode=g++", "-fpch-instantiate-templates", "-Wno-ignored-gch", *toolchain, *flags],
        check=True,
    )


def main() -> int:
    build, passed = (Path(argument).resolve() for argument in sys.argv[1:])
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    entries = json.loads((build / "compile_commands.json").read_text())
    for entry in entries:
        if entry["file"].endswith("cmake_pch.hxx.cxx"):
            precompile(entry, database)
    entries = [entry for entry in entries if not Path(entry["file"]).is_relative_to(build)]
    for entry in entries:
        entry["command"] = for_clang(entry["command"], database)
    (database / "compile_commands.json").write_text(json.dumps(entries))
    passed.mkdir(parents=True, exist_ok=True)
    inputs = own_inputs(build)
    checks = output_of("clang-tidy", "--version") + digest(ROOT / ".clang-tidy")

    def check(entry: dict[str, str]) -> bool:
        contents = [digest(path) for path in inputs[build / entry["output"]]]
        key = json.dumps([checks, entry["command"].replace(str(ROOT), ""), contents])
        stamp = passed / hashlib.sha256(key.encode()).hexdigest()
        if stamp.exists():
            return True
        command = ["clang-tidy", "--quiet", "-p", str(database), entry["file"]]
        result = subprocess.run(command, check=False, capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
            return False
        stamp.touch()
        return True

    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))) as pool:
        failures = list(pool.map(check, entries)).count(False)
    print(f"clang-tidy: {len(entries)} sources, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
