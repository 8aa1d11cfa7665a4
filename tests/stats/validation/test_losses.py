"""Other losses, classifiers' probabilities and stratified folds, against scikit-learn."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.tree import DecisionTreeClassifier

import course_lib as cl

RNG = np.random.default_rng(0)
X = RNG.normal(size=(240, 3))
AMOUNT = X @ [1, 2, 0] + RNG.standard_t(4, 240)
YES = (RNG.random(240) < 1 / (1 + np.exp(2 - 2 * X[:, 0]))).astype(int)
COSTS = cl.Costs(false_positive=2, false_negative=11, true_positive=1, true_negative=-0.5)


def cost_by_table(y, p):
    says_yes = p * 1 + (1 - p) * 2 < p * 11 + (1 - p) * -0.5
    return np.sum(metrics.confusion_matrix(y, says_yes) * [[-0.5, 2], [11, 1]]) / len(y)


OF_AMOUNTS = [
    ("Absolute", metrics.mean_absolute_error),
    (cl.QuantileLoss(0.8), lambda y, p: metrics.mean_pinball_loss(y, p, alpha=0.8)),
    (lambda y, p: abs(1 - p / y), metrics.mean_absolute_percentage_error),
]
OF_PROBABILITIES = [
    ("log", metrics.log_loss),
    ("brier", metrics.brier_score_loss),
    (COSTS, cost_by_table),
]


@pytest.mark.parametrize("shortcut", [True, False])
@pytest.mark.parametrize(("loss", "score"), OF_AMOUNTS)
def test_a_loss_of_amounts_is_scikit_learns(loss, score, shortcut):
    cv, peer = cl.KFold(7), LinearRegression()
    curve = cl.error_curve([cl.Linear()], X, AMOUNT, cv, loss=loss, shortcut=shortcut)
    assert curve.cv_error == pytest.approx(
        [score(AMOUNT, cross_val_predict(peer, X, AMOUNT, cv=cv))]
    )
    assert curve.train_error == pytest.approx([score(AMOUNT, peer.fit(X, AMOUNT).predict(X))])
    by_fold = cross_val_score(peer, X, AMOUNT, cv=cv, scoring=metrics.make_scorer(score))
    assert curve.results[0].fold_error == pytest.approx(by_fold)
    assert curve.standard_error == pytest.approx([by_fold.std(ddof=1) / 7**0.5])


@pytest.mark.parametrize("model", [LogisticRegression(), DecisionTreeClassifier(random_state=0)])
@pytest.mark.parametrize(("loss", "score"), OF_PROBABILITIES)
def test_a_loss_of_probabilities_is_scikit_learns_on_stratified_folds(loss, score, model):
    p = cross_val_predict(model, X, YES, cv=cl.StratifiedKFold(), method="predict_proba")[:, 1]
    result = cl.cross_validate(model, X, YES, loss=loss)
    assert result.predictions == pytest.approx(p)
    assert result.error == pytest.approx(score(YES, p))


@pytest.mark.parametrize("spelling", [[False, True], ["No", " YES"], ["n", "y"], ["0", "1"]])
def test_yes_and_no_may_be_words_and_the_table_may_be_raw(spelling):
    words = pd.Series(np.take(spelling, YES))
    result = cl.cross_validate(
        cl.Prepared(LogisticRegression()), pd.DataFrame(X), words, loss="log"
    )
    assert result.error == pytest.approx(
        cl.cross_validate(LogisticRegression(), X, YES, loss="log").error
    )


def test_the_loss_decides_the_choice():
    sizes = [5, 40, 100]
    models = [DecisionTreeClassifier(min_samples_leaf=size, random_state=0) for size in sizes]
    search = GridSearchCV(
        models[0], {"min_samples_leaf": sizes}, scoring="neg_log_loss", cv=cl.StratifiedKFold(6)
    )
    curve = cl.error_curve(models, X, YES, 6, loss="log")
    assert curve.cv_error == pytest.approx(-search.fit(X, YES).cv_results_["mean_test_score"])
    assert curve.best is models[search.best_index_]
    assert "held-out log loss" in repr(curve)
    assert curve.plot(plt.figure().gca()).get_ylabel() == "log loss"
    plt.close()
    nested = cl.nested_cross_validate(models, X, YES, 6, loss="log")
    scores = cross_val_score(search, X, YES, scoring="neg_log_loss", cv=cl.StratifiedKFold(6))
    assert nested.fold_error == pytest.approx(-scores)


def test_gains_are_negative_costs():
    gains = cl.Costs(false_positive=1, false_negative=0, true_positive=-9)
    curve = cl.error_curve([DummyClassifier(), LogisticRegression()], X, YES, loss=gains)
    assert curve.cv_error.max() < 0
    assert curve.best is curve.simplest_within(0.01) is curve.models[1]
    assert curve.plot(plt.figure().gca()).get_ylim()[0] < curve.cv_error.min()
    plt.close()


@pytest.mark.parametrize("cv", [None, cl.HoldOut(0.5, stratify=True)])
def test_compare_pairs_the_losses(cv):
    found = cl.compare(LogisticRegression(), DummyClassifier(), X, YES, cv, loss="brier")
    rows = found.a.rows
    a, b = ((YES - each.predictions)[rows] ** 2 for each in (found.a, found.b))
    assert found.differences == pytest.approx(a - b)
    assert found.winner is found.a.model
    assert "Brier score" in repr(found)


def test_a_probability_on_the_threshold_gives_one_decision_whatever_happened():
    y, splits = [1, 0, 0, 0, 0, 1, 0], [([0, 1, 2, 3, 4], [5, 6])]
    costs = cl.Costs(false_positive=4, false_negative=16)
    assert cl.cross_validate(DummyClassifier(), X[:7], y, splits, loss=costs).losses.tolist() == [
        16,
        0,
    ]


def test_training_rows_that_are_all_no_give_a_probability_of_zero():
    result = cl.cross_validate(
        DummyClassifier(), X[:4], [0, 0, 0, 1], cl.LeaveOneOut(), loss="brier"
    )
    assert result.predictions == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])


@pytest.mark.parametrize("seed", range(10))
def test_stratified_folds_share_out_every_class(seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(30, 200), int(rng.integers(2, 11))
    words = rng.choice(["a", "b", "c"], n, p=[0.8, 0.15, 0.05])
    for y in (words, (words == "b").astype(int)):
        tests = [test for _, test in cl.StratifiedKFold(k, seed).split(y, y)]
        assert sorted(np.concatenate(tests)) == list(range(n))
        assert np.ptp([len(test) for test in tests]) <= 1
        for label in set(y):
            assert np.ptp([np.sum(y[test] == label) for test in tests]) <= 1


@pytest.mark.parametrize(
    ("model", "y", "loss", "message"),
    [
        (cl.Linear(), YES, "log", "needs probabilities"),
        (LogisticRegression(), YES + 1, "log", "y == 2"),
        (LogisticRegression(), np.take(["stayed", "left"], YES), "log", "which value means yes"),
        (LogisticRegression(), [None, *np.take(["no", "yes"], YES[1:])], "log", "missing value"),
        (cl.Linear(), AMOUNT, cl.mae, "one number for each row"),
        (cl.Linear(), AMOUNT, "mape", "loss must be one of"),
    ],
)
def test_refusals_name_the_cause(model, y, loss, message):
    with pytest.raises(ValueError, match=message):
        cl.cross_validate(model, X, y, loss=loss)
