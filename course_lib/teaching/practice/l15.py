"""Lesson 15: averaging models, and bagging."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    line,
    listed,
    mean_of,
    num,
    pick,
)


def average_the_lines(rng: Generator) -> PracticeQuestion:
    intercepts, slopes = different(rng, 1, 12, 2), different(rng, 1, 6, 2)
    weight = pick(rng, [0.2, 0.25, 0.4, 0.6, 0.75, 0.8])
    weights, x = np.array([weight, 1 - weight]), between(rng, 2, 5)
    story = (
        f"An ensemble has two members. {line(intercepts[0], slopes[0])} has a weight of "
        f"{num(weight)}, "
        f"and {line(intercepts[1], slopes[1])} has the rest."
    )
    asked = pick(rng, ["slope", "prediction", "error"])
    if asked == "slope":
        ask, parts = "The ensemble is a line too. What is its slope?", slopes
        working = [
            f"A weighted mean of lines has the weighted mean of their slopes, {listed(parts)}."
        ]
    else:
        ask, parts = f"What does the ensemble predict at x = {x}?", intercepts + slopes * x
        working = [f"At x = {x}, the members predict {listed(parts)}."]
    answer = weights @ parts
    working.append(f"{num(weight)} × {parts[0]} + {num(1 - weight)} × {parts[1]} = {num(answer)}.")
    slips = [
        (parts.mean(), "You gave the members equal weights."),
        (weights[::-1] @ parts, "You gave each member the other one's weight."),
        (parts.sum(), "You added the members. An ensemble takes their weighted mean."),
    ]
    if asked == "error":
        y = round(answer) + pick(rng, [-3, -2, 2, 3])
        ask = f"A row has x = {x} and y = {y}. What is the ensemble's squared error on it?"
        working.append(f"The squared error is ({y} − {num(answer)})².")
        slips = [((y - value) ** 2, why) for value, why in slips[:2]]
        slips += [
            (
                weights @ (y - parts) ** 2,
                "That is the members' mean squared error. Combine the predictions first, "
                "and then find the error.",
            ),
            (abs(y - answer), "That is the size of the error. Square it."),
        ]
        answer = (y - answer) ** 2
    return PracticeQuestion(story, ask, answer, slips, working)


def out_of_bag(rng: Generator) -> PracticeQuestion | None:
    bags, row = np.sort(rng.integers(1, 6, (4, 5))), between(rng, 1, 5)
    predictions = different(rng, 10, 24, 4)
    unseen = ~(bags == row).any(axis=1)
    if unseen.sum() not in (2, 3):
        return None
    answer = predictions[unseen].mean()
    slips = [
        (predictions.mean(), f"You used all four trees. Use only those that never saw row {row}."),
        (
            predictions[~unseen].mean(),
            f"You used the trees that were fitted to row {row}. Use the others.",
        ),
        (
            predictions[unseen].sum() / 4,
            "You divided by 4. Divide by the number of trees that you used.",
        ),
    ]
    working = [
        f"Row {row} is out of bag for these trees: {listed(np.flatnonzero(unseen) + 1)}.",
        f"The mean of their predictions is {mean_of(predictions[unseen])}.",
    ]
    ask = f"What is the out-of-bag prediction for row {row}?"
    if pick(rng, [True, False]):
        y = between(rng, 12, 22)
        ask = f"Row {row} has y = {y}. What is its out-of-bag error, as y minus the prediction?"
        working.append(f"The error is {y} − {num(answer)}.")
        slips = [(y - value, why) for value, why in slips]
        slips.append((answer - y, "The sign is wrong. Take y minus the prediction."))
        answer = y - answer
    table = {"Tree": ["Fitted to the rows", f"Predicts for row {row}"]}
    table |= {str(at + 1): [listed(bags[at]), predictions[at]] for at in range(4)}
    story = "Four trees are bagged on five rows, numbered 1 to 5."
    return PracticeQuestion(story, ask, answer, slips, working, table)


def claims_about_ensembles(rng: Generator) -> PracticeQuestion:
    rows = 50 * between(rng, 2, 12)
    return find_the_flaw(
        rng,
        f"A team has {rows} rows with a curved pattern. A line underfits them, "
        "and a deep tree overfits.",
        [
            Step(
                f"For bagging, each member gets {rows} rows, drawn with replacement.",
                f"For bagging, each member gets {rows} rows, drawn without replacement.",
                "Only with replacement do the members get different rows, and so differ.",
            ),
            Step(
                "It bags the tree, to lower its variance.",
                "It bags the line, to lower its bias.",
                "Bagging lowers the variance of a deep tree. A mean of lines is still a line.",
            ),
            Step(
                "To combine two models, it learns their weights from out-of-fold predictions.",
                "To combine two models, it learns their weights from predictions for the fitted "
                "rows.",
                "Predictions for the fitted rows favour the member that overfits most.",
            ),
            Step(
                "It notes that the ensemble's MSE cannot be above that of its worst member.",
                "It notes that the ensemble's MSE cannot be above that of its best member.",
                "An ensemble is never worse than the weighted mean of its members. "
                "Its best member can beat it.",
            ),
            Step(
                "For the out-of-bag error, it predicts each row only with members that never saw "
                "it.",
                "For the out-of-bag error, it predicts each row with the members that were fitted "
                "to it.",
                "A row is a fair test only for the members whose rows did not include it.",
            ),
            Step(
                "It expects the largest gain from members whose errors differ.",
                "It expects the largest gain from members whose errors are alike.",
                "An ensemble gains where the errors of its members cancel.",
            ),
        ],
    )


FAMILIES = [average_the_lines, out_of_bag, claims_about_ensembles]
