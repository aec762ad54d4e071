"""Measure xorkit beside stock nbgrader, and print Markdown tables. Run it on an idle machine."""

import argparse
import copy
import json
import os
import platform
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import baseline
import nbformat
import numpy as np
import psutil
from nbclient import NotebookClient
from timing import measure, seconds

from autograder import demo
from autograder.checks.choose import open_work
from autograder.checks.notebook import parse_notebook
from autograder.course import files
from autograder.course.folder import Course
from autograder.units.simulate import solved
from autograder.units.unit import Unit, notebook_bytes

UNIT = demo.UNIT
TIME_CHECKS = """
import json, time
from IPython.utils.capture import capture_output
spent = {}
for step in %r:
    began = time.perf_counter()
    with capture_output():
        try:
            check(step)
        except Exception:
            pass
    spent[step] = time.perf_counter() - began
print(json.dumps(spent))
"""


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


class Bench:
    def __init__(self, scratch):
        self.scratch, self.copies = scratch, 0
        self.init_seconds = seconds("xorkit init template", scratch)
        self.course = Course(scratch / "template")

    def fresh(self, unit=UNIT, size=0, mixed=False):
        self.copies += 1
        root = shutil.copytree(self.course.root, self.scratch / f"course{self.copies}")
        demo.simulate_class(Unit(Course(root), unit), size, mixed)
        return root

    def check_seconds(self, name, changes=None):
        """Each step's check() in a real kernel that has already run one."""
        unit = Unit(self.course, name)
        notebook = nbformat.reads(json.dumps(solved(unit, changes)), 4)
        notebook.cells = [c for c in notebook.cells if c.id.endswith(("set-up", "-answer"))]
        steps = [step.name for step in unit.spec.steps]
        notebook.cells += [nbformat.v4.new_code_cell(TIME_CHECKS % steps) for _ in range(2)]
        where = {"metadata": {"path": self.course.assignments / name}}
        NotebookClient(notebook, resources=where).execute(stderr=subprocess.DEVNULL)
        return json.loads(notebook.cells[-1].outputs[-1].text)

    def pytest_seconds(self, name):
        root = self.fresh()
        files.write(
            root / f"assignments/{name}/{name}.ipynb",
            notebook_bytes(solved(Unit(self.course, name))),
        )
        return seconds(f"pytest assignments/{name}", root, repeat=5)

    def students_cpu(self, size):
        """CPU seconds that a submission's own functions spend on the probes, called directly."""
        unit = Unit(self.course, UNIT)
        steps = [s for s in unit.spec.steps if s.kind == "code" and not s.long]
        steps += unit.hidden_steps("any").values()
        calls = [
            (s.target, e.args)
            for s in steps
            for e in s.examples + s.edges
            if s.name != "init_params"
        ]
        calls += [(p.calls, p.probe(unit.reference.functions).args) for p in unit.declared.pictures]
        spent = 0
        for number in range(1, size + 1):
            data = notebook_bytes(demo.simulated_notebook(unit, number, mixed=False))
            namespace = {"print": lambda *_: None}
            exec(unit.spec.setup, namespace)
            for statement in open_work(parse_notebook(data, ""), unit.spec).program.statements:
                exec(statement.source, namespace)
            fresh = copy.deepcopy(calls)
            began = time.process_time()
            with np.errstate(all="ignore"):
                for name, args in fresh:
                    namespace[name](*args.values())
            spent += time.process_time() - began
        return spent / size


