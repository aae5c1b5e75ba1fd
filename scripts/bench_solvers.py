"""The sections of `bench` on the built-in solvers, and on the harness around them."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from checkout import BINARY, ROOT, TARGET, Row, print_table, problems, sharkfuzz
from measure import SECONDS, generate, median_of, search_rate, side_by_side


def criterion_time(group: str, solver: str) -> float | None:
    """Nanoseconds for one case."""
    folder = TARGET / "criterion" / group / solver / "new"
    if not folder.exists():
        return None
    cases = json.loads((folder / "benchmark.json").read_text())["throughput"][
        "Elements"
    ]
    return float(
        json.loads((folder / "estimates.json").read_text())["median"]["point_estimate"]
        / cases
    )


def time_solvers(names: list[str]) -> None:
    shutil.rmtree(TARGET / "criterion", ignore_errors=True)
    subprocess.run(
        [
            "cargo",
            "bench",
            "--locked",
            "-p",
            "sharkfuzz-benches",
            "--",
            "|".join(names),
        ],
        cwd=ROOT,
        stdout=sys.stderr,
        check=True,
    )


def scalar() -> None:
    def row(problem: str) -> Row:
        plain, fast = (
            criterion_time(f"{problem}-max", it) for it in ("reference", "core")
        )
        if not plain or not fast:
            sys.exit(f"error: {problem} was not timed")
        times = [f"{plain / 1000:,.1f}", f"{fast / 1000:,.1f}", f"{plain / fast:.1f}×"]
        return [problem, *times, f"{search_rate(problem):,.0f}"]

    names = problems(with_kernels=False)
    time_solvers(names)
    header = ["µs for a case", "`reference`", "`core`", "Ratio", "Tiny cases a second"]
    print_table(header, map(row, names))


def kernels() -> None:
    names = problems(with_kernels=True)
    time_solvers(names)
    paths = ("portable", "avx2", "avx512")

    def row(group: str) -> Row:
        baselines = [criterion_time(group, solver) for solver in ("reference", "cpp")]
        best = min(time for time in baselines if time)
        cells = [f"{time / 1000:,.2f}" if time else "-" for time in baselines]
        times = (criterion_time(group, path) for path in paths)
        return [
            group,
            *cells,
            *(
                f"{time / 1000:,.2f} ({best / time:.1f}×)" if time else "-"
                for time in times
            ),
        ]

    groups = [f"{problem}-{size}" for size in ("max", "tiny") for problem in names]
    print_table(["µs for a case", "`reference`", "C++ -O3", *paths], map(row, groups))


def kernel_solvers(problem: str) -> list[str]:
    """From the portable one to the best."""
    listed = next(it for it in sharkfuzz("list")["problems"] if it["name"] == problem)
    return [it["name"] for it in listed["solvers"] if it["name"].startswith("core:")]


def solve() -> None:
    def milliseconds(
        command: Sequence[object], stdin: Path, answers: set[bytes]
    ) -> float:
        with stdin.open() as file:
            started = time.perf_counter()
            answers.add(subprocess.check_output(list(map(str, command)), stdin=file))
            return 1000 * (time.perf_counter() - started)

    def rows(scratch: Path) -> Iterator[Row]:
        for problem in names:
            inputs = generate(problem, "max", 300, scratch / problem)
            plain, joined = scratch / "plain", scratch / "joined"
            joined.write_text("".join(it.read_text() for it in inputs))
            source = ROOT / "benches" / "baselines" / f"{problem.replace('-', '_')}.cpp"
            subprocess.run(["c++", "-O3", "-o", plain, source], check=True)
            commands: list[Sequence[object]] = [
                [plain],
                *(
                    [BINARY, "solve", problem, "--solver", it, *inputs]
                    for it in solvers
                ),
            ]
            answers: set[bytes] = set()
            measures = (partial(milliseconds, it, joined, answers) for it in commands)
            baseline, *times = side_by_side(*measures, repeats=9)
            if len(answers) != 1:
                sys.exit(f"error: the answers to {problem} differ")
            yield [
                problem,
                f"{baseline:,.0f}",
                *(f"{it:,.1f} ({baseline / it:.1f}×)" for it in times),
            ]

    names = problems(with_kernels=True)
    solvers = kernel_solvers(names[0])
    with tempfile.TemporaryDirectory() as scratch:
        header = [
            "ms for 300 inputs",
            "C++ -O3",
            *(it.removeprefix("core:") for it in solvers),
        ]
        print_table(header, rows(Path(scratch)))


def peak_memory(problem: str, cases: int) -> str:
    """Read while it runs, since a child's `ru_maxrss` starts from its parent's."""
    command = [
        str(BINARY),
        "stress",
        problem,
        "--no-corpus",
        "--seed",
        "1",
        "--cases",
        str(cases),
    ]
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as search:
        while search.poll() is None:
            status = Path(f"/proc/{search.pid}/status").read_text().split()
            peak = (
                int(status[status.index("VmHWM:") + 1]) if "VmHWM:" in status else peak
            )
            time.sleep(0.05)
    if search.returncode:
        sys.exit(f"error: {command} failed")
    return f"{peak / 1024:.1f} MiB"


def harness() -> None:
    def row(problem: str) -> Row:
        best = kernel_solvers(problem)[-1]
        one, two = search_rate(problem), search_rate(problem, jobs=2)
        rates = [
            f"{search_rate(problem, '--solver', best):,.0f}",
            f"{one:,.0f}",
            f"{two / one:.2f}×",
        ]
        return [
            problem,
            *rates,
            peak_memory(problem, 100_000),
            peak_memory(problem, 1_000_000),
        ]

    header = [
        "Cases a second",
        "Best path",
        "All paths",
        "Two jobs",
        "Memory, 100,000 cases",
        "1,000,000",
    ]
    print_table(header, map(row, problems(with_kernels=True)))


def library() -> None:
    example = ROOT / "examples" / "best-stretch"
    build_example = ["cargo", "build", "--release", "--quiet", "--target-dir"]
    subprocess.run([*build_example, TARGET / "example"], cwd=example, check=True)
    command = [str(TARGET / "example" / "release" / "best-stretch"), "stress", "--json"]
    options = ["--profile", "tiny", "--jobs", "1", "--time", f"{SECONDS}s"]

    def measure() -> float:
        run = json.loads(subprocess.check_output([*command, *options]))["runs"][0]
        return float(run["cases"] / run["seconds"])

    pair, blizzard = median_of(measure), search_rate("blizzard")
    print_table(
        ["Cases a second", "Two functions", "`blizzard`", "Ratio"],
        [
            [
                "best-stretch",
                f"{pair:,.0f}",
                f"{blizzard:,.0f}",
                f"{pair / blizzard:.2f}×",
            ]
        ],
    )
