"""A step fitted outside the folds is named, and a sound answer passes, however each is spelt."""

import cloudpickle
import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFE, SelectKBest, f_regression
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    RandomizedSearchCV,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler, scale
from sklearn.utils import resample

from course_lib.teaching.exercise import Exercise
from course_lib.teaching.judging import judge
from course_lib.teaching.leakage import LEAKS, out_of_fold

FOLDS = list(KFold(2, shuffle=True, random_state=0).split(range(90)))
ALPHAS = {"alpha": [0.01, 100]}


def probe(answer, rng, yes_or_no=False):
    X = pd.DataFrame(rng.normal(size=(90, 6)), columns=list("abcdef"), index=range(200, 110, -1))
    y = X.a + rng.normal(0, 0.3, 90)
    X.loc[X.index[::7], "b"] = np.nan
    if yes_or_no:
        X, y = X.fillna(0).to_numpy(), (y > y.quantile(0.75)).to_numpy(int)
    return out_of_fold(answer, X, y, FOLDS, rng)


def cv(*steps):
    return lambda X, y, folds: cross_val_predict(make_pipeline(*steps), X, y, cv=folds)


def first(step, *rest):
    return lambda X, y, folds: cv(*rest, Ridge())(step(X, y), y, folds)


def filled(answer):
    return lambda X, y, folds: answer(X.fillna(0), y, folds)


def loop(predict):
    def answer(X, y, folds):
        predicted = np.zeros(len(y))
        for train, test in folds:
            predicted[test] = predict(X, y, train, test)
        return predicted

    return answer


