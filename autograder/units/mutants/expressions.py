"""Slips within one expression."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from autograder.units.mutants.body import Scope, describe, parse, short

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
    ["log", "log2", "log10", "log1p", "exp", "exp2"],
    ["tanh", "tan", "arctan", "sinh"],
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
BRACKETS = "brackets are missing or in the wrong place"


class Change(NamedTuple):
    new: ast.AST
    mistake: str
    text: str
    rare: bool = False


def changes(node: ast.expr, variables: list[str], scope: Scope) -> Iterator[Change]:
    """What might be written in place of `node`, where these variables exist."""
    match node:
        case ast.BinOp():
            yield from arithmetic(node)
        case ast.UnaryOp(ast.USub(), operand):
            yield Change(operand, "minus-missing", "a minus sign is missing")
        case ast.Compare(left, [operator], rights) if type(operator) in _COMPARISONS:
            for other, symbol in _COMPARISONS.items():
                if other is not type(operator):
                    text = f"a comparison is written with {symbol}"
                    yield Change(ast.Compare(left, [other()], rights), "wrong-comparison", text)
            text = f"{describe(left)} is cut to a whole number before it is compared"
            yield Change(
                ast.Compare(_call("np.trunc", left), [operator], rights), "truncated", text, True
            )
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            tiny = [1 / value, 0.1, 0.01, 0.001] if 0 < value < 1e-4 else []
            for number in sorted({value + 1, value - 1, 2 * value, 0, 1, *tiny} - {value}):
                text = f"a constant, an index or an axis is {number:g} where it shouldn't be"
                yield Change(ast.Constant(number), "wrong-constant", text)
        case ast.Attribute(inner, "T"):
            yield Change(inner, "transpose-missing", "a transpose is missing")
            reshaped = _call("np.reshape", inner, ast.Attribute(node, "shape"))
            text = f"{describe(inner)} is reshaped where it should be transposed"
            yield Change(reshaped, "reshape-for-transpose", text)
        case ast.Call() if ast.unparse(node.func).rpartition(".")[2] not in _PLUMBING:
            yield from _calls(node, scope)
    if (source := ast.unparse(node)) in variables:
        yield Change(
            ast.Attribute(node, "T"), "stray-transpose", f"`{short(source)}` is transposed"
        )
        for variable in variables:
            if variable != source:
                text = f"`{short(variable)}` is used where `{short(source)}` belongs"
                yield Change(parse(variable), "wrong-variable", text)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(parse(name), list(arguments), [])


def arithmetic(node: ast.BinOp) -> Iterator[Change]:
    if type(node.op) not in _OPERATORS:
        return
    left, op, right = node.left, node.op, node.right
    symbol, others = _OPERATORS[type(op)]
    for other in others:
        text = f"`{_OPERATORS[other][0]}` is written where `{symbol}` belongs"
        yield Change(ast.BinOp(left, other(), right), "wrong-operator", text)
    if symbol in ("-", "/", "@"):
        text = f"the two sides of `{symbol}` are the wrong way round"
        yield Change(ast.BinOp(right, op, left), "operands-swapped", text)
    if symbol == "**":
        yield Change(left, "power-missing", "a power is left out")
    else:
        yield Change(left, "part-missing", f"{describe(right)} is left out")
        yield Change(right, "part-missing", f"{describe(left)} is left out")
    if symbol == "+":
        text = f"{describe(left)} has the wrong sign, and the rest of its sum the right one"
        yield Change(ast.BinOp(right, ast.Sub(), left), "term-sign", text, True)
    if isinstance(right, ast.BinOp):
        yield Change(
            ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right), "brackets", BRACKETS
        )
        yield Change(
            ast.BinOp(right.left, right.op, ast.BinOp(left, op, right.right)),
            "brackets",
            BRACKETS,
            True,
        )
    if isinstance(left, ast.BinOp):
        yield Change(
            ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right)), "brackets", BRACKETS
        )
    if isinstance(right, ast.Call) and len(right.args) == 1:
        inner = ast.BinOp(left, op, right.args[0])
        if isinstance(guarded := right.args[0], ast.BinOp):
            inner = ast.BinOp(ast.BinOp(left, op, guarded.left), guarded.op, guarded.right)
        text = f"{describe(left)} stands inside {ast.unparse(right.func)}(...), not outside it"
        yield Change(ast.Call(right.func, [inner], right.keywords), "brackets", text, True)


def _calls(node: ast.Call, scope: Scope) -> Iterator[Change]:
    called, args = ast.unparse(node.func), node.args
    owner, dot, name = called.rpartition(".")
    family = [owner + dot + other for group in _FAMILIES if name in group for other in group]
    for other in dict.fromkeys(family + scope.functions * (called in scope.functions)):
        if other != called:
            text = f"{other.rpartition('.')[2]} is used where {name} belongs"
            yield Change(ast.Call(parse(other), args, node.keywords), "wrong-function", text)
    if isinstance(node.func, ast.Attribute) and owner != "np":
        yield Change(node.func.value, "function-missing", f"{name} is left out")
    elif args:
        yield Change(args[0], "function-missing", f"{name} is left out")
    if len(args) == 1:
        yield Change(
            ast.Call(node.func, [node], node.keywords), "applied-twice", f"{name} is applied twice"
        )
    if len(args) == 1 and isinstance(whole := args[0], ast.BinOp):
        text = f"part of what belongs inside {name}(...) stands outside it"
        yield Change(ast.BinOp(_call(called, whole.left), whole.op, whole.right), "brackets", text)
        first, op, rest = whole.left, whole.op, whole.right
        if isinstance(head := whole.left, ast.BinOp):  # f(a - b + c) as a - f(b + c)
            first, op, rest = head.left, head.op, ast.BinOp(head.right, op, rest)
        yield Change(ast.BinOp(first, op, _call(called, rest)), "brackets", text)
    for index in range(len(args) - 1):
        swapped = [*args[:index], args[index + 1], args[index], *args[index + 2 :]]
        text = f"two arguments of {name} have changed places"
        yield Change(ast.Call(node.func, swapped, node.keywords), "arguments-swapped", text)
    for keyword in node.keywords:
        kept = [other for other in node.keywords if other is not keyword]
        yield Change(
            ast.Call(node.func, args, kept), "option-missing", f"{name} isn't given `{keyword.arg}`"
        )
    yield Change(
        ast.UnaryOp(ast.USub(), node), "sign-flipped", f"the result of {name} has a minus", True
    )
    for data in scope.arguments[:1]:
        for scaling, verb in (ast.Div(), "divided"), (ast.Mult(), "multiplied"):
            text = f"the result of {name} is {verb} by the length of `{data}`"
            yield Change(ast.BinOp(node, scaling, parse(f"len({data})")), "off-by-size", text, True)
