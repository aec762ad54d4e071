"""Opening gradebook.db.

nbgrader makes the tables. xorkit then uses plain SQL on them, because nbgrader's own API takes over
a second to import and commits after every cell.
"""

import json
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from autograder.course import files
from autograder.course.errors import XorkitError
from autograder.course.folder import Course

Database = sqlite3.Connection
WAIT_SECONDS = 60

# In the same file as nbgrader's marks, so that a mark and its stamp change in one transaction.
_RESULTS = """
CREATE TABLE IF NOT EXISTS xorkit_result (
    unit TEXT, student TEXT, stamp TEXT NOT NULL, score REAL, result TEXT NOT NULL,
    PRIMARY KEY (unit, student)
)"""
# nbgrader has no index for "this student's notebook", and its own pages ask that constantly too.
_INDEXES = [
    f"CREATE INDEX IF NOT EXISTS xorkit_{table} ON {table} ({column})"
    for table, column in [
        ("submitted_notebook", "assignment_id"),
        ("grade", "notebook_id"),
        ("comment", "notebook_id"),
    ]
]

MARKED_BY_TA = "coalesce(manual_score, extra_credit) NOT NULL"
COMMENTED_BY_TA = "manual_comment != ''"
"""Conditions on the rows of `grade` and of `comment` that must never be lost."""


class Person(NamedTuple):
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def _empty_gradebook() -> bytes:
    """Made as nbgrader makes it, but without running `alembic`, which may not be on PATH."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader.api import Base
    from nbgrader.dbutil import ALEMBIC_DIR
    from sqlalchemy import create_engine

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "gradebook.db")
        engine = create_engine(f"sqlite:///{path}")
        with engine.begin() as connection:
            Base.metadata.create_all(connection)
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        engine.dispose()
        return path.read_bytes()


def ensure_gradebook(course: Course) -> None:
    if not course.gradebook.exists() or not course.gradebook.stat().st_size:
        with course.lock():
            if not course.gradebook.exists() or not course.gradebook.stat().st_size:
                files.write(course.gradebook, _empty_gradebook())


@contextmanager
def connect(course: Course) -> Iterator[Database]:
    """Open the gradebook. Group writes with `with database:`, which commits or rolls back."""
    ensure_gradebook(course)
    try:
        with closing(sqlite3.connect(course.gradebook, WAIT_SECONDS)) as database:
            for statement in _RESULTS, *_INDEXES:
                database.execute(statement)
            yield database
    except sqlite3.DatabaseError as error:
        remedies = {
            "SQLITE_BUSY": "Close whatever is holding it open",
            "SQLITE_FULL": "Free some disk space",
            "SQLITE_NOTADB": "Restore it from a backup",
            "SQLITE_CORRUPT": "Restore it from a backup",
        }
        name = getattr(error, "sqlite_errorname", "")
        remedy = remedies.get(name, "Check the disk space and the file's permissions")
        raise XorkitError(f"{course.gradebook}: {error}. {remedy}, then run this again.") from error


def people(database: Database, only: list[str] | None = None) -> dict[str, Person]:
    """Every student in the gradebook, or `only` these, by id."""
    where = "" if only is None else "WHERE id IN (SELECT value FROM json_each(:only))"
    query = f"SELECT {', '.join(Person._fields)} FROM student {where} ORDER BY id"
    rows = database.execute(query, {"only": json.dumps(only)})
    return {row[0]: Person(*(value or "" for value in row)) for row in rows}


def save_person(database: Database, person: Person) -> None:
    """Add a student, or fill in what is now known. An empty field keeps its stored value."""
    updates = ", ".join(f"{f} = coalesce(excluded.{f}, {f})" for f in Person._fields[1:])
    database.execute(
        f"INSERT INTO student ({', '.join(Person._fields)}) VALUES (?, ?, ?, ?, ?) "
        f"ON CONFLICT (id) DO UPDATE SET {updates}",
        [value or None for value in person],
    )
