"""JupyterLab, the Assignment List and formgrader, in a real browser.

Set XORKIT_SCREENSHOTS to a folder to keep a picture of each page.
"""

import getpass
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from helpers import BIN, UNIT, code_cell
from playwright.sync_api import expect, sync_playwright

from autograder.units.simulate import solved

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="needs chromium on PATH"
)
expect.set_options(timeout=60_000)


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(60_000)
        # Nothing leaves this machine, although formgrader's page asks for MathJax.
        page.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.abort())
        yield page
        browser.close()


def snap(page, name):
    if folder := os.environ.get("XORKIT_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


@contextmanager
def jupyter_lab(folder, home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--IdentityProvider.token=t", "--allow-root"]
    options += [
        "--no-browser",
        "--expose-app-in-browser",
        "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly",
    ]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    env = {**os.environ, "HOME": str(home), "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    server = subprocess.Popen([BIN / "jupyter-lab", *options], cwd=folder, env=env)
    try:
        while server.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def command(page, name, **arguments):
    page.wait_for_function("name => window.jupyterapp?.commands.hasCommand(name)", arg=name)
    page.evaluate(
        "([name, args]) => { jupyterapp.commands.execute(name, args) }", [name, arguments]
    )


def test_a_student_fails_a_check_fixes_the_answer_and_passes(course, page, tmp_path):
    with jupyter_lab(course.root / "assignments", tmp_path) as address:
        page.goto(f"{address}/lab/tree/{UNIT}/{UNIT}.ipynb?token=t")
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Escape")
        cell = page.locator(".jp-CodeCell", has_text="def sigmoid").locator(".cm-content")
        for _ in range(8):  # Lab draws only the cells near the screen
            page.keyboard.press("ArrowDown")

        def answer(formula):
            cell.click()
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(f"def sigmoid(z):\n    return {formula}")
            page.keyboard.press("Shift+Enter")
            page.keyboard.press("Shift+Enter")

        answer("1 / 1 + np.exp(-z)")
        expect(page.locator(".xorkit")).to_contain_text("the division happens before the addition")
        expect(page.get_by_text("Traceback")).to_have_count(0)
        snap(page, "lab-light")
        command(page, "apputils:change-theme", theme="JupyterLab Dark")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        snap(page, "lab-dark")
        answer("1 / (1 + np.exp(-z))")
        expect(page.locator(".xorkit")).to_have_text("✓ sigmoid: passed")


def test_a_student_fetches_validates_submits_and_gets_feedback(course, page, tmp_path):
    unit = "01-perceptron"
    course.edit("course.yml", "01-perceptron: {week: 1}", "01-perceptron: {due: 2999-01-01}")
    course.xorkit("release", unit)
    (tmp_path / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.course_id = 'xor101'\nc.Exchange.root = '{course.root}/exchange'\n"
    )
    with jupyter_lab(tmp_path, tmp_path) as address:
        page.goto(f"{address}/lab?token=t")
        page.get_by_role("menuitem", name="Nbgrader").click()
        page.get_by_role("menuitem", name="Assignment List").click()
        page.get_by_role("button", name="Fetch", exact=True).click()
        expect(page.get_by_role("button", name="Submit")).to_be_visible()
        (tmp_path / unit / f"{unit}.ipynb").write_text(json.dumps(solved(course.unit(unit))))
        page.locator("#fetched_assignments_list").get_by_text(unit).first.click()
        page.get_by_role("button", name="Validate").click()
        expect(page.get_by_text("Success! Your notebook passes all the tests.")).to_be_visible()
        page.get_by_role("button", name="Ok").click()
        page.get_by_role("button", name="Submit").click()
        expect(page.get_by_role("button", name="Fetch Feedback")).to_be_visible()
        for step in "collect", "grade", "return":
            course.xorkit(step, unit)
        page.get_by_role("button", name="Fetch Feedback").click()
        expect(page.get_by_text("view feedback")).to_be_visible()
        snap(page, "assignment-list")
    [fetched] = (tmp_path / unit / "feedback").glob(f"*/{unit}.html")
    assert fetched.read_text() == course.feedback(getpass.getuser(), unit)


def test_a_ta_autogrades_and_marks_in_formgrader(course, unit, page, tmp_path):
    markup = '<img src=x onerror="window.hacked = 1">'
    notebook = solved(unit, {"sigmoid": f"raise ValueError({markup!r})"})
    notebook["cells"] += [
        {"cell_type": "markdown", "source": f"</pre>\n\n{markup}"},
        code_cell(markup),
    ]
    course.submit("s1", notebook, name="mine (1).ipynb")
    with course.gradebook() as gradebook:
        gradebook.add_student("s1", first_name=markup, last_name="017")
    with jupyter_lab(course.root, tmp_path) as address:
        page.goto(f"{address}/lab?token=t")  # logs in
        page.goto(f"{address}/formgrader/manage_submissions/{UNIT}")
        page.locator("td.autograde a").click()
        expect(page.get_by_text("Successfully autograded")).to_be_visible()
        expect(page.locator("td.score")).to_have_text("23 / 27")
        snap(page, "formgrader-list")
        with course.gradebook() as gradebook:
            submission = gradebook.find_submission_notebook(UNIT, UNIT, "s1").id
        page.goto(f"{address}/formgrader/submissions/{submission}/")
        expect(page.locator("input#forward")).to_have_attribute("placeholder", "3")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator("input#sigmoid").fill("0.5")
            page.keyboard.press("Tab")
        snap(page, "formgrader")
        assert page.evaluate("window.hacked") is None
        assert course.grade("--force")["s1"]["score"] == 23.5  # with formgrader still open
