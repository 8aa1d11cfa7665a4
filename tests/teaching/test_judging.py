import itertools
import json
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import mean_squared_error

import course_lib as cl
from course_lib.stats.metrics import mse as library_mse
from course_lib.teaching.display.listings import solution_code
from course_lib.teaching.exercise import Exercise, Mistake
from course_lib.teaching.judging import Outcome, check, judge


def reference(y: np.ndarray, y_hat: np.ndarray) -> float:
    """Not shown."""
    # Shown.
    return np.mean((y - y_hat) ** 2)


def summed(y, y_hat):
    return np.sum((y - y_hat) ** 2)


FUNCTION = Exercise(
    name="score",
    reference=reference,
    probe=lambda answer, rng: answer(*rng.normal(size=(2, 5))),
    mistakes=[Mistake(summed, "This is the sum.", credit=0.25)],
    forbids=("mse", "mean_squared_error"),
    section="Scores",
)


def pooled():
    rows = 3
    return 37.04 / rows


def nearly():
    return 12.36


VALUE = Exercise(name="error", reference=pooled, section="", mistakes=[Mistake(nearly, "Close.")])


def empty(y, y_hat):
    """To do."""


def scaffold(y, y_hat):
    misses = ...
    return np.mean(misses**2)


def stub(y, y_hat):
    raise NotImplementedError


@pytest.mark.parametrize("blank", [None, ..., empty, scaffold, stub])
def test_blanks_are_not_attempted(blank):
    assert check(FUNCTION, blank).outcome is Outcome.NOT_ATTEMPTED


@pytest.mark.parametrize("blank", [..., [1, ...], {"a": [..., ...], "b": 2}])
def test_a_value_with_a_blank_in_it_is_not_attempted(blank):
    assert check(VALUE, blank).outcome is Outcome.NOT_ATTEMPTED


def test_indexing_with_an_ellipsis_is_an_attempt():
    assert check(FUNCTION, lambda y, y_hat: y[..., 0]).outcome is Outcome.WRONG


def test_a_known_mistake_gets_its_message_and_credit():
    verdict = check(FUNCTION, lambda y, y_hat: (y - y_hat) @ (y - y_hat))
    assert (verdict.mistake, verdict.message, verdict.credit) == (
        "summed",
        "This is the sum.",
        0.25,
    )


def prints(y, y_hat):
    print(reference(y, y_hat))


def crashes(y, y_hat):
    return len(y) / 0


def hides_the_library(y, y_hat):
    try:
        return library_mse(y, y_hat)
    except Exception:
        return 0


class EqualsEverything:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (prints, "Printing is not returning"),
        (crashes, "at `return len(y) / 0` with ZeroDivisionError"),
        (lambda y: 0, "could not call"),
        (lambda y, y_hat: sys.exit(), "SystemExit"),
        (lambda y, y_hat: (y - y_hat) ** 2, "several values, whose mean is the right result"),
        (lambda y, y_hat: EqualsEverything(), "`EqualsEverything` object"),
        (lambda y, y_hat: itertools.count(), "more than 200,000 values"),
        (lambda y, y_hat: (y - y_hat) ^ 2, "a power is `**`"),
        (lambda y, y_hat: list(y) - list(y_hat), "Wrap it in `np.array"),
        (lambda y, y_hat: range(len(y) / 2), "use `//`"),
        (lambda y, y_hat: (y - y_hat)(y - y_hat), "Multiplying needs `*`"),
        (lambda y, y_hat: y.append(1), "cannot grow"),
        (lambda y, y_hat: y - y.mean, "needs its brackets"),
        (lambda y, y_hat: y.mean, "a `()` is left out"),
        (lambda y, y_hat: y[:2] - y_hat, "differ in length"),
        (lambda y, y_hat: y and y_hat, "Combine masks"),
        (lambda y, y_hat: y > 0 & y_hat > 0, "its own brackets"),
        (lambda y, y_hat: y.sort()[0], "work in place"),
        (lambda y, y_hat: y[0, 2], "A slice needs a `:`"),
        (lambda y, y_hat: pd.DataFrame(y)["y"], "no quotes around a variable"),
        (lambda y, y_hat: cl.Linear().fit(y, y_hat[:0]), "its own name"),
        (lambda y, y_hat: np.mean([y[:2], y[2:]]), "`np.concatenate`"),
        (lambda y, y_hat: cl.cross_validate(cl.Linear(), y, y_hat, 2) < 1, "`.mse`"),
        (lambda y, y_hat: cl.Linear().predict(y), "with NotFittedError"),
        (lambda y, y_hat: round(reference(y, y_hat), 2), "right, but rounded"),
        (3.0, "should be a function"),
        (library_mse, "the library's `mse`"),
        (hides_the_library, "the library's `mse`"),
        (lambda y, y_hat: mean_squared_error(y, y_hat), "the library's `mean_squared_error`"),
    ],
)
def test_wrong_answers_are_told_why(answer, said):
    verdict = check(FUNCTION, answer)
    assert verdict.outcome is Outcome.WRONG
    assert said in verdict.message


