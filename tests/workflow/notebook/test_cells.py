import pytest

from course_lib.workflow.notebook.cells import CODE_STUB, TEXT_STUB, is_attempt

STUB = f"x = 1\n{CODE_STUB}"


def answer(kind, source, by_hand):
    marks = {"solution": True, "grade": by_hand}
    return {"cell_type": kind, "source": source, "metadata": {"nbgrader": marks}}


TESTED, MARKED = answer("code", STUB, False), answer("code", STUB, True)
WRITTEN = answer("markdown", TEXT_STUB, True)


@pytest.mark.parametrize("cell", [TESTED, MARKED, WRITTEN])
def test_what_an_editor_changes_is_no_attempt(cell):
    for source in (" \n", cell["source"].replace("\n", "  \n\n") + "\n", "# YOUR CODE HERE"):
        assert not is_attempt(source, cell)
    assert is_attempt(cell["source"] + "\ny = 2", cell)


def test_a_comment_is_an_attempt_only_where_a_person_marks():
    assert not is_attempt(f"# It overfits.\n{STUB}", TESTED)
    assert is_attempt(f"# It overfits.\n{STUB}", MARKED)
    assert is_attempt("# It overfits.", WRITTEN)
