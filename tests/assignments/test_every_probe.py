"""The public forms' probes let no wrong function by, and every form can show a wrong one why."""

import linecache

import numpy as np
import pytest

from course_lib.teaching.checks.calls import patiently, record_calls, result_of
from course_lib.teaching.checks.changes import in_another_order
from course_lib.teaching.checks.mutants import mutants
from course_lib.teaching.checks.small_cases import small_cases, written_cases
from course_lib.teaching.judging import Outcome, check, judge
from course_lib.teaching.plain import is_finite, same
from course_lib.teaching.probing import quiet
from tests.assignments.test_every_form import (
    CODED,
    FORMS,
    PUBLIC,
    cells,
    exercise,
    task,
    typed_into,
)

FUNCTIONS = [key for key in CODED if task(key, PUBLIC).example]
# Several results are right, so a mutant's other result need not be wrong.
OPEN_ENDED = ("stratified_split", "predict_minutes", "whom_to_call")
WITH_ONE_RESULT = [key for key in FUNCTIONS if key[3:] not in OPEN_ENDED]


def solution(key, form):
    source = cells(key, form).solution_cell
    linecache.cache[key] = (len(source), None, source.splitlines(keepends=True), key)
    names = typed_into(key, form, 0, compile(source, key, "exec"))
    return names[task(key, form).name]


@pytest.mark.parametrize("key", WITH_ONE_RESULT)
def test_no_mutant_of_the_solution_passes_that_is_wrong_on_other_inputs(key):
    hidden, right = exercise(key, PUBLIC, 0), solution(key, PUBLIC)
    probed, *others = (
        record_calls(exercise(key, PUBLIC, seed).trial(seed), hidden.reference) for seed in range(3)
    )
    witnesses = [call for calls in others for call in calls]
    witnesses += written_cases(hidden.reference, hidden.examples)
    witnesses += small_cases(hidden.reference, probed)

    def first_failure(function, calls):
        for call in calls:
            if not same(result_of(function, call.arguments), call.expected, 0.01, 1e-6):
                return call
        return None

    escaped = []
    with quiet():
        witnesses = [call for call in witnesses if not first_failure(right, [call])]
    for slip, mutant in mutants(right, probed[0].arguments):
        with quiet(), patiently(mutant):
            if first_failure(mutant, probed):
                continue
            verdict = judge(hidden, hidden.trial(0).run({hidden.name: mutant}))
            if verdict.outcome is Outcome.RIGHT and (call := first_failure(mutant, witnesses)):
                escaped.append(f"A solution that {slip.words} passes, and fails on {call.code}")
    assert not escaped, "\n".join(escaped)


@pytest.mark.parametrize("key", WITH_ONE_RESULT)
def test_every_form_has_a_small_call_to_show(key):
    for form in range(len(FORMS[key])):
        hidden, right = exercise(key, form, 0), solution(key, form)
        written = written_cases(hidden.reference, hidden.examples)
        for case in written:
            assert case.expected is not None and is_finite(case.expected), form
            assert same(result_of(right, case.arguments), case.expected, 1e-6), form
        calls = record_calls(hidden.trial(0), hidden.reference)
        made_up = [] if hidden.properties or written else small_cases(hidden.reference, calls)
        assert written or made_up, form
        for case in made_up:
            got = result_of(right, case.arguments)
            assert same(got, case.expected, 1e-6) or in_another_order(got, case.expected), (
                form,
                case.code,
                got,
                case.expected,
            )


@pytest.mark.parametrize("key", ["a2-learning_curve", "a5-backtest", "a5-known_predictors"])
def test_graded_feedback_shows_the_authors_example(key):
    hidden, right = exercise(key, PUBLIC, 0), solution(key, PUBLIC)
    verdict = check(hidden, lambda *given: np.cos(right(*given)))
    assert f"{hidden.name}({hidden.examples[0]})" in verdict.message
