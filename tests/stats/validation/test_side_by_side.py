"""Folds side by side give the plain loop's answers, random numbers, warnings and errors."""
# ruff: noqa: NPY002

import math
import multiprocessing
import threading
import warnings

import joblib
import numpy as np
import pytest
import sklearn
from joblib.externals.loky import get_reusable_executor
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.random_projection import GaussianRandomProjection

import course_lib as cl
from course_lib.stats.validation.shortcuts import ensemble_loops, side_by_side

X = np.random.default_rng(0).normal(size=(63, 3))
Y = X[:, 0] + X[:, 1] ** 2


@pytest.fixture(autouse=True)
def on_main_thread(monkeypatch):
    """Makes any job count as large, and notes where each fold was fitted."""
    places, plain = [], side_by_side.refit_loop

    def noting(*arguments):
        for predictions in plain(*arguments):
            places.append(threading.current_thread() is threading.main_thread())
            yield predictions

    monkeypatch.setattr(side_by_side, "refit_loop", noting)
    monkeypatch.setattr(ensemble_loops, "LEAST_WORK", 0)
    monkeypatch.setattr(ensemble_loops, "FEWEST_CELLS", 0)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    return places


def outcome(model, shortcut, X=X, y=Y, cv=5, **options):
    np.random.seed(3)
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        filters = list(warnings.filters)
        try:
            found = cl.cross_validate(model, X, y, cv, shortcut=shortcut, **options)
            found = found.residuals.tolist()
        except ValueError as error:
            found = str(error), error.__notes__
        assert warnings.filters == filters
    return found, [str(each.message) for each in heard], np.random.normal(size=3).tolist()


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (RandomForestRegressor(4), {}),
        (ExtraTreesRegressor(3), {}),
        (RandomForestRegressor(2), {"cv": 20}),
        (RandomForestRegressor(4, random_state=1), {}),
        (GradientBoostingRegressor(n_estimators=4), {}),
        (cl.Prepared(make_pipeline(StandardScaler(), RandomForestRegressor(3))), {}),
        (RandomForestClassifier(4), {"y": Y > 1, "loss": "brier"}),
    ],
)
def test_no_fold_needs_the_plain_loop(model, options, on_main_thread):
    assert outcome(model, True, **options) == outcome(model, False, **options)
    assert on_main_thread and not any(on_main_thread)


@pytest.mark.parametrize(
    "model",
    [
        GradientBoostingRegressor(n_estimators=4, subsample=0.5),
        GradientBoostingRegressor(n_estimators=30, n_iter_no_change=1, learning_rate=1),
        make_pipeline(GaussianRandomProjection(1), RandomForestRegressor(3)),
    ],
)
def test_folds_may_draw_unequal_amounts_of_random_numbers(model):
    assert outcome(model, True) == outcome(model, False)


def test_a_warning_in_a_later_fold_is_given_as_ever():
    model = make_pipeline(SimpleImputer(), RandomForestRegressor(3))
    gaps = X.copy()
    gaps[:-1, 2] = np.nan  # The last fold's training rows have no value in this column.
    given = {"X": gaps, "cv": cl.KFold(5, shuffle=False)}
    found = outcome(model, True, **given)
    assert found[1] and found == outcome(model, False, **given)


def test_an_error_in_a_later_fold_is_raised_as_ever():
    model = GradientBoostingRegressor(n_estimators=2)
    rows, gaps = np.arange(30), X.copy()
    gaps[62, 0] = np.nan
    given = {"X": gaps, "cv": [(rows + start, rows[:2] + 30 + start) for start in (0, 9, 31, 5)]}
    found = outcome(model, True, **given)
    assert "fold 3" in found[0][1][0] and found == outcome(model, False, **given)


def test_scikit_learns_settings_reach_the_threads(on_main_thread):
    by_name = make_column_transformer(("passthrough", ["x0"]))
    model = make_pipeline(StandardScaler(), by_name, RandomForestRegressor(2))
    with sklearn.config_context(transform_output="pandas"):
        assert outcome(model, True) == outcome(model, False)
    assert on_main_thread and not any(on_main_thread)


@pytest.fixture
def processes_pay(monkeypatch):
    monkeypatch.setattr(side_by_side, "WORTH_PROCESSES", 0)
    yield
    get_reusable_executor().shutdown()


def test_a_histogram_booster_gives_the_same_in_processes(processes_pay, on_main_thread):
    model = HistGradientBoostingRegressor(max_iter=5, min_samples_leaf=3, max_features=0.5)
    assert outcome(model, True) == outcome(model, False)
    assert not on_main_thread

    gaps = X.copy()
    gaps[:-1, 2] = np.nan
    given = {"X": gaps, "cv": cl.KFold(5, shuffle=False)}
    found = outcome(make_pipeline(SimpleImputer(), model), True, **given)
    assert found[1] and found == outcome(make_pipeline(SimpleImputer(), model), False, **given)


def test_a_quick_job_starts_no_process(monkeypatch, on_main_thread):
    monkeypatch.setattr(side_by_side, "WORTH_PROCESSES", math.inf)
    monkeypatch.setattr(multiprocessing, "active_children", list)
    cl.cross_validate(HistGradientBoostingRegressor(max_iter=2), X, Y, 3)
    assert on_main_thread == [True] * 3


class OwnForest(RandomForestRegressor):
    pass


@pytest.mark.parametrize(
    "model",
    [
        OwnForest(2),
        RandomForestRegressor(2, n_jobs=2),
        make_pipeline(FunctionTransformer(lambda X: X), RandomForestRegressor(2)),
    ],
)
def test_a_users_own_code_stays_off_threads(model, on_main_thread):
    cl.cross_validate(model, X, Y, 3)
    assert not on_main_thread
