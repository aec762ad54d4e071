"""The classes that nbgrader_config.py hands to nbgrader, so that its commands use the judge."""

import html
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbgrader.plugins import LateSubmissionPlugin

from autograder.checks.notebook import UnusableError
from autograder.course import files
from autograder.course.errors import XorkitError
from autograder.course.folder import Course
from autograder.course.schedule import late_penalty
from autograder.gradebook.database import connect
from autograder.gradebook.marks import State, marks
from autograder.gradebook.store import Store
from autograder.gradebook.structure import save_unit
from autograder.gradebook.submission import Stamper, check_id, handed_in
from autograder.grading import judge
from autograder.grading.batch import settle
from autograder.grading.sandbox import Sandbox
from autograder.grading.workers import judge_student
from autograder.reports.feedback import Feedback
from autograder.units.unit import Unit


def course_of(plugin: Any) -> Course:
    return Course(Path(plugin.config.CourseDirectory.root))


def _ids(course: Course, resources: Any) -> tuple[str, str]:
    student, unit = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
    if unit not in course.units:
        raise XorkitError(f"xorkit didn't build the assignment '{unit}', so it won't grade it.")
    return student, unit


@lru_cache(maxsize=1)
def _judge(root: Path, unit: str, _digest: str, secret: str) -> judge.Judge:
    """nbgrader makes its preprocessors anew for each submission."""
    return judge.Judge(Unit(Course(root), unit), secret)


class Unread(NotebookExporter):
    """Leaves reading the submission to the judge, which copes with more than nbformat does."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        empty = nbformat.v4.new_notebook()
        return self.from_notebook_node(empty, resources)  # type: ignore[no-untyped-call]


class Judge(Preprocessor):
    """Takes the place of nbgrader's Execute and SaveAutoGrades."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course = course_of(self)
        student, unit_id = _ids(course, resources)
        with course.lock(), connect(course) as database:
            with database:
                Store(database, course, unit_id).withdraw(student)
            folder = course.work("submitted", student, unit_id)
            check_id(student)
            handed_in(folder)
            ours = _judge(course.root, unit_id, course.unit_digest(unit_id), course.secret())
            ours.unit.course = course
            save_unit(database, course, unit_id, ours.unit.student_notebook)
            store = Store(database, course, unit_id)
            with Sandbox(course) as sandbox:
                judged = judge_student(ours, Stamper(course, unit_id), sandbox, student)
            with database:
                store.save(student, judged.stamp, judged.result)
            if judged.result.problem:
                raise UnusableError(f"{student}: {judged.result.problem}")
            files.write(
                course.work("autograded", student, unit_id) / f"{unit_id}.ipynb", judged.notebook
            )
            settle(database, ours.unit, student)
        return nbformat.reads(judged.notebook, 4), resources


class LatePolicy(LateSubmissionPlugin):  # type: ignore[misc]
    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float:
        return late_penalty(course_of(self).settings.late, score, total_seconds_late)


class FeedbackPage(HTMLExporter):
    """Makes `nbgrader generate_feedback` write xorkit's page, which holds back what it must."""

    _pages: dict[str, Feedback]

    @cached_property
    def _course(self) -> Course:
        self._pages = {}
        return course_of(self)

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        course = self._course
        student, unit = _ids(course, resources)
        if unit not in self._pages:
            self._pages[unit] = Feedback(Unit(course, unit, cache=False))
        with connect(course) as database:
            [mark] = marks(course, database, unit, student)
        if mark.state is not State.GRADED:
            raise XorkitError(f"{student}: {mark.problem}")
        return self._pages[unit].page(mark), {**resources, "output_extension": ".html"}


class EscapeNames(Preprocessor):
    """Formgrader's template writes a student's name into its page as it is."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        for key in "student", "first_name", "last_name":
            if isinstance(resources.get(key), str):
                resources[key] = html.escape(resources[key])
        return nb, resources
