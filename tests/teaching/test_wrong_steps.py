"""Leak-free answers to lessons 18 and 19 that stray from the recipe are told at which step."""

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, OrdinalEncoder, StandardScaler

import course_lib as cl
from course_lib.teaching.judging import Outcome, check
from course_lib.teaching.lessons import l18, l19

MEDIAN, SCALER, RIDGE = SimpleImputer(strategy="median"), StandardScaler(), Ridge(10)
ONE_HOT = OneHotEncoder(handle_unknown="ignore")


def named(exercise, answer):
    verdict = check(exercise, answer)
    return "right" if verdict.outcome is Outcome.RIGHT else verdict.mistake


def ridge(steps=(MEDIAN, SCALER), numbers=("km", "kg"), text=(ONE_HOT, ["vehicle"]), model=RIDGE):
    prepare = make_column_transformer((make_pipeline(*steps), list(numbers)), text)
    return lambda X, y, folds: cross_val_predict(make_pipeline(prepare, model), X, y, cv=folds)


@pytest.mark.parametrize(
    ("fault", "answer"),
    [
        ("right", ridge(steps=(MEDIAN, StandardScaler(with_mean=False)), numbers=("kg", "km"))),
        ("other_model", ridge(model=Lasso(10))),
        ("other_settings", ridge(model=Ridge())),
        ("number_missing", ridge(numbers=["km"])),
        ("vehicle_missing", ridge(text=(OrdinalEncoder(), ["vehicle"]))),
        ("extra_columns", ridge(text=(ONE_HOT, ["vehicle", "customer"]))),
        ("filled_with_the_mean", ridge(steps=(SimpleImputer(), SCALER), model=Ridge())),
        ("other_fill", ridge(steps=(SimpleImputer(strategy="constant"), SCALER))),
        ("scaled_before_filling", ridge(steps=(SCALER, MEDIAN))),
        ("not_standardised", ridge(steps=(MEDIAN, MinMaxScaler()))),
        ("other_rows", lambda X, y, folds: ridge()(X, y, [(a[1:], b) for a, b in folds])),
        ("stored_wrongly", lambda X, y, folds: y - ridge()(X, y, folds)),
        ("not_one_per_row", lambda X, y, folds: cl.rmse(y, ridge()(X, y, folds))),
    ],
)
def test_the_ridge_pipeline(fault, answer):
    assert named(l18.RIDGE_PREDICTIONS, answer) == fault


def nested(scaler=SCALER, grid=(3, 30), weights="uniform", **changes):
    pipeline = Pipeline([("s", scaler), ("m", KNeighborsRegressor(weights=weights))])
    options = {"cv": 3, "scoring": "neg_mean_squared_error"} | changes
    search = GridSearchCV(pipeline, {"m__n_neighbors": grid}, **options)
    return lambda X, y, folds: cross_val_predict(search, X, y, cv=folds)


def searched_by_hand(X, y, folds):
    predicted = np.zeros(len(y))
    models = [make_pipeline(SCALER, KNeighborsRegressor(k)) for k in (3, 30)]
    for train, test in folds:
        options = {"cv": 3, "scoring": "neg_mean_squared_error"}
        scores = [cross_val_score(each, X[train], y[train], **options).mean() for each in models]
        predicted[test] = models[np.argmax(scores)].fit(X[train], y[train]).predict(X[test])
    return predicted


@pytest.mark.parametrize(
    ("fault", "answer"),
    [
        ("right", nested(cv=KFold(3), grid=np.array([30, 3]))),
        ("right", searched_by_hand),
        ("other_scoring", nested(scoring=None)),
        ("other_inner_folds", nested(cv=None)),
        ("other_inner_folds", nested(cv=cl.KFold(3))),
        ("other_grid", nested(grid=[3])),
        ("lost_the_scaler", nested(scaler=MinMaxScaler())),
        ("other_settings", nested(weights="distance")),
    ],
)
def test_the_nested_search(fault, answer):
    assert named(l18.NESTED_PREDICTIONS, answer) == fault


def oversampled(copies=4, k=5, before=(), dtype=float, folds_done=None, **settings):
    def answer(X, y, folds):
        p = np.zeros(len(y), dtype)
        for train, test in folds[:folds_done]:
            rows = np.repeat(train, np.where(y[train], copies, 1))
            model = make_pipeline(*before, SelectKBest(k=k), LogisticRegression(**settings))
            p[test] = model.fit(X[rows], y[rows]).predict_proba(X[test])[:, 1]
        return p

    return answer


def selected_before_copying(X, y, folds):
    p = np.zeros(len(y))
    for train, test in folds:
        kept = SelectKBest(k=5).fit(X[train], y[train]).transform(X)
        rows = np.repeat(train, 1 + 3 * y[train])
        p[test] = LogisticRegression().fit(kept[rows], y[rows]).predict_proba(kept[test])[:, 1]
    return p


@pytest.mark.parametrize(
    ("fault", "answer"),
    [
        ("right", oversampled(max_iter=1000)),
        ("other_copies", oversampled(copies=5)),
        ("other_selector", oversampled(k=10)),
        ("extra_step", oversampled(before=[SCALER])),
        ("other_settings", oversampled(copies=1, class_weight="balanced")),
        ("other_settings", oversampled(C=100)),
        ("stored_wrongly", oversampled(dtype=int)),
        ("not_every_fold", oversampled(folds_done=1)),
        ("selected_before_copying", selected_before_copying),
    ],
)
def test_the_oversampling(fault, answer):
    assert named(l19.HONEST_PROBABILITIES, answer) == fault