def targets(bench, size, large):
    unit = Unit(bench.course, UNIT)
    stock, validate = baseline.nbgrader(unit, bench.scratch / "stock", size if large else 60)
    ours = bench.pytest_seconds(UNIT)  # straight after its baseline
    otter = baseline.otter(unit, bench.scratch / "otter")
    heading("what", "measured")
    row("stock `nbgrader autograde` + `generate_feedback`", f"{stock:.2f} s a submission")
    row("`otter run`", f"{otter:.2f} s a submission, with start-up" if otter else "not installed")
    root = bench.fresh(size=size)
    idle = psutil.cpu_times()
    graded = measure(f"xorkit grade {UNIT}", root, watch_memory=True)
    busy = psutil.cpu_times()
    each = graded.seconds / size
    row(
        f"`xorkit grade`, {size} right",
        f"{each * 1000:.0f} ms a submission, **{stock / each:.1f} times** stock; {graded.megabytes:.0f} MB",
    )
    cpu, own = (busy.user + busy.system - idle.user - idle.system) / size, bench.students_cpu(size)
    row(
        "the kit's own CPU time",
        f"{(cpu - own) * 1000:.0f} ms a submission ({cpu * 1000:.0f} less the student's {own * 1000:.0f})",
    )
    with (root / f"submitted/s007/{UNIT}/{UNIT}.ipynb").open("a") as file:
        file.write("\n")
    row("again, after one changed", f"{seconds(f'xorkit grade {UNIT}', root):.1f} s in all")
    if large:
        many = measure(f"xorkit grade {UNIT}", bench.fresh(size=large), watch_memory=True)
        row(
            f"`xorkit grade`, {large} right",
            f"{many.seconds / large * 1000:.0f} ms a submission; {many.megabytes:.0f} MB",
        )
    spent = bench.check_seconds(UNIT)
    convergence = spent.pop("xor_convergence")
    row(
        "`check()`, right answer",
        f"slowest {max(spent.values()):.2f} s; convergence {convergence:.2f} s",
    )
    wrong = [
        bench.check_seconds(UNIT, {n: unit.declared.steps[n].mistakes[0].edits[0]})[n]
        for n in unit.spec.functions
    ]
    row("`check()`, wrong answer", f"slowest {max(wrong):.2f} s")
    row(
        "`pytest`, solved",
        f"{ours:.2f} s, **{validate / ours:.1f} times** `nbgrader validate` ({validate:.2f} s)",
    )
    row("`xorkit --help`", f"{seconds('xorkit --help', root, repeat=7):.2f} s")
    row("`xorkit demo`", f"{seconds('xorkit demo', bench.scratch):.1f} s")
    row("`xorkit init`", f"{bench.init_seconds:.1f} s")


def units(bench, size):
    heading(
        "unit",
        "`build`, edited",
        "`verify`",
        "`release`",
        "`pytest`",
        "slowest `check()`",
        f"`grade`, {size} mixed",
    )
    for name in bench.course.units:
        root = bench.fresh(name, size, mixed=True)
        with (root / f"solutions/{name}/lesson.py").open("a") as file:
            file.write("\n")
        times = [
            seconds(f"xorkit {command} {name}", root) for command in ("build", "verify", "release")
        ]
        times += [bench.pytest_seconds(name), max(bench.check_seconds(name).values())]
        each = seconds(f"xorkit grade {name}", root) / size
        row(name, *(f"{spent:.2f} s" for spent in times), f"{each * 1000:.0f} ms each")


def week(bench, size):
    """A TA's commands on a mixed class, from a Canvas download onward."""
    root = bench.fresh()
    unit = Unit(Course(root), UNIT)
    download = {
        f"student_{n}_{n + 70000}_work.ipynb": notebook_bytes(demo.simulated_notebook(unit, n))
        for n in range(1, size + 1)
    }
    files.write(root / "download.zip", files.zipped(download))
    commands = {
        "collect": f"xorkit collect {UNIT} download.zip",
        "grade": f"xorkit grade {UNIT}",
        "grade, nothing changed": f"xorkit grade {UNIT}",
        "report": f"xorkit report {UNIT}",
        "status": "xorkit status",
        "return": f"xorkit return {UNIT}",
        "export": "xorkit export",
    }
    if size <= 300:
        commands["plain `nbgrader autograde`"] = f"nbgrader autograde {UNIT} --force"
    return {label: seconds(command, root) for label, command in commands.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--quick",
        action="store_true",
        help="only the targets, with 60 for stock nbgrader and no 3,000",
    )
    quick = parser.parse_args().quick
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        targets(bench, 300, 0 if quick else 3000)
        if not quick:
            units(bench, 300)
            small, large = week(bench, 30), week(bench, 3000)
            heading("command", "30 mixed", "3,000 mixed")
            for label, spent in small.items():
                row(
                    label,
                    f"{spent:.1f} s",
                    f"{large[label]:.1f} s" if label in large else "not run",
                )


if __name__ == "__main__":
    main()
