"""One answer cell of a lesson, and edited versions of it."""

import re
import textwrap
from dataclasses import dataclass

from autograder.units.declare import Edit

_REGION = re.compile(
    r"(?P<head>.*?)^(?P<indent>[ \t]*)#+ BEGIN SOLUTION\n"
    r"(?P<body>.*?)^[ \t]*#+ END SOLUTION\n?(?P<tail>.*)",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Solution:
    head: str
    body: str
    """What stands between the solution markers, without its indentation."""
    tail: str
    indent: str

    @classmethod
    def parse(cls, source: str) -> "Solution":
        found = _REGION.fullmatch(source)
        if not found or "BEGIN SOLUTION" in found["tail"]:
            raise ValueError("its cell needs one pair of ### BEGIN SOLUTION and ### END SOLUTION")
        return cls(found["head"], textwrap.dedent(found["body"]), found["tail"], found["indent"])

    def source(self, edit: Edit | None = None) -> str:
        """The cell as a student would fill it in."""
        body = self.body
        if isinstance(edit, str):
            body = textwrap.dedent(edit).strip("\n") + "\n"
        else:
            for old, new in (edit or {}).items():
                if old not in body:
                    raise ValueError(f"an edit replaces {old!r}, which isn't in the solution")
                body = body.replace(old, new)
        return (self.head + textwrap.indent(body, self.indent) + self.tail).rstrip()


def solution_bodies(lesson: str) -> list[str]:
    """Everything between solution markers in a lesson's text."""
    return re.findall(r"BEGIN SOLUTION\n(.*?)END SOLUTION", lesson, re.DOTALL)
