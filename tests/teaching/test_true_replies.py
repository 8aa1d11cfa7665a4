"""A reply says only what the results prove, and always leaves something to go on."""

from dataclasses import replace

import numpy as np
import pytest

from course_lib import Exercise, Mistake
from course_lib.teaching.checks.calls import Call, steps_of
from course_lib.teaching.judging import Outcome, check

SCORES = Exercise(
    name="scores",
    reference=lambda: {"train": 17.46912345, "test": 21.98765432},
    mistakes=[Mistake(lambda: {"train": 17.46912345, "test": 40.0123456}, "Refitted.")],
    clues={"": "Each is an MSE."},
    working=lambda: {"rows fitted": 48, "first prediction": np.float64(3.25)},
    exact=True,
    section="",
)


@pytest.mark.parametrize("train", [17.46912345, np.float32(17.46912345), 17.47, 17.46, 17.5])
def test_an_exact_value_may_be_rounded(train):
    assert check(SCORES, {"train": train, "test": 21.98765432}).outcome is Outcome.RIGHT


def test_another_method_that_lands_close_is_not_right():
    answer = {"train": 17.52519301, "test": 21.99}
    verdict = check(SCORES, answer)
    assert (verdict.outcome, verdict.credit) == (Outcome.WRONG, 0.9)
    assert "“train”" in verdict.message and "“test”" not in verdict.message
    assert check(replace(SCORES, exact=False), answer).outcome is Outcome.RIGHT


def test_a_near_part_is_named_beside_a_wrong_one():
    verdict = check(SCORES, {"train": 17.52519301, "test": 3.0})
    assert "“train”, `scores` is within 0.5%" in verdict.message and verdict.credit == 0.5


def test_the_public_editions_result_also_gets_the_working():
    def public_solution():
        return {"train": 1.5, "test": 2.5}

    verdict = check(
        replace(SCORES, mistakes=[Mistake(public_solution, "Public.")]), public_solution()
    )
    assert verdict.message.startswith("Public.") and "rows fitted" in verdict.message


@pytest.mark.parametrize(("test", "is_named"), [(40.0123456, 1), (40.0, 1), (40.1098765, 0)])
def test_a_mistake_is_not_named_for_being_near(test, is_named):
    verdict = check(SCORES, {"train": 17.46912345, "test": test})
    assert ("Refitted." in verdict.message) == is_named


def test_an_unexplained_value_gets_the_working_and_each_clue_once():
    message = check(SCORES, {"train": 1.23456789, "test": 2.3456789}).message
    assert message.count("Each is an MSE.") == 1
    assert "rows fitted = 48; first prediction = 3.25" in message


def test_a_value_is_not_called_half_by_chance():
    assert "half" in check(SCORES, {"train": 17.46912345 / 2, "test": 22.0}).message
    assert "half" not in check(SCORES, {"train": 8.74123456, "test": 22.0}).message


def test_no_relation_is_read_into_0_and_1():
    slope = Exercise(name="slope", reference=lambda: 1.0, section="")
    assert check(slope, 0.0).message == "`slope` is 0, which is not right."


def test_right_numbers_with_a_wrong_choice_get_no_working():
    task = replace(SCORES, reference=lambda: {"mse": 2.5, "keep": "small"}, mistakes=())
    assert "rows fitted" not in check(task, {"mse": 2.5, "keep": "large"}).message
    assert "rows fitted" in check(task, {"mse": 3.1, "keep": "large"}).message


def test_the_steps_shown_are_not_the_arguments_again():
    def gap(pair):
        first, second = pair
        sizes = np.abs(first - second)
        return sizes.mean()

    task = Exercise(
        name="gap",
        reference=gap,
        probe=lambda f, rng: [f(tuple(rng.normal(size=(2, n)))) for n in (7, 9)],
        examples=["(np.array([1.0, 5]), np.array([2.0, 2]))"],
        section="",
    )
    message = check(task, lambda pair: np.cos(gap(pair))).message
    assert message.endswith("On the way to that, `sizes` is [1, 3].")


def test_a_loops_counter_is_no_step_even_where_it_equals_an_argument():
    def last_block(values, size):
        for start in range(0, len(values), size):
            total = values[start : start + size].sum()
        return total / size

    call = Call({"values": np.array([1.0, 2, 3, 4]), "size": 2}, 3.5)
    assert steps_of(last_block, call) == {"total": [3, 7]}


def blend(y, a, b, w):
    return float(np.mean(y - (w * a + (1 - w) * b)))


BLEND = Exercise(
    name="blend",
    reference=blend,
    probe=lambda f, rng: [f(*rng.normal(size=(3, n)), rng.random()) for n in (7, 9, 12)],
    examples=["np.array([4.0, 8]), np.array([2.0, 2]), np.array([6.0, 2]), 0.5"],
    section="",
)


def test_a_lost_bracket_is_not_called_a_particular_sign():
    message = check(BLEND, lambda y, a, b, w: np.mean(y - w * a + (1 - w) * b)).message
    assert "a sign wrong" in message and "where it needs `" not in message


def test_a_crash_comes_with_a_call_that_shows_it():
    verdict = check(BLEND, lambda y, a, b, w: y[99] + a + b + w)
    assert "should give 3. Yours stops on that too." in verdict.sequel
    assert verdict.message.endswith(verdict.sequel)
    only_on_many = check(BLEND, lambda y, a, b, w: blend(y, a, b, w) + [0, 0, 0][len(y)])
    assert only_on_many.problem and "stops on that" not in only_on_many.message


def test_no_result_on_one_small_call_does_not_spoil_the_rest():
    def answer(y, a, b, w):
        return None if len(y) == 3 else 2 * blend(y, a, b, w)

    assert "twice the right one" in check(BLEND, answer).message


def test_a_wrong_word_beside_right_numbers_is_shown():
    task = Exercise(
        name="verdict",
        reference=lambda gain: [gain, "new" if gain > 1 else "unclear"],
        probe=lambda f, rng: [f(gain) for gain in (0.5, 2.5)],
        examples=["0.25"],
        section="",
    )
    assert "should give [0.25, 'unclear']" in check(task, lambda gain: [gain, "new"]).message


def test_trying_slips_prints_nothing_on_the_terminal(capfd):
    def slope(x, y):
        z = (x - x.mean()) / np.sqrt(np.mean((x - x.mean()) ** 2))
        return np.linalg.lstsq(np.column_stack([z, z**0]), y)[0][0]

    task = Exercise(
        name="slope",
        reference=slope,
        probe=lambda f, rng: [f(*rng.normal(size=(2, n))) for n in (7, 9, 12)],
        section="",
    )
    assert check(task, lambda x, y: np.cos(slope(x, y))).outcome is Outcome.WRONG
    assert capfd.readouterr() == ("", "")