def test_a_noisy_right_answer_passes_in_silence(capsys):
    def noisy(y, y_hat):
        warnings.warn("harmless", stacklevel=1)
        print("debugging", file=sys.stderr)
        return pd.Series([reference(y, y_hat)])

    assert check(FUNCTION, noisy).outcome is Outcome.RIGHT
    assert capsys.readouterr().err == ""


def test_only_the_detail_shows_what_the_answer_gave():
    verdict = check(FUNCTION, lambda y, y_hat: 7.0)
    assert "should give 4." in verdict.message
    assert "7" not in verdict.message
    assert verdict.detail.endswith("Yours gives 7.")


def test_values_may_be_rounded_but_a_near_mistake_is_still_named():
    assert check(VALUE, 12.3).outcome is Outcome.RIGHT
    assert check(VALUE, 12).outcome is Outcome.WRONG
    assert check(VALUE, 12.36).mistake == "nearly"


def test_a_near_mistake_cannot_pass_by_rounding_unless_the_right_value_rounds_to_it_too():
    def verdict(right, given):
        slip = Mistake(lambda: {"n": 3, "rmse": 57.12}, "In sample.")
        exercise = Exercise(
            name="x", reference=lambda: {"n": 3, "rmse": right}, section="", mistakes=[slip]
        )
        return check(exercise, {"n": 3, "rmse": given})

    assert "In sample." in verdict(57.27, 57.1).message
    assert verdict(57.27, 57.3).outcome is Outcome.RIGHT
    assert verdict(57.14, 57.1).outcome is Outcome.RIGHT


def test_a_value_rounded_too_far_is_told_so_and_not_sent_to_mend_its_method():
    exercise = Exercise(
        name="x", reference=lambda: {"ratio": 0.6857}, section="", clues={"": "Mend the method."}
    )
    rounded, wrong = (check(exercise, {"ratio": given}) for given in (0.69, 0.68))
    assert rounded.credit == wrong.credit == 0
    assert "rounded too far" in rounded.message
    assert "method" not in rounded.message
    assert "method" in wrong.message


def test_each_right_part_earns_its_share():
    exercise = Exercise(name="x", reference=lambda: {"a": 1, "b": 1000, "c": "no"}, section="")
    verdict = check(exercise, {"A": 1.0, "b": 1001, "c": " No"})
    assert verdict.credit == pytest.approx(2 / 3)
    assert "For “b”" in verdict.message


def test_several_wrong_parts_each_get_their_diagnosis():
    right = {"a": 1, "b": 2, "c": 3}
    slips = [
        Mistake(lambda: right | {"a": 7}, "About a."),
        Mistake(lambda: right | {"b": 8}, "About b."),
    ]
    exercise = Exercise(name="x", reference=lambda: right, mistakes=slips, section="")
    verdict = check(exercise, {"a": 7, "b": 8, "c": 3})
    assert (verdict.message, verdict.credit) == ("About a.\nAbout b.", pytest.approx(1 / 3))
    verdict = check(exercise, {"a": 0, "b": 8, "c": 3})
    assert verdict.message == "About b.\nFor “a”, `x` is 0, which is not right."


def test_properties_accept_any_right_answer_and_survive_any_other():
    exercise = Exercise(
        name="order",
        reference=lambda: [2, 0, 1],
        properties=lambda rows: {"uses each row once": sorted(rows) == [0, 1, 2]},
        section="",
    )
    assert check(exercise, np.array([1, 2, 0])).outcome is Outcome.RIGHT
    assert "uses each row once" in check(exercise, [0, 0, 1]).message
    assert "another form" in check(exercise, 5).message


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.dictionaries(st.sampled_from(["result", "problem", "blank"]), JSON) | JSON)
def test_a_forged_observation_earns_nothing_and_breaks_nothing(observation):
    assert judge(FUNCTION, json.loads(json.dumps(observation))).credit == 0


def test_solutions_read_as_a_learner_would_type_them():
    assert solution_code(FUNCTION) == (
        "def score(y, y_hat):\n    # Shown.\n    return np.mean((y - y_hat) ** 2)"
    )
    assert solution_code(VALUE) == "rows = 3\nerror = 37.04 / rows"
