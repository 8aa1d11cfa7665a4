"""Lesson 08: leaving one row out."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    mean_of,
    mean_square,
    num,
    pick,
    term,
)


def leave_out_by_hand(rng: Generator) -> PracticeQuestion | None:
    rows = between(rng, 3, 4)
    y = different(rng, 1, 15, rows)
    if ((y.sum() - y) % (rows - 1)).any():
        return None
    predictions = (y.sum() - y) / (rows - 1)
    errors = y - predictions
    story = "The model is the baseline: it predicts the mean of the rows that it is fitted to."
    table = {"Row": range(1, rows + 1), "y": y}
    working = [
        f"Without row {row + 1}, it predicts {mean_of(np.delete(y, row))}. The error is "
        f"{y[row]} − {num(predictions[row])} = {num(errors[row])}."
        for row in range(rows)
    ]
    if pick(rng, [True, False, False]):
        row = between(rng, 0, rows - 1)
        ask = f"What is the left-out error of row {row + 1}, as y minus the prediction?"
        slips = [
            (
                y[row] - y.mean(),
                "That is the residual: the row helped to make that mean. Leave it out.",
            ),
            (predictions[row], "That is the prediction. Subtract it from the row's y."),
            (-errors[row], "The sign is wrong. Take y minus the prediction."),
        ]
        return PracticeQuestion(story, ask, errors[row], slips, [working[row]], table)
    mse = (errors**2).mean()
    slips = [
        (y.var(), "That is the training MSE. Fit again for each row, without that row."),
        (mse * rows, f"That is the sum of the squared errors. Divide by the {rows} rows."),
        (
            mse * rows / (rows - 1),
            f"You divided by {rows - 1}. There is one error for each of the {rows} rows.",
        ),
        (abs(errors).mean(), "Square each error before you take the mean."),
    ]
    working.append(f"MSE = {mean_square(errors)}.")
    return PracticeQuestion(story, "What is its leave-one-out MSE?", mse, slips, working, table)


def use_the_leverage(rng: Generator) -> PracticeQuestion:
    leverage = pick(rng, [0.1, 0.2, 0.25, 0.4, 0.6, 0.75, 0.8])
    error = pick(rng, [-1, 1]) * (4 if leverage in (0.25, 0.75) else 5) * between(rng, 1, 4)
    residual, y = error * (1 - leverage), between(rng, 30, 60)
    given = {"y": [y], "Fitted value": [y - residual], "Leverage": [leverage]}
    working = [
        f"The residual is {y} − {num(y - residual)} = {num(residual)}.",
        f"The left-out error is residual / (1 − leverage) = {num(residual)} / {num(1 - leverage)} "
        f"= {num(error)}.",
    ]
    wrong = [
        (residual, "You used the fit to all the rows. Divide its residual by 1 − leverage."),
        (
            residual * (1 - leverage),
            "You multiplied by 1 − leverage. Divide: a left-out error is larger than the residual.",
        ),
        (residual / leverage, "You divided by the leverage. Divide by 1 − leverage."),
        (-error, "A sign is wrong. An error is y minus the prediction."),
    ]
    story = "A line is fitted to all the rows by least squares. This is one of the rows."
    if pick(rng, [True, False]):
        ask = "What is its left-out error, as y minus the prediction?"
        return PracticeQuestion(story, ask, error, wrong, working, given)
    slips = [(y - value, why) for value, why in wrong]
    slips.append((error, "That is the left-out error. Subtract it from y to get the prediction."))
    working.append(f"The prediction is y minus that error: {y} − {term(error)}.")
    ask = "What would a line that was fitted without this row predict for it?"
    return PracticeQuestion(story, ask, y - error, slips, working, given)


def claims_about_leaving_out(rng: Generator) -> PracticeQuestion:
    rows = 10 * between(rng, 3, 20)
    return find_the_flaw(
        rng,
        f"An engineer scores a least-squares line on {rows} rows by leave-one-out. "
        "These are his notes.",
        [
            Step(
                f"“Each row is predicted by a line that was fitted to the other {rows - 1}.”",
                f"“Each row is predicted by the line that was fitted to all {rows}.”",
                "A row must have no part in the fit that predicts it.",
            ),
            Step(
                "“I can get all the left-out errors from one fit and its leverages.”",
                f"“The only way to get the left-out errors is to fit {rows} times.”",
                "For least squares, one fit is enough: divide each residual by 1 − leverage.",
            ),
            Step(
                "“The result cannot be lower than the training MSE.”",
                "“The result may be lower than the training MSE, or higher.”",
                "1 − leverage is below 1, so each left-out error is at least as large as the "
                "residual.",
            ),
            Step(
                "“No seed is involved, but other rows would give another result.”",
                "“No seed is involved, so the result is the true error.”",
                "Leave-one-out is nearly unbiased, "
                "but it is still an estimate from one set of rows.",
            ),
            Step(
                "“The result is the mean of the squares of all the left-out errors.”",
                "“The result is the square of the mean of the left-out errors.”",
                "Square first. Otherwise positive and negative errors cancel.",
            ),
            Step(
                "“A row whose x is far from the others has a high leverage.”",
                "“A row whose y is far from the line has a high leverage.”",
                "Leverage depends only on the predictors. "
                "It says how far the fit would follow the row.",
            ),
        ],
    )


FAMILIES = [leave_out_by_hand, use_the_leverage, claims_about_leaving_out]
