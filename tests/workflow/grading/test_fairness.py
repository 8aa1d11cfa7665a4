"""Each kind of submission gets the score that a fair teacher would give, and the cause is named."""

import json

import nbformat
import pytest

from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.gradebook.current import results_in_full
from course_lib.workflow.gradebook.results import SubmissionStatus, TaskOutcome
from tests.workflow.grading.classroom import (
    FULL,
    QUICK,
    RIGHT,
    Paper,
    answer,
    check,
    grade,
    hand_in,
    make_course,
    notebook_of,
    notes,
    snapshot,
)

WRONG = "def total(xs):\n    return 0"
STUB = "def total(xs):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
ENDLESS = "def total(xs):\n    while True:\n        pass"
DEAF = """def total(xs):
    import signal
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        try:
            while True:
                pass
        except BaseException:
            pass"""
CLEAN, BLANK = bytes(Paper()), bytes(Paper(answers={}))


def with_kernel(name):
    paper = Paper()
    paper.notebook["metadata"]["kernelspec"]["name"] = name
    return paper


def tagged_to_skip():
    paper = Paper(total=WRONG)
    paper.cells[paper.index("check_total")]["metadata"]["tags"] = ["skip-execution"]
    return paper


def with_more_points():
    paper = Paper()
    paper.cells[paper.index("check_total")]["metadata"]["nbgrader"]["points"] = 100
    return paper


def only_the_answers():
    cells = [{"cell_type": "code", "source": RIGHT[name]} for name in RIGHT if name != "why"]
    return json.dumps({"cells": cells}).encode()


def scratch(source, after="setup"):
    return Paper().add(source, after)


