"""Lesson 07: the test-set method."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    listed,
    mean_of,
    mean_square,
    pick,
)


def hold_out_by_hand(rng: Generator) -> PracticeQuestion | None:
    y = different(rng, 2, 16, 6)
    is_test = rng.permutation(6) < between(rng, 2, 3)
    train, test = y[~is_test], y[is_test]
    if train.sum() % len(train):
        return None
    score, power = pick(rng, [("MSE", 1), ("RMSE", 0.5)])
    errors = test - train.mean()
    mse = (errors**2).mean()
    slips = [
        (
            ((test - y.mean()) ** 2).mean() ** power,
            "You took the mean of all six rows. Fit to the training rows only.",
        ),
        (test.var() ** power, "You predicted the mean of the test rows. Fit to the training rows."),
        (train.var() ** power, "That is the training error. Score the test rows."),
        (mse ** (1.5 - power), "The RMSE is the square root of the MSE. You gave the other one."),
    ]
    working = [
        f"Fit: the mean of the training rows is {mean_of(train)}.",
        f"The errors on the test rows are {listed(errors)}.",
        f"MSE = {mean_square(errors)}." + (" The RMSE is its square root." if power < 1 else ""),
    ]
    story = (
        "The model is the baseline: it predicts the mean of the rows that it is fitted to. "
        "A random "
        f"split holds out these rows for testing: {listed(np.flatnonzero(is_test) + 1)}."
    )
    table = {"Row": range(1, 7), "y": y}
    return PracticeQuestion(story, f"What is the test {score}?", mse**power, slips, working, table)


def stratify_by_hand(rng: Generator) -> PracticeQuestion:
    percent, unit = pick(rng, [(20, 5), (25, 4), (30, 10), (40, 5)])
    rare, rows = unit * between(rng, 1, 3), 20 * between(rng, 6, 15)
    counts = {"busy": rare, "ordinary": rows - rare}
    shares = {"test": percent, "training": 100 - percent}
    kind, side = pick(rng, list(counts)), pick(rng, list(shares))
    answer = counts[kind] * shares[side] / 100
    slips = [
        (
            counts[kind] - answer,
            f"That many go to the other side. The {side} rows get {shares[side]}%.",
        ),
        (rows * shares[side] / 100, f"That is all the {side} rows. Count only the {kind} days."),
        (counts[kind], f"That is every {kind} day. Stratifying gives each side its share of them."),
    ]
    story = (
        f"A café has {rows} days of sales. Of these, {rare} were busy and the rest were ordinary. "
        "It "
        f"holds out {percent}% for testing, stratified by the kind of day."
    )
    working = [
        f"Each kind is split by itself, and the {side} rows get {shares[side]}% of each.",
        f"There are {counts[kind]} {kind} days, so take {shares[side]}% of {counts[kind]}.",
    ]
    return PracticeQuestion(
        story, f"How many {kind} days are among the {side} rows?", answer, slips, working
    )


def audit_a_split(rng: Generator) -> PracticeQuestion:
    percent = pick(rng, [20, 25, 30])
    return find_the_flaw(
        rng,
        f"A garage predicts repair costs from {10 * between(rng, 9, 30)} jobs. "
        "The file is sorted by "
        "cost, and a few jobs cost far more than the rest.",
        [
            Step(
                f"Of the ordinary jobs, it holds out {percent}% at random.",
                f"Of the ordinary jobs, it holds out the last {percent}% in the file.",
                "Test rows should be like the rows to come. The end of a sorted file is not.",
            ),
            Step(
                f"Of the very expensive jobs, it holds out about {percent}% at random.",
                "Of the very expensive jobs, it holds out none, so that the model can learn from "
                "all.",
                "Stratify rare rows. Without them, the test is easier than real use.",
            ),
            Step(
                "It fixes the split before it sees any error, and reports what comes out.",
                f"It tries {between(rng, 5, 20)} splits, and reports the lowest test error.",
                "Each split is one draw. The lowest of many draws is too low on average.",
            ),
            Step(
                "It notes that another split could give a rather different test error.",
                "It notes that the test error is exact, because the test rows were not fitted.",
                "A test error is an estimate. With few test rows, it moves a lot with the split.",
            ),
            Step(
                "It fits the model to the training rows only, and then scores the test rows.",
                "It fits the model to the whole file, and then scores the test rows.",
                "A row that helped to make the fit cannot test it.",
            ),
            Step(
                "It notes that more test rows would leave fewer to fit, and so give a worse fit.",
                "It notes that more test rows would make the estimate of the error too low.",
                "A fit to fewer rows is worse on average, "
                "so a large test share makes the estimate too high.",
            ),
        ],
    )


FAMILIES = [hold_out_by_hand, audit_a_split, stratify_by_hand]
