"""A solution's text, its syntax tree, and ways to name and replace their parts."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Mutant:
    body: str
    mistake: str
    text: str
    rare: bool = False
    """A less likely slip. It is named only where no likelier one gives the same numbers."""


@dataclass(frozen=True)
class Scope:
    arguments: list[str]
    keys: dict[str, list[str]]
    """The keys of each variable that holds a dict."""
    functions: list[str]
    """Those that take one array and return one, and so could be mixed up."""

    def spellings(self, names: list[str]) -> list[str]:
        """These variables, and the entries of the dicts among them, as expressions."""
        return [*names, *(f"{name}[{key!r}]" for name in names for key in self.keys.get(name, []))]


class Body:
    def __init__(self, text: str) -> None:
        self.text, self.tree = text, ast.parse(text)
        self.lines = text.splitlines(keepends=True)
        found = (node for node in ast.walk(self.tree) if isinstance(node, ast.stmt))
        self.statements = sorted(found, key=lambda node: node.lineno)

    def replacing(self, node: ast.expr | ast.stmt, text: str) -> str:
        last = (node.end_lineno or 1) - 1
        before = self.lines[node.lineno - 1].encode()[: node.col_offset].decode()
        after = self.lines[last].encode()[node.end_col_offset :].decode()
        return "".join(
            [*self.lines[: node.lineno - 1], before, text, after, *self.lines[last + 1 :]]
        )


def parse(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def is_lookup(node: ast.AST) -> bool:
    """Whether it has the form `d["key"]`."""
    return isinstance(node, ast.Subscript) and isinstance(getattr(node.slice, "value", 0), str)


def short(source: str) -> str:
    """`W1` for `params['W1']`."""
    return source.rpartition("['")[2].removesuffix("']")


def operands(node: ast.AST) -> Iterator[ast.expr]:
    """Every sub-expression, except the names of called functions and the parts of a lookup."""
    if isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.Slice):
        yield node
    if is_lookup(node) or isinstance(node, ast.JoinedStr):
        return
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.Call) and child is node.func:
            if isinstance(child, ast.Attribute) and ast.unparse(child.value) != "np":
                yield from operands(child.value)
        elif not isinstance(getattr(child, "ctx", None), ast.Store):
            yield from operands(child)


def describe(node: ast.expr) -> str:
    """Name a sub-expression without spelling it out."""
    leaves = [n for n in operands(node) if isinstance(n, ast.Name) or is_lookup(n)]
    if not leaves:
        return "a constant"
    name = short(ast.unparse(leaves[0]))
    return f"`{name}`" if node is leaves[0] else f"the part with `{name}`"
