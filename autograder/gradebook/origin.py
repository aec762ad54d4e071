"""Where an attempt came from. A collected submission keeps this in its origin.json."""

import json
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path

from autograder.course.folder import Course
from autograder.gradebook.submission import small_text

ORIGIN = "origin.json"


class Source(StrEnum):
    EXCHANGE = "exchange"
    CANVAS = "canvas"
    MOODLE = "moodle"


@dataclass(frozen=True)
class Origin:
    source: str = ""
    """Empty for a folder that `collect` didn't make."""
    id: str = ""
    """The student, as the source knows them."""
    name: str = ""
    late: bool = False
    """The LMS's own late flag. That penalty is left to the LMS."""
    attachment: int = 0
    attempt: str = ""
    """Its folder in attempts/."""
    file: str = ""
    """The notebook's name as it was handed in. Empty if none could be chosen."""

    @property
    def who(self) -> tuple[str, str]:
        return self.source, self.id

    def dumps(self) -> str:
        return json.dumps(vars(self), indent=1) + "\n"


def read_origin(folder: Path) -> Origin:
    try:
        stored = dict(json.loads(small_text(folder / ORIGIN)))
    except (ValueError, TypeError):
        return Origin()
    known = [f.name for f in fields(Origin) if type(stored.get(f.name)) is f.type]
    return Origin(**{name: stored[name] for name in known})


def origins(course: Course, unit: str) -> dict[str, Origin]:
    """The origin of each of the unit's submissions, by student."""
    return {s: read_origin(course.work("submitted", s, unit)) for s in course.submitters(unit)}
