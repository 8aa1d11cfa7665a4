"""Lesson 00: right answers written another way, and the prose's claims over many seeds."""

import random

import nbformat
import numpy as np
import pytest

from course_lib.teaching import progress_log
from course_lib.teaching.guide import Lesson
from course_lib.teaching.judging import check
from course_lib.teaching.lessons.l00 import DEAL
from course_lib.workflow import materials
from tests.lessons.harness import reruns, run


def deal(n, k, seed):
    first = random.Random(seed).sample(range(n), k)
    return first, [row for row in range(n) if row not in first]


OTHER_ANSWERS = {
    "average_miss": lambda promised, actual: sum(abs(promised - actual)) / len(actual),
    "long_trip_time": lambda km, minutes, limit: np.average(minutes, weights=km > limit),
    "deal": deal,
}


@pytest.fixture(scope="module")
def draws():
    """A hundred tries at each end of the explorer's slider."""
    explorer = run(0, "explore_n").explore_n
    ends = min(explorer.values), max(explorer.values)
    return [np.array([explorer(n=n, seed=seed).times for seed in range(100)]) for n in ends]


def test_the_mean_of_ten_draws_varies_and_that_of_ten_thousand_does_not(draws):
    few, many = draws
    assert (few.shape[1], many.shape[1]) == (10, 10_000)
    assert np.ptp(few.mean(axis=1)) > 3
    assert np.ptp(many.mean(axis=1)) < 0.3


def test_two_draws_in_three_land_between_17_and_23(draws):
    within = np.mean(abs(draws[-1] - 20) < 3, axis=1)
    assert np.allclose(within, 2 / 3, atol=0.04)


def test_flippers_say_more_about_mass_than_bills_do():
    lesson = run(0, "labels mass")
    correlation = lesson.penguins[list(lesson.labels)].corrwith(lesson.mass)
    assert 0 < correlation["bill_length_mm"] < correlation["flipper_length_mm"] - 0.2


def test_the_means_of_a_hundred_evenings_differ_by_several_minutes():
    assert all(np.ptp(lesson.means) > 3 for lesson in reruns(0, "means", 20))


def test_the_demonstration_names_its_mistake_and_is_no_try_of_the_learners(
    tmp_path, monkeypatch, capsys
):
    cells = nbformat.read(materials.lesson_notebooks()[0], 4).cells
    demonstration = next(cell.source for cell in cells if "lesson.check(" in cell.source)
    (tmp_path / progress_log.LOG_NAME).touch()
    monkeypatch.chdir(tmp_path)
    names = vars(run(0, "promised actual")) | {"lesson": Lesson(0)}

    exec(demonstration, names)
    assert "cancel the late ones" in capsys.readouterr().out
    assert progress_log.best_outcomes(tmp_path) == {}

    exec("lesson.check('average_miss')", names)
    assert "Hint 1" not in capsys.readouterr().out  # A second wrong try would bring one.
    assert progress_log.best_outcomes(tmp_path) == {(0, "average_miss"): "wrong"}


def test_deals_that_look_alike_get_words_that_fit_each():
    def from_one(n, k, seed):
        return np.split(np.random.default_rng(seed).permutation(np.arange(1, n)), [k])

    def overlapping(n, k, seed):
        order = np.random.default_rng(seed).permutation(n)
        return order[:k], order[: n - k]

    assert "all of 0 to `n - 1`" in check(DEAL, from_one).message
    assert "must not overlap" in check(DEAL, overlapping).message
