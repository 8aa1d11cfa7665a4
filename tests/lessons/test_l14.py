"""Lesson 14: right answers written another way, and the prose's claims over many seeds."""

import itertools

import numpy as np
import pytest

import course_lib as cl
from course_lib.stats.trees import definition
from tests.lessons.harness import reruns, run


def weighted_mse(x, y, threshold):
    is_left = x <= threshold
    return cl.mse(y, np.where(is_left, y[is_left].mean(), y[~is_left].mean()))


def best_threshold(x, y):
    midpoints = [(a + b) / 2 for a, b in itertools.pairwise(sorted(set(x)))]
    return min(midpoints, key=lambda threshold: weighted_mse(x, y, threshold))


def penguin_masses():
    means = cl.load("penguins").dropna().query("sex == 'female' and species != 'Gentoo'")
    gentoos = cl.load("penguins").dropna().query("sex == 'male' and species == 'Gentoo'")
    return {"Adelie": means["body_mass_g"].mean(), "Gentoo": gentoos["body_mass_g"].mean()}


OTHER_ANSWERS = {
    "weighted_mse": weighted_mse,
    "best_threshold": best_threshold,
    "masses": penguin_masses(),
    "seconds": {"running sums": 0.3, "from scratch": 600},
}


def test_the_first_question_finds_the_cooling():
    found = [best_threshold(lesson.x, lesson.y) for lesson in reruns(14, "x y", 40)]
    assert np.mean(np.abs(np.array(found) - 22) < 1) >= 0.9


def test_linear_leaves_win_at_depth_two_and_both_kinds_overfit():
    def true_errors(depth, leaf):
        tree = cl.RegressionTree(depth, leaf=leaf)
        return np.array([each.office.true_mse(tree.fit(each.x, each.y)) for each in lessons])

    lessons = reruns(14, "office x y", 30)
    deepest = max(run(14, "trees").trees)
    steps, staircase, deep_steps = (true_errors(depth, "constant") for depth in (2, 4, deepest))
    lines, deep_lines = (true_errors(depth, "linear") for depth in (2, deepest))
    assert np.mean((lines < steps) & (lines < deep_lines) & (staircase < deep_steps)) >= 0.9
    assert np.median(lines) < 1.35 * 16


def test_the_best_grouping_is_a_cut_in_the_order_of_the_means():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        labels, y = np.r_[0:5, rng.integers(5, size=25)], rng.normal(size=30)
        groups = [group for size in (1, 2) for group in itertools.combinations(range(5), size)]
        best = min(weighted_mse(np.isin(labels, group), y, 0.5) for group in groups)
        means = np.array([y[labels == label].mean() for label in labels])
        assert weighted_mse(means, y, best_threshold(means, y)) == pytest.approx(best)


def test_useless_predictors_hurt_a_linear_model_more_than_a_small_tree():
    lessons = reruns(14, "before after", 10)
    tree, line = np.transpose([np.subtract(x.every("after"), x.every("before")) for x in lessons])
    assert (tree < line).all()
    assert tree.mean() < 0.5


def test_on_bikes_the_tree_wins_validation_and_the_table_wins_the_test():
    lesson = run(14, "curve predicted")
    past, future, two = lesson.past, lesson.future, lesson.columns
    actual, (by_tree, by_table) = future["bikers"], lesson.every("predicted")
    means = past.groupby(two)["bikers"].mean()
    assert by_table == pytest.approx(future.join(means.rename("mean"), on=two)["mean"].to_numpy())
    table = cl.cross_validate(lesson.model, past[two], past["bikers"], lesson.origins)
    assert [lesson.curve.cv_mse.min() ** 0.5, table.rmse] == pytest.approx([56, 93], abs=0.5)
    assert (lesson.curve.best.depth_, round(lesson.curve.best.n_leaves_, -2)) == (10, 800)
    assert cl.rmse(actual, by_table) == pytest.approx(65, abs=0.5)

    ordinary = (future["holiday"] == 0).to_numpy()
    assert cl.rmse(actual[ordinary], by_tree[ordinary]) == pytest.approx(71, abs=0.5)
    cool_past, cool = (rows["temp"].between(0.3, 0.4).to_numpy() for rows in (past, future))
    assert actual[cool].mean() / past["bikers"][cool_past].mean() == pytest.approx(1.4, abs=0.03)
    assert np.mean(past["day"][cool_past] <= 120) > 0.75
    assert by_tree[cool].mean() < 0.85 * actual[cool].mean()
    raised = by_tree * np.where(future["temp"] <= 0.4, 1.4, 1)
    assert cl.rmse(actual, raised) == pytest.approx(65, abs=0.5)
    assert past["bikers"].mean() == pytest.approx(actual.mean(), rel=0.15)
    assert np.nanmean(table.residuals) > 40

    def errors_of_recent_table(earlier, later):
        recent = earlier.tail(24 * 28)
        return later["bikers"] - lesson.model.fit(recent[two], recent["bikers"]).predict(later[two])

    splits = lesson.origins.split(past)
    validation = np.concatenate(
        [errors_of_recent_table(*(past.iloc[r] for r in s)) for s in splits]
    )
    errors = [validation, errors_of_recent_table(past, future)]
    assert [cl.rmse(each, 0) for each in errors] == pytest.approx([60, 83], abs=0.5)


def test_greed_usually_misses_xor_among_thirty_switches():
    missed = []
    for lesson in reruns(14, "fit", 60):
        *_, two, thirty = lesson.every("fit")
        light = lesson.brightness
        assert two.predict(lesson.switches[:, :2]) == pytest.approx(light)
        missed.append(cl.mse(light, thirty.predict(lesson.switches)) > 0.75 * light.var())
    assert np.mean(missed) >= 0.85


def test_from_scratch_twice_the_rows_is_four_times_the_work(monkeypatch):
    def rows_read(n):
        sides = []
        monkeypatch.setattr(definition, "leaf_rss", lambda y: sides.append(len(y)) or 0)
        list(definition.splits(np.arange(n)[:, None], np.zeros(n), 1))
        return sum(sides)

    assert rows_read(200) / rows_read(100) == pytest.approx(4, rel=0.01)
