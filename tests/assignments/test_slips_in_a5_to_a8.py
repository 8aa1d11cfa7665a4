"""A slip in a solution loses points, and the feedback is true of it and says where to look."""

import numpy as np
import pytest

from course_lib.teaching.judging import check_in
from course_lib.teaching.plain import is_finite, numbers_in, to_plain
from tests.assignments.test_every_form import CODED, FORMS, cells, exercise, seeds, typed_into

MEDIAN = "np.median(np.square(errors))"
BY_TEST_ERROR = (
    "np.argmin([score(y[is_test] - m.fit(X[work], y[work]).predict(X[is_test])) for m in models])"
)


def reply_to(key, form, right, wrong):
    code, seed = cells(key, form).solution_cell, seeds(form)[0]
    assert right in code
    names = typed_into(key, form, seed, code.replace(right, wrong))
    verdict = check_in(exercise(key, form, seed), names, seed)
    assert verdict.credit < 1
    return verdict.message


@pytest.mark.parametrize(
    ("key", "form", "right", "wrong", "said"),
    [
        # The scores of the made-up rows are worked by hand.
        ("a5-plan", 1, "days % 7 >= 5", "days % 7 > 5", "should score 3.162"),
        ("a5-plan", 2, "np.maximum", "np.minimum", "should score 2."),
        ("a5-worth_modelling", 3, "np.abs(errors)", "errors", "should score 4.6"),
        ("a6-tree_choice", 3, "errors > 0", "errors < 0", "should score 19.25"),
        ("a6-new_van_mse", 3, "np.abs(errors)", "errors", "should score 14.5"),
        ("a8-mended", 3, "p[:, 1]", "p[:, 1] > 0.5", "should score 0.23"),
        ("a5-known_predictors", 1, "now - 6", "now - 7", "For example"),
        ("a5-known_predictors", 3, "np.median(week)", "week[3]", "For example"),
        ("a5-burst", 3, "flow[-10:].sum()", "flow[-10:].mean()", "flow of the last ten days"),
        ("a5-forecast_with_weather", 1, "first = 7", "first = 8", "from position 7 on"),
        ("a6-best_grouping", 0, "len(ranked))", "max(len(ranked) - 1, 2))", "For example"),
        ("a6-best_grouping", 1, "best, weighted_mse(best)", "weighted_mse(best), best", "and then"),
        ("a6-oob_mse", 1, ">= (3)", "> 3", "For example"),
        ("a6-mix", 1, "weights[np.argmin(errors)]", "np.argmin(errors)", "from 0 to 1"),
        ("a7-audit", 1, '~(kept["area_m2"] > 400)', 'kept["area_m2"] <= 400', "a blank fails"),
        ("a7-gain_by_site", 2, "2 * error", "error", "two standard errors"),
        ("a7-predict_minutes", 2, "minutes / 60", "minutes", "in hours"),
        ("a8-call_policy", 0, "p > threshold", "p >= threshold", "strictly above"),
        ("a8-ranges", 1, '/ rounds["predicted"]', '/ rounds["minutes"]', "divided by `predicted`"),
        ("a7-predict_minutes", 0, '"windows"]]', '"windows", "wages"]]', "learns from `wages`"),
        ("a7-predict_minutes", 4, '"minutes"] > 0', '"minutes"] >= 0', "learns from cancelled"),
        ("a7-predict_minutes", 1, ">= 18", "> 18", "set to 150"),
        ("a7-predict_minutes", 0, "return minutes", "return minutes[::-1]", "above the baseline's"),
        ("a8-whom_to_call", 1, "30, 4", "4, 30", "wrong way round"),
        ("a8-whom_to_call", 2, '["hour", ', '["visits", "hour", ', "learns from `visits`"),
        ("a8-whom_to_call", 3, "[:, 1]", "[:, 0]", "less likely to fail"),
        ("a8-whom_to_call", 4, "4) > 2", "4) < 2", "less likely to fail"),
        ("a8-whom_to_call", 0, "30, 4", "30, 30", "its own cost"),
        ("a8-mended", 0, "LogisticRegression())", "LogisticRegression(C=0.98))", "within 0.5%"),
        ("a5-backtest", 3, "len(series) - horizon + 1", "len(series)", "For example"),
        ("a5-backtest", 1, "known - min_train", "known - horizon", "For example"),
        ("a5-worth_modelling", 2, "step=20", "step=200", "step=20)"),
        ("a5-forecast_with_weather", 0, "values[len(used) :]", "values", "more values than"),
        ("a6-oob_mse", 1, "np.average(np.square(errors), weights=weights)", MEDIAN, "For example"),
        ("a7-honest_test", 2, "GroupKFold(5)", "GroupKFold(5, seed=1)", "For example"),
        ("a7-gain_by_site", 3, "np.mean(gains)", "np.median(gains)", "For example"),
        ("a7-predict_minutes", 2, "+ minutes / 60", "+ minutes // 60", "set to 330"),
        ("a8-whom_to_call", 1, '["food", "furniture"]', '["food"]', "cost the same"),
        ("a8-whom_to_call", 3, '"Fri", "Sat"', '"Fri"', "Thu, Fri or Sat"),
        # The steps of the small calls are worked by hand.
        ("a5-backtest", 0, "forecasts[-1]", "forecasts[0]", "`forecast_by_origin` is [8, 3, 10]"),
        ("a5-known_predictors", 1, "now - 6", "now - 7", "`latest_on_that_weekday` is 28"),
        ("a6-best_split", 1, "side.mean()", "np.median(side)", "thresholds` is [2, 4, 3, 6]"),
        ("a6-best_grouping", 0, "[y[labels == name].mean()", "[y[labels == name].sum()", "cut` is"),
        ("a6-oob_mse", 1, ">= (3)", "> 3", "`rows_scored` is [3, 4]"),
        ("a8-whom_to_call", 1, "4) > 2", "4) > 12", "far fewer customers"),
    ],
)
def test_the_reply_points_at_the_slip(key, form, right, wrong, said):
    assert said in reply_to(key, form, right, wrong)


