"""Lies beside the copy of a Python program, and so runs before it, warm or fresh."""

import _thread
import os
import sys

TYPE_CHECKING = False  # Importing `typing` would double the time to start.
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

STDERR = os.dup(2)


def on_stderr(report: "Callable[..., object]") -> "Callable[..., object]":
    """Makes a traceback come to sharkfuzz, wherever the program has sent its stderr."""

    def hook(*args: object) -> object:
        vars(sys).pop("tracebacklimit", None)
        theirs = sys.stderr
        with open(STDERR, "w", errors="backslashreplace", closefd=False) as sys.stderr:
            try:
                return report(*args)
            finally:
                sys.stderr.flush()
                sys.stderr = theirs

    return hook


def print_stacks(*_: object) -> None:
    """Stands in for `faulthandler`, which in PyPy gives only a function's first line."""
    text = "Fatal Python error: Aborted\n"
    for top in reversed(list(sys._current_frames().values())):
        frame: FrameType | None = top
        while frame:
            text += f'"{frame.f_code.co_filename}", line {frame.f_lineno} in \n'
            frame = frame.f_back
    os.write(STDERR, text.encode())
    os._exit(1)


sys.excepthook = on_stderr(sys.excepthook)
if hasattr(_thread, "_excepthook"):
    _thread._excepthook = on_stderr(_thread._excepthook)
if "PYTHONFAULTHANDLER" in os.environ and sys.implementation.name == "pypy":
    import signal

    signal.signal(signal.SIGABRT, print_stacks)

# The program's own folder takes the place of this one, which PYTHONPATH has put first.
sys.path[:1] = filter(None, [os.environ.get("SHARKFUZZ_MODULES")])
