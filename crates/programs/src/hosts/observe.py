"""Runs the Main.py beside this file with counters in it, and prints a trace at exit.

Run as a script, it lists the counted blocks in a JSON file. observation.rs has both forms.
"""

from __future__ import annotations

import ast
import atexit
import itertools
import operator
import os
import sys

TYPE_CHECKING = False  # Importing `typing` would double the time to start.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# A step is a call, or a turn of a loop.
MOST_STEPS = 30_000
IN_FULL = "SHARKFUZZ_IN_FULL" in os.environ
FAR = 1e300
LONGEST_COMPARED = 64
NUMBERS = (int, float, bool)
SEQUENCES = (str, bytes, list, tuple)
OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Instrumenter(ast.NodeTransformer):
    """Puts a counter before each statement, and a call in the place of each comparison."""

    def __init__(self) -> None:
        self.blocks: list[dict[str, Any]] = []
        self.operators: list[Callable[[Any, Any], Any]] = []
        self.function = 0
        self.functions = itertools.count(1)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        outer = self.function
        is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        if is_function:
            self.function = next(self.functions)
        super().generic_visit(node)
        for field in ("body", "orelse", "finalbody"):
            statements = getattr(node, field, None)
            if isinstance(statements, list):
                statements[:] = [it for each in statements for it in self.counted(each)]
        if isinstance(node, (ast.For, ast.While, ast.FunctionDef)):
            call = "_sf_enter()" if is_function else "_sf_step()"
            node.body.insert(0, ast.parse(call).body[0])
        self.function = outer
        return node

    def counted(self, statement: ast.stmt) -> list[ast.stmt]:
        # Nothing may come before a docstring, or before an import from __future__.
        if getattr(statement, "module", "") == "__future__" or (
            isinstance(statement, ast.Expr)
            and isinstance(statement.value, ast.Constant)
        ):
            return [statement]
        counter = ast.parse(f"_sf_counts[{len(self.blocks)}] += 1").body[0]
        self.blocks.append({"function": self.function, "lines": [statement.lineno]})
        return [counter, statement]

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        # The middle of a chain is evaluated twice here, so that must have no effect.
        has_effect = any(
            isinstance(part, (ast.Call, ast.NamedExpr, ast.Yield, ast.Await))
            for operand in operands[1:-1]
            for part in ast.walk(operand)
        )
        if IN_FULL or has_effect or any(type(it) not in OPERATORS for it in node.ops):
            return node
        calls: list[ast.expr] = []
        for kind, left, right in zip(node.ops, operands, operands[1:]):
            site = ast.Constant(len(self.operators))
            self.operators.append(OPERATORS[type(kind)])
            name = ast.Name("_sf_compare", ast.Load())
            calls.append(ast.Call(name, [site, left, right], []))
        return calls[0] if len(calls) == 1 else ast.BoolOp(ast.And(), calls)


with open(os.path.join(os.path.dirname(__file__), "Main.py"), "rb") as source:
    INSTRUMENTER = Instrumenter()
    TREE = ast.fix_missing_locations(INSTRUMENTER.visit(ast.parse(source.read())))
CODE = compile(TREE, "Main.py", "exec", dont_inherit=True)


def run(namespace: dict[str, Any]) -> None:
    """Runs the program once, in the namespace of `__main__`."""
    counts, operators = [0] * len(INSTRUMENTER.blocks), INSTRUMENTER.operators
    # For each site: its sides, the least distance without and with its sign, and the greatest.
    seen: dict[int, list[Any]] = {}
    # The iterator raises StopIteration once the steps are used up.
    steps = iter(range(sys.maxsize if IN_FULL else MOST_STEPS))
    step, stderr, depth = steps.__next__, os.dup(2), 0

    def enter() -> None:
        nonlocal depth
        step()
        try:
            sys._getframe(depth)
        except ValueError:
            return
        depth += 1

    def compare(site: int, left: Any, right: Any) -> Any:
        if type(left) in NUMBERS and type(right) in NUMBERS:
            distance = left - right
            lesser = left if distance < 0 else right
        elif type(left) in SEQUENCES and type(left) is type(right):
            wrong = map(operator.ne, left[:LONGEST_COMPARED], right)
            distance, lesser = sum(wrong) + abs(len(left) - len(right)), 0
        else:
            return operators[site](left, right)
        record = seen.get(site) or seen.setdefault(site, [0, FAR, FAR, 0])
        record[0] |= 1 if distance < 0 else 4 if distance else 2
        if abs(distance) < record[1]:
            record[1:3] = abs(distance), distance
        if record[3] < lesser < FAR:
            record[3] = lesser
        return operators[site](left, right)

    def report() -> None:
        sites = " ".join(
            [f"{site} {a} {c:.17g} {d:.17g}" for site, (a, _, c, d) in seen.items()]
        )
        head = f"sharkfuzz-trace {next(steps, None) is None:d} {depth}"
        with open(stderr, "w") as stream:
            stream.write(f"{head}\n{' '.join(map(str, counts))}\n{sites}\n")

    namespace.update(
        _sf_counts=counts,
        _sf_step=step,
        _sf_enter=step if IN_FULL else enter,
        _sf_compare=compare,
    )
    atexit.register(report)
    try:
        exec(CODE, namespace)  # noqa: S102
    except Exception:  # noqa: BLE001, S110
        pass  # How the program ends is for the judge's build to show.


if __name__ == "__main__":
    import json

    with open(sys.argv[1], "w") as listing:
        json.dump(INSTRUMENTER.blocks, listing)