@pytest.mark.parametrize("form", range(len(FORMS["a7-honest_test"])))
def test_only_the_cross_validated_score_may_choose_the_model(form):
    others = [
        "np.argmin(curve.train_mse)",
        BY_TEST_ERROR,
        *["np.argmin(curve.cv_mse)"] * (form > 0),
    ]
    for choice in others:
        reply_to("a7-honest_test", form, "np.argmin(scores)", choice)


@pytest.mark.parametrize("form", [3, 4])
def test_categories_are_ranked_after_the_cap_or_the_logarithm(form):
    code, seed = cells("a6-best_grouping", form).solution_cell, seeds(form)[0]
    code = code.replace("    names = np.unique", "    raw = y\n    names = np.unique")
    names = typed_into("a6-best_grouping", form, seed, code.replace("argsort([y[", "argsort([raw["))
    verdict = check_in(exercise("a6-best_grouping", form, seed), names, seed)
    assert verdict.credit < 1 and "For example" in verdict.message


def test_the_fit_that_the_clue_quotes_is_the_examples():
    hidden = exercise("a5-forecast_with_weather", 0, 0)
    used, degrees, _ = eval(hidden.examples[0])
    table = np.c_[np.ones(14), used[1:-1], used[:-2], degrees[2:]]
    for number in np.linalg.lstsq(table, used[2:])[0]:
        assert f" {number:.4g}" in hidden.clue_for("tomorrow")


def test_a_table_with_tied_splits_is_never_an_example():
    reference = exercise("a6-best_split", 0, 0).reference
    with pytest.raises(ValueError, match="no ties"):
        reference(np.array([[4.0, 7], [0, 6]]), np.array([2.0, -2]), 1)


def test_no_probed_table_has_two_splits_with_the_least_absolute_error():
    def lead_of_the_best(X, y, min_leaf):
        splits = [(y[x <= cut], y[x > cut]) for x in X.T for cut in np.unique(x)[:-1]]
        best, second, *_ = sorted(
            sum(abs(side - side.mean()).sum() for side in sides)
            for sides in splits
            if min(map(len, sides)) >= min_leaf
        )
        return second - best

    probe = exercise("a6-best_split", 1, 0).probe
    for seed in range(20):
        leads = probe(lead_of_the_best, np.random.default_rng(seed))
        assert np.hstack(list(leads.values())).min() > 1e-9, seed


@pytest.mark.parametrize("key", [key for key in CODED if key >= "a5"])
def test_a_value_shows_its_working_and_none_of_its_answer(key):
    for form in range(len(FORMS[key])):
        hidden = exercise(key, form, seeds(form)[0])
        if hidden.probe:
            return
        steps = to_plain(hidden.working())
        assert hidden.exact and 3 <= len(steps) <= 6 and is_finite(steps), form
        graded = [n for n in numbers_in(to_plain(hidden.reference())) if isinstance(n, float)]
        assert not np.isclose(np.c_[graded], numbers_in(steps), rtol=1e-9).any(), form
