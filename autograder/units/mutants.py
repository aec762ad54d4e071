"""One-place changes to a reference solution, each with a description of the slip it stands for.

Their numbers let the diagnosis name mistakes that no author listed, and `verify --mutants` uses
them to find what the probes miss.
"""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_OPERATORS: dict[type[ast.AST], tuple[str, list[type[ast.operator]]]] = {
    ast.Add: ("+", [ast.Sub, ast.Mult]),
    ast.Sub: ("-", [ast.Add, ast.Mult]),
    ast.Mult: ("*", [ast.Div, ast.Add, ast.MatMult]),
    ast.Div: ("/", [ast.Mult, ast.FloorDiv]),
    ast.MatMult: ("@", [ast.Mult]),
    ast.Pow: ("**", [ast.Mult]),
    ast.FloorDiv: ("//", []),
}
_COMPARISONS = {
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_FAMILIES = [
    ["sum", "mean", "max", "min"],
    ["maximum", "minimum"],
    ["log", "log2", "log10", "exp"],
    ["zeros", "ones"],
    ["zeros_like", "ones_like"],
    ["argmax", "argmin"],
    ["any", "all"],
]
_PLUMBING = {
    "range",
    "zip",
    "enumerate",
    "len",
    "float",
    "int",
    "append",
    "items",
    "copy",
    "asarray",
}

Change = tuple[ast.AST, str, str]
"""A node's replacement, the mistake's id, and its description."""


@dataclass(frozen=True)
class Mutant:
    body: str
    mistake: str
    text: str


def mutants(body: str, variables: list[str], functions: list[str]) -> Iterator[Mutant]:
    """`variables` are the arguments, as expressions. `functions` take one array and return one."""
    lines = body.encode().splitlines(keepends=True)
    offsets = [sum(map(len, lines[:index])) for index in range(len(lines))]
    known = list(variables)

    def spliced(node: ast.expr | ast.stmt, text: str) -> str:
        start = offsets[node.lineno - 1] + node.col_offset
        end = offsets[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        return (body.encode()[:start] + text.encode() + body.encode()[end:]).decode()

    statements = [node for node in ast.walk(ast.parse(body)) if isinstance(node, ast.stmt)]
    for statement in sorted(statements, key=lambda node: node.lineno):
        for place, root in _expressions(statement):
            place = "" if _is_lookup(root) else place  # `a1 = cache["a1"]` is no place to point at
            for node in _operands(root):
                for new, mistake, text in _changes(node, known, functions):
                    yield Mutant(spliced(node, f"({ast.unparse(new)})"), mistake, f"{text}{place}")
        if isinstance(statement, ast.AugAssign):
            target, value = ast.unparse(statement.target), ast.unparse(statement.value)
            text = f"`{target}` is overwritten where it should be changed by an amount"
            yield Mutant(spliced(statement, f"{target} = {value}"), "overwritten", text)
            for new, mistake, text in _arithmetic(
                ast.BinOp(statement.target, statement.op, statement.value)
            ):
                yield Mutant(
                    spliced(statement, f"{target} = {ast.unparse(new)}"),
                    mistake,
                    f"{text}, in `{target}`",
                )
        if isinstance(statement, ast.Assign):
            stored = [n for n in ast.walk(statement.targets[0]) if isinstance(n, ast.Name)]
            if len(stored) == 1 and stored[0].id in known:
                text = f"`{stored[0].id}` never gets its new value"
                yield Mutant(spliced(statement, "pass"), "not-updated", text)
            known += [name.id for name in stored if name.id not in known]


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


def _operands(node: ast.AST) -> Iterator[ast.expr]:
    """Every sub-expression, except the names of called functions and the parts of `d["key"]`."""
    if isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.Slice):
        yield node
    if _is_lookup(node) or isinstance(node, ast.JoinedStr):
        return
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.Call) and child is node.func:
            if isinstance(child, ast.Attribute) and ast.unparse(child.value) != "np":
                yield from _operands(child.value)
        elif not isinstance(getattr(child, "ctx", None), ast.Store):
            yield from _operands(child)


def _is_lookup(node: ast.AST) -> bool:
    return isinstance(node, ast.Subscript) and isinstance(getattr(node.slice, "value", 0), str)


