"""Lesson 19: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss, precision_score, recall_score, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from course_lib.teaching.judging import check
from course_lib.teaching.lessons import l19
from tests.lessons.harness import reruns, run


def precision_and_recall(y, p, threshold):
    return [y[p >= threshold].mean(), (p[y == 1] >= threshold).mean()]


def my_auc(y, p):
    return (np.sign(p[y == 1, None] - p[y == 0]).mean() + 1) / 2


def honest_probabilities(X, y, folds):
    p = {}
    for train, test in folds:
        rows = np.r_[train, np.tile(train[y[train] == 1], 3)]
        kept = SelectKBest(k=5).fit(X[rows], y[rows]).get_support()
        model = LogisticRegression().fit(X[train][:, kept], y[train], 1 + 3 * y[train])
        p |= zip(test, model.predict_proba(X[test][:, kept])[:, 1], strict=True)
    return [p[row] for row in sorted(p)]


OTHER_ANSWERS = {
    "precision_and_recall": precision_and_recall,
    "my_log_loss": lambda y, p: -(y @ np.log(p) + (1 - y) @ np.log1p(-p)) / len(y),
    "my_auc": my_auc,
    "honest_probabilities": honest_probabilities,
}


def selected_first(X, y, folds):
    return honest_probabilities(SelectKBest(k=5).fit_transform(X, y), y, folds)


def copied_first(X, y, folds):
    rows = np.repeat(np.arange(len(y)), 1 + 3 * y)
    model = make_pipeline(SelectKBest(k=5), LogisticRegression())
    return cross_val_predict(model, X[rows], y[rows], cv=len(folds), method="predict_proba")[:, 1]


def selected_by_hand(X, y, folds):
    return honest_probabilities(X[:, np.argsort(-abs((y - y.mean()) @ X))[:5]], y, folds)


def test_a_step_outside_the_folds_is_named():
    answers = selected_first, copied_first, selected_by_hand
    named = [check(l19.HONEST_PROBABILITIES, each).mistake for each in answers]
    assert named == ["selector_outside", "oversampler_outside", "target_leaks"]


def test_the_scores_by_hand_are_those_of_scikit_learn():
    lesson = run(19, "p")
    y, p = lesson.y_test, lesson.p.round(2)
    assert l19.my_auc(y, p) == pytest.approx(roc_auc_score(y, p))
    assert l19.my_log_loss(y, lesson.p) == pytest.approx(log_loss(y, lesson.p))
    theirs = precision_score(y, p >= 0.2), recall_score(y, p >= 0.2)
    assert l19.precision_and_recall(y, p, 0.2) == pytest.approx(theirs)


def test_accuracy_hides_what_the_other_scores_show():
    for lesson in reruns(19, "accuracy always_no predicted", 10):
        y, predicted = lesson.y_test, lesson.predicted
        assert lesson.accuracy == lesson.always_no
        for score in (brier_score_loss, log_loss):
            truth, logistic, baseline, tree = (score(y, p) for p in predicted.values())
            assert logistic == pytest.approx(truth, rel=0.02)
            assert logistic < baseline < tree
        assert roc_auc_score(y, lesson.p / 10) == roc_auc_score(y, lesson.p) > 0.7
        assert log_loss(y, lesson.p / 10) > log_loss(y, lesson.p)
        low, high = (precision_and_recall(y, lesson.p, at) for at in (0.05, 0.2))
        assert low[0] < high[0]
        assert low[1] > high[1]


def test_on_the_visits_only_the_leak_beats_logistic_regression():
    lesson = run(19, "highest")
    y, risks = lesson.y, lesson.risks
    baseline, logistic, tree, mixed = (roc_auc_score(y, risk) for risk in risks.values())
    assert baseline < tree < 0.6 < logistic < mixed
    assert np.mean((risks["logistic"] > 0.5) == y) <= np.mean(y == 0)
    assert (
        0.95 < brier_score_loss(y, risks["logistic"]) / brier_score_loss(y, risks["baseline"]) < 1
    )
    assert 2.6 < y[lesson.highest].mean() / y.mean() < 3


def test_copies_make_noise_look_perfect():
    runs = reruns(19, "copied plain", 3)
    assert min(each.copied for each in runs) > 0.99
    assert np.mean([each.plain for each in runs]) == pytest.approx(0.5, abs=0.1)
