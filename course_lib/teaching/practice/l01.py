"""Lesson 01: scoring a line, and fitting one."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import (
    added,
    between,
    different,
    line,
    listed,
    num,
    pick,
    squares,
    term,
)


def score_a_line(rng: Generator) -> PracticeQuestion | None:
    x = np.sort(different(rng, 0, 6, 4))
    slope = pick(rng, [-2, -1, 2, 3])
    intercept = between(rng, 1, 6) + (14 if slope < 0 else 2)
    residuals = rng.integers(-3, 4, 4)
    y = intercept + slope * x + residuals
    rss, tss = (residuals**2).sum(), ((y - y.mean()) ** 2).sum()
    if y.sum() % 4 or not 0 < rss < tss:
        return None
    story = f"Someone draws the line {line(intercept, slope)} for these four rows."
    working = [
        f"The line predicts {listed(y - residuals)}.",
        f"Each residual is y minus the prediction: {listed(residuals)}.",
        f"RSS = {squares(residuals)} = {rss}.",
    ]
    if pick(rng, [True, False]):
        slips = [
            (abs(residuals).sum(), "You added the sizes of the residuals. Square each one first."),
            (residuals.sum() ** 2, "You added first and squared afterwards. Square first."),
            (rss / 4, "That is the mean of the squared residuals. RSS is their sum."),
            (tss, "You measured from the mean of y, which gives TSS. Measure from the line."),
        ]
        return PracticeQuestion(story, "What is its RSS?", rss, slips, working, {"x": x, "y": y})
    slips = [
        (rss / tss, "That is RSS / TSS, the share that the line leaves. Subtract it from 1."),
        (1 - rss / (y**2).sum(), "You measured TSS from zero. Measure it from the mean of y."),
        (1 - tss / rss, "The fraction is upside down. RSS goes on top."),
    ]
    working += [
        f"The mean of y is {num(y.mean())}, so TSS = {squares(y - y.mean())} = {num(tss)}.",
        f"R² = 1 − RSS / TSS = 1 − {rss} / {num(tss)}.",
    ]
    ask = "What is its R²?"
    return PracticeQuestion(story, ask, 1 - rss / tss, slips, working, {"x": x, "y": y})


def fit_a_line(rng: Generator) -> PracticeQuestion | None:
    across = np.array(pick(rng, [(-1, 0, 1), (-2, 0, 2), (-2, -1, 1, 2), (-3, 1, 2), (-2, -1, 3)]))
    centre = between(rng, 3, 6)
    x, y = centre + across, different(rng, 1, 14, len(across))
    up = y - y.mean()
    top, bottom = across @ up, across @ across
    if y.sum() % len(y) or top == 0 or 10 * top % bottom:
        return None
    slope = top / bottom
    intercept = y.mean() - slope * centre
    working = [
        f"The mean of x is {centre}, and the mean of y is {num(y.mean())}.",
        f"Each x minus its mean: {listed(across)}. Each y minus its mean: {listed(up)}.",
        f"Multiply the pairs and add: {added(across * up)} = {num(top)}.",
        f"Divide by {squares(across)} = {bottom}. The slope is {num(slope)}.",
    ]
    if pick(rng, [True, False]):
        ask, answer = "What is the slope of the line?", slope
        slips = [
            (x @ y / (x @ x), "You used x and y as they are. Subtract their means first."),
            (top / (up @ up), "You divided by the squares for y. Divide by those for x."),
            (top, "That is only the top of the fraction. Divide by the sum of squares for x."),
        ]
    else:
        ask, answer = "What is the intercept of the line?", intercept
        working.append(f"The intercept is {num(y.mean())} − {term(slope)} × {centre}.")
        slips = [
            (slope, "That is the slope. Use it, and the two means, to find the intercept."),
            (y.mean(), "That is the line's height at the mean of x. The intercept is at x = 0."),
            (y.mean() + slope * centre, "You added slope × mean of x. Subtract it."),
        ]
    story = "Fit a straight line to these rows by least squares."
    return PracticeQuestion(story, ask, answer, slips, working, {"x": x, "y": y})


def report_on_a_fit(rng: Generator) -> PracticeQuestion:
    before = between(rng, 55, 80) / 100
    tss = 100 * between(rng, 2, 9)
    rss = round(tss * (1 - before))
    target = pick(rng, ["rent", "fuel use", "delivery time"])
    return find_the_flaw(
        rng,
        f"An analyst models {target} with a line. RSS is {rss} and TSS is {tss}. "
        "These are her notes.",
        [
            Step(
                "“Least squares chose the line with the smallest sum of squared residuals.”",
                "“Least squares chose the line that passes through the most points.”",
                "Least squares makes RSS as small as it can. Its line may touch no point.",
            ),
            Step(
                f"“R² is {num(before)}.”",
                f"“R² is {num(1 - before)}.”",
                f"R² is 1 − RSS / TSS, which here is 1 − {rss} / {tss}.",
            ),
            Step(
                "“A second predictor raised R² a little. Random numbers would do that too.”",
                "“A second predictor raised R² a little, so it is a useful predictor.”",
                "On the fitted rows, a further predictor never lowers R², even a useless one.",
            ),
            Step(
                "“These numbers describe the fitted rows. New rows may give worse ones.”",
                "“These numbers tell us how well the line will predict new rows.”",
                "RSS and R² come from the rows that the line was fitted to, so they favour it.",
            ),
            Step(
                "“Every residual is a y minus the height of the line at that row's x.”",
                "“A residual is a y minus the mean of y.”",
                "A residual is measured from the line. Distances from the mean of y give TSS.",
            ),
            Step(
                "“Standardising the predictor changes the slope, but never the predictions.”",
                "“Standardising the predictor may make the predictions more accurate.”",
                "Standardising only changes the units. "
                "Least squares then gives the same predictions.",
            ),
        ],
    )


FAMILIES = [score_a_line, fit_a_line, report_on_a_fit]
