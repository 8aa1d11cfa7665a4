from pathlib import Path

import pytest

from course_lib.workflow.marking.answers import Answer
from course_lib.workflow.marking.merging import merge
from course_lib.workflow.marking.sheets import SheetRow
from course_lib.workflow.notebook.questions import Question

CODE, EARLIER, GONE = "bbbbbbbbbbbb-cccccc", "bbbbbbbbbbbb-dddddd", "cccccccccccc-cccccc"
ANSWER = Answer("synthetic-1", Question("ps1", "why", "why", 3, "", "", ""), "So.", CODE)


def row(mark, sheet="a", code=CODE, comment=""):
    return SheetRow(Path(sheet), 6, code, mark, comment)


def run(rows, current=None, memory=None, overwrite=False):
    gradebook = {CODE: {} if current is None else {"mark": current}}
    return merge(rows, [ANSWER], gradebook, memory or {}, str, overwrite)


def said(mark, sheet="a", code=CODE):
    return {sheet: {code: {"mark": mark}}}


@pytest.mark.parametrize(
    ("situation", "recorded"),
    [
        pytest.param({"rows": [row(0)]}, 0, id="a zero is a mark"),
        pytest.param({"rows": [row("")], "current": 1}, None, id="a blank changes nothing"),
        pytest.param({"rows": [row(2), row("2,0", "b")]}, 2, id="markers agree"),
        pytest.param({"rows": [row(2)], "current": 1, "memory": said(1)}, 2, id="correction"),
        pytest.param({"rows": [row(2)], "current": 1, "memory": said(2)}, None, id="formgrader"),
        pytest.param({"rows": [row(2)], "current": 1, "overwrite": True}, 2, id="overwrite"),
        pytest.param({"rows": [row(2, code=EARLIER)]}, None, id="mark for replaced work"),
        pytest.param({"rows": [row(2, code=GONE)], "memory": said(2, code=GONE)}, None, id="gone"),
    ],
)
def test_what_is_recorded(situation, recorded):
    merged = run(**situation)
    assert merged.refusals == []
    assert merged.changes.get(CODE, {}).get("mark") == recorded


@pytest.mark.parametrize(
    ("situation", "cause"),
    [
        ({"rows": [row(4)]}, "a, row 6: the mark '4' is outside 0 to 3"),
        ({"rows": [row(1), row(2, "b")]}, "b, row 6: the mark 2 conflicts with 1 in a, row 6"),
        ({"rows": [row(1, comment="x"), row(1, "b", comment="y")]}, "the comment 'y' conflicts"),
        ({"rows": [row(2)], "current": 1}, "conflicts with 1 in the gradebook"),
        ({"rows": [row(2, "b")], "current": 1, "memory": said(1)}, "in the gradebook"),
        ({"rows": [row(2)], "current": 0, "memory": said(1)}, "in the gradebook"),
        ({"rows": [row(2, code="")]}, "no code"),
        ({"rows": [row(2, code=GONE)]}, "no graded answer to this assignment"),
    ],
)
def test_what_is_refused(situation, cause):
    [refusal] = run(**situation).refusals
    assert cause in refusal
