"""Lesson 03: reading training and test errors."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, decision, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    pick,
)


def diagnose_a_fit(rng: Generator) -> PracticeQuestion:
    floor = 5 * between(rng, 2, 12)
    high = floor * between(rng, 3, 5)
    near = between(rng, 0, 1)
    under, over, good = "It underfits.", "It overfits.", "It is about as good as it can be."
    cases = {
        under: (high, high + between(rng, 1, 3), "are close together, far above the noise floor"),
        over: (floor // between(rng, 3, 5), high, "are far apart"),
        good: (floor - 1, floor + near + 1, "are both near the noise floor"),
    }
    state = pick(rng, list(cases))
    training, test, seen = cases[state]
    story = f"A team fits a polynomial. The noise floor is an MSE of {floor}."
    table = {"Training MSE": [training], "Test MSE": [test]}
    working = [f"The two errors, {training} and {test}, {seen}.", state]
    if pick(rng, [True, False]):
        why_not = {
            under: "Underfitting shows as two errors that are both far above the noise floor.",
            over: "Overfitting shows as a wide gap between the two errors. This gap is small.",
            good: "Compare the test error with the noise floor. Much of it could be removed.",
        }
        return decision(
            story, "What do the errors say about the fit?", state, why_not, working, table
        )
    advice = {
        under: (
            "Raise the degree.",
            "More flexibility helps a fit whose training error is far above the noise floor. "
            "This one's is not.",
        ),
        over: (
            "Lower the degree, or collect more rows.",
            "Those close a wide gap between the two errors. This gap is already small.",
        ),
        good: (
            "Keep the model as it is.",
            "The test error is far above the noise floor, so a better fit is possible.",
        ),
    }
    answer = advice[state][0]
    return decision(
        story, "What should the team do?", answer, dict(advice.values()), working, table
    )


def read_the_curve(rng: Generator) -> PracticeQuestion | None:
    degrees = np.sort(different(rng, 1, 12, 5))
    best = between(rng, 1, 3)
    training = 2 + np.cumsum(rng.integers(3, 9, 5))[::-1]
    gaps = np.cumsum(rng.integers(1, 4, 5))
    gaps[best + 1 :] += np.cumsum(rng.integers(9, 20, 4 - best))
    test = training + gaps
    if test.argmin() != best or (test == test.min()).sum() > 1:
        return None
    names = [f"Degree {degree}." for degree in degrees]
    why_not = {
        name: "A higher degree lowers the test error, so this one underfits."
        if at < best
        else (
            "It has a lower training error than the best degree, but a higher test error. "
            "It overfits."
        )
        for at, name in enumerate(names)
    }
    story = "Five polynomials are fitted to the same training rows."
    table = {"Degree": degrees, "Training MSE": training, "Test MSE": test}
    working = [
        "Training error falls with every further degree, so it cannot choose.",
        f"Test error is lowest, {test[best]}, at degree {degrees[best]}.",
        "Lower degrees underfit, and higher degrees overfit.",
    ]
    ask, at = pick(
        rng,
        [
            ("Which degree do you expect to predict best?", best),
            ("Which is the lowest degree that overfits?", best + 1),
            ("Which is the highest degree that underfits?", best - 1),
        ],
    )
    if at != best:
        why_not[names[best]] = "This one has the lowest test error. It is the bottom of the U."
        for other in range(best + 1, 5) if at > best else range(best):
            why_not[names[other]] += " But so does a degree nearer to the bottom of the U."
    return decision(story, ask, names[at], why_not, working, table)


def claims_about_overfitting(rng: Generator) -> PracticeQuestion:
    rows = between(rng, 8, 15)
    return find_the_flaw(
        rng,
        f"A student fits polynomials of degree 1 to {rows - 1} to {rows} noisy rows. "
        "These are his notes.",
        [
            Step(
                "“As the degree rises, test error usually falls and then rises.”",
                "“As the degree rises, test error usually rises from the start.”",
                "Test error is usually a U: the first degrees add pattern, and later ones noise.",
            ),
            Step(
                f"“Degree {rows - 1} passes through every point, so it follows the noise too.”",
                f"“Degree {rows - 1} passes through every point, so it explains the pattern best.”",
                "A curve through every point has fitted the noise. That harms explanation too.",
            ),
            Step(
                "“A fit can overfit even if new rows come from the same source as the old.”",
                "“A fit overfits only if new rows come from another source than the old.”",
                "New rows from the same source have new noise. "
                "A changed source is another problem.",
            ),
            Step(
                f"“With {10 * rows} rows, the best degree would probably be the same or higher.”",
                f"“With {10 * rows} rows, the best degree would probably be lower.”",
                "More rows reduce overfitting, so they allow more flexibility.",
            ),
            Step(
                "“As the degree rises, training error never rises.”",
                "“As the degree rises, training error may fall and then rise.”",
                "A higher degree can make every curve of a lower one, "
                "so it fits at least as closely.",
            ),
            Step(
                "“If the line underfits, more rows will not repair it.”",
                "“If the line underfits, more rows will probably repair it.”",
                "A line stays a line, however many rows it has. "
                "Underfitting needs more flexibility.",
            ),
        ],
    )


FAMILIES = [read_the_curve, claims_about_overfitting, diagnose_a_fit]
