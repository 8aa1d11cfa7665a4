import numpy as np
import pytest

from course_lib.teaching.own_data import Range


@pytest.mark.parametrize(("n", "rank"), [(9, 9), (10, 10), (19, 18), (20, 19), (99, 90), (100, 91)])
def test_the_margin_is_the_error_of_the_conformal_rank(n, rank):
    errors = np.random.default_rng(n).permutation(n) + 1.0
    assert Range.from_errors(errors * (-1) ** np.arange(n)).margin == rank


@pytest.mark.parametrize("n", [9, 15, 60])
def test_skewed_errors_are_covered_as_often_as_promised(n):
    draws = np.random.default_rng(0).exponential(size=(2000, n))
    covered = np.mean([1 - np.exp(-Range.from_errors(errors).margin) for errors in draws])
    assert 0.895 < covered < 0.905 + 1 / (n + 1)


@pytest.mark.parametrize("n", [9, 60])
def test_the_report_says_how_far_one_files_coverage_can_be_from_the_promise(n):
    draws = np.random.default_rng(0).exponential(size=(2000, n))
    covered = np.array([1 - np.exp(-Range.from_errors(errors).margin) for errors in draws])
    reach = Range.from_errors(draws[0])
    low, high = reach.likely_coverage()
    assert [np.mean(covered < low), np.mean(covered > high)] == pytest.approx([0.025] * 2, abs=0.01)
    assert f"{low:.0%} to {high:.0%}" in reach.in_words()


def test_too_few_rows_give_no_range():
    reach = Range.from_errors(np.arange(8))
    assert reach.around(12.5) == "12.5"
    assert "needs 9 test rows" in reach.in_words()


def test_nothing_is_promised_for_the_future():
    assert "should" not in Range(2.0, rows=50).in_words(time="date")
