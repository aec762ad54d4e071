"""A unit's cells, points and due date in the gradebook.

nbgrader's own SaveCells refuses to add or remove a cell once work is handed in, which would rule
out fixing a unit after collection.
"""

import json
from datetime import datetime
from typing import Any
from uuid import uuid4

from autograder.course.errors import XorkitError
from autograder.course.folder import Course
from autograder.gradebook.database import COMMENTED_BY_TA, MARKED_BY_TA, Database


def sql_time(moment: datetime | None) -> str | None:
    """A UTC moment as SQLAlchemy stores it."""
    return moment.strftime("%Y-%m-%d %H:%M:%S.%f") if moment else None


def upsert(database: Database, table: str, key: dict[str, Any], **values: Any) -> str:
    """Make or update the row with this unique key, and return its id."""
    where = " AND ".join(f"{column} = :{column}" for column in key)
    found = database.execute(f"SELECT id FROM {table} WHERE {where}", key).fetchone()
    row = {"id": found[0] if found else uuid4().hex, **key, **values}
    if not found:
        database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
    elif values:
        changes = ", ".join(f"{column} = :{column}" for column in values)
        database.execute(f"UPDATE {table} SET {changes} WHERE id = :id", row)
    return str(row["id"])


def save_unit(database: Database, course: Course, unit: str, notebook: dict[str, Any]) -> None:
    with database:
        course_id = upsert(database, "course", {"id": course.settings.id})
        due = sql_time(course.schedule(unit).due())
        assignment = upsert(
            database, "assignment", {"name": unit}, course_id=course_id, duedate=due
        )
        kernel = json.dumps(notebook["metadata"]["kernelspec"])
        key = {"name": unit, "assignment_id": assignment}
        notebook_id = upsert(database, "notebook", key, kernelspec=kernel)
        kept = set()
        for cell in notebook["cells"]:
            if "nbgrader" in cell["metadata"]:
                kept |= _save_cell(database, notebook_id, cell)
        for table in "base_cell", "source_cell":
            query = f"SELECT id, name FROM {table} WHERE notebook_id = ?"
            for cell_id, name in database.execute(query, [notebook_id]).fetchall():
                if cell_id not in kept:
                    _remove_cell(database, cell_id, f"{name} of {unit}")


def _save_cell(database: Database, notebook_id: str, cell: dict[str, Any]) -> set[str]:
    meta, kind = cell["metadata"]["nbgrader"], cell["cell_type"]
    key = {"name": meta["grade_id"], "notebook_id": notebook_id}
    source = {"source": "".join(cell["source"]), "checksum": meta["checksum"]}
    ids = {upsert(database, "source_cell", key, cell_type=kind, locked=meta["locked"], **source)}
    if meta["grade"]:
        base = upsert(database, "base_cell", {**key, "type": "GradeCell"})
        ids.add(
            upsert(database, "grade_cells", {"id": base}, max_score=meta["points"], cell_type=kind)
        )
    if meta["solution"]:
        base = upsert(database, "base_cell", {**key, "type": "SolutionCell"})
        ids.add(upsert(database, "solution_cells", {"id": base}))
    return ids


def _remove_cell(database: Database, cell_id: str, description: str) -> None:
    if database.execute(
        f"""SELECT 1 FROM grade WHERE cell_id = :id AND {MARKED_BY_TA}
        UNION SELECT 1 FROM comment WHERE cell_id = :id AND {COMMENTED_BY_TA}""",
        {"id": cell_id},
    ).fetchone():
        raise XorkitError(
            f"The step {description} is gone from solutions/, but a TA has marked or commented on "
            "it. Put the step back (it may carry 0 points), or clear those marks in formgrader."
        )
    for table in "grade", "comment":
        database.execute(f"DELETE FROM {table} WHERE cell_id = ?", [cell_id])
    for table in "grade_cells", "solution_cells", "base_cell", "source_cell":
        database.execute(f"DELETE FROM {table} WHERE id = ?", [cell_id])
