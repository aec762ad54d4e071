"""Two weeks of a class, through nbgrader's real exchange."""

from dataclasses import dataclass

from helpers import UNIT, Scratch, run
from lms_helpers import exported, kept, mark_by_hand, work

FIRST = "01-perceptron"


@dataclass
class Student:
    course: Scratch
    id: str

    def __post_init__(self):
        self.home = self.course.root.parent / self.id
        self.home.mkdir()

    def nbgrader(self, action, unit):
        places = [f"--Exchange.root={self.course.root}/exchange", f"--Exchange.cache={self.home}/c"]
        who = ["--course=xor101", f"--CourseDirectory.student_id={self.id}"]
        run("nbgrader", action, unit, *places, *who, cwd=self.home)

    def submit(self, unit, notebook, time, name=None):
        """The clock can't be set, so the attempt's time is."""
        if not (self.home / unit).exists():
            self.nbgrader("fetch_assignment", unit)
        (self.home / unit / f"{unit}.ipynb").unlink(missing_ok=True)
        (self.home / unit / (name or f"{unit}.ipynb")).write_bytes(notebook)
        self.nbgrader("submit", unit)
        newest = max(self.course.root.glob(f"exchange/xor101/inbound/{self.id}+{unit}+*"))
        (newest / "timestamp.txt").write_text(f"{time} UTC")

    def feedback(self, unit):
        self.nbgrader("fetch_feedback", unit)
        [page] = self.home.glob(f"{unit}/feedback/*/*.html")
        return page.read_text()


def test_a_two_week_term(course, unit):
    (course.root / "roster.csv").write_text(
        '\ufeffid,name\ns1,"Student 001, Jr"\ns2,学生 002\ns3,\n'
    )
    course.xorkit("release")
    one, two, first = Student(course, "s1"), Student(course, "s2"), course.unit(FIRST)

    # Week 1 is due on the 13th. s1 improves on a first try, and s2 is a day late.
    draft = work(first, train_perceptron=None)
    one.submit(FIRST, draft, "2020-01-10 09:00:00")
    course.xorkit("collect", FIRST)
    assert course.grade(unit=FIRST)["s1"]["score"] == 12
    one.submit(FIRST, work(first), "2020-01-13 23:00:00")
    two.submit(FIRST, work(first, M1=None), "2020-01-14 09:00:00")
    course.xorkit("collect", FIRST)
    assert {s: e["score"] for s, e in course.grade(unit=FIRST).items()} == {"s1": 17, "s2": 14.4}
    assert draft in kept(course, "s1")

    # A TA gives half a mark. Then the instructor changes that question's points.
    mark_by_hand(course, "s2", "M1", 0.5, FIRST)
    course.grade(unit=FIRST)
    course.edit("course.yml", "{week: 1}", "{week: 1, points: {M1: 3}}")
    assert "changed since grading" in course.xorkit("return", FIRST, code=1).stderr
    moved = course.xorkit("grade", FIRST).stdout.partition("Marks that moved:")[2]
    assert "s1: 17 -> 19" in moved and "s2" not in moved
    assert "2 through the exchange" in course.xorkit("return", FIRST).stdout

    # Week 2 is due on the 20th. s2 misses the cut-off and gets an extension, as does s3.
    two.submit(UNIT, work(unit), "2020-01-25 09:00:00", name="my copy.ipynb")
    assert "after the cut-off" in course.xorkit("collect", UNIT).stdout
    course.edit("course.yml", "{week: 2}", "{week: 2, extensions: {s2: 5 days, s3: 2999-01-01}}")
    course.xorkit("collect", UNIT)
    course.grade()
    assert "again after 2999-01-04" in course.xorkit("return", UNIT).stdout
    assert "The right answer" not in two.feedback(UNIT)

    course.edit("course.yml", "2999-01-01", "2020-02-01")
    assert "held back" not in course.xorkit("return", UNIT).stdout
    page = two.feedback(UNIT)
    assert "The right answer" in page and "27 / 27" in page and "学生 002" in page

    marks = {s: (row["last_name"], row[FIRST], row[UNIT]) for s, row in exported(course).items()}
    assert marks == {
        "s1": ("Student 001, Jr", "19", ""),
        "s2": ("学生 002", "14.85", "27"),
        "s3": ("", "", ""),
    }
