"""Installed away from the checkout, with the environment off PATH, the demo works."""

import json
import site
import subprocess
import sys
import venv

from helpers import UNIT

from autograder.course.folder import STARTER


def test_the_demo_runs_from_a_wheel(tmp_path):
    """The wheel goes into a new environment, which borrows this one's dependencies."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=STARTER, check=True)
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)
    packages = next(tmp_path.glob("env/lib/python*/site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    def xorkit(*arguments):
        command = [python.with_name("xorkit"), *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env={"PATH": "/usr/bin:/bin"}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    shown = xorkit("demo")
    assert "30 graded (30 run now)" in shown
    assert all((tmp_path / line.split()[-1]).is_file() for line in shown.splitlines()[-2:])
    assert "(0 run now)" in xorkit("demo")

    notebook = tmp_path / f"xorkit-demo/submitted/s001/{UNIT}/{UNIT}.ipynb"
    starter = packages / f"autograder/starter/solutions/{UNIT}/lesson.py"
    assert starter.is_file()
    reader = {"cell_type": "code", "source": f"def sigmoid(z):\n    open('{starter}')"}
    notebook.write_text(json.dumps({"cells": [reader]}))
    entries = json.loads(xorkit("grade", UNIT, "--json", "--course", "xorkit-demo"))
    assert "PermissionError" in entries[0]["steps"]["sigmoid"]["message"]
    scores = {entry["score"] for entry in entries}
    assert 27 in scores
    assert len(scores) > 5