class OwnScaler(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.sd_ = X.std()
        return self

    def transform(self, X):
        return X / self.sd_


def in_pandas(X, y, train, test):
    X = X.fillna(X.iloc[train].median()) / X.iloc[train].std()
    return Ridge().fit(X.iloc[train], y.iloc[train]).predict(X)[test]


def scaler_fitted_again(X, y, train, test):
    model = Ridge().fit(StandardScaler().fit_transform(X.iloc[train]), y.iloc[train])
    return model.predict(StandardScaler().fit_transform(X.iloc[test]))


def fitted_first_and_cloned(X, y, folds):
    model = make_pipeline(SimpleImputer(), Ridge())
    return cross_val_predict(clone(model.fit(X, y)), X, y, cv=folds)


def then_a_final_fit(answer):
    def with_it(X, y, folds):
        predicted = answer(X, y, folds)
        make_pipeline(SimpleImputer(), Ridge()).fit(X, y)
        return predicted

    return with_it


def best_of(search):
    return filled(lambda X, y, folds: cv(search.fit(X, y).best_estimator_)(X, y, folds))


def chosen_by_hand(X, y, folds):
    best = max(map(Ridge, ALPHAS["alpha"]), key=lambda m: cross_val_score(m, X, y, cv=2).mean())
    return cv(best)(X, y, folds)


columns = make_column_transformer((SimpleImputer(), ["a", "b"]))
search = GridSearchCV(Ridge(), ALPHAS, cv=2)
whole = Pipeline([("scale", StandardScaler()), ("ridge", Ridge())])
SPELLINGS = {
    "": [
        cv(SimpleImputer(), StandardScaler(), SelectKBest(f_regression, k=2), Ridge()),
        cv(columns, RandomForestRegressor(3)),
        cv(SimpleImputer(), StandardScaler(), RidgeCV([1, 2], cv=2)),
        filled(cv(OwnScaler(), KNeighborsRegressor())),
        filled(cv(GridSearchCV(whole, {"ridge__alpha": [1, 9]}, cv=2))),
        first(lambda X, y: PolynomialFeatures().fit_transform(X.fillna(0))),
        loop(in_pandas),
        fitted_first_and_cloned,
        then_a_final_fit(cv(SimpleImputer(), Ridge())),
    ],
    "imputer_outside": [
        first(SimpleImputer(strategy="median").fit_transform),
        first(lambda X, y: pd.DataFrame(KNNImputer().fit(X).transform(X))),
        first(columns.fit_transform, StandardScaler()),
        first(make_pipeline(SimpleImputer(), StandardScaler()).fit_transform),
    ],
    "scaler_outside": [
        first(StandardScaler().fit_transform, SimpleImputer()),
        first(MinMaxScaler().set_output(transform="pandas").fit_transform, SimpleImputer()),
        first(OwnScaler().fit_transform, SimpleImputer()),
        filled(cv(StandardScaler(), search)),
    ],
    "selector_outside": [
        filled(first(SelectKBest(f_regression, k=3).fit_transform)),
        filled(first(lambda X, y: X.loc[:, RFE(Ridge()).fit(X, y).support_])),
    ],
    "step_outside": [filled(first(PCA(2).fit_transform))],
    "search_outside": [best_of(search), best_of(RandomizedSearchCV(Ridge(), ALPHAS, n_iter=2))],
    "model_outside": [
        lambda X, y, folds: make_pipeline(SimpleImputer(), Ridge()).fit(X, y).predict(X),
        filled(loop(lambda X, y, train, test: Ridge().fit(X, y).predict(X.iloc[test]))),
    ],
    "predictors_leak": [
        first(lambda X, y: X.fillna(X.median())),
        first(lambda X, y: (X - X.mean()) / X.std(), SimpleImputer()),
        first(lambda X, y: scale(X), SimpleImputer()),
        filled(loop(scaler_fitted_again)),
        then_a_final_fit(first(lambda X, y: X.fillna(X.mean()))),
    ],
    "target_leaks": [
        filled(first(lambda X, y: X[X.corrwith(y).abs().nlargest(3).index])),
        filled(chosen_by_hand),
    ],
    "in_fold_order": [
        lambda X, y, folds: np.concatenate([in_pandas(X, y, *split) for split in folds])
    ],
    "not_repeatable": [lambda X, y, folds: np.random.default_rng().normal(size=90)],
}


def leak_in(result):
    return result if isinstance(result, str) else ""


@pytest.mark.parametrize(
    ("leak", "answer"), [(leak, each) for leak, answers in SPELLINGS.items() for each in answers]
)
def test_each_spelling_gets_its_name(leak, answer):
    assert leak_in(probe(answer, np.random.default_rng(0))) == leak


def mixed_probe(answer):
    rng = np.random.default_rng(0)
    towns = np.where(np.arange(90) % 9, rng.choice(list("abc"), 90), np.arange(90).astype(str))
    X = pd.DataFrame({"town": towns, "rooms": rng.integers(1, 6, 90)}, index=range(200, 110, -1))
    return out_of_fold(answer, X, X.rooms + rng.normal(size=90), FOLDS, rng)


@pytest.mark.parametrize(
    ("leak", "step"),
    [
        ("", lambda X, y: pd.get_dummies(X)),
        ("", lambda X, y: pd.get_dummies(X.astype("category"), drop_first=True)),
        ("", lambda X, y: X.assign(town=pd.factorize(X.town)[0])),
        ("predictors_leak", lambda X, y: X.assign(town=X.town.map(X.town.value_counts()))),
        ("predictors_leak", lambda X, y: X.assign(town=X.groupby("town").rooms.transform("mean"))),
        ("predictors_leak", lambda X, y: X[["rooms"]] / X.rooms.std()),
        ("scaler_outside", lambda X, y: StandardScaler().fit_transform(pd.get_dummies(X.town))),
        ("target_leaks", lambda X, y: X.assign(town=y.groupby(X.town).transform("mean"))),
    ],
)
def test_text_and_whole_numbers_can_leak_but_listing_their_values_does_not(leak, step):
    assert leak_in(mixed_probe(first(step))) == leak


def fitted_to(X, y, rows):
    return LogisticRegression().fit(X[rows], y[rows])


def copied_inside(X, y, train, test):
    extra = resample(train[y[train] == 1], n_samples=30)
    return fitted_to(X, y, np.r_[train, extra]).predict_proba(X)[test, 1]


def copied_from_all(X, y, train, test):
    extra = resample(np.flatnonzero(y), n_samples=30)
    return fitted_to(X, y, np.r_[train, extra]).predict_proba(X[test])[:, 1]


def copied_first(X, y, folds):
    rows = np.repeat(np.arange(len(y)), 1 + 3 * y)
    return cross_val_predict(LogisticRegression(), X[rows], y[rows], method="predict_proba")[:, 1]


def test_only_copies_of_held_out_rows_are_a_leak():
    answers = loop(copied_inside), loop(copied_from_all), copied_first
    found = [leak_in(probe(answer, np.random.default_rng(0), True)) for answer in answers]
    assert found == ["", "oversampler_outside", "oversampler_outside"]


def test_a_trial_that_is_sent_away_brings_back_the_name_and_earns_nothing():
    sound, leaky = SPELLINGS[""][0], SPELLINGS["imputer_outside"][0]
    exercise = Exercise(name="f", reference=sound, probe=probe, findings=LEAKS, section="")
    trial = cloudpickle.loads(cloudpickle.dumps(exercise.trial()))
    verdict = judge(exercise, trial.run({"f": leaky}))
    assert (verdict.credit, verdict.mistake) == (0, "imputer_outside")
    assert verdict.message == LEAKS["imputer_outside"]
    assert judge(exercise, trial.run({"f": sound})).credit == 1
