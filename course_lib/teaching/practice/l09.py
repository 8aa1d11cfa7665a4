"""Lesson 09: K-fold cross-validation."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import (
    added,
    between,
    different,
    listed,
    num,
    pick,
)


def pool_the_folds(rng: Generator) -> PracticeQuestion:
    sizes = np.array(pick(rng, [(2, 3, 5), (4, 3, 3), (2, 2, 4), (5, 5, 10), (4, 6, 10)]))
    given, asked = pick(rng, [("MSE", "MSE"), ("RMSE", "RMSE"), ("RSS", "MSE"), ("MSE", "RMSE")])
    mse = different(rng, 1, 7, 3) ** 2 if given == "RMSE" else different(rng, 2, 20, 3)
    shown = {"MSE": mse, "RMSE": mse**0.5, "RSS": mse * sizes}[given]
    power = 0.5 if asked == "RMSE" else 1
    pooled = sizes @ mse / sizes.sum()
    slips = [
        (
            (mse**power).mean(),
            "That is the plain mean over the folds. Pool the squared errors of all the rows: "
            "a larger fold counts for more.",
        ),
        (
            (sizes @ mse / 3) ** power,
            "You divided by the number of folds. Divide by the number of rows.",
        ),
        (
            pooled ** (1.5 - power),
            "The RMSE is the square root of the MSE. You gave the other one.",
        ),
    ]
    if given == "RMSE":
        slips.append(
            (
                sizes @ shown / sizes.sum(),
                "You pooled the RMSEs. Square them first, and take the root at the end.",
            )
        )
    working = [f"Square each RMSE to get the MSEs: {listed(mse)}."] if given == "RMSE" else []
    if given != "RSS":
        working.append(f"A fold's RSS is its rows times its MSE: {listed(sizes * mse)}.")
    working.append(f"Pooled MSE = ({added(sizes * mse)}) / {sizes.sum()} = {num(pooled)}.")
    if asked == "RMSE":
        working.append("The pooled RMSE is the square root of that.")
    story = (
        f"A model is cross-validated on three folds. Each {given} is on that fold's held-out rows."
    )
    table = {"Fold": [1, 2, 3], "Rows": sizes, given: shown}
    return PracticeQuestion(
        story, f"What is the pooled {asked}?", pooled**power, slips, working, table
    )


def count_the_work(rng: Generator) -> PracticeQuestion:
    folds, models = pick(rng, [3, 4, 5, 6, 8, 10]), between(rng, 2, 7)
    rows = folds * between(rng, 6, 20)
    fold = rows // folds
    story = (
        f"A team compares {models} models on {rows} rows by {folds}-fold cross-validation, with no "
        "shortcut. Then it makes the final fit of the best one, for use."
    )
    forms: list[tuple[str, int, list[tuple[float, str]], str]] = [
        (
            "How many fits does it make in all?",
            models * folds + 1,
            [
                (models * folds, "You left out the final fit, to all the rows."),
                (models * (folds + 1), "Only the best model is fitted again to all the rows."),
                (folds + 1, "Each model needs its own fit for each fold."),
            ],
            "Each model is fitted once for each fold, and the best once more: "
            f"{models} × {folds} + 1.",
        ),
        (
            "How many rows does each fit use during the cross-validation?",
            rows - fold,
            [
                (fold, "That is the held-out fold. The fit uses all the other folds."),
                (rows, "One fold is held out from each fit."),
                (rows - 1, "That would be leave-one-out. Here a whole fold is held out."),
            ],
            f"A fold has {rows} / {folds} = {fold} rows. Each fit uses the rest: {rows} − {fold}.",
        ),
        (
            "How many rows does the final fit use?",
            rows,
            [
                (
                    rows - fold,
                    "That is one of the fits that made the estimate. "
                    "The final fit needs no held-out rows.",
                ),
                (fold, "That is one fold. The final fit should learn from as many rows as it can."),
            ],
            "The folds only estimate the error. The final fit uses all the rows, whatever K was.",
        ),
        (
            "In the cross-validation of one model, how many times is each row a training row?",
            folds - 1,
            [
                (folds, "In one of the fits, the row is held out."),
                (1, "It is held out once. In every other fit it is a training row."),
            ],
            f"There are {folds} fits, and each row is held out from exactly one of them.",
        ),
    ]
    ask, answer, slips, working = pick(rng, forms)
    return PracticeQuestion(story, ask, answer, slips, [working])


def audit_the_folds(rng: Generator) -> PracticeQuestion:
    folds = pick(rng, [3, 4, 5])
    return find_the_flaw(
        rng,
        f"A dealer has {20 * between(rng, 5, 20)} cars in a file that is sorted by price. She "
        f"cross-validates a model of price with {folds} folds.",
        [
            Step(
                f"She shuffles the rows, and cuts them into {folds} folds.",
                f"She keeps the order of the file, and cuts it into {folds} folds.",
                "Shuffle a sorted file. Otherwise each fold is unlike the rows that predict it.",
            ),
            Step(
                f"She predicts each fold with a fit to the other {folds - 1} folds.",
                f"She predicts each fold with a fit to all {folds} folds.",
                "A fold is held out from the fit that predicts it.",
            ),
            Step(
                "For use, she fits the model again to all the rows.",
                "For use, she keeps the fit that had the lowest error on its fold.",
                "The best fold mostly had easy rows. The final fit should use all the rows.",
            ),
            Step(
                "She notes that ten folds would change the estimate, but not the final fit.",
                "She notes that ten folds would make the final fit more accurate.",
                "K changes only the estimate of the error. The final fit is the same for any K.",
            ),
            Step(
                "She makes sure that every row is held out exactly once.",
                "She lets some rows be held out twice, and others not at all.",
                "The folds do not overlap, and together they hold every row.",
            ),
            Step(
                "She reports the mean of the squared errors of all the held-out rows.",
                "She reports the MSE of the fold that looks most typical to her.",
                "Pool the errors of all the folds. One fold alone is only a small test set.",
            ),
        ],
    )


FAMILIES = [pool_the_folds, audit_the_folds, count_the_work]
