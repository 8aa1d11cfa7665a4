"""Believable slips in a1 to a4 that no mutant makes: each loses points and is located."""

import numpy as np
import pytest

from course_lib.teaching.checks.calls import record_calls
from course_lib.teaching.checks.small_cases import small_cases
from course_lib.teaching.judging import Outcome, check
from tests.assignments.test_every_form import (
    CODED,
    FAMILIES,
    FORMS,
    cells,
    exercise,
    seeds,
    task,
    verdict_on,
)
from tests.assignments.test_every_probe import every_form_of, solution

VALUES = [key for key in CODED if key < "a5" and not task(key, 0).example]
WORSE = "score(y, first) > score(y, second)"
SHARE = "round(len(rows) * test_fraction)"
# The task, its form, a piece of the solution, and what stands in its place.
SLIPS = [
    ("a1-best_intercept", 0, "y - slope * x", "abs(y - slope * x)"),
    ("a1-best_intercept", 3, "np.mean(", "(lambda left: abs(np.mean(left)))("),
    ("a1-best_intercept", 1, ">=", ">"),
    ("a1-best_intercept", 2, " > ", " >= "),
    ("a1-gain", 0, "return 1 - cl.mse(y_test, predicted) / cl.mse(y_test, baseline)",
     "return max(0, 1 - cl.mse(y_test, predicted) / cl.mse(y_test, baseline))"),
    ("a2-error_parts", 1, "y.min(), y.max()", "None, y.max()"),
    ("a2-error_parts", 1, "y.min(), y.max()", "y.min(), None"),
    ("a2-upset_rate", 0, WORSE,
     "np.sum(((y - first) ** 2 - (y - second) ** 2)[: len(y) // size * size]) > 0"),
    ("a2-upset_rate", 1, WORSE, WORSE.replace("score", "cl.mae")),
    ("a2-upset_rate", 2, WORSE, WORSE.replace("score", "cl.mse")),
    ("a2-upset_rate", 3, "count * size", "None"),
    ("a3-stratified_split", 0, SHARE, f"max(1, {SHARE})"),
    ("a3-stratified_split", 1, "int(np.ceil(", "1 + int(np.floor("),
    ("a3-stratified_split", 3, "round(rarest *", "round(3 *"),
    ("a3-out_of_fold", 1, "y[train].min(), y[train].max()", "None, y[train].max()"),
    ("a3-out_of_fold", 1, "y[train].min(), y[train].max()", "y[train].min(), None"),
    ("a3-out_of_fold", 3, "y[train].mean()", "y.mean()"),
    ("a4-picking_mse", 0, "np.unique(fold)", "range(len(np.unique(fold)))"),
    ("a4-machine_mse", 3, "len(own)", "np.sum(machine == m)"),
]  # fmt: skip


def with_a_slip(key, form, right, wrong):
    source = cells(key, form).solution_cell
    assert right in source
    return solution(key, form, source.replace(right, wrong))


@pytest.mark.parametrize(("key", "form", "right", "wrong"), SLIPS)
def test_a_slip_loses_points_and_is_shown_a_call_to_try(key, form, right, wrong):
    for seed in seeds(form):
        verdict = check(exercise(key, form, seed), with_a_slip(key, form, right, wrong), seed)
        assert verdict.outcome is Outcome.WRONG, seed
        assert "should give" in verdict.message or "should have" in verdict.message, seed


@pytest.mark.parametrize(
    ("key", "right", "wrong", "name"),
    [
        ("a3-out_of_fold", "np.zeros(len(y))", "np.zeros_like(y)", "cut_to_whole_numbers"),
        ("a3-stratified_split", "rng(seed)", "rng(seed or None)", "unseeded"),
    ],
)
def test_a_slip_that_shows_only_on_some_inputs_is_named(key, right, wrong, name):
    assert check(exercise(key, 0, 0), with_a_slip(key, 0, right, wrong)).mistake == name