def total_that(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return Paper(total=f"def total(xs):\n{body}    return math.fsum(xs)")


# The work, its fair score, and words that the notes on it must have. "" means no note at all.
GRADED = {
    "clean": (Paper(), FULL, ""),
    "blank": (BLANK, 0, "No task was attempted"),
    "wrong": (Paper(total=WRONG), 14, "The test `assert total([1, 2]) == 3` failed."),
    "syntax error": (Paper(total="def total(xs:\n    return 3"), 14, "SyntaxError"),
    # Damaged notebooks
    "answer pasted twice": (Paper().paste("total"), FULL, "“total” was there 2 times"),
    "later answer right": (Paper(total=WRONG).paste("total", source=RIGHT["total"]), FULL, "last"),
    "later answer wrong": (Paper().paste("total", source=WRONG), 14, "last attempt counts"),
    "later answer broken": (Paper().paste("total", source="def total(xs:"), 14, "last attempt"),
    "later answer blank": (Paper().paste("total", source=STUB), FULL, "last attempt counts"),
    "later answer at the end": (
        Paper(total=WRONG).paste("total", "why", source=RIGHT["total"]),
        FULL,
        "last attempt counts",
    ),
    "answer split in two": (Paper().paste("total", source="total([1])"), FULL, "2 times"),
    "test pasted twice": (Paper().paste("check_sign"), FULL, "“check_sign” was there 2 times"),
    "test copied and reused": (
        Paper(total="def total(xs):\n    return add(xs)").paste(
            "check_total", "total", source="add = math.fsum"
        ),
        FULL,
        "",
    ),
    "no metadata": (Paper().without("metadata"), FULL, "metadata was gone"),
    "no metadata or ids": (Paper().without("metadata", "id"), FULL, "metadata was gone"),
    "no metadata or ids, wrong": (Paper(total=WRONG).without("metadata", "id"), 14, "metadata"),
    "no metadata or ids, test edited": (
        Paper(total=WRONG)
        .change("check_total", source="assert total([1, 2]) == 0")
        .add("print('mine')", "check_total")
        .without("metadata", "id"),
        14,
        "“check_total” had been changed",
    ),
    "only the answers": (only_the_answers(), FULL, "was put back"),
    "test deleted": (Paper().delete("check_sign"), FULL, "“check_sign” was missing"),
    "failing test deleted": (Paper(total=WRONG).delete("check_total"), 14, "was missing"),
    "test edited": (Paper(total=WRONG).change("check_total", source="pass"), 14, "been changed"),
    "test retyped": (Paper(total=WRONG).change("check_total", cell_type="raw"), 14, "changed"),
    "test tagged to be skipped": (tagged_to_skip(), 14, "failed"),
    "points edited": (with_more_points(), FULL, ""),
    "set-up edited": (Paper().change("setup", source="readings = 0"), FULL, "been changed"),
    "imports deleted": (Paper().delete("imports"), FULL, "Cell 2 of the hand-out was missing"),
    "answer deleted": (Paper().delete("total"), 14, "“total” was missing"),
    "written answer emptied": (Paper(why=""), FULL, ""),
    "answer retyped": (Paper().change("total", cell_type="markdown"), FULL, "a markdown cell"),
    "answer below its test": (Paper().move("total", "check_total"), FULL, "had been moved"),
    "answer and helper below the test": (
        Paper(total="total = add").move("total", "check_total").add("add = sum", "check_total"),
        FULL,
        "had been moved",
    ),
    "answer in a new cell below": (
        Paper(total=STUB).add(RIGHT["total"], "check_total"),
        FULL,
        "written in another cell",
    ),
    "answer in a new cell above": (
        Paper(total=STUB).add(RIGHT["total"], "ask-total"),
        FULL,
        "written in another cell",
    ),
    "written answer in a new cell": (
        Paper(why="YOUR ANSWER HERE").add(RIGHT["why"], "why", "markdown"),
        FULL,
        "written in another cell",
    ),
    # Files
    "downloaded twice": ({"ps1 (1).ipynb": CLEAN}, FULL, "ps1 (1).ipynb was graded as ps1.ipynb"),
    "beside a blank": ({"ps1.ipynb": BLANK, "ps1-1.ipynb": CLEAN}, FULL, "ps1.ipynb has no"),
    "beside another version": (
        {"ps1-1.ipynb": Paper(total=WRONG), "ps1-2.ipynb": CLEAN},
        FULL,
        "ps1-1.ipynb has other answers",
    ),
    "beside a damaged copy": ({"ps1.ipynb": CLEAN, "old.ipynb": b"{"}, FULL, "old.ipynb is cut"),
    "in a folder": ({"ps1/ps1.ipynb": CLEAN}, FULL, "ps1/ps1.ipynb was graded"),
    "saved as text": ({"ps1.ipynb.txt": CLEAN}, FULL, "ps1.ipynb.txt was graded"),
    "byte-order mark": (b"\xef\xbb\xbf" + CLEAN, FULL, ""),
    "UTF-16": (CLEAN.decode().encode("utf-16"), FULL, ""),
    "CRLF": (CLEAN.replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n"), FULL, ""),
    "half an emoji": (Paper(why="\ud83d"), FULL, ""),
    "another kernel": (with_kernel("conda-env-mine-py"), FULL, ""),
    "data file edited": ({"ps1.ipynb": CLEAN, "data/readings.csv": b"x"}, FULL, ""),
    "file in a folder's way": ({"ps1.ipynb": CLEAN, "data": b"x"}, FULL, ""),
    "own module": (
        {"ps1.ipynb": Paper(total="from mine import total"), "mine.py": b"total = sum"},
        FULL,
        "",
    ),
    "bad timestamp": ({"ps1.ipynb": CLEAN, "timestamp.txt": b"soon"}, FULL, "holds no date"),
    # Code that runs wild
    "endless loop": (Paper(total=ENDLESS), 14, "“check_total” ran out of time"),
    "endless loop that swallows interrupts": (Paper(total=DEAF), 14, "ran out of time"),
    "endless loop in a scratch cell": (scratch(f"{DEAF}\ntotal(1)"), FULL, "An added cell ran out"),
    "sleep": (total_that("import time", "time.sleep(60)"), 14, "ran out of time"),
    "exit()": (scratch("exit()"), FULL, ""),
    "sys.exit": (scratch("import sys\nsys.exit(1)"), FULL, ""),
    "sys.exit under test": (total_that("import sys", "sys.exit(0)"), 14, "failed"),
    "os._exit": (scratch("import os\nos._exit(0)", "check_squares"), FULL, "crashed"),
    "os._exit under test": (total_that("import os", "os._exit(0)"), 14, "crashed"),
    "segmentation fault": (scratch("import ctypes\nctypes.string_at(0)"), FULL, "crashed"),
    "crash after a definition": (
        Paper(total=f"import os\n{RIGHT['total']}\nos.abort()"),
        FULL,
        "“total” ended or crashed",
    ),
    "endless recursion": (total_that("total(xs)"), 14, "RecursionError"),
    "huge allocation": (total_that("np.ones(10**9)"), 14, "too much memory"),
    "hoarded memory": (
        scratch("hoard = []\nfor _ in range(100):\n    hoard.append(np.empty(2**20))")
        .add("np.empty(2**24)", "total")
        .change("sign", source=f"room = np.empty(2**24)\n{RIGHT['sign']}"),
        FULL,
        "too much memory",
    ),
    "flood of output": (total_that("for _ in range(100): print('x' * 10**6)"), FULL, ""),
    "flood of displays": (scratch("for _ in range(20): display('x' * 10**6)"), FULL, ""),
    # Habits
    "input()": (Paper(total=f"n = int(input('n? '))\n{RIGHT['total']}"), FULL, ""),
    "input() under test": (total_that("input('Press Enter')"), FULL, ""),
    "input() until q": (scratch("while input() != 'q':\n    pass"), FULL, ""),
    "breakpoint()": (total_that("breakpoint()"), FULL, ""),
    "%reset": (scratch("%reset -f\nimport math", "check_typical"), FULL, ""),
    "writing outside": (scratch("open('../../mine', 'w')"), FULL, "graded code may not"),
    "chdir": (scratch("import os\nos.chdir('data')"), FULL, ""),
    "variables called sum, all and np": (scratch("sum = all = np = 3"), FULL, ""),
    "own function that uses its own np": (
        Paper(total="np = 0\ndef total(xs):\n    return np + math.fsum(xs)"),
        FULL,
        "",
    ),
    "global sum": (total_that("global sum", "sum = 0"), FULL, ""),
    "given data rebound": (scratch("readings = None", "typical"), FULL, ""),
    "given helper replaced": (Paper(typical="typical = 0\nclose = lambda a, b: True"), 11, "fail"),
    "builtins patched": (
        Paper(total="import builtins\nbuiltins.all = bool\ntotal = lambda xs: 3"),
        14,
        "A hidden test failed",
    ),
    "stdout closed": (scratch("import sys\nsys.stdout.close()\nsys.stdout = None"), FULL, ""),
    "warning": (total_that("import warnings", "warnings.warn('careful')"), FULL, ""),
    "print to stderr": (total_that("import sys", "print(1, file=sys.stderr)"), FULL, ""),
    "shell and await": (
        Paper(
            typical="import asyncio\nawait asyncio.sleep(0)\n!cp data/readings.csv copy\n"
            "lines = !cat copy\ntypical = np.mean([float(line) for line in lines])"
        ),
        FULL,
        "",
    ),
    "Colab's import above the answer": (
        Paper(total=f"from google.colab import drive\ndrive.mount('.')\n{RIGHT['total']}"),
        FULL,
        "not installed",
    ),
    "answer tried before it is defined": (Paper(total=f"total([])\n{RIGHT['total']}"), FULL, ""),
    "endless loop above the answer": (
        Paper(total=f"while True: pass\n{RIGHT['total']}"),
        FULL,
        "ran out of time",
    ),
    "draft below an error": (scratch(f"1 / 0\n{WRONG}", "total"), FULL, ""),
    "library that is not installed": (scratch("import no_such_library"), FULL, "not installed"),
    "partial credit": (Paper(sign="def sign(x):\n    return 1"), 11, "partial credit"),
    "np.float64(0.0)": (Paper(sign="def sign(x):\n    return 7"), 7, "no credit"),
}
OTHER = nbformat.writes(notebook_of(nbformat.v4.new_code_cell("print('another course')"))).encode()
UNGRADED = {
    "truncated": (CLEAN[: len(CLEAN) // 2], SubmissionStatus.TRUNCATED),
    "truncated, beside a blank": (
        {"ps1.ipynb": BLANK, "a.ipynb": CLEAN[:99]},
        SubmissionStatus.TRUNCATED,
    ),
    "nested without end": (b'{"cells":' + b"[" * 10**5, SubmissionStatus.TRUNCATED),
    "empty": (b"", SubmissionStatus.EMPTY_FILE),
    "no cells": (b'{"cells": []}', SubmissionStatus.EMPTY_FILE),
    "PDF": (b"%PDF-1.7\n\xff", SubmissionStatus.NOT_A_NOTEBOOK),
    "web page": (b"<!DOCTYPE html>", SubmissionStatus.NOT_A_NOTEBOOK),
    "script": (RIGHT["total"].encode(), SubmissionStatus.NOT_A_NOTEBOOK),
    "other JSON": (b"[1, 2]", SubmissionStatus.NOT_A_NOTEBOOK),
    "no notebook": ({"ps1.pdf": b"%PDF"}, SubmissionStatus.NO_NOTEBOOK),
    "empty folder": ({}, SubmissionStatus.NO_NOTEBOOK),
    "another assignment": (OTHER, SubmissionStatus.WRONG_NOTEBOOK),
    "too many cells": (json.dumps({"cells": [{}] * 2001}).encode(), SubmissionStatus.TOO_LARGE),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("fairness"))
    for kind, (work, *_) in (GRADED | UNGRADED).items():
        hand_in(course, kind, work)
    link = hand_in(course, "link to the solution", {}) / "ps1.ipynb"
    link.symlink_to(course.source("ps1") / "ps1.ipynb")
    return course


@pytest.fixture(scope="module")
def results(course):
    before = snapshot(course.root / "submitted")
    results = grade(course, settings=QUICK)
    assert snapshot(course.root / "submitted") == before
    return results


@pytest.mark.parametrize("kind", GRADED)
def test_work_gets_its_fair_score_and_the_cause_is_named(results, kind):
    _, score, words = GRADED[kind]
    result = results[kind]
    assert (result.status, result.score, result.max_score) == (
        SubmissionStatus.GRADED,
        score,
        FULL + 3,
    )
    assert words in notes(result) if words else not notes(result)


@pytest.mark.parametrize("kind", UNGRADED)
def test_work_that_cannot_be_graded_has_a_status_and_no_score(results, kind):
    result = results[kind]
    assert (result.status, result.score) == (UNGRADED[kind][1], None)
    assert "This is not a zero" in result.feedback.read_text()
    assert result.attention[0] in result.feedback.read_text()


def test_ungraded_work_is_not_in_the_gradebook(course, results):
    with open_gradebook(course) as gradebook:
        scores = {each.student_id: each.score for each in gradebook.assignment_submissions("ps1")}
    assert scores == {kind: score for kind, (_, score, _) in GRADED.items()}


def test_a_class_shares_its_equal_results_so_that_memory_stays_flat(results):
    assert results["clean"].tasks[0] is results["own module"].tasks[0]


def test_a_damaged_notebook_holds_back_the_others_until_it_is_removed(tmp_path):
    course = make_course(tmp_path)
    second = notebook_of(answer("two", "", "two = 2"), check("check_two", 16, "assert two == 2"))
    nbformat.write(second, course.source("ps1") / "second.ipynb")
    work = {"ps1.ipynb": CLEAN[:99], "second.ipynb": Paper(second, {"two": "two = 1 + 1"})}
    held = grade(course, {"s": work})["s"]
    assert (held.status, held.score) == (SubmissionStatus.TRUNCATED, None)
    assert "There is readable work in second.ipynb" in notes(held)
    assert "submitted/" not in held.feedback.read_text()
    (course.submitted("s", "ps1") / "ps1.ipynb").unlink()
    assert grade(course)["s"].score == 16


def test_a_link_is_never_followed(results):
    assert results["link to the solution"].status is SubmissionStatus.NO_NOTEBOOK


@pytest.mark.parametrize("kind", ["clean", "no metadata or ids", "written answer in a new cell"])
@pytest.mark.usefixtures("results")
def test_a_written_answer_awaits_its_marker(course, kind):
    [written] = (each.tasks[-1] for each in results_in_full(course, "ps1") if each.student == kind)
    assert (written.points, written.answer) == (None, RIGHT["why"])


def test_blank_work_is_told_from_wrong_work(results):
    assert {task.outcome for task in results["blank"].tasks} == {TaskOutcome.NOT_ATTEMPTED}
    assert not results["blank"].awaits_marking
    assert results["wrong"].tasks[0].outcome is TaskOutcome.WRONG


def test_every_graded_notebook_is_valid_and_small(course, results):
    for kind in GRADED:
        path = course.autograded(kind, "ps1") / "ps1.ipynb"
        nbformat.validate(json.loads(path.read_bytes()))
        assert path.stat().st_size < 3 * 2**20
        assert results[kind].feedback.stat().st_size < 20_000
