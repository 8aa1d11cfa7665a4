"""Lesson 16: the four parts of an algorithm."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, decision
from course_lib.teaching.practice.writing import (
    added,
    between,
    different,
    listed,
    num,
    pick,
    squares,
    term,
)

_PARTS = {
    "The representation.": (
        "sets which shapes a fit can have",
        [
            "replaces a predictor with its logarithm",
            "adds the square of a predictor as a new column",
            "lets each leaf of a tree hold a line, and not a constant",
        ],
    ),
    "The score.": (
        "says which of two fits is better",
        [
            "minimises absolute errors, and not squared errors",
            "adds a penalty for large slopes",
            "counts a prediction that is too low {times} times as heavily as one that is too high",
        ],
    ),
    "The search.": (
        "is how the best parameters are found",
        [
            "uses gradient descent, and not a formula",
            "divides the learning rate by {times}",
            "starts gradient descent from {times} places, and keeps the best result",
        ],
    ),
    "The data management.": (
        "is how the rows are stored and read",
        [
            "reads the file in {times} pieces, and adds up the same sums",
            "keeps the rows in a database, and not in memory",
        ],
    ),
}


def score_a_fit(rng: Generator) -> PracticeQuestion:
    residuals, slopes = different(rng, -4, 4, 3), different(rng, -3, 3, 2)
    intercept, penalty = between(rng, 2, 5), pick(rng, [0.5, 2, 3, 5, 10])
    power = pick(rng, [1, 2, 2])
    fit, size = (abs(residuals) ** power).sum(), (slopes**2).sum()
    loss = "squared" if power == 2 else "absolute"
    story = (
        f"A score is the sum of the {loss} residuals, plus a ridge penalty with λ = "
        f"{num(penalty)}. A fit has the residuals {listed(residuals)}."
    )
    slips = [
        (
            fit + penalty * (size + intercept**2),
            "You included the intercept. Only the slopes have a penalty.",
        ),
        (fit + penalty * abs(slopes).sum(), "Ridge squares each slope."),
        (
            penalty * (fit + size),
            "You multiplied everything by λ. It multiplies only the squared slopes.",
        ),
        (
            (abs(residuals) ** (3 - power)).sum() + penalty * size,
            f"This score uses the {loss} residuals.",
        ),
    ]
    terms = squares(residuals) if power == 2 else added(abs(residuals))
    working = [
        f"The residuals give {terms} = {fit}.",
        f"The slopes give {squares(slopes)} = {size}. The intercept has no penalty.",
        f"The score is {fit} + {num(penalty)} × {size}.",
    ]
    table = {"Intercept": [intercept], "First slope": slopes[:1], "Second slope": slopes[1:]}
    return PracticeQuestion(
        story, "What is its score?", fit + penalty * size, slips, working, table
    )


def step_downhill(rng: Generator) -> PracticeQuestion:
    x, y = np.sort(different(rng, 1, 3, 2)), different(rng, 1, 12, 2)
    slope, rate = between(rng, 1, 4), pick(rng, [0.05, 0.1])
    residuals = y - slope * x
    gradient = -(x @ residuals)
    story = (
        f"The model is ŷ = b × x, with b = {slope} so far. The gradient of the MSE is −2 times the "
        "mean of x × (y − ŷ)."
    )
    working = [
        f"The predictions are {listed(slope * x)}, so y − ŷ is {listed(residuals)}.",
        f"The gradient is −2 × ({added(x * residuals)}) / 2 = {num(gradient)}.",
    ]
    wrong = [
        (2 * gradient, "You used the sum over the rows. The gradient of the MSE uses their mean."),
        (-residuals.sum(), "Multiply each residual by its x before you take the mean."),
    ]
    if pick(rng, [True, False, False]):
        wrong.append((-gradient, "The sign is wrong. Check the −2, and take y minus ŷ."))
        return PracticeQuestion(
            story, "What is the gradient?", gradient, wrong, working, {"x": x, "y": y}
        )
    slips = [(slope - rate * value, why) for value, why in wrong]
    slips += [
        (
            slope + rate * gradient,
            "That step goes uphill. Subtract learning rate × gradient from b.",
        ),
        (slope - gradient, "Multiply the gradient by the learning rate."),
    ]
    working.append(f"Move against the gradient: {slope} − {rate} × {term(gradient)}.")
    ask = f"What is b after one step of gradient descent, with a learning rate of {rate}?"
    return PracticeQuestion(story, ask, slope - rate * gradient, slips, working, {"x": x, "y": y})


def name_the_part(rng: Generator) -> PracticeQuestion:
    part = pick(rng, list(_PARTS))
    change = pick(rng, _PARTS[part][1]).format(times=between(rng, 3, 10))
    target = pick(rng, ["house prices", "power use", "travel times", "rainfall"])
    meanings = {name: f"{name[:-1]} {meaning}." for name, (meaning, _) in _PARTS.items()}
    why_not = {
        name: f"{meaning} This change is not aimed at that." for name, meaning in meanings.items()
    }
    story = f"An engineer predicts {target}. In her new version, she {change}."
    working = [meanings[part], f"That is what differs when she {change}."]
    return decision(story, "Which part of the algorithm has she changed?", part, why_not, working)


FAMILIES = [score_a_fit, name_the_part, step_downhill]
