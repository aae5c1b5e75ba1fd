"""Legal inputs for the cases in tests/hard, for the tools that cannot read a problem file.

Each builder follows its problem's `input` to the full limits, and knows nothing of the bug.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import date
from string import ascii_lowercase as LETTERS
from string import digits as DIGITS
from typing import Protocol


class Source(Protocol):
    """Where the choices come from. Both ends of a range are included."""

    def integer(self, low: int, high: int) -> int: ...

    def size(self, low: int, high: int) -> int:
        """An integer that decides how long the input is."""

    def word(self, letters: str, low: int, high: int) -> str: ...

    def permutation(self, n: int) -> list[int]:
        """The numbers 0 to n-1."""


def lines(*rows: Iterable[object]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def numbers(count: int, high: int) -> Callable[[Source], str]:
    return lambda s: lines([s.integer(1, high) for _ in range(count)])


def word(letters: str, longest: int) -> Callable[[Source], str]:
    return lambda s: s.word(letters, 1, longest) + "\n"


def board(s: Source, n: int) -> str:
    cells = [cell + 1 for cell in s.permutation(n * n)]
    return lines(*(cells[i : i + n] for i in range(0, n * n, n)))


def pair(s: Source, n: int) -> tuple[int, int]:
    """Two of 1 to n, the smaller first."""
    a, b = s.integer(1, n), s.integer(1, n - 1)
    return (a, b + 1) if a <= b else (b, a)


def connected(s: Source, n: int, extra: int) -> list[tuple[int, int]]:
    """A tree and up to `extra` more edges. Repeats are dropped, so no draw is rejected."""
    # Parents from a short reach give deep trees, and from a long one shallow trees.
    reach = s.size(1, n)
    edges = [(s.integer(max(1, v - reach), v - 1), v) for v in range(2, n + 1)]
    edges = list(dict.fromkeys(edges + [pair(s, n) for _ in range(extra)]))
    label = s.permutation(n)
    edges = [(label[u - 1] + 1, label[v - 1] + 1) for u, v in edges]
    return [edges[i] for i in s.permutation(len(edges))]


def graph(s: Source, weighted: bool) -> str:
    n = s.size(2, 10**5)
    edges = connected(s, n, s.size(0, min(2 * 10**5, n * (n - 1) // 2) - (n - 1)))
    rows = [(*edge, s.integer(1, 10**9)) if weighted else edge for edge in edges]
    return lines([n, len(edges)], *rows)


def tree(s: Source) -> str:
    n = s.size(2, 2 * 10**5)
    return lines([n], *connected(s, n, 0))


def friends(s: Source) -> str:
    n = s.size(2, 10**5)
    m, q = s.size(1, min(10**5, n * (n - 1) // 2)), s.size(1, 10**5)
    edges = dict.fromkeys(pair(s, n) for _ in range(m))
    return lines([n, len(edges), q], *edges, *(pair(s, n) for _ in range(q)))


def ring(s: Source) -> str:
    k = s.size(4, 10)
    return lines([k], s.permutation(2**k))


def triangle(s: Source) -> list[int]:
    ax, ay, bx, by, cx, cy = (s.integer(-(10**4), 10**4) for _ in range(6))
    # A flat one is nudged: drawing again would never end once a fuzzer's bytes run out.
    if (ax, ay) == (bx, by):
        bx += -1 if bx > 0 else 1
    if (bx - ax) * (cy - ay) == (cx - ax) * (by - ay):
        if ax != bx:
            cy += -1 if cy > 0 else 1
        else:
            cx += -1 if cx > 0 else 1
    return [ax, ay, bx, by, cx, cy]


def rods(s: Source) -> str:
    a, b, c = sorted(s.integer(1, 10**9 - 2) for _ in range(3))
    return lines([a, b + 1, c + 2])


def order(s: Source) -> str:
    n = s.size(1, 20)
    return lines([n], *([s.integer(100, 30_000), s.integer(1, 9)] for _ in range(n)))


def tiles(s: Source) -> str:
    n = s.size(5, 20)
    return lines([n], *([s.word(LETTERS, n, n)] for _ in range(2 * n)))


def maze(s: Source) -> str:
    r, c = s.size(1, 200), s.size(1, 200)
    # Half walls would close nearly every large maze, so their share varies.
    cells = "." * s.size(1, 9) + "#"
    return lines([r, c], *([s.word(cells, c, c)] for _ in range(r)))


def shuffle(s: Source) -> str:
    n = s.size(1, 500)
    return lines([n], (place + 1 for place in s.permutation(n)))


def day(s: Source) -> tuple[int, ...]:
    return date.fromordinal(s.integer(1, date.max.toordinal())).timetuple()[:3]


BUILDERS: dict[str, Callable[[Source], str]] = {
    "cost-common-friends": friends,
    "cost-erase-word": word("abc", 300_000),
    "cost-palindrome": word(LETTERS, 100_000),
    "cost-stale-heap": lambda s: graph(s, weighted=True),
    "rare-answer-gray-ring": ring,
    "rare-answer-knight-tour": lambda s: board(s, 5),
    "rare-answer-mac-address": word(DIGITS + LETTERS + ":", 30),
    "rare-answer-magic-square": lambda s: board(s, 4),
    "relation-free-delivery": order,
    "relation-mirror-triangle": lambda s: lines(triangle(s), triangle(s)),
    "relation-progression": numbers(3, 10**6),
    "relation-right-triangle": rods,
    "relation-ten-thousand-days": lambda s: lines(day(s), day(s)),
    "relation-turned-tile": tiles,
    "shape-count-routes": lambda s: graph(s, weighted=False),
    "shape-long-maze": maze,
    "shape-shuffle-period": shuffle,
    "shape-three-edge-paths": tree,
    "value-divisor-gap": numbers(1, 10**12),
    "value-geometric-sum": numbers(2, 10**18),
    "value-pyramid": numbers(1, 10**18),
    "value-simplest-root": numbers(1, 10**15),
    "value-staircase": numbers(1, 10**18),
    "words-border-hash": word(LETTERS, 200_000),
    "words-count-coconuts": word(LETTERS, 1000),
    "words-cut-up": word(LETTERS, 1000),
    "words-spelled-digits": word(LETTERS, 40),
    "words-unescape": word(LETTERS + "&;", 60),
}
