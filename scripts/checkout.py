"""What the maintainers' scripts share: the checkout's release build, and how to call it."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Row = Sequence[object]

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
BINARY = TARGET / "release" / "sharkfuzz"


def build() -> None:
    subprocess.run(
        ["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True
    )


def sharkfuzz(*arguments: object) -> Json:
    """The JSON that a command prints. A finding is no error here."""
    done = subprocess.run(
        [BINARY, *map(str, arguments), "--json"], stdout=subprocess.PIPE, check=False
    )
    if done.returncode not in (0, 1):
        raise subprocess.CalledProcessError(done.returncode, done.args)
    return dict(json.loads(done.stdout))


def stress(*arguments: object) -> Json:
    """The run of one search, whose findings are thrown away."""
    with tempfile.TemporaryDirectory() as corpus:
        return dict(sharkfuzz("stress", *arguments, "--corpus", corpus)["runs"][0])


def wrong_solvers() -> list[tuple[str, str, str]]:
    """The problem, name and description of every built-in solver that is meant to be wrong."""
    return [
        (problem["name"], solver["name"], solver["about"])
        for problem in sharkfuzz("list")["problems"]
        for solver in problem["solvers"]
        if solver["name"].split(":")[0] not in ("core", "reference")
    ]


def print_table(header: Sequence[str], rows: Iterable[Row]) -> None:
    """Prints Markdown, each row as soon as it is ready."""
    for row in (header, ["---"] * len(header)):
        print("| " + " | ".join(row) + " |")
    for cells in rows:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print()


def problems(with_kernels: bool) -> list[str]:
    """The built-in problems that have vector kernels, or the others."""
    return [
        problem["name"]
        for problem in sharkfuzz("list")["problems"]
        if with_kernels == any(":portable" in it["name"] for it in problem["solvers"])
    ]
