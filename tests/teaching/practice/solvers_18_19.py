"""A second solution to each family, under its name: by scikit-learn or by a plain search."""

import numpy as np
from sklearn import metrics
from sklearn.model_selection import ParameterGrid

from tests.teaching.practice.reading import flaw, numbers_in, row


def boost_one_round(q):
    y, now = row(q, "Target"), row(q, "Prediction so far")
    leaf = np.polyfit([0, 1, 2], y - now, 0)[0]
    return now[0] + numbers_in(q.story)[0] * leaf


def count_a_search(q):
    depths, rates, folds, *outer = (range(int(each)) for each in numbers_in(q.story))
    one_search = len(ParameterGrid({"depth": depths, "rate": rates, "fold": folds})) + 1
    return sum(one_search for _ in (outer[0] if outer else [0]))


def audit_a_pipeline(q):
    return flaw(
        q, "whole table", "cv=5", "the second", "stopped falling", "on the training", "best score"
    )


def read_a_confusion_matrix(q):
    counts = np.r_[row(q, "Really no"), row(q, "Really yes")].astype(int)
    y, said = np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts)
    score = getattr(metrics, q.ask.split()[3].strip(",") + "_score")
    return score(y, 0 * said if "always no" in q.ask else said)


def score_probabilities(q):
    score = metrics.roc_auc_score if "AUC" in q.ask else metrics.brier_score_loss
    return score(row(q, "y"), row(q, "p"))
