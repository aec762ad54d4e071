"""Going through a solution's statements: slips in them, and in where they stand."""

import ast
import textwrap
from collections.abc import Iterator

from autograder.units.mutants.body import Body, Mutant, Scope, is_lookup, operands
from autograder.units.mutants.expressions import BRACKETS, arithmetic, changes

_DISTORTIONS = {
    "2 * {0}": "doubled",
    "{0} / 2": "halved",
    "np.abs({0})": "stripped of its sign",
    "np.trunc({0})": "cut to whole numbers",
    "{0}[1:]": "missing its first row",
    "{0}[:-1]": "missing its last row",
}


def _stored(node: ast.AST) -> list[str]:
    names = (n for n in ast.walk(node) if isinstance(n, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store) and name.id != "_"]


def _expressions(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    """A statement's own expressions, each with a phrase that says where it is."""
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            for target, value in zip(targets, values, strict=False):
                yield f", in `{ast.unparse(target)}`", value
        case ast.Assign([target, *_], value) | ast.AugAssign(target, _, value):
            yield f", in `{ast.unparse(target)}`", value
        case ast.Return(ast.Dict(keys, values)):
            for key, value in zip(keys, values, strict=True):
                yield f", in `{getattr(key, 'value', 'the result')}`", value
        case ast.Return(ast.expr() as value) | ast.Expr(value):
            yield "", value
        case ast.For(iter=value) | ast.While(value) | ast.If(value):
            yield f", in the {'condition' if isinstance(statement, ast.If) else 'loop'}", value


def expression_mutants(body: Body, scope: Scope) -> Iterator[Mutant]:
    known = list(scope.arguments)
    sums: dict[str, str] = {}  # variables that hold a sum, which needs brackets if written out
    for statement in body.statements:
        for place, root in _expressions(statement):
            place = "" if is_lookup(root) else place  # `a1 = cache["a1"]` is no place to point at
            variables = scope.spellings(list(dict.fromkeys(known + _stored(root))))
            for node in operands(root):
                for new, mistake, text, rare in changes(node, variables, scope):
                    yield Mutant(
                        body.replacing(node, f"({ast.unparse(new)})"), mistake, text + place, rare
                    )
                if isinstance(node, ast.Name) and node.id in sums:
                    yield Mutant(
                        body.replacing(node, sums[node.id]), "brackets", BRACKETS + place, True
                    )
        match statement:
            case ast.Assign([ast.Name(name)], ast.BinOp(op=ast.Add() | ast.Sub())):
                sums[name] = ast.unparse(statement.value)
        for target in [*getattr(statement, "targets", []), getattr(statement, "target", None)]:
            known += _stored(target) if target else []


def statement_mutants(body: Body, scope: Scope) -> Iterator[Mutant]:
    known = set(scope.arguments)
    for statement in body.statements:
        if isinstance(statement, ast.AugAssign):
            target, value = ast.unparse(statement.target), ast.unparse(statement.value)
            text = f"`{target}` is overwritten where it should be changed by an amount"
            yield Mutant(body.replacing(statement, f"{target} = {value}"), "overwritten", text)
            for new, mistake, text, rare in arithmetic(
                ast.BinOp(statement.target, statement.op, statement.value)
            ):
                changed = body.replacing(statement, f"{target} = {ast.unparse(new)}")
                yield Mutant(changed, mistake, f"{text}, in `{target}`", rare)
        elif isinstance(statement, ast.Assign):
            stored = _stored(statement.targets[0])
            if stored and set(stored) <= known:
                text = f"`{stored[0]}` never gets its new value"
                yield Mutant(body.replacing(statement, "pass"), "not-updated", text)
            known.update(stored)


def loop_mutants(body: Body) -> Iterator[Mutant]:
    """A line on the wrong side of a loop's start or end, and a value read once that changes."""

    def moved(statement: ast.stmt, above_line: int, column: int) -> str:
        lines, first, last = list(body.lines), statement.lineno - 1, statement.end_lineno or 0
        text = textwrap.indent(textwrap.dedent("".join(lines[first:last])), " " * column)
        lines[first:last] = [""] * (last - first)
        return "".join([*lines[: above_line - 1], text, *lines[above_line - 1 :]])

    def line(statement: ast.stmt) -> str:
        names = [n.id for n in ast.walk(statement) if isinstance(n, ast.Name)]
        return "the return" if isinstance(statement, ast.Return) else f"the line for `{names[0]}`"

    for loop in body.statements:
        if not isinstance(loop, ast.For | ast.While):
            continue
        inside, end = loop.body[0].col_offset, (loop.end_lineno or 0) + 1
        for other in body.statements:
            if not isinstance(other, ast.Assign | ast.AugAssign | ast.Expr | ast.Return):
                continue
            if other in loop.body:
                for position, where in (loop.lineno, "before"), (end, "after"):
                    text = f"{line(other)} runs once, {where} its loop, not on every pass"
                    yield Mutant(
                        moved(other, position, loop.col_offset), "outside-loop", text, True
                    )
            elif other.col_offset == loop.col_offset:
                position = loop.body[0].lineno if other.lineno < loop.lineno else end
                text = f"{line(other)} is inside a loop, and should be outside it"
                yield Mutant(moved(other, position, inside), "inside-loop", text, True)
        for node in filter(is_lookup, (n for statement in loop.body for n in operands(statement))):
            lines = body.replacing(node, "read_once").splitlines(keepends=True)
            lines.insert(
                loop.lineno - 1, f"{' ' * loop.col_offset}read_once = {ast.unparse(node)}\n"
            )
            text = f"`{ast.unparse(node)}` is read once before the loop, and goes stale"
            yield Mutant("".join(lines), "stale-value", text, True)


def argument_mutants(body: Body, arrays: list[str]) -> Iterator[Mutant]:
    for name in arrays:
        for formula, text in _DISTORTIONS.items():
            changed = f"{name} = {formula.format(name)}\n{body.text}"
            yield Mutant(changed, "input-distorted", f"`{name}` is {text}", True)
