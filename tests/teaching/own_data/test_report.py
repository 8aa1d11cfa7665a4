"""The interval of lesson 17's final test."""

import numpy as np
import pytest
from scipy import stats

from benchmarks import final_test
from course_lib.teaching.own_data import interval


def test_equal_blocks_give_the_t_interval_of_their_averages():
    values = np.random.default_rng(0).normal(size=(4, 4))
    values = np.vstack([values, -values]) + 0.1  # no skew
    averages = values.mean(axis=1)
    expected = stats.t.interval(0.95, 7, averages.mean(), stats.sem(averages))
    assert interval(values.ravel(), np.repeat([*"abcdefgh"], 4)) == pytest.approx(expected, 1e-5)


def test_the_interval_keeps_its_promise_only_when_it_knows_the_groups():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(60), 6)
    covered = []
    for _ in range(200):
        losses = (rng.normal(size=60)[groups] + rng.normal(0, 0.5, 360)) ** 2
        ranges = (interval(losses, blocks) for blocks in (groups, np.arange(360)))
        covered.append([low < 1.25 < high for low, high in ranges])
    by_group, by_row = np.mean(covered, axis=0)
    assert by_row < 0.8 < 0.9 < by_group


@pytest.mark.parametrize(("errors", "rows"), [("normal", 30), ("skewed", 30), ("spiked", 100)])
def test_the_interval_keeps_its_promise_on_small_files(errors, rows):
    assert sum(final_test.misses(final_test.NOISES[errors], rows, repeats=60)) <= 0.1


def test_a_random_walk_is_not_beaten_unless_a_predictor_helps():
    assert final_test.wins_on_a_walk(300, repeats=60) < 0.03
    assert final_test.wins_on_a_walk(300, repeats=20, effect=3) > 0.5
