"""Wrong answers that no known mistake foresees are told something true."""

import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import course_lib as cl
from course_lib import Exercise, Task
from course_lib.teaching import lessons
from course_lib.teaching.judging import Outcome, check, judge

km = np.arange(6.0)  # as if left in the notebook


def exercise(number, name):
    (found,) = (each for each in lessons.content(number).EXERCISES if each.name == name)
    return found


def bare(number, name):
    return replace(exercise(number, name), mistakes=())


MSE, TRIPS, LAGS = bare(2, "my_mse"), bare(0, "long_trip_time"), bare(13, "lags_before")


@pytest.mark.parametrize(
    ("task", "answer", "said"),
    [
        (TRIPS, lambda km, minutes, limit: minutes[km > 4].mean(), "never uses the `limit`"),
        (TRIPS, lambda x, minutes, limit: minutes[km[:5] > limit].mean(), "never uses the `km`"),
        (TRIPS, lambda x, minutes, limit: minutes[0] + km[0] + x[0] + limit, "reads `km` from"),
        (TRIPS, lambda km, minutes, limit: minutes[km >= limit].mean(), "exactly on a limit"),
        (MSE, lambda y, p: np.mean((y - p) ** 2) ** 0.5, "square root of the right one"),
        (MSE, lambda y, p: np.sum((y - p) ** 2), "n times the right one"),
        (MSE, lambda y, p: np.sum((y - p) ** 2) / (len(y) - 1), "by n − 1 in place of n"),
        (MSE, lambda y, p: np.sum((y - p) ** 2) / 3, "by a fixed number"),
        (MSE, lambda y, p: -np.mean((y - p) ** 2), "the wrong sign"),
        (MSE, lambda y, p: np.mean(y**2 - p**2), "squares too early"),
        (MSE, lambda y, p: np.median((y - p) ** 2), "a median where it needs a mean"),
        (MSE, lambda y, p: y[0] > p[0], "gives True or False"),
        (bare(9, "pooled_mse"), lambda e, n: np.sum(e * n / n), "do not change with `sizes`"),
        (bare(9, "pooled_mse"), lambda e, n: np.mean(e * n) > 20, "gives True or False"),
        (bare(12, "mse_interval"), lambda y, p: [cl.mse(y, p)] * 2, "0 for `standard_error`"),
        (LAGS, lambda series, t, memory: series[t - memory : t], "in reverse order"),
        (LAGS, lambda series, t, k: series[t - k + 1 : t + 1][::-1], "is shifted"),
        (bare(1, "fit_line"), lambda x, y: (y[0], np.polyfit(x, y, 1)[0]), "second value is right"),
    ],
)
def test_general_diagnoses(task, answer, said):
    verdict = check(task, answer)
    assert verdict.outcome is Outcome.WRONG
    assert said in f"{verdict.message} {verdict.detail}"


def test_a_missing_condition_is_not_blamed_on_a_comparison():
    def charges_every_yes(y, p, fp, fn):
        yes = p > fp / (fp + fn)
        return (fp * yes.sum() + fn * y[~yes].sum()) / len(y)

    assert check(bare(20, "decision_cost"), charges_every_yes).mistake == "condition_left_out"


def test_the_example_is_small_runs_as_typed_and_fails():
    def answer(y, y_hat):
        return np.mean((y - y_hat) ** 2) + np.sin(y[0])

    verdict = check(MSE, answer)
    call, right = re.search(r"`(my_mse\(.*\))` should give (.*)\.", verdict.message).groups()
    y, y_hat = eval(call, {"np": np, "my_mse": lambda y, y_hat: (y, y_hat)})
    assert len(y) == 2
    assert float(right) == sum((a - b) ** 2 for a, b in zip(y, y_hat, strict=True)) / 2
    assert verdict.detail == f"Yours gives {answer(y, y_hat):.6g}."


def test_a_message_that_vouches_for_other_parts_needs_them_to_be_right():
    corrected = exercise(2, "corrected")
    assert "are right" in check(corrected, {"small": 10.58, "large": 12.4, "keep": "large"}).message
    verdict = check(corrected, {"small": 9.5, "large": 7.0, "keep": "large"})
    assert "are right" not in verdict.message
    assert all(clue in verdict.message for clue in corrected.clues.values())


def test_the_reported_answers_get_the_verdicts_that_they_deserve():
    def interval(y, predicted):
        losses = (y - predicted) ** 2
        return losses.mean() - 2 * losses.std(), losses.mean() + 2 * losses.std()

    assert "divide by √n" in check(exercise(12, "mse_interval"), interval).message
    latest = exercise(17, "latest_rows")
    forwards = check(latest, lambda times, n: np.flatnonzero(times >= np.unique(times)[n]))
    assert "counted from the earliest" in forwards.message
    assert check(latest, lambda times, n: np.where(times >= np.unique(times)[-n])).credit == 1
    objections = exercise(17, "objections")
    assert check(objections, objections.reference() | {"library": None}).credit == 1


