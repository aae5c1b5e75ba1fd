"""The sections of `bench` on how long a whole command takes."""

from __future__ import annotations

import os
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

from bench_programs import PROBLEM_FILE, PROGRAMS, SOURCES, STRETCH, title
from checkout import ROOT, Json, Row, print_table, sharkfuzz, stress
from measure import REPEATS

EXAMPLE = ROOT / "examples" / "firestorm.py"
FAULTY = PROGRAMS / "faulty"
BUDGET = 6


def timed(*arguments: object) -> tuple[float, Json]:
    started = time.perf_counter()
    run = stress(*arguments)
    return time.perf_counter() - started, run


def budget() -> None:
    def row(problem: str | Path, source: Path) -> Row:
        # Fills the cache of builds.
        stress(problem, source, "--cases", 1, "--timeout", "1s")
        runs = [
            timed(problem, source, "--time", f"{BUDGET}s", "--seed", seed)
            for seed in range(REPEATS)
        ]
        seconds, run = max(runs, key=lambda it: it[0])
        kinds = ", ".join(f"`{it['kind']}`" for it in run["findings"] + run["notes"])
        name = f"{title(problem)}, `{source.name}`"
        return [
            name,
            kinds or "nothing",
            f"{run['cases']:,}",
            f"{seconds:.1f}",
            f"{seconds / BUDGET:.2f}×",
        ]

    subjects = [
        *(
            (problem, SOURCES[problem][language])
            for problem in SOURCES
            for language in ("Python", "C++")
        ),
        ("firestorm", EXAMPLE),
        *((PROBLEM_FILE, FAULTY / name) for name in ("slow.py", "hog.py", "hang.py")),
    ]
    header = [f"`--time {BUDGET}s`", "Reported", "Cases", "Seconds", "Ratio"]
    print_table(header, (row(*subject) for subject in subjects))


def first_findings(wrong: Sequence[str]) -> Iterator[Row]:
    for options in (["--first"], ["--first", "--no-corpus"]):
        seconds = statistics.median(
            timed(*wrong, *options, "--seed", seed)[0] for seed in range(9)
        )
        yield [
            f"`stress {wrong[0]} {Path(wrong[1]).name} {' '.join(options)}`",
            f"{seconds:.2f}",
        ]


def builds(source: Path) -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.dict(os.environ, SHARKFUZZ_CACHE=f"{scratch}/cache"),
    ):
        copy = Path(scratch) / source.name
        # Builds the problem's right program.
        stress(PROBLEM_FILE, STRETCH / "main.py", "--cases", 1)
        for edit, run in enumerate(
            ["with an empty cache", "edited", "edited again", "unchanged"]
        ):
            copy.write_text(source.read_text() + f"// {min(edit, 2)}\n")
            seconds, _ = timed(PROBLEM_FILE, copy, "--profile", "tiny", "--cases", 1)
            if run != "edited":
                yield [f"one case of `{source.name}`, {run}", f"{seconds:.2f}"]


def slow_replay() -> Row:
    with tempfile.TemporaryDirectory() as corpus:
        subject = FAULTY / "slow.py"
        sharkfuzz(
            "stress", PROBLEM_FILE, subject, "--time", f"{BUDGET}s", "--corpus", corpus
        )
        started = time.perf_counter()
        report = sharkfuzz(
            "replay", corpus, "--problem", PROBLEM_FILE, "--program", subject
        )
        seconds = time.perf_counter() - started
    kind = report["runs"][0]["findings"][0]["kind"]
    return [f"`replay` of the `{kind}` entry of `slow.py`", f"{seconds:.2f}"]


def latency(wrong: Sequence[str]) -> None:
    def rows() -> Iterator[Row]:
        yield from first_findings(wrong)
        yield from builds(STRETCH / "main.cpp")
        yield from builds(STRETCH / "Main.java")
        yield slow_replay()

    print_table(["From start to report", "Seconds"], rows())
