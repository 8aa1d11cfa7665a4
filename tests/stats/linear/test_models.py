import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import course_lib as cl
from tests.stats import exact


def table(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(3, 1, (n, p)) * rng.uniform(0.5, 5, p)
    return X, X @ rng.normal(size=p) + rng.normal(size=n)


def test_coefficients_are_in_the_units_given():
    line = cl.Linear().fit([10, 20, 30], [[23], [43], [63]])
    assert (line.intercept_, *line.coef_) == pytest.approx((3, 2))


@pytest.mark.filterwarnings("ignore::course_lib.RankWarning")
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(30, 4), (20_000, 6), (700, 150), (8, 20), (60, 130), (1, 2)])
@pytest.mark.parametrize("penalty", [0, 2.5])
def test_agrees_with_scikit_learn(shape, intercept, penalty):
    X, y = table(*shape)
    ours = cl.Ridge(penalty, intercept) if penalty else cl.Linear(intercept)
    theirs = linear_model.Ridge(penalty) if penalty else linear_model.LinearRegression()
    theirs.set_params(fit_intercept=intercept).fit(X, y)
    assert ours.fit(X, y).coef_ == pytest.approx(theirs.coef_, abs=1e-9)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-8)


def test_standardised_ridge_is_ridge_after_a_scaler():
    X, y = table(30, 4)
    expected = make_pipeline(StandardScaler(), linear_model.Ridge(7)).fit(X, y).predict(X)
    assert cl.Ridge(7, standardize=True).fit(X, y).predict(X) == pytest.approx(expected)


def quintic_with_huge_residuals():
    x = np.arange(21.0)
    X = x[:, None] ** np.arange(1, 6)
    sixth_difference = np.convolve((-1) ** np.arange(15), [1, -6, 15, -20, 15, -6, 1])
    return X, 1 + X.sum(axis=1) + 1e6 * sixth_difference  # which no quintic can follow


def test_nearly_dependent_columns_and_huge_residuals_keep_nine_digits():
    fit = cl.Linear().fit(*quintic_with_huge_residuals())
    assert [fit.intercept_, *fit.coef_] == pytest.approx(np.ones(6), rel=1e-9)


def test_trending_columns_match_exact_arithmetic():
    rng = np.random.default_rng(1)
    year = np.arange(1950.0, 1970)
    X = year[:, None] * [1, 300, 0.02, 7] + rng.normal(size=(20, 4)) * [0, 1, 1e-4, 0.1]
    y = rng.normal(size=20)
    expected = exact.least_squares(exact.as_fractions(np.c_[np.ones(20), X]), y).astype(float)
    fit = cl.Linear().fit(X, y)
    assert [fit.intercept_, *fit.coef_] == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("n", [30, 1000])
def test_units_and_origin_do_not_change_the_fit(n):
    X, y = table(n, 3)
    moved = X.round() * [1e-170, 1e170, 1] + [0, 0, 1.7e9]
    expected = cl.Linear().fit(X.round(), y).predict(X.round())
    assert cl.Linear().fit(moved, y).predict(moved) == pytest.approx(expected, abs=1e-5)


def test_dependent_columns_get_the_shortest_coefficients_and_one_warning():
    celsius, y = np.random.default_rng(0).normal(size=(2, 30))
    X = np.column_stack([celsius, 1.8 * celsius + 1e6, np.full(30, 0.1)])
    with pytest.warns(cl.RankWarning, match="constant, or follows from other") as caught:
        fit = cl.Linear().fit(X, y)
    slope = np.polyfit(celsius, y, 1)[0]
    assert fit.coef_ == pytest.approx(slope * np.array([1, 1.8, 0]) / (1 + 1.8**2))
    assert len(caught) == 1


def test_dependent_columns_in_wildly_different_units_still_fit():
    X, y = table(30, 2)
    wild = np.column_stack([X[:, 0] * 1e9, X[:, 0] * 3e9, X[:, 1] * 1e-9])
    with pytest.warns(cl.RankWarning):
        assert cl.Linear().fit(wild, y).predict(wild) == pytest.approx(
            cl.Linear().fit(X, y).predict(X)
        )


