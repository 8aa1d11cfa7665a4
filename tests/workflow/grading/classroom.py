"""A small course with plain `assert` tests, laid out as stock nbgrader would, and its students.

The tasks are worth 1, 2, 4 and 8 points, so a score says which of them were lost.
"""

import copy
import json
import shutil
import time
from pathlib import Path

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.files import MEGABYTE
from course_lib.workflow.grading.sandbox.messages import Limits
from course_lib.workflow.grading.settings import Settings
from course_lib.workflow.grading.steps import grade_class
from course_lib.workflow.notebook.cells import grade_id
from course_lib.workflow.notebook.handout import make_handout
from course_lib.workflow.reports.feedback import rewrite_feedback

FULL = 15
QUICK = Settings(Limits(seconds=0.5, memory=256 * MEGABYTE, disk=8 * MEGABYTE, threads=8), jobs=2)
PATIENT = Settings(jobs=1)
EXAMPLE = Path(__file__).parents[2] / "data/example/example.ipynb"


def labelled(cell, name, points=None, solution=False, task=False):
    cell.id = f"id-{name}"
    cell.metadata.nbgrader = {
        "grade_id": name,
        "grade": points is not None and not task,
        "solution": solution,
        "locked": not solution,
        "task": task,
        "schema_version": 3,
    } | ({} if points is None else {"points": points})
    return cell


def answer(name, head, body):
    indent = "    " if head else ""
    lines = ["### BEGIN SOLUTION", *body.splitlines(), "### END SOLUTION"]
    source = "\n".join([*head.splitlines(), *(indent + line for line in lines)])
    return labelled(new_code_cell(source), name, solution=True)


def check(name, points, visible, hidden=""):
    hidden = hidden and f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return labelled(new_code_cell(visible + hidden), name, points)


def notebook_of(*cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=list(cells), metadata={"kernelspec": kernel})


SETUP = """import numpy as np

readings = np.loadtxt("data/readings.csv")


def close(a, b):
    return bool(np.isclose(a, b))"""
USES_SQUARES = """assert sum_of_squares(3) == 14
saved = squares
del squares
try:
    sum_of_squares(1)
except NameError:
    pass
else:
    raise AssertionError("use squares")
finally:
    squares = saved"""
SOURCE = notebook_of(
    labelled(new_markdown_cell("# Problem set 1"), "title"),
    new_code_cell("import math", id="imports"),
    labelled(new_code_cell(SETUP), "setup"),
    new_markdown_cell("Add up the numbers: $\\sum_i x_i$.", id="ask-total"),
    answer("total", "def total(xs):", "return math.fsum(xs)"),
    check(
        "check_total",
        1,
        "assert total([1, 2]) == 3",
        "assert all(total(xs) == sum(xs) for xs in [[], [90210, 5]]), 'hidden words'",
    ),
    answer("squares", "def squares(n):", "return [i * i for i in range(1, n + 1)]"),
    answer("sum_of_squares", "def sum_of_squares(n):", "return int(math.fsum(squares(n)))"),
    check("check_squares", 2, USES_SQUARES),
    answer("typical", "", "typical = readings.mean()"),
    check(
        "check_typical",
        4,
        "%time assert close(typical, np.loadtxt('data/readings.csv').mean())\n"
        "assert close(typical, np.mean(readings))",
    ),
    answer("sign", "def sign(x):", "return (x > 0) - (x < 0)"),
    check("check_sign", 8, "8 * np.mean([sign(x) == np.sign(x) for x in (-2, 0, 1, 3)])"),
    new_markdown_cell("Why is the mean $\\bar{x}$ typical?", id="ask-why"),
    labelled(new_markdown_cell("It minimises the squared error."), "why", 3, solution=True),
)
RIGHT = {
    "total": "def total(xs):\n    return math.fsum(xs)",
    "squares": "def squares(n):\n    return [i * i for i in range(1, n + 1)]",
    "sum_of_squares": "def sum_of_squares(n):\n    return int(math.fsum(squares(n)))",
    "typical": "typical = readings.mean()",
    "sign": "def sign(x):\n    return (x > 0) - (x < 0)",
    "why": "Because $\\bar{x}$ is in the middle.",
}


class Paper:
    """One student's notebook. Each change returns the paper, so that changes chain."""

    def __init__(self, source=SOURCE, answers=RIGHT, **changed):
        self.notebook = make_handout(json.loads(json.dumps(source)))
        self.cells = self.notebook["cells"]
        for name, text in (answers | changed).items():
            self.change(name, source=text)

    def index(self, name):
        return next(i for i, c in enumerate(self.cells) if name in (grade_id(c), c.get("id")))

    def change(self, name, **fields):
        self.cells[self.index(name)].update(fields)
        return self

    def add(self, source, after, kind="code"):
        cell = {"cell_type": kind, "id": f"added-{len(self.cells)}", "metadata": {}}
        cell |= {"outputs": [], "execution_count": None} if kind == "code" else {}
        self.cells.insert(self.index(after) + 1, cell | {"source": source})
        return self

    def paste(self, name, after=None, **fields):
        cell = copy.deepcopy(self.cells[self.index(name)]) | {"id": f"pasted-{name}"} | fields
        self.cells.insert(self.index(after or name) + 1, cell)
        return self

    def delete(self, name):
        del self.cells[self.index(name)]
        return self

    def move(self, name, after):
        cell = self.cells.pop(self.index(name))
        self.cells.insert(self.index(after) + 1, cell)
        return self

    def without(self, *keys):
        for cell in self.cells:
            for key in keys:
                cell.pop(key, None)
        return self

    def __bytes__(self):
        return json.dumps(self.notebook, indent=1).encode()


def make_course(folder, source=SOURCE, config=""):
    (folder / "source/ps1/data").mkdir(parents=True)
    (folder / "source/ps1/data/readings.csv").write_text("1\n2\n6\n")
    nbformat.write(source, folder / "source/ps1/ps1.ipynb")
    (folder / "nbgrader_config.py").write_text(f"c.CourseDirectory.course_id = 'plain'\n{config}")
    return CourseFolder.open(folder)


def hand_in(course, student, work, assignment="ps1"):
    """`work` is one notebook, or files by name."""
    folder = course.submitted(student, assignment)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, content in (work if isinstance(work, dict) else {"ps1.ipynb": work}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(bytes(content))
    return folder


def grade(course, work=(), settings=PATIENT, assignment="ps1"):
    """Hand in each student's work, grade the class, and return the results by student."""
    for student, files in dict(work).items():
        hand_in(course, student, files, assignment)
    grade_class(course, assignment, settings)
    return {result.student: result for result in rewrite_feedback(course, assignment).students}


def edit_source(course, name, old, new):
    path = course.source("ps1") / "ps1.ipynb"
    notebook = nbformat.read(path, 4)
    cell = next(cell for cell in notebook.cells if grade_id(cell) == name)
    assert old in cell.source
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def notes(result):
    messages = [task.message for task in result.tasks if task.message]
    return " ".join([*result.repairs, *result.attention, *messages])


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def scores(results):
    return {student: result.score for student, result in results.items()}


def mixed_class(size):
    """Students who get the first task, the last or neither wrong, and the scores they deserve."""
    versions = [
        (Paper(), FULL),
        (Paper(total="total = len"), FULL - 1),
        (Paper(sign="sign = lambda x: 7"), FULL - 8),
    ]
    work = {f"s{number:02}": versions[number % 3][0] for number in range(size)}
    return work, {f"s{number:02}": versions[number % 3][1] for number in range(size)}
