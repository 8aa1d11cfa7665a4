"""The definition is right, and the fast models agree with it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import course_lib as cl
from course_lib.stats.linear.definition import least_squares
from tests.stats import exact

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)


@st.composite
def tables(draw):
    """Columns in any units, near zero or far from it, and from unrelated to much alike."""
    p = draw(st.integers(1, 4))
    n, rng = draw(st.integers(p + 2, 12)), np.random.default_rng(draw(st.integers(0, 999)))
    X = rng.normal(size=(n, p)) + draw(st.sampled_from([0, 1e3])) * rng.normal(size=(n, 1))
    X += draw(st.sampled_from([0, 2000]))
    return X * 10.0 ** rng.integers(-4, 5, p), rng.normal(size=n)


def design_of(X, intercept=True):
    return np.column_stack([np.ones(len(X)), X]) if intercept else X


def parameters_of(model):
    return [model.intercept_, *model.coef_] if model.intercept else model.coef_


def near(fractions):
    return pytest.approx(fractions.astype(float), rel=1e-8, abs=0)


@quick
@given(tables())
def test_the_definition_leaves_residuals_that_no_column_can_explain(table):
    design, y = exact.as_fractions(design_of(table[0])), exact.as_fractions(table[1])
    residuals = y - design @ least_squares(list(design.T), y)
    assert not any(design.T @ residuals)


@quick
@given(tables(), st.booleans())
def test_linear_agrees_whole_or_in_chunks(table, intercept):
    X, y = table
    expected = near(exact.least_squares(exact.as_fractions(design_of(X, intercept)), y))
    assert parameters_of(cl.Linear(intercept).fit(X, y)) == expected
    chunks = [(X[:2], y[:2]), (X[2:], y[2:])]
    assert parameters_of(cl.Linear(intercept).fit_chunks(chunks)) == expected


@quick
@given(tables(), st.sampled_from([0.125, 1, 30]))
def test_ridge_is_least_squares_with_an_extra_row_for_each_coefficient(table, root):
    X, y = table
    p = X.shape[1]
    design = exact.as_fractions(np.vstack([design_of(X), root * np.eye(p, p + 1, 1)]))
    expected = exact.least_squares(design, np.append(y, np.zeros(p)))
    assert parameters_of(cl.Ridge(root**2).fit(X, y)) == near(expected)


@pytest.mark.parametrize("shape", [(700, 60), (12_000, 5)])
def test_linear_agrees_on_tables_that_it_works_in_halves_or_in_blocks(shape):
    rng = np.random.default_rng(0)
    X, y = rng.normal(3, 1, shape), rng.normal(size=shape[0])
    expected = least_squares(list(design_of(X).T), y)
    assert parameters_of(cl.Linear().fit(X, y)) == pytest.approx(expected, abs=1e-10)
