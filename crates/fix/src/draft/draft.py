"""The start of a Python draft. A call of `run`, with the program and its variants, follows it."""

import signal
import sys


def run(text: str, variants: "tuple[tuple[int, int, str], ...]") -> None:
    """Runs the variant that the arguments name, for as many microseconds as they say."""
    micros, number = int(sys.argv.pop()), int(sys.argv.pop())
    # A warm host keeps its modules between cases, so the compiled variant is cached in one.
    last = vars(sys.modules.setdefault("sharkfuzz_draft", type(sys)("")))
    if last.get("number") != number:
        head, tail, middle = variants[number]
        old = text.encode()
        text = old[:head].decode() + middle + old[len(old) - tail :].decode()
        last.update(code=compile(text, __file__, "exec"), number=number)

    def stop(*_: object) -> None:
        raise SystemExit(124)

    set_timer, timer = signal.setitimer, signal.ITIMER_VIRTUAL
    signal.signal(signal.SIGVTALRM, stop)
    namespace = globals()
    del namespace["run"], namespace["signal"], namespace["sys"]
    # A run that stops itself keeps its host alive. The timer repeats, since a bare `except`
    # in the program would catch a single exit.
    set_timer(timer, micros / 1e6, 0.001)
    try:
        exec(last["code"], namespace)  # noqa: S102
    finally:
        set_timer(timer, 0)
