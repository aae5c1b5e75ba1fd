"""The sections of `bench` on how many cases a second a user's program gets."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from checkout import BINARY, ROOT, TARGET, Row, print_table
from measure import SECONDS, generate, rate_of, search_rate, side_by_side

PROGRAMS = ROOT / "benches" / "programs"
STRETCH = PROGRAMS / "stretch"
PROBLEM_FILE = STRETCH / "problem.toml"
FIXTURES = ROOT / "tests" / "fixtures" / "programs"

# For a built-in problem and for a problem file, a right program in each language.
SOURCES: dict[str | Path, dict[str, Path]] = {
    "blizzard": {
        "Python": PROGRAMS / "blizzard" / "main.py",
        "Java": PROGRAMS / "blizzard" / "Main.java",
        "C": PROGRAMS / "blizzard" / "main.c",
        "C++": ROOT / "benches" / "baselines" / "blizzard.cpp",
        "Node": FIXTURES / "blizzard.js",
        "Rust": FIXTURES / "blizzard.rs",
    },
    PROBLEM_FILE: {
        "Python": STRETCH / "main.py",
        "Java": STRETCH / "Main.java",
        "C": STRETCH / "main.c",
        "C++": STRETCH / "main.cpp",
        "Node": STRETCH / "main.js",
        "Rust": STRETCH / "main.rs",
    },
}


def title(problem: str | Path) -> str:
    return f"`{Path(problem).name}`"


def fresh_command(source: Path, scratch: Path) -> list[str]:
    """Builds the program, and gives the command that starts it as a judge would."""
    binary = str(scratch / f"built-{source.suffix[1:]}")
    build, command = {
        # `sys.executable` is the real interpreter, even if a version manager's shim started this.
        ".py": ([], [sys.executable, str(source)]),
        ".js": ([], ["node", str(source)]),
        ".java": (["javac", "-d", binary], ["java", "-cp", binary, "Main"]),
        ".c": (["cc", "-O2", "-o", binary], [binary]),
        ".cpp": (["c++", "-O2", "-o", binary], [binary]),
        ".rs": (["rustc", "-O", "--edition=2021", "-o", binary], [binary]),
    }[source.suffix]
    if build:
        subprocess.run([*build, source], check=True)
    return command


def fresh_rate(command: list[str], inputs: list[Path]) -> float:
    """Starts alone: the inputs are ready, and the outputs are not even read."""
    started, runs = time.perf_counter(), 0
    while time.perf_counter() - started < SECONDS:
        actions = [
            (os.POSIX_SPAWN_OPEN, 0, str(inputs[runs % len(inputs)]), os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        ]
        if os.waitpid(
            os.posix_spawnp(command[0], command, os.environ, file_actions=actions), 0
        )[1]:
            sys.exit(f"error: {command} failed")
        runs += 1
    return runs / (time.perf_counter() - started)


def warm() -> None:
    def cells(problem: str | Path, source: Path) -> Row:
        with tempfile.TemporaryDirectory() as scratch:
            inputs = generate(problem, "tiny", 256, Path(scratch))
            command = fresh_command(source, Path(scratch))
            # Fills the cache of builds.
            rate_of(problem, source)
            fresh, kept = side_by_side(
                partial(fresh_rate, command, inputs), partial(rate_of, problem, source)
            )
        return [f"{fresh:,.0f}", f"{kept:,.0f}", f"{kept / fresh:.0f}×"]

    header = [
        cell
        for problem in SOURCES
        for cell in (f"{title(problem)}: fresh", "sharkfuzz", "Ratio")
    ]
    rows = (
        [
            language,
            *(
                cell
                for problem, sources in SOURCES.items()
                for cell in cells(problem, sources[language])
            ),
        ]
        for language in SOURCES["blizzard"]
    )
    print_table(["Cases a second", *header], rows)


def helpers() -> None:
    def row(role: str, name: str) -> Row:
        arguments = [PROBLEM_FILE, STRETCH / "main.c", f"--{role}", STRETCH / name]
        # With a fresh generator for each input, a few seconds hold too few cases for a pass.
        fresh, kept = side_by_side(
            partial(rate_of, *arguments, "--isolate", cases=60),
            partial(rate_of, *arguments),
        )
        return [
            f"`--{role} {name}`",
            f"{fresh:,.0f}",
            f"{kept:,.0f}",
            f"{kept / fresh:.0f}×",
        ]

    roles = {
        "ref": "main.py",
        "gen": "gen.py",
        "validator": "validator.py",
        "checker": "checker.py",
    }
    print_table(
        ["Cases a second", "`--isolate`", "Warm", "Ratio"],
        map(row, roles, roles.values()),
    )


def loop_rate(script: str, scratch: Path) -> float:
    """Runs an endless loop whose generator adds a line to `count` for each case."""
    count = scratch / "count"
    count.write_text("")
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        ["bash", "-c", script],
        cwd=scratch,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    ) as loop:
        # The tool's own start is left out.
        time.sleep(2)
        before = len(count.read_text())
        time.sleep(2 * SECONDS)
        cases = len(count.read_text()) - before
        if loop.poll() is not None or cases == 0:
            sys.exit(f"error: this did not keep running: {script}")
        os.killpg(loop.pid, signal.SIGKILL)
    return cases / (2 * SECONDS)


def tools() -> None:
    venv = TARGET / "bench-venv"
    if not (venv / "bin" / "oj").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run(
            [venv / "bin" / "pip", "install", "-q", "online-judge-tools", "setuptools"],
            check=True,
        )

    def row(problem: str | Path, language: str, scratch: Path) -> Row:
        # The other tools need a generator and a right solution, and get fast ones.
        binary, name = shlex.quote(str(BINARY)), shlex.quote(str(problem))
        generator = f"echo >>count; {binary} gen {name} --profile tiny"
        right = shlex.join(fresh_command(SOURCES[problem]["C"], scratch))
        source = SOURCES[problem][language]
        command = shlex.join(fresh_command(source, scratch))
        shell = f"while :; do {generator} >in; {command} <in >a; {right} <in >b; cmp a b || break; done"
        hack = [
            "generate-input",
            "--hack-actual",
            command,
            "--hack-expected",
            right,
            f"sh -c {shlex.quote(generator)}",
            "1",
        ]
        rates = [
            loop_rate(shell, scratch),
            loop_rate(shlex.join([str(venv / "bin" / "oj"), *hack]), scratch),
            search_rate(problem, source, "--isolate"),
            search_rate(problem, source),
        ]
        return [f"{title(problem)}, {language}", *(f"{rate:,.0f}" for rate in rates)]

    def rows(scratch: Path) -> Iterator[Row]:
        for problem in SOURCES:
            for language in ("Python", "C++"):
                yield row(problem, language, scratch)

    with tempfile.TemporaryDirectory() as scratch:
        header = [
            "Cases a second",
            "Shell loop",
            "online-judge-tools",
            "sharkfuzz `--isolate`",
            "sharkfuzz",
        ]
        print_table(header, rows(Path(scratch)))
