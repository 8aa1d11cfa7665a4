"""No form's probe lets a wrong function by, and every form can show a wrong one why."""

import inspect
import linecache
import math
from collections import Counter
from contextlib import nullcontext

import numpy as np
import pytest

import course_lib as cl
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


def every_form_of(keys):
    pairs = [(key, form) for key in keys for form in range(len(FORMS[key]))]
    return pytest.mark.parametrize(("key", "form"), pairs)


def solution(key, form, source=None):
    source = source or cells(key, form).solution_cell
    linecache.cache[key] = (len(source), None, source.splitlines(keepends=True), key)
    names = typed_into(key, form, 0, compile(source, key, "exec"))
    return names[task(key, form).name]


def first_failure(function, calls):
    for call in calls:
        if not same(result_of(function, call.arguments), call.expected, 0.01, 1e-6):
            return call
    return None


def passes(hidden, answer):
    return judge(hidden, hidden.trial(0).run({hidden.name: answer})).outcome is Outcome.RIGHT


@every_form_of(WITH_ONE_RESULT)
def test_no_mutant_of_the_solution_passes_that_is_wrong_on_other_inputs(key, form):
    hidden, right = exercise(key, form, 0), solution(key, form)
    probed, others = (
        record_calls(exercise(key, form, seed).trial(seed), hidden.reference) for seed in range(2)
    )
    witnesses = written_cases(hidden.reference, hidden.examples)
    witnesses += small_cases(hidden.reference, probed)
    witnesses += others

    # Watching for an endless loop slows every line.
    guard = patiently if "while " in cells(key, form).solution_cell else nullcontext
    escaped = []
    with quiet():
        witnesses = [call for call in witnesses if not first_failure(right, [call])]
    for slip, mutant in mutants(right, probed[0].arguments):
        with quiet(), guard(mutant):
            if first_failure(mutant, probed) or not (call := first_failure(mutant, witnesses)):
                continue
            if passes(hidden, mutant):
                shown = call.code or "another student's inputs"
                escaped.append(f"A solution that {slip.words} passes, and fails on {shown}")
    assert not escaped, "\n".join(escaped)


def rows_to_hold_out(rule, count, rarest, fraction):
    """As each form's question words it."""
    nearest = round(count * fraction)
    return {
        "nearest": nearest,
        "at least the share": math.ceil(count * fraction),
        "at least two": max(nearest, 2),
        "as the rarest": round(rarest * fraction),
        "rare ones train": 0 if count < 6 else nearest,
        "capped": min(nearest, rarest),
    }[rule]


def fault_in_splitting(split, rule):
    """The first of the question's demands that a function fails, if any."""
    for counts, fraction in [([4, 8, 20], 0.25), ([9, 5, 6, 7], 0.6), ([31, 3], 0.1), ([7], 0.3)]:
        labels = np.repeat(np.arange(len(counts)) * 2, counts)
        labels = np.random.default_rng(0).permutation(labels)
        sizes = [rows_to_hold_out(rule, count, min(counts), fraction) for count in counts]
        wanted = Counter({2 * place: size for place, size in enumerate(sizes)})
        tests = []
        for seed in (0, *range(6)):
            try:
                train, test = split(labels.copy(), fraction, seed)
                held = Counter(labels[row] for row in test)
            except Exception as error:
                return f"raises {error!r} for counts {counts}, {fraction} and seed {seed}"
            if sorted([*train, *test]) != list(range(len(labels))) or held != wanted:
                return f"holds out other rows than {sizes} of {counts}, for {fraction}"
            tests.append(frozenset(test))
        if tests[0] != tests[1] or (sum(sizes) > 5 and len(set(tests)) < 6):
            return "does not make one split for each seed"
    return None


@every_form_of(["a3-stratified_split"])
def test_no_mutant_passes_that_breaks_the_rules_of_the_split(key, form):
    hidden, right, rule = exercise(key, form, 0), solution(key, form), FORMS[key][form].rule
    assert fault_in_splitting(right, rule) is None
    with quiet():
        escaped = [
            f"A solution that {slip.words} passes, and {fault}"
            for slip, mutant in mutants(right, dict.fromkeys(inspect.signature(right).parameters))
            if passes(hidden, mutant) and (fault := fault_in_splitting(mutant, rule))
        ]
    assert not escaped, "\n".join(escaped)


