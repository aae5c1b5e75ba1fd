"""The warm host of Python: host.py SCRIPT [FOLDER OF ITS MODULES].

It compiles the script once, runs it as a new `__main__` for each case, and then
does what the interpreter's exit would do. warm.rs describes the protocol.
"""

from __future__ import annotations

import atexit
import builtins
import gc
import io
import os
import posix
import sys
from resource import RUSAGE_CHILDREN, getrusage
from time import process_time

TYPE_CHECKING = False  # Importing `typing` would double the time to start.
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

Module = type(sys)
real_import = builtins.__import__

DIVE = """
def dive():
    try:
        return dive() + 1
    except RecursionError:
        return 1
calls = dive()
"""


class Modules:
    """Undoes what a case did to the modules that it imported."""

    def __init__(self, own_folders: list[str]) -> None:
        self.own_folders = tuple(os.path.join(folder, "") for folder in own_folders)
        self.count = 0
        self.watched: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}
        builtins.__import__ = self.import_and_watch
        self.watch("sys")
        self.watch("builtins")

    def is_own(self, namespace: dict[str, Any]) -> bool:
        """Whether this is the user's code, not a library that lies among it."""
        path = namespace.get("__file__") or ""
        return path.startswith(self.own_folders) and "-packages" not in path

    def watch(self, name: str) -> None:
        namespace = getattr(sys.modules.get(name), "__dict__", None)
        if namespace is not None and not self.is_own(namespace):
            self.watched[name] = namespace, namespace.copy()

    def import_and_watch(self, name: str, *args: Any, **kwargs: Any) -> ModuleType:
        module = real_import(name, *args, **kwargs)
        if name not in self.watched and args and self.is_own(args[0] or {}):
            self.watch(name)
        return module

    def restore(self) -> None:
        for name, (namespace, original) in self.watched.items():
            if namespace == original:
                continue
            for key in namespace.keys() - original.keys():
                if f"{name}.{key}" in sys.modules:
                    original[key] = namespace[key]  # A submodule stays loaded.
                else:
                    del namespace[key]
            namespace.update(original)

    def forget_own(self) -> bool:
        """Unloads the user's modules, and tells whether any library is new."""
        if len(sys.modules) != self.count:
            for name, module in list(sys.modules.items()):
                if self.is_own(getattr(module, "__dict__", {})):
                    del sys.modules[name]
        grown = len(sys.modules) > self.count
        self.count = len(sys.modules)
        return grown


class Settings:
    """What a program can change in the interpreter, outside any module's names."""

    def __init__(self) -> None:
        self.path = sys.path[:]
        self.argv = sys.argv[:]
        self.recursion_limit = sys.getrecursionlimit()
        self.digits = getattr(sys, "get_int_max_str_digits", int)()
        self.folder = os.getcwd()
        self.environment = posix.environ.copy()  # What os.environ wraps.

    def restore(self, imported: dict[str, Any]) -> None:
        sys.path[:] = self.path
        sys.argv[:] = self.argv
        sys.setrecursionlimit(self.recursion_limit)
        if self.digits:
            sys.set_int_max_str_digits(self.digits)
        gc.enable()
        if "decimal" in imported:
            sys.modules["decimal"].setcontext(sys.modules["decimal"].Context())
        if "threading" in imported:
            sys.modules["threading"].stack_size(0)
        if "os" in imported:
            os.chdir(self.folder)
            posix.environ.clear()
            posix.environ.update(self.environment)


