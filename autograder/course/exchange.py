"""Running one of nbgrader's exchange actions on a course."""

import logging
from collections.abc import Iterable
from typing import Any

from autograder.course.errors import XorkitError
from autograder.course.folder import Course


def run_exchange(action: Any, course: Course, unit: str, students: Iterable[str] = ("*",)) -> None:
    from nbgrader.coursedir import CourseDirectory  # slow to import
    from nbgrader.exchange import ExchangeError

    log = logging.getLogger("xorkit.exchange")
    log.disabled = True
    folders = CourseDirectory(
        root=str(course.root), course_id=course.settings.id, assignment_id=unit
    )
    folders.groupshared = course.shared
    exchange = action(coursedir=folders, root=str(course.exchange), log=log)
    try:
        for student in students:
            folders.student_id = student
            exchange.start()
    except ExchangeError as error:
        raise XorkitError(
            f"nbgrader's exchange: {error} Check `exchange` in course.yml."
        ) from error
