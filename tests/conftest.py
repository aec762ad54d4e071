"""Scratch courses, built once by the real command and copied for each test."""

import shutil

import pytest
from filelock import FileLock
from helpers import SETTINGS, Scratch

from autograder.course.folder import STARTER


@pytest.fixture(scope="session")
def template(tmp_path_factory, worker_id):
    """A built course with the units 01 and 03, whose deadlines have passed. Don't write to it."""
    base = tmp_path_factory.getbasetemp()
    root = (base if worker_id == "master" else base.parent) / "template"
    with FileLock(f"{root}.lock"):
        if not (root / "assignments").exists():
            for unit in "01-perceptron", "03-backprop":
                shutil.copytree(STARTER / "solutions" / unit, root / "solutions" / unit)
            shutil.copy(STARTER / "nbgrader_config.py", root)
            (root / "course.yml").write_text(SETTINGS)
            Scratch(root).xorkit("build")
    return root


@pytest.fixture(scope="session")
def copy_course(template, tmp_path_factory):
    return lambda: Scratch(shutil.copytree(template, tmp_path_factory.mktemp("c") / "course"))


@pytest.fixture
def course(copy_course):
    return copy_course()


@pytest.fixture(scope="session")
def unit(template):
    """03-backprop, for making notebooks with `solved(unit, changes)`."""
    return Scratch(template).unit()