def hide_own_frames(calls: int) -> None:
    """Given how deep a script can recurse here, makes that as deep as it is afresh."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    # Run afresh, the script's own frame is the only one below those calls.
    hidden = get_limit() - 1 - calls
    vars(sys).update(
        getrecursionlimit=lambda: get_limit() - hidden,
        setrecursionlimit=lambda limit: set_limit(min(limit + hidden, 2**31 - 1)),
    )
    set_limit(get_limit() + hidden)


def text_stream(fd: int, errors: str = "strict") -> io.TextIOWrapper:
    raw = io.FileIO(fd, "w" if fd else "r", closefd=False)
    buffer = io.BufferedWriter(raw) if fd else io.BufferedReader(raw)
    return io.TextIOWrapper(buffer, "utf-8", errors, "\n", line_buffering=fd == 2)


def execute(code: CodeType) -> int:
    """Runs the script, and returns its exit code."""
    main = sys.modules["__main__"] = Module("__main__")
    vars(main).update(
        __file__=code.co_filename, __builtins__=builtins, __annotations__={}
    )
    try:
        exec(code, vars(main))  # noqa: S102
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        sys.stderr.write(f"{request.code}\n")
        return 1
    except BaseException as error:  # noqa: BLE001
        frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    return 0


def join_threads() -> bool:
    """Waits as the interpreter would, and tells whether any daemon runs on."""
    threading = sys.modules.get("threading")
    while threading and threading.active_count() > 1:
        main = threading.current_thread()
        awaited = [t for t in threading.enumerate() if t is not main and not t.daemon]
        if not awaited:
            return True
        if "concurrent.futures.thread" in sys.modules:
            os._exit(1)  # An idle pool ends only at a real exit.
        awaited[0].join()
    return False


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def flush(*streams: Any) -> None:
    for stream in streams:
        try:
            if not getattr(stream, "closed", stream is None):
                stream.flush()
        except ValueError:  # It was detached from its buffer.
            pass


def reply(status: int, dirty: bool) -> bytes:
    process_time()  # Brings up to date the clock that sharkfuzz is about to read.
    children = getrusage(RUSAGE_CHILDREN)
    micros = int((children.ru_utime + children.ru_stime) * 1e6)
    head = bytes((status, 0, dirty, 0, 0, 0, 0, 0))
    return head + micros.to_bytes(8, sys.byteorder) + bytes(8)


def serve(script: str, folders: list[str]) -> None:
    requests, replies = map(int, os.environ.pop("SHARKFUZZ_HOST").split())
    with open(script, "rb") as source:
        code = compile(
            source.read(), os.path.abspath(script), "exec", dont_inherit=True
        )
    sys.argv[:] = [script]
    sys.path[:1] = own_folders = [os.getcwd(), *folders]
    # A file from `open(0)` closes its descriptor, so each case gets a copy.
    originals = [(os.dup(fd), fd) for fd in range(3)]
    pid = os.getpid()
    host = sys.modules["__main__"]
    execute(compile(DIVE, "<dive>", "exec"))
    hide_own_frames(sys.modules["__main__"].calls)
    sys.modules["__main__"] = host
    modules, settings = Modules(own_folders), Settings()
    system = vars(sys)
    freeze = getattr(gc, "freeze", int)

    freeze()
    os.write(replies, reply(0, False))
    while True:
        for original, fd in originals:
            os.dup2(original, fd)
        os.lseek(0, 0, os.SEEK_SET)  # A reader notes where it starts.
        streams = text_stream(0), text_stream(1), text_stream(2, "backslashreplace")
        for name, stream in zip(("stdin", "stdout", "stderr"), streams):
            system[name] = system[f"__{name}__"] = stream
        modules.watch("sys")
        if not os.read(requests, 1):
            return

        status = execute(code)
        dirty = join_threads()
        atexit._run_exitfuncs()
        flush(sys.stdout, sys.stderr)
        gc.collect()  # As at exit. It puts a writer ahead of its file for the next one.
        modules.restore()
        settings.restore(modules.watched)
        sys.modules["__main__"] = host
        grown = modules.forget_own()
        gc.collect()  # Closes, and so flushes, the files that the program left open.
        flush(*streams[1:])
        if os.getpid() != pid:
            os._exit(status)
        os.write(replies, reply(status, dirty or has_children()))
        if grown:
            freeze()  # Later collections then look at the program's objects alone.


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2:])
