"""Lesson 11: leakage."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, decision, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    pick,
)

# For each job: what is predicted and when, columns that are known by then, and some that are not.
_JOBS = [
    (
        "A hospital predicts the length of a stay, at the moment when the patient arrives.",
        [
            "The patient's age",
            "The number of earlier stays",
            "The day of the week",
            "The pulse on arrival",
            "The length of the last stay",
        ],
        ["The total bill for the stay", "The number of meals served", "The ward on the last day"],
    ),
    (
        "A shop predicts a delivery's time, at the moment when the order is placed.",
        [
            "The distance",
            "The hour of the order",
            "The weather forecast",
            "The number of items",
            "The mean time of last week's deliveries",
        ],
        [
            "The customer's rating of the delivery",
            "The fuel used on the trip",
            "The refund for lateness",
        ],
    ),
    (
        "An agent predicts a flat's sale price, on the day when it is first advertised.",
        [
            "The floor area",
            "The year of building",
            "The price at its previous sale",
            "The number of rooms",
            "Last year's mean price in the district",
        ],
        [
            "The tax paid on the sale",
            "The number of days until it was sold",
            "The number of offers",
        ],
    ),
]


def count_the_leaks(rng: Generator) -> PracticeQuestion | None:
    patients = rng.choice(list("ABCDE"), 8)
    is_test = rng.permutation(8) < between(rng, 4, 5)
    test, seen = patients[is_test], sorted(set(patients[~is_test]))
    leaked = np.isin(test, seen)
    working = [
        f"The patients in the training rows are {', '.join(seen)}.",
        f"The test rows are from {', '.join(test)}. Of these {len(test)} rows, {leaked.sum()} "
        f"{'has' if leaked.sum() == 1 else 'have'} one of those patients.",
    ]
    if pick(rng, [True, False]):
        ask = "What share of the test rows have a patient who is also in the training rows?"
        counted = leaked
    else:
        ask = "What share of the test rows are a fair test for a new patient?"
        counted = ~leaked
        working.append(f"Only the others are like new patients: {counted.sum()} of {len(test)}.")
    slips = [
        (1 - counted.mean(), "That is the share of the other test rows."),
        (counted.sum() / 8, "You divided by all 8 rows. Divide by the number of test rows."),
        (len(set(test[counted])) / len(set(test)), "You counted patients. Count rows."),
    ]
    table = {"Patient": patients, "Used as": ["test" if each else "train" for each in is_test]}
    story = "Each of a clinic's rows is one visit. The rows were split at random."
    return PracticeQuestion(
        story, f"{ask} Give a number from 0 to 1.", counted.mean(), slips, working, table
    )


def find_the_late_column(rng: Generator) -> PracticeQuestion:
    story, known, late = pick(rng, _JOBS)
    leak = pick(rng, late)
    columns = [leak, *(known[at] for at in different(rng, 0, len(known) - 1, 3))]
    why = "This is known at the moment of predicting, so it is a fair predictor."
    working = [
        "Ask of each column: will its value be known at the moment of predicting?",
        f"{leak} is known only later. It would lower the test error, and be missing in real use.",
    ]
    why_not = {f"{columns[at]}.": why for at in rng.permutation(4)}
    return decision(story, "Which column would be leakage?", f"{leak}.", why_not, working)


def audit_for_leaks(rng: Generator) -> PracticeQuestion:
    columns, kept, top = 100 * between(rng, 2, 9), between(rng, 5, 12), 10 * between(rng, 6, 9)
    return find_the_flaw(
        rng,
        f"A factory predicts damage to machines that it has never seen. It has {columns} columns, "
        "and "
        f"several rows for each old machine, all recorded below {top} °C.",
        [
            Step(
                "It keeps all the rows of one machine in the same fold.",
                "It shuffles the single rows into folds.",
                "The machines will be new in use, so they must be new in each fold.",
            ),
            Step(
                f"In each round, it picks the {kept} best columns from that round's training rows.",
                f"Before the first round, it picks the {kept} best columns from all the rows.",
                "Picking columns is part of fitting. It must not see the held-out rows.",
            ),
            Step(
                "It uses the hours of work so far as a predictor.",
                "It uses the cost of the later repair as a predictor.",
                "A predictor must be known at the moment of predicting.",
            ),
            Step(
                f"It trusts the estimate for machines that work at {top - 15} °C.",
                f"It trusts the estimate for machines that work at {top + 40} °C.",
                "Held-out rows say nothing about rows beyond the range of the data.",
            ),
            Step(
                "It fills all gaps with medians of each round's training rows.",
                "It fills gaps with medians of the whole table, because a median is not a model.",
                "Anything that is learnt from data must be learnt inside the folds.",
            ),
            Step(
                "One column gives almost no error by itself. It asks when that column is recorded.",
                "One column gives almost no error by itself. "
                "It takes that as proof of a good model.",
                "A result that is far better than expected is a reason to look for a leak.",
            ),
        ],
    )


FAMILIES = [audit_for_leaks, count_the_leaks, find_the_late_column]
