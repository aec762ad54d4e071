"""Running a student's code. This is the only module that does, in a kernel or in a sandbox."""

import __future__

import ast
import linecache
import pickle
import random
import re
import socket
import sys
import traceback
from collections.abc import Sequence
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from . import wire
from .quiet import quietly
from .reach import reach

Namespace = dict[str, Any]
_OUTER = " (not an argument, but from outside the function)"
_PASSED_IN = "<argument>"
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


def compiled(source: str, label: str) -> CodeType:
    """Code whose lines an error message can quote."""
    linecache.cache[label] = len(source), None, source.splitlines(True), label
    code: CodeType = compile(source, label, "exec", _LAZY_ANNOTATIONS)
    return code


def realise(argument: Any) -> Any:
    if not isinstance(argument, wire.Expr):
        return argument
    return eval(compile(argument.source, _PASSED_IN, "eval"), {"np": np})


def _same(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return bool(
            type(after) is np.ndarray
            and before.shape == after.shape
            # Nudging an entry and putting it back leaves a rounding error.
            and (before.tobytes() == after.tobytes() or np.allclose(before, after, 1e-12, 1e-12))
        )
    if isinstance(before, dict):
        return before.keys() == after.keys() and all(_same(before[k], after[k]) for k in before)
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(_same, before, after))
    return (equal := before == after) is True or bool(np.all(equal))


class Executor:
    """Answers the judge's requests about one namespace. Every answer is plain data."""

    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace
        self._lent: Namespace = {}
        self._count = 0

    def answer(self, request: Sequence[Any]) -> bytes:
        method, *arguments = request
        return wire.pack(getattr(self, method)(*arguments))

    def lend(self, source: str, names: list[str]) -> None:
        """Keep these functions, defined by `source`, in place of the student's own."""
        own: Namespace = {}
        exec(source, own)
        self._lent = {name: own[name] for name in names}
        self.namespace.update(self._lent)

    def define(self, source: str, protected: list[str]) -> list[str] | None:
        """Run one top-level statement, and describe its error if it has one."""
        self._count += 1
        before = {name: self.namespace[name] for name in protected if name in self.namespace}
        try:
            with quietly():
                exec(compiled(source, f"<statement {self._count}>"), self.namespace)
        except BaseException as error:
            return self._describe(error)
        finally:
            # Scratch work such as `sigmoid = sigmoid(z)` doesn't cost the function.
            for name, function in before.items():
                if not callable(self.namespace.get(name)):
                    self.namespace[name] = function
            self.namespace.update(self._lent)
        return None

    def call(self, name: str, probes: Sequence[bytes]) -> list[Any]:
        """Call a function on each pickled probe. For anything else, return the value itself."""
        target = self.namespace.get(name)
        if not callable(target):
            return [False, [[wire.encode(target), None, []]], ""]
        outcomes = []
        with quietly() as sink:
            for pickled in probes:
                original, fresh = pickle.loads(pickled), pickle.loads(pickled)
                try:
                    value = target(*map(realise, fresh.values()))
                    changed = [key for key in fresh if not _same(original[key], fresh[key])]
                    outcomes.append([wire.encode(value), None, changed])
                except (Exception, SystemExit) as error:
                    outcomes.append([None, self._describe(error), []])
        return [True, outcomes, sink.kept]

    def inspect(self, name: str) -> list[list[str]]:
        return [sorted(found) for found in reach(self.namespace, name)]

    def _describe(self, error: BaseException) -> list[str]:
        """The error's type, its text, the name it is about, and the student's own lines."""
        frames = [
            (frame, linecache.getline(frame.f_code.co_filename, number).strip()[:200])
            for frame, number in traceback.walk_tb(error.__traceback__)
            if frame.f_globals is self.namespace
        ][-3:]
        where = [f"in {frame.f_code.co_name}:  {line}".strip() for frame, line in frames]
        where = [line for line in where if not re.match(r"in <\w+(comp|expr)>", line)]
        if any(entry.filename == _PASSED_IN for entry in traceback.extract_tb(error.__traceback__)):
            where.append("The function that was passed in can't work with what this gave it.")
        last = _shapes_on(*frames[-1]) if frames else []
        outer = (part for frame in frames[:-1] for part in _shapes_on(*frame) if _OUTER in part)
        shapes = ", ".join([*last, *outer])
        about = getattr(error, "name", None) if isinstance(error, NameError | ImportError) else ""
        text = "".join(traceback.format_exception_only(error)[-1:]).partition(": ")[2].strip()
        return [type(error).__name__, text[:300], str(about or ""), "\n".join(where), shapes]


def _shapes_on(frame: FrameType, line: str) -> list[str]:
    """The shapes of the arrays named on a line of code, such as "X is (7, 3)"."""
    try:
        nodes = list(ast.walk(ast.parse(line)))
    except SyntaxError:
        return []
    shapes, variables = {}, {**frame.f_globals, **frame.f_locals}
    for node in sorted(nodes, key=lambda node: getattr(node, "col_offset", 0)):
        match node:
            case ast.Name(name, ast.Load()):
                value = variables.get(name)
            case ast.Subscript(ast.Name(name), ast.Constant(key), ast.Load()):
                value = variables[name].get(key) if type(variables.get(name)) is dict else None
            case _:
                continue
        if isinstance(value, np.ndarray):
            outer = "" if name in frame.f_locals else _OUTER
            shapes[ast.unparse(node) + outer] = value.shape
    return [f"{name} is {shape}" for name, shape in shapes.items()]


def _nothing(*_args: Any, **_options: Any) -> None:
    """Takes the place of check(), display() and their kin, which have no screen here."""


def _no_input(*_args: Any) -> str:
    raise EOFError("nobody is there to answer input() while a notebook is checked")


def serve(channel: socket.socket) -> None:
    """Answer requests in a process of the student's own, until the judge hangs up."""
    # The same submission always gets the same mark, even if it draws unseeded random numbers.
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
    screen = ("check", "hint", "progress", "plot", "ready", "review_run", "display")
    sys.modules["selfcheck"] = quiet = ModuleType("selfcheck")
    vars(quiet).update(functions := dict.fromkeys(screen, _nothing))
    executor = Executor({"__name__": "__main__", "input": _no_input, **functions})
    requests = channel.makefile("rb")
    while requests.peek(1):
        replies = list(map(executor.answer, pickle.load(requests)))
        channel.sendall(b"".join([wire.header(len(replies)).pack(*map(len, replies)), *replies]))