@pytest.mark.parametrize("model", [cl.Linear(), cl.Linear(False), cl.Ridge(3)], ids=repr)
@pytest.mark.parametrize("size", [1, 7, 600])
def test_chunks_give_the_fit_to_all_rows(model, size):
    X, y = table(700, 3)
    chunks = ((X[i : i + size], y[i : i + size]) for i in range(0, 701, size))
    fit = cl.fresh_copy(model).fit_chunks(chunks)
    assert fit.predict(X) == pytest.approx(cl.fresh_copy(model).fit(X, y).predict(X), abs=1e-9)


def test_chunks_are_matched_by_column_name():
    X, y = table(20, 2)
    X = pd.DataFrame(X, columns=["a", "b"])
    fit = cl.Linear().fit_chunks([(X[:10], y[:10]), (X[10:][["b", "a"]], y[10:])])
    assert fit.coef_ == pytest.approx(cl.Linear().fit(X, y).coef_)


def test_chunks_take_memory_that_does_not_grow():
    def peak(chunks):
        tracemalloc.start()
        cl.Linear().fit_chunks(table(1000, 5, seed) for seed in range(chunks))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(200) < 1.5 * peak(5)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cl.Ridge(-1).fit([1, 2], [1, 2]), "penalty must be"),
        (lambda: cl.Linear(3).fit([1, 2], [1, 2]), "True or False"),
        (lambda: cl.Linear().fit([1, 2], [1]), "X has 2 and y has 1"),
        (lambda: cl.Linear().fit_chunks([]), "no rows"),
        (lambda: cl.Linear().fit_chunks([np.ones((2, 2))]), "must be a pair"),
    ],
)
def test_mistakes_are_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


@pytest.mark.parametrize("pieces", [1, 3, 21])
def test_chunks_keep_nine_digits_too(pieces):
    X, y = quintic_with_huge_residuals()
    chunks = zip(np.array_split(X, pieces), np.array_split(y, pieces), strict=True)
    fit = cl.Linear().fit_chunks(chunks)
    assert [fit.intercept_, *fit.coef_] == pytest.approx(np.ones(6), rel=1e-9)


@pytest.mark.parametrize("gap", [1e-6, 1e-9, 1e-12])
def test_rounding_in_chunks_is_far_below_a_standard_error(gap):
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, 300))
    X, y = np.c_[a, b, a + b + gap * c], a + noise
    right = exact.least_squares(exact.as_fractions(np.c_[np.ones(300), X]), y).astype(float)
    fit = cl.Linear().fit_chunks(zip(np.split(X, 6), np.split(y, 6), strict=True))
    standard_error = 1 / gap / 300**0.5
    assert fit.coef_ == pytest.approx(right[1:], abs=standard_error * 2e-15 / gap)


@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_chunks_in_units_whose_squares_are_out_of_range(unit):
    X, y = quintic_with_huge_residuals()
    assert cl.Linear().fit_chunks([(X * unit, y)]).coef_ * unit == pytest.approx(1, rel=1e-4)


def test_a_wide_table_with_a_repeated_row_gets_the_shortest_fit():
    X, y = table(20, 80)
    X[1] = X[0]
    with pytest.warns(cl.RankWarning):
        fit = cl.Linear().fit(X, y)
    assert fit.coef_ == pytest.approx(np.linalg.pinv(X - X.mean(axis=0), 1e-10) @ y)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda X, y: cl.Linear().fit(X, y),
        lambda X, y: cl.cross_validate(cl.Prepared(cl.Linear()), X, y, 3),
        lambda X, y: cl.Bagging(cl.Linear(), 5).fit(X, y),
        lambda X, y: cl.Average([cl.Linear()], "learnt").fit(X, y),
        lambda X, y: make_pipeline(StandardScaler(), cl.Linear()).fit(X, y),
    ],
)
def test_the_rank_warning_comes_once_and_names_the_callers_line(attempt):
    with pytest.warns(cl.RankWarning, match="more coefficients") as caught:
        attempt(*table(9, 60))
    assert [(w.filename, w.lineno) for w in caught] == [(__file__, attempt.__code__.co_firstlineno)]
