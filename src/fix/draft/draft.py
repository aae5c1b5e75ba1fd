"""The start of a Python draft. A call of `run`, with the texts of all variants, follows it."""

import signal
import sys


def run(texts: "tuple[str, ...]") -> None:
    """Runs the text that the arguments name, for as many microseconds as they say."""
    micros, number = int(sys.argv.pop()), int(sys.argv.pop())
    # A warm host keeps this entry from one case to the next.
    last = vars(sys.modules.setdefault("sharkfuzz_draft", type(sys)("")))
    if last.get("number") != number:
        last.update(code=compile(texts[number], __file__, "exec"), number=number)

    def stop(*_: object) -> None:
        raise SystemExit(124)

    set_timer, timer = signal.setitimer, signal.ITIMER_VIRTUAL
    signal.signal(signal.SIGVTALRM, stop)
    namespace = globals()
    del namespace["run"], namespace["signal"], namespace["sys"]
    # To end the run here spares the host. It repeats, since a bare `except` catches one.
    set_timer(timer, micros / 1e6, 0.001)
    try:
        exec(last["code"], namespace)  # noqa: S102
    finally:
        set_timer(timer, 0)
