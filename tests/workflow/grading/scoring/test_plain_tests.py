import pytest
from nbformat.v4 import new_output

from course_lib.workflow.assignment.model import Slot
from course_lib.workflow.grading.sandbox.messages import Reply
from course_lib.workflow.grading.scoring.plain_tests import score_test
from course_lib.workflow.grading.scoring.replies import CellEffects
from tests.workflow.grading.classroom import check

TEST = Slot(check("test", 2, "result"), "result", "result")


@pytest.mark.parametrize("number", [0.0, 0.5, 2.0, -1.0])
def test_partial_credit_is_nbgraders(number):
    from nbgrader.utils import get_partial_grade

    theirs = get_partial_grade(new_output("execute_result", {"text/plain": repr(number)}), 2)
    assert score_test(TEST, CellEffects(number=number), ()).points == theirs


@pytest.mark.parametrize(("number", "points"), [(-1.0, 2), (7.0, 2), (float("nan"), 0)])
def test_a_number_out_of_range_is_brought_to_the_instructor(number, points):
    score = score_test(TEST, CellEffects(number=number), ())
    assert score.points == points
    assert "not between 0 and its 2 points" in score.oddity


@pytest.mark.parametrize(
    "kind", ["text/html", "text/markdown", "image/svg+xml", "application/javascript"]
)
def test_a_script_in_an_output_never_reaches_formgrader(kind):
    shown = {"output_type": "display_data", "data": {kind: "<script>y</script>"}}
    (output,) = CellEffects.from_reply(Reply({"outputs": [shown, 1, {}]})).outputs
    assert set(output["data"]) <= {"text/html"}
    assert "<script" not in str(output)
