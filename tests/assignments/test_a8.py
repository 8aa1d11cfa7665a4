"""Assignment 8's last coded task rewards any sound model, and not one spelling of it."""

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import course_lib as cl
from course_lib.teaching.judging import check
from tests.assignments.test_every_assignment import tasks


@pytest.fixture(scope="module")
def exercise():
    (task,) = (task for task in tasks("a8_at_work") if task.name == "whom_to_call")
    return task.exercise("synthetic-1", 1)


@pytest.mark.parametrize(
    ("model", "points"),
    [
        (LogisticRegression(max_iter=2000), 2),
        (RandomForestClassifier(40, min_samples_leaf=10, max_features=0.4, random_state=0), 6),
        (HistGradientBoostingClassifier(max_depth=3), 6),
    ],
    ids=["logistic", "forest", "boosting"],
)
def test_usual_models_earn_their_points(exercise, model, points):
    def whom_to_call(past, new):
        known = list(past.columns[1:9])
        fitted = cl.Prepared(model).fit(past[known], past["failed"] == "yes")
        return fitted.predict_proba(new[known])[:, 1] > np.where(new["value"] > 60, 2 / 30, 2 / 4)

    assert 6 * check(exercise, whom_to_call, 1).credit == pytest.approx(points)


@pytest.mark.parametrize(
    "answer",
    [
        lambda past, new: np.ones(len(new), bool),
        lambda past, new: new["value"] > 60,
        lambda past, new: np.full(len(new), 0.2),
        lambda past, new: [True],
    ],
    ids=["everyone", "the baseline", "probabilities", "one row"],
)
def test_answers_without_a_model_earn_nothing(exercise, answer):
    assert check(exercise, answer, 1).credit == 0
