"""Reading the declarations in a unit's folder."""

import hashlib
import importlib
import re
import sys
import traceback
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course.errors import XorkitError
from autograder.units.declare import Manual, Picture, Step
from autograder.units.questions import Question

Declaration = Step | Question | Manual

PUBLIC = ("rules", "properties", "plots")
"""The unit's modules that students get, as they are."""


def answer_name(question: str) -> str:
    return f"answer_{question}"


def text_digest(sources: list[str]) -> str:
    """A hash of what a notebook's cells say, which running or saving it doesn't change."""
    return hashlib.sha256(
        ascii([text.strip() for text in sources if text.strip()]).encode()
    ).hexdigest()


@contextmanager
def authors_errors(folder: Path, step: str = "") -> Iterator[None]:
    """Report an error in a unit's own code by its file and line, without a traceback."""
    try:
        yield
    except (XorkitError, OSError):
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"{f.filename}, line {f.lineno}" for f in frames if str(folder) in f.filename]
        where = ": ".join(filter(None, [lines[-1] if lines else str(folder), step]))
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise XorkitError(f"{where}: {kind}{error}") from error


@dataclass(frozen=True)
class Declared:
    steps: dict[str, Declaration]
    pictures: list[Picture]
    shapes: dict[str, str]
    sizes: dict[str, str]


def read_declarations(folder: Path) -> Declared:
    """Import the folder as a package, and gather what stands at the top level of its modules."""
    package = ModuleType(f"xorkit_unit_{uuid.uuid4().hex}")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package
    values: dict[int, Any] = {}
    tables: dict[str, dict[str, str]] = {"SHAPES": {}, "SIZES": {}}
    # A cached .pyc would hide an edit of the same length made within the same second.
    cached, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        for path in sorted(folder.glob("[!.]*.py")):
            if path.stem not in ("lesson", *PUBLIC):
                module = vars(importlib.import_module(f"{package.__name__}.{path.stem}"))
                values |= {id(value): value for value in module.values()}
                for name, table in tables.items():
                    table.update(module.get(name, {}))
    finally:
        sys.dont_write_bytecode = cached
        for name in [name for name in sys.modules if name.startswith(package.__name__)]:
            del sys.modules[name]
    steps: dict[str, Declaration] = {}
    for value in values.values():
        if isinstance(value, Declaration):
            if value.name in steps or not re.fullmatch(r"[A-Za-z]\w{0,50}", value.name, re.ASCII):
                raise ValueError(f"the step name '{value.name}' is used twice, or isn't one word")
            if not value.points >= 0:
                raise ValueError(f"the points of {value.name} can't be negative")
            steps[value.name] = value
    pictures = [value for value in values.values() if isinstance(value, Picture)]
    return Declared(steps, pictures, tables["SHAPES"], tables["SIZES"])
