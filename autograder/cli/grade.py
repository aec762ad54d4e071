"""The commands that make and show marks: grade, report, status and demo."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli import shared
from autograder.cli.author import build_units
from autograder.cli.shared import CourseOption, UnitArgument, finish, open_course, say, table
from autograder.course.errors import XorkitError

if TYPE_CHECKING:
    from autograder.course.folder import Course


def grade(
    target: Annotated[str, typer.Argument(metavar="UNIT|NOTEBOOK.ipynb")],
    as_json: Annotated[bool, typer.Option("--json", help="Print only JSON.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Also redo what is up to date.")] = False,
    no_isolation: Annotated[
        bool,
        typer.Option("--no-isolation", help="Run the code unconfined. Only for work you trust."),
    ] = False,
    course: CourseOption = None,
) -> None:
    """Grade a unit's submissions, or one notebook."""
    from autograder.cli import marks_output as output
    from autograder.grading.batch import grade_unit
    from autograder.grading.sandbox import Isolation

    if target.lower().endswith(".ipynb"):
        _grade_file(Path(target), course, as_json, no_isolation)
        return
    found = open_course(course)
    unit = found.unit(target)
    isolation = Isolation.OFF if no_isolation else Isolation.REQUIRED
    graded = grade_unit(found, unit, force, isolation, output.progress_bar)
    if as_json:
        output.show_json(graded.marks)
    elif graded.marks:
        output.show_class(graded)
        say(f"Feedback pages are in {found.root / 'feedback'}. Next: `xorkit report {unit}`.")
    else:
        say(f"There is nothing in submitted/ for {unit}. Run `xorkit collect {unit}` first.")
    finish(graded.problems)


def _grade_file(path: Path, course: Path | None, as_json: bool, no_isolation: bool) -> None:
    from autograder.checks.notebook import UnusableError
    from autograder.cli import marks_output as output
    from autograder.course.folder import STARTER
    from autograder.grading.sandbox import Isolation
    from autograder.grading.single import grade_file

    if not path.exists():
        raise XorkitError(f"There is no file {path}. Check the name and the folder.")
    found = open_course(course or shared.enclosing_course() or STARTER)
    try:
        unit, mark = grade_file(
            found, path, Isolation.OFF if no_isolation else Isolation.IF_AVAILABLE
        )
    except UnusableError as error:
        raise XorkitError(str(error)) from None
    if as_json:
        output.show_json([mark])
    else:
        output.show_feedback(unit, mark)


def report(unit: UnitArgument, course: CourseOption = None) -> None:
    """Write the class report: what to teach again."""
    from autograder.reports.report import write_report
    from autograder.units.unit import Unit

    found = open_course(course)
    with found.lock():
        path, summary = write_report(Unit(found, found.unit(unit)))
    say(
        f"Graded: {len(summary.scores)}. Need a person: {len(summary.attention)}."
        f"\nThe report: {path}"
    )


def status(course: CourseOption = None) -> None:
    """Show the term at a glance."""
    found = open_course(course)
    say(f"{found.title} (times are {found.settings.timezone})\n")
    headers = ["unit", "release", "due", "in", "graded", "mean", "next"]
    table(headers, [_status_row(found, unit) for unit in found.units])


def _status_row(course: "Course", unit: str) -> list[object]:
    from autograder.gradebook.database import connect
    from autograder.gradebook.marks import marks
    from autograder.reports.summary import Summary, summarise

    schedule, now, summary = course.schedule(unit), datetime.now(UTC), Summary()
    if handed := len(course.submitters(unit)):
        with connect(course) as database:
            summary = summarise(marks(course, database, unit))
    scores, due = summary.scores, schedule.due()
    if summary.to_grade:
        action = "grade"
    elif summary.attention:
        action = f"see report: {len(summary.attention)} to do"
    elif handed:
        action = "return, export" if schedule.closed() else "collect until cut-off"
    elif not course.outbound(unit).exists():
        action = "wait" if schedule.release and now < schedule.release else "release"
    else:
        action = "wait" if due and now < due else "collect"
    mean = f"{sum(scores) / len(scores):.1f}/{summary.max_score:g}" if scores else ""
    dates = [schedule.local(moment)[:16] for moment in (schedule.release, due)]
    return [unit, *dates, handed, len(scores), mean, action]


def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("xorkit-demo")) -> None:
    """Make a course and a simulated class, and grade it."""
    from autograder import demo
    from autograder.authoring.scaffold import copy_starter
    from autograder.cli import marks_output as output
    from autograder.course import files
    from autograder.grading.batch import grade_unit
    from autograder.grading.sandbox import Isolation
    from autograder.reports.report import write_report
    from autograder.units.unit import Unit

    marker = folder / ".xorkit" / "demo"  # simulated work never goes into a real course
    if not marker.exists():
        copy_starter(folder, f"{datetime.now(UTC) - timedelta(weeks=5):%Y-%m-%d}")
        files.write(marker, "")
    course = open_course(folder)
    print(f"Building a course in {folder}, with a simulated class.", file=sys.stderr)
    build_units(course, course.units, quiet=True)
    with course.lock():
        unit = Unit(course, demo.UNIT)
        demo.simulate_class(unit, demo.STUDENTS)
        graded = grade_unit(course, unit.id, False, Isolation.IF_AVAILABLE, output.progress_bar)
        path, summary = write_report(unit)
    output.show_class(graded)
    student = summary.troubles[0].people[0].id if summary.troubles else graded.marks[0].person.id
    say(f"The class report:  {path}")
    say(f"A feedback page:   {course.feedback_page(student, unit.id)}")
    finish(graded.problems)
