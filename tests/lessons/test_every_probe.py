"""Each lesson's probes let no wrong function by, and its checks refuse no right answer's form."""

import numpy as np
import pandas as pd
import pytest

from course_lib.teaching import lessons
from course_lib.teaching.checks.calls import patiently, record_calls, result_of
from course_lib.teaching.checks.mutants import mutants
from course_lib.teaching.checks.small_cases import small_cases, written_cases
from course_lib.teaching.judging import Outcome, check, judge
from course_lib.teaching.plain import is_finite, same
from course_lib.teaching.probing import quiet

EXERCISES = {
    f"l{number:02d}-{exercise.name}": exercise
    for number in lessons.numbers()
    for exercise in lessons.content(number).EXERCISES
}
FUNCTIONS = {name: exercise for name, exercise in EXERCISES.items() if exercise.probe}
# Where several results are right, a mutant's other result need not be wrong.
WITH_ONE_RESULT = {name: each for name, each in FUNCTIONS.items() if not each.properties}
# The lesson leaves open whether a model exactly one standard error away is within it.
LEFT_OPEN = {"one_se_choice": "exactly on a limit"}
# Any two rows make a good example of an MSE. `paired` accepts either `ddof`, so a small written
# call could contradict a standard error that passes.
MADE_UP = ("my_mse", "paired")


def for_each(exercises):
    return pytest.mark.parametrize("exercise", exercises.values(), ids=exercises)


@for_each(FUNCTIONS)
def test_the_probe_varies_every_argument(exercise):
    calls = [call.arguments for call in record_calls(exercise.trial(), exercise.reference)]
    assert [name for name in calls[0] if len({repr(call[name]) for call in calls}) == 1] == []


@for_each(WITH_ONE_RESULT)
def test_no_mutant_passes_that_is_wrong_on_other_inputs(exercise):
    probed, *others = (record_calls(exercise.trial(seed), exercise.reference) for seed in range(3))
    witnesses = [call for calls in others for call in calls]
    if exercise.tolerance <= 1e-6:  # Slack admits conventions that part ways on a few rows.
        witnesses += small_cases(exercise.reference, probed)

    def first_failure(mutant, calls, tolerance):
        for call in calls:
            if not same(result_of(mutant, call.arguments), call.expected, tolerance, 1e-6):
                return call
        return None

    escaped = []
    for slip, mutant in mutants(exercise.reference, probed[0].arguments):
        with quiet(), patiently(mutant):
            left_open = exercise.name in LEFT_OPEN and LEFT_OPEN[exercise.name] in slip.words
            if left_open or first_failure(mutant, probed, 0.02):
                continue
            verdict = judge(exercise, exercise.trial().run({exercise.name: mutant}))
            if verdict.outcome is Outcome.RIGHT and (
                call := first_failure(mutant, witnesses, 0.01)
            ):
                escaped.append(f"A solution that {slip.words} passes, and fails on {call}")
    assert not escaped, "\n".join(escaped)


@for_each({name: each for name, each in WITH_ONE_RESULT.items() if each.name not in MADE_UP})
def test_a_call_to_work_by_hand_is_written_out(exercise):
    """A made-up call can shrink until it shows nothing: one slope, or only missing values."""
    results = [case.expected for case in written_cases(exercise.reference, exercise.examples)]
    assert results
    assert all(result is not None and is_finite(result) for result in results)


@for_each(WITH_ONE_RESULT)
def test_an_unexplained_result_gets_a_clue(exercise):
    """A failing call shows that something is wrong, and the clue says which steps to print."""
    assert exercise.clue_for("")


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        (
            "l00-long_trip_time",
            lambda km, minutes, limit: minutes[km > limit].sum() / len(km),
            "number of all the trips",
        ),
        (
            "l05-average_parts",
            lambda table, truth, noise_sd: (
                np.mean((table.mean(0) - truth) ** 2),
                table.mean(0).var(),
                np.mean((table - truth) ** 2) + noise_sd**2,
            ),
            "noise_sd=3)` should give [5, 4, 18]",
        ),
        ("l13-lags_before", lambda series, t, memory: series[memory - 1 : t][::-1], "t=6"),
        (
            "l21-conformal_margin",
            lambda y, y_hat, percent: np.sort(abs(y - y_hat))[-(-percent * len(y) // 100)],
            "`k` is 2",
        ),
    ],
)
def test_a_reply_shows_the_step_that_went_wrong(name, answer, words):
    verdict = check(EXERCISES[name], answer)
    assert words in f"{verdict.message} {verdict.detail}"


def in_form(form, result):
    if isinstance(result, dict):
        return {label: in_form(form, value) for label, value in result.items()}
    if isinstance(result, tuple):
        return tuple(in_form(form, value) for value in result)
    has_one_form = isinstance(result, str) or hasattr(result, "predict")
    return result if has_one_form else form(np.asarray(result))


FORMS = {
    "float32": lambda array: array.astype(np.float32),
    "a Series": lambda array: pd.Series(np.atleast_1d(array), index=np.arange(array.size) + 7),
    "an array": np.atleast_1d,
    "from np.where": lambda array: (array,) if array.ndim else array,
    "plain Python": np.ndarray.tolist,
}


@for_each(EXERCISES)
def test_a_right_answer_is_right_in_any_form(exercise):
    for name, form in FORMS.items():

        def answer(*given, form=form):
            return in_form(form, exercise.reference(*given))

        assert check(exercise, exercise.answer_from(answer)).outcome is Outcome.RIGHT, name
