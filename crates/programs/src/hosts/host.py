"""The warm host of Python: host.py SCRIPT.

It compiles the script once, runs it as a new `__main__` for each case, and then
does what the interpreter's exit would do. warm/protocol.rs has the protocol.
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
from time import perf_counter_ns, process_time

TYPE_CHECKING = False  # Importing `typing` would double the time to start.
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, ModuleType, TracebackType
    from typing import Any

Module = type(sys)
real_import = builtins.__import__
usual_hook = sys.excepthook
freeze = getattr(gc, "freeze", int)

MARK = b"\xffsharkfuzz\xfe\xfd"
# Unless a program imports one of these, one check for children after each batch will do.
STARTS_PROCESSES = {"multiprocessing", "os", "subprocess"}
STDERR = os.dup(2)
NAMES = ("stdin", "stdout", "stderr")

DIVE = """
def dive():
    try:
        return dive() + 1
    except RecursionError:
        return 1
__import__("sys").argv.append(str(dive()))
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

    def set_streams(self, *streams: io.TextIOWrapper) -> None:
        for namespace in self.watched["sys"]:
            for name, stream in zip(NAMES, streams):
                namespace[name] = namespace[f"__{name}__"] = stream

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
        self.recursion_limit = sys.getrecursionlimit()
        self.digits = getattr(sys, "get_int_max_str_digits", int)()
        self.folder = os.getcwd()
        self.environment = posix.environ.copy()  # What os.environ wraps.

    def restore(self, imported: dict[str, Any]) -> None:
        sys.path[:] = self.path
        sys.setrecursionlimit(self.recursion_limit)
        if self.digits:
            sys.set_int_max_str_digits(self.digits)
        gc.enable()
        if "decimal" in imported:
            sys.modules["decimal"].setcontext(sys.modules["decimal"].Context())
        if "random" in imported:
            sys.modules["random"].seed()
        if "threading" in imported:
            sys.modules["threading"].stack_size(0)
        if "os" in imported:
            os.chdir(self.folder)
            posix.environ.clear()
            posix.environ.update(self.environment)


def hide_own_frames(calls: int) -> None:
    """Lets a script recurse as deep as it can afresh, given the calls that fit here."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    # Run afresh, the script's own frame is the only one below those calls.
    hidden = get_limit() - 1 - calls
    vars(sys).update(
        getrecursionlimit=lambda: get_limit() - hidden,
        setrecursionlimit=lambda limit: set_limit(min(limit + hidden, 2**31 - 1)),
    )
    set_limit(get_limit() + hidden)


class Streams:
    """The standard streams, kept from case to case because they are slow to make."""

    def __init__(self) -> None:
        # A file from `open(0)` closes its descriptor, so each case gets a copy.
        self.originals = [os.dup(fd) for fd in range(3)]
        self.streams: list[Any] = []
        self.attributes: list[dict[str, Any]] = []
        self.attributes_at_first: list[dict[str, Any]] = []

    def rewind(self) -> bool:
        """Readies the streams for a case, and tells whether that took new ones."""
        stdin, stdout, stderr = self.originals
        os.dup2(stdin, 0)
        os.dup2(stdout, 1)
        os.dup2(stderr, 2)
        if self.streams and self.attributes == self.attributes_at_first:
            try:
                if not (self.streams[1].closed or self.streams[2].closed):
                    # Without this read, the seek would keep the old bytes.
                    self.streams[0].buffer.read1()
                    self.streams[0].seek(0)
                    return False
            except (AttributeError, ValueError):  # A stream is closed or detached.
                pass
        os.lseek(0, 0, os.SEEK_SET)
        self.streams = [self.open(fd) for fd in range(3)]
        layers = [(it, it.buffer, it.buffer.raw) for it in self.streams]
        self.attributes = [vars(layer) for stream in layers for layer in stream]
        self.attributes_at_first = [it.copy() for it in self.attributes]
        return True

    def open(self, fd: int) -> io.TextIOWrapper:
        raw = io.FileIO(fd, "w" if fd else "r", closefd=False)
        raw.name = f"<{NAMES[fd]}>"
        buffer = io.BufferedWriter(raw) if fd else io.BufferedReader(raw)
        errors = "backslashreplace" if fd == 2 else "strict"
        stream = io.TextIOWrapper(buffer, "utf-8", errors, "\n", fd == 2)

        def reconfigure(**settings: Any) -> None:
            self.attributes_at_first = []
            io.TextIOWrapper.reconfigure(stream, **settings)

        vars(stream).update(mode="w" if fd else "r", reconfigure=reconfigure)
        return stream


def print_traceback(error: BaseException, frames: TracebackType | None) -> None:
    """Prints what sharkfuzz reads of a traceback. Python 3.13's own can take 80 ms."""
    places = []
    while frames:
        places.append((frames.tb_frame.f_code.co_filename, frames.tb_lineno))
        frames = frames.tb_next
    lines = [f'  File "{name}", line {line}\n' for name, line in places[-1000:]]
    text = f"Traceback (most recent call last):\n{''.join(lines)}{type(error).__name__}: {error}\n"
    os.write(STDERR, text.encode(errors="backslashreplace"))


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
        if sys.excepthook is usual_hook:
            print_traceback(error, frames)
        else:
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
        except ValueError:  # The stream was detached from its buffer.
            pass


