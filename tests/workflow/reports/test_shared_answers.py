import random

from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib.workflow.reports.likeness import CODE_RENAMED, PROSE
from tests.workflow.reports.synthetic_answers import (
    UNUSUAL_CODE,
    add_copies,
    honest_class,
    pairs_shown,
    reworded,
    written,
)


def test_an_honest_class_raises_no_alarm_and_most_copies_are_found():
    answers = honest_class(120, seed=0)
    assert pairs_shown(answers) == set()
    copies, shown = add_copies(answers, seed=0), pairs_shown(answers)
    assert shown <= copies and len(shown) >= 0.75 * len(copies)
    assert all(task == "hand_picking" for task, *_ in copies - shown)


def test_a_ring_does_not_make_its_answer_ordinary():
    chance, answers = random.Random(1), honest_class(60, seed=1)
    text, ring = f"{written(chance)} {written(chance)}", "abcdefghijkl"
    answers["hand_picking"] |= {who: reworded(text, chance, share=0.05) for who in ring}
    assert {who for _, *pair in pairs_shown(answers) for who in pair} == set(ring)


def test_a_group_is_one_author():
    answers = {"out_of_fold": dict.fromkeys("abcdefg", UNUSUAL_CODE[0])}
    assert not pairs_shown(answers, dict.fromkeys("abcdefg", "Red"))
    assert ("out_of_fold", "a", "g") in pairs_shown(answers, dict.fromkeys("abcdef", "Red"))


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text("ab İß#(\n語", max_size=60), st.sampled_from([PROSE, CODE_RENAMED]))
def test_marking_what_is_shared_loses_no_text(text, reading):
    shared = set(list(reading.runs(text))[::7])
    assert "".join(piece for piece, _ in reading.pieces(text, shared)) == text


def test_a_short_answer_that_many_give_is_the_natural_one():
    answers = {"hand_picking": honest_class(400, seed=2)["hand_picking"]}
    stock = "Her MSE understates future error because she cherry picked easy test trips afterwards."
    answers["hand_picking"] |= dict.fromkeys("abcdefgh", stock)
    assert not pairs_shown(answers)