def _parse(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def _short(source: str) -> str:
    return source.rpartition("['")[2].removesuffix("']")


def _part(node: ast.expr) -> str:
    """Name a sub-expression without spelling it out."""
    leaves = [n for n in _operands(node) if isinstance(n, ast.Name) or _is_lookup(n)]
    names = list(dict.fromkeys(_short(ast.unparse(leaf)) for leaf in leaves))
    if not names:
        return "a constant"
    return f"`{names[0]}`" if node is leaves[0] else f"the part with `{names[0]}`"


def _changes(node: ast.expr, variables: list[str], functions: list[str]) -> Iterator[Change]:
    match node:
        case ast.BinOp():
            yield from _arithmetic(node)
        case ast.UnaryOp(ast.USub(), operand):
            yield operand, "minus-missing", "a minus sign is missing"
        case ast.Compare(left, [operator], rights) if type(operator) in _COMPARISONS:
            for other, symbol in _COMPARISONS.items():
                if other is not type(operator):
                    text = f"a comparison is written with {symbol}"
                    yield ast.Compare(left, [other()], rights), "wrong-comparison", text
        case ast.Constant(bool()):
            pass  # the same as leaving the option out
        case ast.Constant(int(value) | float(value)):
            for number in sorted({value + 1, value - 1, 2 * value, 0, 1} - {value}):
                text = f"a constant, an index or an axis is {number:g} where it shouldn't be"
                yield ast.Constant(number), "wrong-constant", text
        case ast.Attribute(inner, "T"):
            yield inner, "transpose-missing", "a transpose is missing"
        case ast.Call():
            yield from _calls(node, functions)
    if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] not in _PLUMBING:
        name, rows = ast.unparse(node.func).rpartition(".")[2], _parse(f"len({variables[0]})")
        yield ast.UnaryOp(ast.USub(), node), "sign-flipped", f"the result of {name} has a minus"
        for operator, verb in (ast.Div(), "divided"), (ast.Mult(), "multiplied"):
            text = f"the result of {name} is {verb} by the length of `{variables[0]}`"
            yield ast.BinOp(node, operator, rows), "off-by-size", text
    if (source := ast.unparse(node)) in variables:
        yield ast.Attribute(node, "T"), "stray-transpose", f"`{_short(source)}` is transposed"
        for variable in variables:
            if variable != source:
                text = f"`{_short(variable)}` is used where `{_short(source)}` belongs"
                yield _parse(variable), "wrong-variable", text


def _arithmetic(node: ast.BinOp) -> Iterator[Change]:
    if type(node.op) not in _OPERATORS:
        return
    left, right = node.left, node.right
    symbol, others = _OPERATORS[type(node.op)]
    for other in others:
        text = f"`{_OPERATORS[other][0]}` is written where `{symbol}` belongs"
        yield ast.BinOp(left, other(), right), "wrong-operator", text
    if symbol in "-/@":
        text = f"the two sides of `{symbol}` are the wrong way round"
        yield ast.BinOp(right, node.op, left), "operands-swapped", text
    if symbol == "**":
        yield left, "power-missing", "a power is left out"
    else:
        yield left, "part-missing", f"{_part(right)} is left out"
        yield right, "part-missing", f"{_part(left)} is left out"
    brackets = "brackets are missing or in the wrong place"
    if isinstance(right, ast.BinOp):
        yield (
            ast.BinOp(ast.BinOp(left, node.op, right.left), right.op, right.right),
            "brackets",
            brackets,
        )
    if isinstance(left, ast.BinOp):
        yield (
            ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, right)),
            "brackets",
            brackets,
        )


def _moved_out(argument: ast.BinOp, call: Callable[[ast.expr], ast.expr]) -> Iterator[ast.expr]:
    """f(a - b + c) as f(a - b) + c, and as a - f(b + c)."""
    yield ast.BinOp(call(argument.left), argument.op, argument.right)
    if isinstance(first := argument.left, ast.BinOp):
        rest = ast.BinOp(first.right, argument.op, argument.right)
        yield ast.BinOp(first.left, first.op, call(rest))
    else:
        yield ast.BinOp(first, argument.op, call(argument.right))


def _calls(node: ast.Call, functions: list[str]) -> Iterator[Change]:
    called = ast.unparse(node.func)
    owner, dot, name = called.rpartition(".")
    if name in _PLUMBING:
        return
    family = [owner + dot + other for group in _FAMILIES if name in group for other in group]
    for other in dict.fromkeys(family + functions * (called in functions)):
        if other != called:
            text = f"{other.rpartition('.')[2]} is used where {name} belongs"
            yield ast.Call(_parse(other), node.args, node.keywords), "wrong-function", text
    method = isinstance(node.func, ast.Attribute) and owner != "np"
    if method or node.args:
        inner = node.func.value if isinstance(node.func, ast.Attribute) and method else node.args[0]
        yield inner, "function-missing", f"{name} is left out"
    if len(node.args) == 1 and not method:
        yield (
            ast.Call(node.func, [node], node.keywords),
            "applied-twice",
            f"{name} is applied twice",
        )
    if len(node.args) == 1 and isinstance(node.args[0], ast.BinOp) and not method:
        for moved in _moved_out(node.args[0], lambda inner: ast.Call(node.func, [inner], [])):
            yield moved, "brackets", f"part of what belongs inside {name}(...) stands outside it"
    for index in range(len(node.args) - 1):
        swapped = copy.copy(node)
        swapped.args = [
            *node.args[:index],
            *node.args[index : index + 2][::-1],
            *node.args[index + 2 :],
        ]
        yield swapped, "arguments-swapped", f"two arguments of {name} have changed places"
    for keyword in node.keywords:
        rest = [other for other in node.keywords if other is not keyword]
        yield (
            ast.Call(node.func, node.args, rest),
            "option-missing",
            f"{name} isn't given `{keyword.arg}`",
        )
