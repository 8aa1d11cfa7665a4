"""Lesson 00: right answers written another way, and the prose's claims over many seeds."""

import random

import numpy as np
import pytest

from tests.lessons.harness import run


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


def test_the_mean_of_ten_draws_jumps_about_and_that_of_ten_thousand_does_not(draws):
    few, many = draws
    assert (few.shape[1], many.shape[1]) == (10, 10_000)
    assert np.ptp(few.mean(axis=1)) > 3
    assert np.ptp(many.mean(axis=1)) < 0.3


def test_two_draws_in_three_land_between_17_and_23(draws):
    within = np.mean(abs(draws[-1] - 20) < 3, axis=1)
    assert np.allclose(within, 2 / 3, atol=0.04)


def test_flippers_say_more_about_mass_than_bills_do():
    lesson = run(0, "columns mass")
    correlation = lesson.penguins[lesson.columns].corrwith(lesson.mass)
    assert 0 < correlation["bill_length_mm"] < correlation["flipper_length_mm"] - 0.2