def pack(number: int, length: int = 4) -> bytes:
    return number.to_bytes(length, sys.byteorder)


def reply(count: int, dirty: bool) -> bytes:
    process_time()  # Brings up to date the clock that sharkfuzz is about to read.
    children = getrusage(RUSAGE_CHILDREN)
    micros = int((children.ru_utime + children.ru_stime) * 1e6)
    return pack(count) + pack(dirty) + pack(micros, 8)


def number_at(request: bytes, at: int) -> int:
    return int.from_bytes(request[at : at + 4], sys.byteorder)


def read_request(pipe: int) -> bytes:
    request = b""
    while len(request) < max(8, number_at(request, 0)):
        more = os.read(pipe, 1 << 16)
        if not more:
            os._exit(0)
        request += more
    return request


def cases_of(request: bytes) -> Iterator[tuple[list[str], bytes]]:
    """The arguments and the input of each case."""
    end = 8
    while end < len(request):
        start = end + 8
        middle = start + number_at(request, end)
        end = middle + number_at(request, end + 4)
        arguments = request[start:middle].split(b"\0")[:-1]
        yield list(map(os.fsdecode, arguments)), request[middle:end]


class Host:
    def __init__(self, script: str) -> None:
        with open(script, "rb") as source:
            self.code = compile(
                source.read(), os.path.abspath(script), "exec", dont_inherit=True
            )
        self.script = script
        sys.path[0] = os.getcwd()
        own_folders = [sys.path[0], os.environ.get("SHARKFUZZ_MODULES", sys.path[0])]
        # This module lies beside the script, and would be taken for one of the user's.
        self.prelude = sys.modules.pop("sitecustomize", None)
        self.standard = Streams()
        self.pid = os.getpid()
        self.module = sys.modules["__main__"]
        self.modules, self.settings = Modules(own_folders), Settings()

    def run(self, code: CodeType, arguments: list[str]) -> tuple[int, bool]:
        """The exit code of one case, and whether it left anything behind."""
        modules, standard = self.modules, self.standard
        if standard.rewind():
            modules.set_streams(*standard.streams)
        sys.argv[:] = self.script, *arguments

        status = execute(code)
        dirty = join_threads()
        atexit._run_exitfuncs()
        flush(sys.stdout, sys.stderr)
        # This collection, as at exit, puts a writer ahead of its file for the next one.
        gc.collect()
        modules.restore()
        self.settings.restore(modules.watched)
        sys.modules["__main__"] = self.module
        grown = modules.forget_own()
        gc.collect()  # Closes, and so flushes, the files that the program left open.
        flush(*standard.streams[1:])
        if os.getpid() != self.pid:
            os._exit(status)
        if grown:
            freeze()  # Later collections then look at the program's objects alone.
        may_start = not STARTS_PROCESSES.isdisjoint(modules.watched)
        return status, dirty or (may_start and has_children())

    def serve(self, requests: int, replies: int) -> None:
        self.run(compile(DIVE, "<dive>", "exec"), [])
        # PyPy's limit stands for a size of the stack, and counts no frames.
        if sys.implementation.name != "pypy":
            hide_own_frames(int(sys.argv[-1]))
        self.modules.watch("sys")
        stdin, stdout, stderr = self.standard.originals
        count, dirty = 0, False
        while True:
            os.write(replies, reply(count, dirty or has_children()))
            request = read_request(requests)
            started = perf_counter_ns()
            count, deadline = 0, started + 1000 * number_at(request, 4)
            for arguments, text in list(cases_of(request)):
                if count:
                    os.pwrite(stdin, text, 0)
                    os.ftruncate(stdin, len(text))
                status, dirty = self.run(self.code, arguments)
                ended = perf_counter_ns()
                micros = min((ended - started) // 1000, 2**32 - 1)
                record = b"%b%c\0\0\0%b\0\0\0\0" % (MARK, status, pack(micros))
                os.write(stdout, record)
                os.write(stderr, record)
                count, started = count + 1, ended
                if dirty or ended > deadline:
                    break


if __name__ == "__main__":
    pipes = map(int, os.environ.pop("SHARKFUZZ_HOST").split())
    Host(sys.argv[1]).serve(*pipes)
