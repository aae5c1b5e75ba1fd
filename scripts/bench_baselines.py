"""How long a random loop, Hypothesis and Atheris take to fail a case of tests/hard."""

from __future__ import annotations

import io
import os
import random
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from bench_programs import fresh_command
from checkout import TARGET
from hard_inputs import BUILDERS, Source

PACKAGES = ["hypothesis==6.179.0", "atheris==3.0.0"]
Program = CodeType | list[str]
Builder = Callable[[Source], str]


class Random(random.Random):
    def integer(self, low: int, high: int) -> int:
        return self.randrange(low, high + 1)

    def size(self, low: int, high: int) -> int:
        return min(high, low - 1 + int((high - low + 2) ** self.random()))

    def word(self, letters: str, low: int, high: int) -> str:
        return "".join(self.choices(letters, k=self.size(low, high)))

    def permutation(self, n: int) -> list[int]:
        return self.sample(range(n), n)


class Strategies:
    def __init__(self, st: Any, draw: Any) -> None:
        self.st, self.draw = st, draw

    def integer(self, low: int, high: int) -> int:
        return int(self.draw(self.st.integers(low, high)))

    def size(self, low: int, high: int) -> int:
        # Hypothesis throws away an example of over 8 KiB of choices, so more is a waste.
        bits = self.integer(0, min(12, (high - low).bit_length()))
        return self.integer(low, min(high, low + 2**bits - 1))

    def word(self, letters: str, low: int, high: int) -> str:
        # Left alone, `text` averages six letters.
        if low < high and self.integer(0, 1):
            low = self.size(low, high)
        return str(self.draw(self.st.text(letters, min_size=low, max_size=high)))

    def permutation(self, n: int) -> list[int]:
        return list(self.draw(self.st.permutations(range(n))))


@cache
def spelling(letters: str) -> bytes:
    """A legal letter stands for itself, so that a traced comparison can be copied in."""
    legal = letters.encode()
    return bytes(b if b in legal else legal[b % len(legal)] for b in range(256))


class Bytes:
    def __init__(self, provider: Any, largest: bool = False) -> None:
        self.provider, self.largest = provider, largest

    def integer(self, low: int, high: int) -> int:
        return int(self.provider.ConsumeIntInRange(low, high))

    def size(self, low: int, high: int) -> int:
        # The magnitude comes first, or nearly every input would be huge.
        bits = self.integer(0, (high - low).bit_length())
        size = self.integer(low, min(high, low + 2**bits - 1))
        return high if self.largest else size

    def word(self, letters: str, low: int, high: int) -> str:
        data: bytes = self.provider.ConsumeBytes(high)
        return data.translate(spelling(letters)).decode().ljust(low, letters[0])

    def permutation(self, n: int) -> list[int]:
        items = list(range(n))
        for i in range(n - 1):
            j = self.integer(i, n - 1)
            items[i], items[j] = items[j], items[i]
        return items


def expire(*_: object) -> None:
    raise TimeoutError


def output(program: Program, text: str, limit: float) -> list[str] | None:
    """The tokens printed, or None after a crash. Raises TimeoutError past the limit."""
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        if isinstance(program, list):
            done = subprocess.run(
                program, input=text.encode(), stdout=subprocess.PIPE, check=False
            )
            return None if done.returncode else done.stdout.decode("latin-1").split()
        sys.stdin, sys.stdout = io.StringIO(text), (printed := io.StringIO())
        try:
            exec(program, {"__name__": "__main__"})  # noqa: S102
        except SystemExit as stop:
            if stop.code:
                return None
        except TimeoutError:
            raise
        except Exception:  # noqa: BLE001
            return None
        return printed.getvalue().split()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


class Judge:
    def __init__(self, case: Path, seconds: float) -> None:
        self.limit = tomllib.loads((case / "problem.toml").read_text()).get(
            "time_limit"
        )
        self.programs = [self.load(name) for name in ("right", "wrong")]
        self.seconds, self.started = seconds, 0.0

    @staticmethod
    def load(name: str) -> Program:
        source = Path(name, "Main.py").resolve()
        if not source.exists():
            return Path(name, "command").read_text().split("\0")
        # Hypothesis tries the constants that it finds in imported modules.
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__file__ = str(source)
        return compile(source.read_text(), source, "exec")

    def start(self) -> None:
        """Imports and setting up are not charged to the tool."""
        signal.signal(signal.SIGALRM, expire)
        os.write(1, b"\n")
        self.started = time.perf_counter()

    def check(self, text: str) -> None:
        """Ends the worker at a failure, or if it has outlived its time."""
        expected, failed = None, False
        try:
            expected = output(self.programs[0], text, self.limit or self.seconds)
            if expected is not None:
                got = output(self.programs[1], text, self.limit or self.seconds)
                failed = got != expected
        except TimeoutError:
            failed = expected is not None and self.limit is not None
        spent = time.perf_counter() - self.started
        if failed or spent > self.seconds:
            os.write(1, f"{spent}\n".encode())
            os._exit(0)