@every_form_of(VALUES)
def test_each_part_of_a_value_has_a_clue_of_its_own(key, form):
    hidden = exercise(key, form, seeds(form)[0])
    right = hidden.reference()
    parts = hidden.properties(right) if hidden.properties else right
    clues = [hidden.clue_for(label) for label in (parts if isinstance(parts, dict) else [""])]
    assert all(clues)
    assert len(set(clues)) == len(clues)


@pytest.mark.parametrize("key", [key for key in CODED if key < "a5" and key not in VALUES])
def test_every_function_has_a_clue(key):
    for form in range(len(FORMS[key])):
        assert exercise(key, form, seeds(form)[0]).clue_for("")


@pytest.mark.parametrize(
    ("key", "form", "step"),
    [
        ("a1-best_intercept", 1, "the mean of [14, 10, 3]"),
        ("a1-gain", 0, "predict [6, 7, 14], for a test MSE of 7."),
        ("a1-gain", 1, "predict [4.5, 4.5, 4.5], for a test MAE of 5.5."),
        ("a2-learning_curve", 1, "predict [4.8, 7.1, 9.4, 11.7] for them, and score 1.9 "),
        ("a2-learning_curve", 3, "baseline predicts 6 "),
        ("a2-error_parts", 0, "predict [-3.7, 2.9, 13.9]"),
        ("a2-error_parts", 1, "predict [1, 2.9, 8]"),
        ("a3-out_of_fold", 0, "rows [0, 1, 3, 4], and predict [5.25, 5.25]"),
        ("a3-out_of_fold", 2, "between 6 and 10"),
        ("a3-out_of_fold", 6, "fitted to should be 2."),
        ("a4-machine_mse", 0, "`usual` of [5, 11, 7.4], and be predicted as [5, 11, 7.4]"),
        ("a4-machine_mse", 3, "`usual` of [5, 7.4, 7.4], and be predicted as [5, 11, 11]"),
    ],
)
def test_a_clues_steps_are_those_worked_by_hand(key, form, step):
    assert step in exercise(key, form, seeds(form)[0]).clue_for("")


@every_form_of(["a2-upset_rate"])
def test_the_boxes_that_the_clue_lists_are_the_solutions(key, form):
    boxes = np.array(FAMILIES[key].module.PAIRS[FORMS[key][form].boxes])
    for misses in np.random.default_rng(0).uniform(0, 2, (20, 2, 7)):
        first, second = misses if FORMS[key][form].score == "MAE" else misses**2
        upsets = (first - second)[boxes].sum(axis=1) * (first - second).sum() < 0
        assert solution(key, form)(np.zeros(7), *misses, 2) == pytest.approx(upsets.mean())


def test_the_sd_of_the_misses_does_not_pass_for_their_rmse():
    # This student's misses have a mean so near 0 that the two agree to four figures.
    source = cells("a4-oven", 0).solution_cell
    source = source.replace("cl.rmse(y_test, predicted)", "np.std(y_test - predicted)")
    assert verdict_on("a4-oven", 0, 7, source).mistake == "gave_sd"


@every_form_of(["a3-stratified_split"])
def test_the_split_that_the_clue_describes_is_the_solutions(key, form):
    counts, held = FAMILIES[key].module.WORKED[FORMS[key][form].rule]
    labels = np.repeat(range(4), counts)
    _, test = solution(key, form)(labels, 0.25, 0)
    assert np.bincount(labels[test], minlength=4).tolist() == held


@pytest.mark.parametrize(
    ("key", "is_possible"),
    [
        ("a1-gain", lambda X_train, **_: len(X_train) > X_train.shape[1]),
        ("a4-picking_mse", lambda fold, **_: len(set(fold)) > 1),
        (
            "a3-left_out_predictions",
            lambda residual=0, hat=0, x=0, **_: (
                np.allclose(np.dot(hat, hat), hat) and np.allclose(np.dot(residual, x), 0)
            ),
        ),
    ],
)
def test_no_made_up_call_breaks_the_questions_assumptions(key, is_possible):
    for form in range(len(FORMS[key])):
        hidden = exercise(key, form, 0)
        for case in small_cases(hidden.reference, record_calls(hidden.trial(0), hidden.reference)):
            assert is_possible(**case.arguments), (form, case.code)
