"""Lesson 19: reading a confusion matrix, and scoring probabilities."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion
from course_lib.teaching.practice.writing import between, listed, mean_square, num, pick


def read_a_confusion_matrix(rng: Generator) -> PracticeQuestion:
    found, missed, false = between(rng, 4, 20), between(rng, 3, 20), between(rng, 5, 40)
    quiet = 200 - found - missed - false
    fractions = {
        "precision": (found, found + false, "true positives among the rows called yes"),
        "recall": (found, found + missed, "true positives among the rows that are really yes"),
        "accuracy": (found + quiet, 200, "right answers among all the rows"),
        "accuracy of “always no”": (quiet + false, 200, "rows that are really no"),
    }
    asked = pick(rng, list(fractions))
    top, bottom, meaning = fractions.pop(asked)
    slips = [
        (a / b, f"That is the {name}: the share of {words}.")
        for name, (a, b, words) in fractions.items()
    ]
    table = {
        "Rows": ["Called no", "Called yes"],
        "Really no": [quiet, false],
        "Really yes": [missed, found],
    }
    story = (
        f"A model predicts {pick(rng, ['late payment', 'fraud', 'a return'])} for 200 test rows."
    )
    working = [f"The {asked} is the share of {meaning}.", f"That is {top} / {bottom}."]
    ask = f"What is the {asked}, as a number from 0 to 1?"
    return PracticeQuestion(story, ask, top / bottom, slips, working, table)


def score_probabilities(rng: Generator) -> PracticeQuestion | None:
    y, p = rng.permutation([1, 1, 0, 0, 0]), rng.integers(1, 10, 5) / 10
    story = "A model gives these probabilities of yes, p. A y of 1 means yes."
    table = {"y": y, "p": p}
    if pick(rng, [True, False]):
        brier = np.mean((y - p) ** 2)
        slips = [
            (5 * brier, "That is the sum. The Brier score is the mean."),
            (np.mean(abs(y - p)), "Square each difference before you take the mean."),
            (np.mean((p >= 0.5) != y), "That is the share of wrong answers. Use p itself."),
        ]
        working = [f"Each y minus its p: {listed(y - p)}.", f"{mean_square(y - p)}."]
        return PracticeQuestion(story, "What is the Brier score?", brier, slips, working, table)
    gaps = p[y == 1, None] - p[y == 0]
    wins, ties = np.sum(gaps > 0), np.sum(gaps == 0)
    auc = (wins + ties / 2) / 6
    slips = [
        (1 - auc, "You counted the pairs in which the no row is higher."),
        (np.mean((p >= 0.5) == y), "That is the accuracy at 0.5. AUC compares pairs of rows."),
        *([(wins / 6, "A tie counts as half.")] if ties else []),
    ]
    working = [
        f"The yes rows have {listed(p[y == 1])}. The no rows have {listed(p[y == 0])}.",
        f"Of the 6 pairs, the yes row is higher in {wins}, and equal in {ties}.",
        f"A tie counts as half, so the AUC is {num(wins + ties / 2)} / 6.",
    ]
    return PracticeQuestion(story, "What is the AUC?", auc, slips, working, table)


FAMILIES = [read_a_confusion_matrix, score_probabilities]
