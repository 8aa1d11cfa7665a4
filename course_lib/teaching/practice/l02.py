"""Lesson 02: training error, test error and optimism."""

from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    line,
    listed,
    num,
    pick,
    squares,
)


def score_some_rows(rng: Generator) -> PracticeQuestion | None:
    x = np.sort(different(rng, 1, 9, 6))
    intercept, slope = between(rng, 5, 9), between(rng, 2, 4)
    is_test = rng.permutation(6) < between(rng, 2, 3)
    errors = np.where(is_test, rng.integers(-5, 6, 6), rng.integers(-2, 3, 6))
    y = intercept + slope * x + errors
    side, other = pick(rng, [("test", "training"), ("test", "training"), ("training", "test")])
    asked = is_test == (side == "test")
    score = pick(rng, ["MSE", "RMSE", "RSS"])
    squared = errors**2

    def scores(rows: Any) -> dict[str, float]:
        return {"RSS": rows.sum(), "MSE": rows.mean(), "RMSE": rows.mean() ** 0.5}

    found = scores(squared[asked])
    meaning = {"RSS": "sum", "MSE": "mean", "RMSE": "square root of the mean"}
    slips = [
        (value, f"That is the {name}. The {score} is the {meaning[score]} of the squared errors.")
        for name, value in found.items()
        if name != score
    ]
    slips += [
        (scores(squared[~asked])[score], f"You scored the {other} rows. Use the {side} rows."),
        (scores(squared)[score], f"You scored all six rows. Use only the {side} rows."),
    ]
    working = [
        f"The {side} rows have x = {listed(x[asked])}.",
        f"The model predicts {listed((y - errors)[asked])}.",
        f"y minus the prediction is {listed(errors[asked])}.",
        f"RSS = {squares(errors[asked])} = {num(found['RSS'])}.",
    ]
    if score != "RSS":
        working.append(f"MSE = {num(found['RSS'])} / {asked.sum()} = {num(found['MSE'])}.")
    if score == "RMSE":
        working.append(f"RMSE = √{num(found['MSE'])}.")
    table = {"x": x, "y": y, "Used as": ["test" if each else "training" for each in is_test]}
    story = f"A model predicts {line(intercept, slope)}."
    ask = f"What is its {score} on the {side} rows?"
    return PracticeQuestion(story, ask, found[score], slips, working, table)


def optimism(rng: Generator) -> PracticeQuestion:
    rows, predictors = pick(rng, [20, 25, 40, 50]), between(rng, 2, 9)
    sd, parameters = between(rng, 2, 5), predictors + 1
    gap = 2 * sd**2 * parameters / rows
    training = round(sd**2 * (1 - parameters / rows))
    story = (
        f"Least squares fits an intercept and {predictors} predictors to {rows} rows. "
        "The noise has "
        f"an SD of {sd}. The training MSE is {training}. Optimism is 2σ²p / n."
    )
    working = [
        f"σ² = {sd}² = {sd**2}. With the intercept, there are p = {parameters} parameters.",
        f"Optimism = 2 × {sd**2} × {parameters} / {rows} = {num(gap)}.",
    ]
    if pick(rng, [True, False]):
        ask, start = "By how much is the training MSE too low, on average?", 0
        slips = [(training + gap, "That is the corrected MSE. The question asks only for the gap.")]
    else:
        ask, start = "Estimate its MSE on the same values of x with new noise.", training
        working.append(f"Training error is too low, so add: {training} + {num(gap)}.")
        slips = [
            (training - gap, "You subtracted the optimism. Training error is too low, so add it."),
            (gap, "That is the optimism. Add it to the training MSE."),
        ]
    slips += [
        (start + gap * predictors / parameters, "The intercept is a parameter too. Count it in p."),
        (start + gap / sd, "You used the SD, σ. The formula has its square."),
    ]
    return PracticeQuestion(story, ask, start + gap, slips, working)


def report_on_a_split(rng: Generator) -> PracticeQuestion:
    train, test = 10 * between(rng, 6, 9), 10 * between(rng, 2, 4)
    mse = between(rng, 3, 9)
    return find_the_flaw(
        rng,
        f"A shop predicts delivery times. It has {train} training rows and {test} test rows.",
        [
            Step(
                f"It fits a line to the {train} training rows.",
                f"It fits a line to all {train + test} rows.",
                "Test rows must have no part in the fit. Otherwise they are training rows.",
            ),
            Step(
                f"RSS on the test rows is {mse * test}, so it reports a test MSE of {mse}.",
                f"RSS on the test rows is {mse * test}, so it reports a test MSE of {mse * test}.",
                f"MSE is RSS divided by the number of rows that were scored, here {test}.",
            ),
            Step(
                "Its baseline always predicts the mean time of the training rows.",
                "Its baseline always predicts the mean time of the test rows.",
                "A baseline is a model too, so it learns only from the training rows.",
            ),
            Step(
                "To see how optimistic the fit is, it compares training MSE with test MSE.",
                "To see how optimistic the fit is, it compares training RSS with test RSS.",
                "A sum grows with the number of rows. Compare sets of different sizes by means.",
            ),
            Step(
                "It expects that the training error is too low, on average.",
                "It expects that the training error is too high, on average.",
                "A fit follows some of the noise in its own rows, "
                "so its training error is optimistic.",
            ),
            Step(
                "It trusts the test error only for deliveries like those in its data.",
                "It also trusts the test error for a new branch that delivers by boat.",
                "A test error speaks only of rows from the same source as the test rows.",
            ),
        ],
    )


FAMILIES = [score_some_rows, report_on_a_split, optimism]
