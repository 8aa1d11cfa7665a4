"""Lesson 21: conformal ranges, and what they promise."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import between, different, listed, num, pick


def conformal_by_hand(rng: Generator) -> PracticeQuestion:
    n, percent = pick(rng, [(7, 75), (9, 80), (9, 70), (8, 75), (8, 60), (6, 70)])
    errors = different(rng, 1, 25, n) * rng.choice([-1, 1], n)
    sizes, exact = np.sort(abs(errors)), percent * (n + 1) / 100
    k, prediction = int(np.ceil(exact)), between(rng, 40, 90)
    end, sign = pick(rng, [("lower", -1), ("upper", 1)])
    story = (
        f"These are a fit's errors on {n} calibration rows. For a new row it predicts "
        f"{prediction}. You want a coverage of {percent}%, by split conformal prediction."
    )
    wrong_margins = [
        (sizes[k - 2], "Your margin is one place too low. Use n + 1, and round k up."),
        (np.sort(errors)[k - 1], "You sorted the errors with their signs. Sort their sizes."),
        (-sizes[k - 1], "That is the other end of the range."),
    ]
    slips = [(float(prediction + sign * margin), why) for margin, why in wrong_margins]
    working = [
        f"In order, the sizes are {listed(sizes)}.",
        f"{num(percent / 100)} × ({n} + 1) = {num(exact)}, so k = {k}.",
        f"The {end} end is {prediction} {'+' if sign > 0 else '−'} {sizes[k - 1]}.",
    ]
    answer = float(prediction + sign * sizes[k - 1])
    table = {"Row": range(1, n + 1), "Error": errors}
    ask = f"What is the {end} end of the range?"
    return PracticeQuestion(story, ask, answer, slips, working, table)


def audit_the_ranges(rng: Generator) -> PracticeQuestion:
    percent = pick(rng, [80, 90, 95])
    return find_the_flaw(
        rng,
        f"A firm gives {percent}% ranges for repair costs, from {100 * between(rng, 3, 9)} "
        "calibration rows. These lines are from its report.",
        [
            Step(
                "“We chose the model before we used the calibration rows.”",
                "“We chose the model with the smallest errors on the calibration rows.”",
                "Rows that help to choose a model show errors that tend to be too small.",
            ),
            Step(
                "“The margin comes from the errors of held-out rows.”",
                "“The margin comes from the residuals of the training rows.”",
                "Residuals tend to be smaller than the errors on new rows.",
            ),
            Step(
                "“The margin is a quantile of the sizes of the errors.”",
                "“The margin is two standard errors of the mean error.”",
                "A standard error describes a mean. A margin must hold single errors.",
            ),
            Step(
                "“We measured the coverage for old cars separately.”",
                "“The method gives the same coverage for old cars as for new ones.”",
                "The promise is an average over all the rows.",
            ),
            Step(
                "“For our new branch abroad, we will calibrate again.”",
                "“The promise also holds for our new branch abroad.”",
                "The new rows must be like the calibration rows.",
            ),
        ],
    )


FAMILIES = [conformal_by_hand, audit_the_ranges]