def with_random(build: Builder, judge: Judge, seed: int) -> None:
    source = Random(seed)
    judge.start()
    while True:
        judge.check(build(source))


def with_hypothesis(build: Builder, judge: Judge, seed: int) -> None:
    h, st = import_module("hypothesis"), import_module("hypothesis.strategies")
    # The constants of these scripts would crowd out those of the programs.
    for name in (__name__, "bench_programs", "checkout", "hard_inputs", "measure"):
        sys.modules[name].__file__ = None
    inputs = st.composite(lambda draw: build(Strategies(st, draw)))()
    settings = h.settings(
        max_examples=10**9,
        deadline=None,
        database=None,
        derandomize=False,
        phases=[h.Phase.generate],
        suppress_health_check=list(h.HealthCheck),
    )
    test = settings(h.given(inputs)(lambda text: judge.check(text)))
    seeds = random.Random(seed)
    judge.start()
    while True:
        h.seed(seeds.getrandbits(64))(test)()


def with_atheris(build: Builder, judge: Judge, seed: int) -> None:
    atheris = import_module("atheris")
    atheris.enabled_hooks.add("RegEx")

    def instrument(code: CodeType) -> Any:
        # Atheris would leave comprehensions out.
        inner = [instrument(c) if type(c) is CodeType else c for c in code.co_consts]
        return atheris.patch_code(code.replace(co_consts=tuple(inner)), True)

    traced = [instrument(p) for p in judge.programs if isinstance(p, CodeType)]

    def test(data: bytes) -> None:
        text = build(Bytes(atheris.FuzzedDataProvider(data)))
        # Traced code is many times slower, so only plain code gives a verdict.
        try:
            outputs = [output(program, text, 0.1) for program in traced]
        except TimeoutError:
            outputs = []
        late = time.perf_counter() - judge.started > judge.seconds
        if late or not outputs or outputs[0] != outputs[1]:
            judge.check(text)

    # Random seeds of every useful length. Without coverage they are all it has to go on.
    source, corpus, room = Random(seed), Path(f"corpus-{seed}"), 2**23
    provider = atheris.FuzzedDataProvider(source.randbytes(room))
    build(Bytes(provider, largest=True))
    longest = room - provider.remaining_bytes()
    corpus.mkdir()
    for i in range(16 if traced else 256):
        (corpus / str(i)).write_bytes(source.randbytes(source.size(1, longest)))
    flags = f"-seed={seed + 1} -max_len={longest} -keep_seed={int(not traced)}"
    # libFuzzer's own timeout would take the alarm.
    flags += " -use_cmp=1 -use_value_profile=1 -len_control=0 -timeout=0"
    atheris.Setup(
        ["atheris", str(corpus), *flags.split()], atheris.instrument_func(test)
    )
    judge.start()
    atheris.Fuzz()


TOOLS = {"random": with_random, "hypothesis": with_hypothesis, "atheris": with_atheris}


@cache
def python() -> Path:
    venv = TARGET / "bench-venv"
    if not (venv / "bin" / "pip").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin" / "pip", "install", "-q", *PACKAGES], check=True)
    return venv / "bin" / "python"


def run(tool: str, case: Path, seconds: float, seed: int) -> float | None:
    """The seconds until either of two workers finds a failure, if one does in time."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name in ("right", "wrong"):
            (source,) = case.glob(f"{name}.*")
            (folder := scratch / name).mkdir()
            copy = Path(shutil.copy(source, folder / f"Main{source.suffix}"))
            (folder / "command").write_text("\0".join(fresh_command(copy, folder)))
        log, pipes = stack.enter_context((scratch / "log").open("ab")), []
        for own in (2 * seed, 2 * seed + 1):
            worker = subprocess.Popen(
                [python(), __file__, tool, case.resolve(), str(seconds), str(own)],
                bufsize=0,
                cwd=scratch,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
            stack.enter_context(worker)
            stack.callback(os.killpg, worker.pid, signal.SIGKILL)
            assert worker.stdout
            pipes.append(worker.stdout)
        lines = [pipe.readline() for pipe in pipes]
        lines += [pipe.readline() for pipe in select.select(pipes, [], [], seconds)[0]]
        # A worker that broke must not pass for one that found nothing.
        if not all(lines):
            sys.exit(f"error: {tool} stopped:\n{Path(log.name).read_text()[-2000:]}")
        return min((t for t in map(float, lines[2:]) if t <= seconds), default=None)


if __name__ == "__main__":
    tool, case, seconds, seed = sys.argv[1:]
    TOOLS[tool](BUILDERS[Path(case).name], Judge(Path(case), float(seconds)), int(seed))
