"""A second solution to each family, under its name: by a plain search or by SciPy."""

import numpy as np
from scipy import stats

from tests.teaching.practice.reading import flaw, numbers_in, option, row, words


def cost_of_the_decisions(q):
    false_positive, false_negative = numbers_in(q.story)
    costs = []
    for p, happened in zip(row(q, "Probability of yes"), words(q, "What happened"), strict=True):
        if p * false_negative > (1 - p) * false_positive:
            costs.append(false_positive * (happened == "no"))
        else:
            costs.append(false_negative * (happened == "yes"))
    return np.mean(costs) if "mean" in q.ask else sum(costs)


def cheapest_stock(q):
    (few, many), demand = numbers_in(q.story), row(q, "Demand")
    return min(range(100), key=lambda s: np.maximum(few * (demand - s), many * (s - demand)).sum())


def conformal_by_hand(q):
    n, prediction, percent = numbers_in(q.story)
    sizes = abs(row(q, "Error"))
    margin = min(size for size in sizes if 100 * sum(sizes <= size) >= percent * (n + 1))
    return prediction + (margin if "upper" in q.ask else -margin)


def audit_the_ranges(q):
    return flaw(q, "smallest errors", "residuals", "standard errors", "same coverage", "also holds")


def read_the_alarms(q):
    n, most, factor = numbers_in(q.story)
    usual = stats.norm(row(q, "Training mean")[0], row(q, "Training SD")[0] / n**0.5)
    shifted = (
        not stats.norm.cdf(-most) < usual.cdf(row(q, "This month's mean")[0]) < stats.norm.cdf(most)
    )
    worse = row(q, "This month's RMSE")[0] / row(q, "Test RMSE")[0] > factor
    return option(q, ["Neither", "the input", "the error", "Both"][shifted + 2 * int(worse)])


def audit_a_deployment(q):
    return flaw(q, "as good as", "weeks together", "before anyone", "shuffled", "will raise")