def test_an_answer_that_never_ends_on_small_inputs_still_gets_its_verdict(monkeypatch):
    def answer(y, y_hat):
        while len(y) == 2:
            pass
        return np.sum((y - y_hat) ** 2)

    monkeypatch.setattr("course_lib.teaching.checks.calls.PATIENCE_SECONDS", 0.3)
    assert check(MSE, answer).outcome is Outcome.WRONG


ANY_RESULT = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
    max_leaves=5,
)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(ANY_RESULT, min_size=1, max_size=3), st.sampled_from([MSE, bare(1, "fit_line")]))
def test_forged_replies_to_further_trials_earn_nothing_and_break_nothing(results, task):
    verdict = judge(task, {"result": 0}, ask=lambda trial: {"result": results * 40})
    assert (verdict.outcome, verdict.credit) == (Outcome.WRONG, 0)


def test_judging_a_lesson_needs_numpy_alone():
    program = """
import sys
sys.modules |= dict.fromkeys(["IPython", "matplotlib", "pandas", "sklearn", "scipy"])
from course_lib.teaching import judging, lessons
first = [lessons.content(number).EXERCISES for number in lessons.numbers()][0][0]
assert "twice" in judging.check(first, lambda a, b: 2 * first.reference(a, b)).message
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_series_counts_as_a_dict_or_as_a_list_whichever_is_asked_for():
    advice = exercise(3, "advice")
    right = pd.Series(advice.reference())
    assert check(advice, right[::-1]).outcome is Outcome.RIGHT
    assert check(advice, right.set_axis(right.index[::-1])).credit == pytest.approx(1 / 3)
    line = exercise(1, "fit_line")
    assert check(line, lambda x, y: pd.Series(line.reference(x, y), ["b0", "b1"])).credit == 1
    Task("shares", points=1, form={"a": float}).check_visibly({"shares": pd.Series({"a": 0.5})})


def test_a_reference_may_take_any_number_of_arguments():
    def reference(*columns):
        return sum(column.max() for column in columns)

    def probe(answer, rng):
        return [answer(*rng.normal(size=(2, n))) for n in (7, 9, 12)]

    total = Exercise(name="total", reference=reference, probe=probe, section="")
    message = check(total, lambda a, b: 2 * (a.max() + b.max())).message
    assert "twice the right one" in message
    assert "`total(np.array(" in message


def test_a_written_example_serves_where_none_can_be_made_up():
    def answer(columns, train, held_out):
        return abs(
            np.mean(
                held_out.mpg - cl.Linear().fit(train[columns], train.mpg).predict(held_out[columns])
            )
        )

    verdict = check(exercise(4, "rmse_using"), answer)
    # The line 40 - 10 × weight misses by 7 and by -1.
    assert "should give 5." in verdict.message
    assert verdict.detail == "Yours gives 3."


def test_no_example_contradicts_a_value_that_is_called_right():
    def answer(y, a, b):
        differences = (y - a) ** 2 - (y - b) ** 2
        return differences, differences.std() / np.sqrt(len(y))

    verdict = check(bare(12, "paired"), answer)
    assert "second value is right" in verdict.message
    assert "should give" not in verdict.message


def test_words_that_are_no_choice_are_told_so():
    advice = exercise(3, "advice")
    assert "No part has this" in check(advice, advice.reference() | {"west": "stop"}).message


def test_an_argument_that_seldom_moves_a_coarse_result_is_not_called_ignored():
    def answer(first, second, x, y, splits):
        a, b = (cl.cross_validate(m, x, y, cl.HoldOut(0.3, splits)).mse for m in (first, second))
        return float(a < b)

    message = check(exercise(7, "win_share"), answer).message
    assert "should give" in message and "do not change" not in message


def test_the_example_shows_the_nan_that_is_named():
    def answer(training, held_out):
        return np.where(np.isnan(held_out), held_out, np.nanmedian(training))

    verdict = check(exercise(17, "fill_gaps"), answer)
    assert "NaN" in verdict.message
    assert "nan" in verdict.detail


def test_no_example_asks_for_the_stronger_of_two_equal_columns():
    task = replace(exercise(11, "honest_mse"), examples=())
    verdict = check(task, lambda X, y, keep, splits: task.reference(X, y, keep, splits) + X[0, 0])
    assert "should give" in verdict.message
    assert "[1, 1]" not in verdict.detail
