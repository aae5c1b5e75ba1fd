"""What the sections of `bench` share."""

from __future__ import annotations

import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from checkout import BINARY, stress

SECONDS = 3
REPEATS = 3


def median_of(measure: Callable[[], float], repeats: int = REPEATS) -> float:
    return statistics.median(measure() for _ in range(repeats))


def side_by_side(*measures: Callable[[], float], repeats: int = REPEATS) -> list[float]:
    """The median of each. They take turns, so that a slow spell of the machine hits them all."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [statistics.median(values) for values in zip(*rounds)]


def rate_of(*arguments: object, jobs: int = 1, cases: int | None = None) -> float:
    """The cases a second of one `stress` on tiny cases, which lasts `SECONDS` or `cases`."""
    budget = ["--cases", cases] if cases else ["--time", f"{SECONDS}s"]
    run = stress(*arguments, "--profile", "tiny", "--jobs", jobs, *budget)
    if run["findings"] or run["remarks"]:
        sys.exit(f"error: the benchmark's subject did not run cleanly: {run}")
    return float(run["cases"] / run["seconds"])


def search_rate(*arguments: object, jobs: int = 1) -> float:
    return median_of(lambda: rate_of(*arguments, jobs=jobs))


def generate(problem: object, profile: str, count: int, folder: Path) -> list[Path]:
    options = ["--seed", 1, "--profile", profile, "--count", count, "--out", folder]
    subprocess.run([BINARY, "gen", *map(str, [problem, *options])], check=True)
    return sorted(folder.glob("*.in"))