def kept_by(function, name):
    """What a hidden check keeps from the student, found among the variables that it uses."""
    names = inspect.getclosurevars(function).nonlocals
    helpers = (kept_by(each, name) for each in names.values() if inspect.isfunction(each))
    return names[name] if name in names else next((x for x in helpers if x is not None), None)


def marks_for_minutes(form, past, new, hidden):
    """The question's table of points, as a function of the predictions."""
    rate, allowance = np.where(new.hour < 18, 0.4, 0.6), np.where(new.floor == "carpet", 240, 180)
    wanted = {
        "": lambda minutes: minutes,
        "price": lambda minutes: rate * minutes,
        "finish": lambda minutes: new.hour + minutes / 60,
        "overrun": lambda minutes: minutes - allowance,
        "pair": lambda minutes: np.where(new.days_since_clean > 5, minutes / 2, minutes),
    }[form.wanted]
    real = np.asarray(wanted(kept_by(hidden.properties, "real")))
    timed = past.query("minutes > 0")
    bag = cl.Prepared(cl.Bagging(cl.RegressionTree(max_depth=12, min_leaf=3), n_models=25))
    bag.fit(timed.loc[:, "area_m2":"weather"], timed.minutes)
    baseline, bagged = (
        np.mean((real - wanted(minutes)) ** 2)
        for minutes in (timed.minutes.mean(), bag.predict(new.loc[:, "area_m2":"weather"]))
    )
    limits = np.array([baseline / 2, 0.9 * bagged, 0.8 * bagged])
    return lambda predicted: np.sum(np.mean((real - predicted) ** 2) <= limits)


def marks_for_calls(form, past, new, hidden):
    """The question's table of points, as a function of the decisions."""
    costly = {
        "value": new.value > 60,
        "goods": (new.goods == "food") | (new.goods == "furniture"),
        "distance": new.distance_km > 15,
        "day": new.day.isin(["Thu", "Fri", "Sat"]),
        "local": new.distance_km <= 15,
    }[form.costly]
    failure = np.where(costly, 30, 4)
    risk = kept_by(hidden.properties, "truth") * failure
    baseline = np.where((past.failed == "yes").mean() * failure > 2, 2, risk).sum()
    limits = baseline - np.array([0.1, 0.5, 0.75]) * (baseline - np.minimum(risk, 2).sum())
    return lambda calls: (
        np.isin(calls, [0, 1]).all() * np.sum(np.where(calls, 2, risk).sum() <= limits)
    )


# For each task: its marks, and the name under which its solution keeps the model's predictions.
METHODS = {
    "a7-predict_minutes": (marks_for_minutes, "minutes"),
    "a8-whom_to_call": (marks_for_calls, "p"),
}


def after_the_fit(key, form, past, new):
    """The solution with its model's predictions ready made, since every form fits the same."""
    name = METHODS[key][1]
    fit, line, rest = cells(key, form).solution_cell.partition(f"    {name} = model.predict")
    call, _, rest = rest.partition("\n")
    predicted = solution(key, form, f"{fit}{line}{call}\n    return {name}")(past, new)
    header = fit.partition("\n")[0]
    function = solution(key, form, f"{header}\n    {name} = READY.copy()\n{rest}")
    function.__globals__["READY"] = predicted
    return function


@every_form_of(METHODS)
def test_each_mutant_of_a_method_earns_the_marks_that_the_question_promises(key, form):
    hidden = exercise(key, form, 0)
    past, new = (kept_by(hidden.probe, name) for name in ("past", "new"))
    marks = METHODS[key][0](FORMS[key][form], past, new, hidden)
    right = solution(key, form) if form == PUBLIC else after_the_fit(key, form, past, new)
    earned = set()
    for slip, mutant in [(None, right), *mutants(right, {"past": past, "new": new})]:
        seen = hidden.trial(0).run({hidden.name: mutant})
        if "result" in seen:
            # A result of the wrong form is reported as a finding's key.
            result = np.array([] if isinstance(seen["result"], str) else seen["result"]["answer"])
            due = marks(result) if len(result) == len(new) and result.dtype.kind in "bif" else 0
            assert judge(hidden, seen).credit == pytest.approx(due / 3), slip
            earned.add(due)
    assert earned >= {0, 3}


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
