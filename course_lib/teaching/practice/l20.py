"""Lesson 20: thresholds and quantiles from costs."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion
from course_lib.teaching.practice.writing import between, different, listed, num, pick


def cost_of_the_decisions(rng: Generator) -> PracticeQuestion | None:
    total, tenths = pick(rng, [10, 20, 50]), pick(rng, [1, 2, 3, 7, 8])
    fp, fn = total * tenths // 10, total * (10 - tenths) // 10
    p = (10 * np.sort(different(rng, 0, 9, 6)) + 5) / 100
    y = rng.random(6) < 0.25 + 0.5 * p
    per_row = pick(rng, [True, False])
    rows = len(y) if per_row else 1

    def mistakes(threshold: float) -> tuple[int, int]:
        return int(np.sum((p > threshold) & ~y)), int(np.sum((p <= threshold) & y))

    def cost(threshold: float) -> float:
        return float(np.dot(mistakes(threshold), (fp, fn)) / rows)

    threshold = tenths / 10
    wrong_yes, wrong_no = mistakes(threshold)
    if not wrong_yes + wrong_no:
        return None
    story = (
        f"A false positive costs £{fp}, and a false negative £{fn}. A right decision costs "
        "nothing. You say yes above the threshold that these costs give."
    )
    table = {"Probability of yes": p, "What happened": ["yes" if each else "no" for each in y]}
    slips = [
        (cost(0.5), "You used a threshold of 0.5. Compute it from the costs."),
        (cost(1 - threshold), "Your threshold has the false negative's cost on top."),
        ((wrong_yes * fn + wrong_no * fp) / rows, "You gave each mistake the other's cost."),
    ]
    working = [
        f"The threshold is {fp} / ({fp} + {fn}) = {num(threshold)}.",
        f"False positives: {wrong_yes}. False negatives: {wrong_no}.",
        f"The total is {wrong_yes} × {fp} + {wrong_no} × {fn}."
        + (f" Divide it by {rows} rows." if per_row else ""),
    ]
    ask = f"What is the {'mean cost for each row' if per_row else 'total cost'}, in pounds?"
    return PracticeQuestion(story, ask, cost(threshold), slips, working, table)


def cheapest_stock(rng: Generator) -> PracticeQuestion | None:
    few, many = between(rng, 1, 9), between(rng, 1, 9)
    demand = different(rng, 10, 60, 7)
    if len(demand) * few % (few + many) == 0:  # two stocks would tie
        return None
    q, in_order = few / (few + many), np.sort(demand)
    k = int(np.ceil(q * len(demand)))
    item = pick(rng, ["cake", "sandwich", "newspaper"])
    story = (
        f"For a shop, one {item} too few costs £{few}, and one too many costs £{many}. Tomorrow's "
        "demand is equally likely to be any of these."
    )
    slips = [
        (float(in_order[-k]), "You reversed the costs. The cost of one too few goes on top."),
        (float(demand.mean()), "That is the mean, which suits squared error. Use a quantile."),
        (float(in_order[3]), "That is the median, which suits equal costs."),
    ]
    working = [
        f"q = {few} / ({few} + {many}) = {num(q)}.",
        f"In order, the demands are {listed(in_order)}.",
        f"The stock must be enough for at least that share of the 7, so for {k} of them.",
    ]
    table = {"Day": range(1, 8), "Demand": demand}
    ask = "Which stock has the lowest mean cost?"
    return PracticeQuestion(story, ask, float(in_order[k - 1]), slips, working, table)


FAMILIES = [cost_of_the_decisions, cheapest_stock]
