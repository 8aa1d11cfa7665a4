"""Lesson 04: the simplest acceptable model."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, decision, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    listed,
    num,
    pick,
)


def apply_the_razor(rng: Generator) -> PracticeQuestion | None:
    sizes = np.sort(different(rng, 1, 12, 5))
    held_out = 2 * different(rng, 15, 27, 5)
    held_out[0] += 2 * between(rng, 0, 9)
    training = 28 - np.cumsum(rng.integers(1, 5, 5))
    best = held_out.min()
    if pick(rng, [True, False]):
        extra = pick(rng, [1, 3, 5, 7])
        rule, limit, how = f"{extra}", float(best + extra), f"{best} + {extra}"
    else:
        percent = pick(rng, [10, 20, 25])
        rule, limit, how = (
            f"{percent}%",
            best * (100 + percent) / 100,
            f"{best} + {percent}% of {best}",
        )
    acceptable = held_out <= limit
    kept = acceptable.argmax()
    if (held_out == limit).any() or (kept == held_out.argmin() and rng.random() < 0.6):
        return None
    names = [f"The model of size {size}." for size in sizes]
    why_not = {
        name: "It is acceptable, but so is a simpler model."
        if ok
        else f"Its held-out error is more than {rule} above the lowest, so it is not acceptable."
        for name, ok in zip(names, acceptable, strict=True)
    }
    why_not[names[held_out.argmin()]] = "It has the lowest error, but a simpler one is acceptable."
    if not acceptable[-1]:
        why_not[names[-1]] += " Its low training error does not count."
    story = (
        "A model's size is its number of predictors. A client accepts any model whose error on "
        f"new rows is at most {rule} above the best model's."
    )
    working = [
        f"Use the held-out errors. The lowest is {best}.",
        f"The limit is {how} = {num(limit)}.",
        f"The sizes within it: {listed(sizes[acceptable])}. Keep the smallest.",
    ]
    order = rng.permutation(5) if pick(rng, [True, False]) else np.arange(5)
    table = {"Size": sizes[order], "Training MSE": training[order], "Held-out MSE": held_out[order]}
    return decision(story, "Which does Ockham's razor keep?", names[kept], why_not, working, table)


def tolerance_needed(rng: Generator) -> PracticeQuestion:
    sizes = np.arange(1, 6)
    errors = np.cumsum(rng.integers(1, 8, 5))[::-1]
    errors[4] = errors[3] + pick(rng, [-3, -2, 1, 2, 3])
    errors += pick(rng, [20, 25, 40, 50]) - errors.min()
    at = between(rng, 0, 1)
    best, gap = errors.min(), errors[at] - errors.min()
    story = "Five models are scored on the same held-out rows."
    working = [
        f"The lowest error is {best}. Size {at + 1} is {errors[at]} − {best} = {gap} above it."
    ]
    ask = f"What is the smallest tolerance at which the razor keeps size {at + 1}?"
    scale = 1
    slips = [
        (errors[at], "That is the model's error. A tolerance is a distance from the lowest error.")
    ]
    if pick(rng, [True, False]):
        ask += " Give it as a share of the lowest error: 0.1 means 10%."
        scale = 1 / best
        working.append(f"As a share of the lowest error, that is {gap} / {best}.")
        slips = [
            (gap, "That is the tolerance in units of MSE. Divide it by the lowest error."),
            (100 * gap / best, "That is the number of per cent. Add a % sign, or divide by 100."),
            (gap / errors[at], "You divided by this model's error. Divide by the lowest."),
        ]
    step = errors[at] - errors[at + 1]
    slips.append((step * scale, "You measured from the next model. Measure from the best one."))
    table = {"Size": sizes, "Held-out MSE": errors}
    return PracticeQuestion(story, ask, gap * scale, slips, working, table)


def choosing_predictors(rng: Generator) -> PracticeQuestion:
    dropped = pick(rng, ["floor area", "age", "distance to the station"])
    return find_the_flaw(
        rng,
        f"An agency compares models of rent that have 1 to {between(rng, 5, 12)} predictors.",
        [
            Step(
                "It sets the tolerance from its needs, before it sees any error.",
                "It looks at the errors, then sets a tolerance that admits its favourite model.",
                "The tolerance comes from the problem. Set afterwards, it can justify any choice.",
            ),
            Step(
                "It compares the models by their errors on held-out rows.",
                "It compares the models by their errors on the training rows.",
                "Training error always prefers more predictors. The razor needs held-out error.",
            ),
            Step(
                "It keeps the simplest model that is within the tolerance of the best one.",
                "It removes predictors for as long as each removal costs less than the tolerance.",
                "Measure from the best model. Many small steps can add up to a large one.",
            ),
            Step(
                f"The razor drops {dropped}. The report says that it adds little to the others.",
                f"The razor drops {dropped}. The report says that it has no effect on rent.",
                "The razor chooses a model for predicting. "
                "It does not show what affects the target.",
            ),
            Step(
                "It checks that even the best model is good enough for the job.",
                "It takes any model that the razor keeps to be good enough for the job.",
                "The razor only compares the models with each other. All of them may be poor.",
            ),
            Step(
                "It leaves out columns that are only noise, "
                "because each raises the true error on average.",
                "It includes columns that are only noise, because they may help and cannot harm.",
                "A useless predictor lets the fit follow more noise, "
                "so new rows are predicted worse.",
            ),
        ],
    )


FAMILIES = [apply_the_razor, choosing_predictors, tolerance_needed]
