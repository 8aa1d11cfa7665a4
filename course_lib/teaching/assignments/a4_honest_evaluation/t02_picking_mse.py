"""Cross-validating the act of picking. The forms differ in the rule that picks."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

QUESTION_CELL = "picking_question"
# What the factory buys, and what each fold therefore does.
RULES = {
    "lowest": (
        "the one with the lowest MSE",
        "pick the model with the lowest MSE over all the rows *outside* that fold, and let that\nmodel's losses",
    ),
    "worst": (
        "the one whose worst loss is smallest",
        "pick the model whose **largest loss** on the rows *outside* that fold is smallest, and let that\nmodel's losses",
    ),
    "two": (
        "the two with the lowest MSEs, to use equally often",
        "pick the **two** models with the lowest MSEs over all the rows *outside* that fold, and let the\nmean of their two losses, row by row,",
    ),
    "cheapest": (
        "the cheapest one that is good enough. The models are listed cheapest first",
        "pick the **first** model whose MSE over all the rows *outside* that fold is at most twice the\nlowest such MSE, and let that model's losses",
    ),
    "steady": (
        "the one that is both good and steady",
        "pick the model for which the **mean plus twice the SD** (`np.std`) of its losses on the rows *outside* that fold\nis lowest, and let that model's losses",
    ),
    "forgiving": (
        "the best one, forgiving each its worst loss",
        "take the rows *outside* it and set aside each model's **largest** loss on them. Pick the model with the\nlowest mean of the rest, and let all of that model's losses",
    ),
}


class Form(Choices):
    rule: str = "lowest"


FORMS = [Form(rule=rule) for rule in RULES if rule != "lowest"]


def question(form: Form) -> str:
    bought, picking = RULES[form.rule]
    score = "The MSE that this gives on those batteries" if form.private else "That MSE"
    return f"""
## Task 2: score the picking (3 points)

Suppliers of software send the factory models that are already fitted. The factory tries them all on
some batteries of its own, and buys {bought}. {score} is optimistic, and there are no
batteries to spare for a test. But the act of picking can itself be cross-validated, with no refitting.

Write `picking_mse(losses, fold)`.

- `losses` is a two-dimensional NumPy array of squared errors, with one row for each battery and one
  column for each model.
- `fold` is a NumPy array of whole numbers that gives each row's fold. Folds may differ in size, and
  their rows need not be next to each other.

For each fold, {picking} stand for the rows *inside* it. Return the mean of those losses, pooled over all the
rows. You may assume that there are no ties. `np.unique(fold)` lists each fold once.
"""


def solution(form: Form, losses: Any, fold: Any) -> Any:
    total = 0
    for label in np.unique(fold):
        outside, inside = losses[fold != label], losses[fold == label]
        if form.rule == "worst":
            picked = np.argmin(outside.max(axis=0))
        elif form.rule == "two":
            pair = np.argsort(outside.mean(axis=0))[:2]
        elif form.rule == "cheapest":
            picked = np.flatnonzero(outside.mean(axis=0) <= 2 * outside.mean(axis=0).min())[0]
        elif form.rule == "steady":
            picked = np.argmin(outside.mean(axis=0) + 2 * outside.std(axis=0))
        elif form.rule == "forgiving":
            picked = np.argmin(outside.sum(axis=0) - outside.max(axis=0))
        else:
            picked = np.argmin(outside.mean(axis=0))
        total += inside[:, pair].sum() / 2 if form.rule == "two" else inside[:, picked].sum()
    return total / len(fold)


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "picking_mse",
            points=3,
            example=lambda f: f(
                np.array(
                    [
                        [4, 15, 1, 11],
                        [13, 5, 15, 11],
                        [8, 1, 3, 14],
                        [8, 14, 19, 13],
                        [15, 12, 6, 2],
                        [12, 5, 3, 11],
                        [12, 8, 12, 19],
                    ],
                    dtype=float,
                ),
                np.repeat([0, 1], [3, 4]),
            ),
            gives=...,
        )
    return Task(
        "picking_mse",
        points=3,
        example=lambda f: f(
            np.array([[1.0, 4], [3, 4], [9, 2], [5, 4], [7, 3]]), np.array([0, 0, 1, 1, 1])
        ),
        gives=5.8,
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def bought(picking: Any, scored: Any) -> Any:
        """The losses on the rows `scored`, of what the rows `picking` would buy."""
        if form.rule == "worst":
            marks = [max(column) for column in picking.T]
        elif form.rule == "steady":
            marks = [np.mean(column) / 2 + np.std(column) for column in picking.T]
        elif form.rule == "forgiving":
            marks = list(np.sort(picking, axis=0)[:-1].sum(axis=0))
        else:
            marks = list(picking.sum(axis=0))
        if form.rule == "two":
            return scored[:, np.argpartition(marks, 1)[:2]].mean(axis=1)
        if form.rule == "cheapest":
            return scored[:, np.argmax(np.array(marks) / 2 <= min(marks))]
        return scored[:, np.argmin(marks)]

    def held_out(losses: Any, fold: Any, labels: Any) -> Any:
        # Feedback must not make up a call that leaves too few rows to pick with.
        assert all(np.sum(fold != k) > 1 for k in labels)
        return [bought(losses[fold != k], losses[fold == k]) for k in labels]

    def reference(losses: Any, fold: Any) -> Any:
        return np.concatenate(held_out(losses, fold, set(fold))).mean()

    def winners_own_score(losses: Any, fold: Any) -> Any:
        return bought(losses, losses).mean()

    def picked_inside_the_fold(losses: Any, fold: Any) -> Any:
        return sum(bought(losses[fold == k], losses[fold == k]).sum() for k in set(fold)) / len(
            fold
        )

    def scored_where_it_was_picked(losses: Any, fold: Any) -> Any:
        return np.mean([bought(losses[fold != k], losses[fold != k]).mean() for k in set(fold)])

    def mean_of_folds(losses: Any, fold: Any) -> Any:
        return np.mean([each.mean() for each in held_out(losses, fold, set(fold))])

    def fold_repeated_for_each_row(losses: Any, fold: Any) -> Any:
        return np.concatenate(held_out(losses, fold, fold)).mean()

    def squared_again(losses: Any, fold: Any) -> Any:
        return reference(losses**2, fold)

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def case(labels: Any, sizes: Any, models: Any) -> Any:
            # Several tables, since two rules can pick the same model by chance.
            folds = [rng.permutation(np.repeat(labels, sizes)) for _ in range(3)]
            return [answer(rng.normal(0, 3, (len(fold), models)) ** 2, fold) for fold in folds]

        def close_contest() -> Any:
            # Low means go with wide spreads, so the pick turns on how the two are weighed.
            spread = rng.uniform(0, 4, 60)
            return answer(
                abs(rng.normal(20 - 1.5 * spread, spread, (5, 60))), rng.permutation(5) % 4
            )

        small = case([0, 2, 3, 5, 8, 9, 12], [1, 2, 3, 2, 1, 4, 2], 25)
        return {
            "equal folds": case([0, 1, 2], [8, 8, 8], 40),
            "unequal folds": case([1, 2, 3, 4], [4, 13, 7, 9], 30),
            "many small folds": small + [close_contest() for _ in range(8)],
        }

    return cl.Exercise(
        name="picking_mse",
        reference=reference,
        probe=probe,
        section="Lesson 10: Nested cross-validation",
        examples=[
            "np.array([[9, 14, 5], [10, 10, 3], [15, 12, 12], [7, 15, 11], [7, 11, 12]], "
            "dtype=float), np.array([3, 1, 3, 1, 3])",
            "np.array([[5, 5, 14], [12, 8, 10], [9, 1, 10], [13, 11, 10], [5, 10, 2]], "
            "dtype=float), np.array([1, 4, 2, 4, 2])",
            "np.array([[9, 9, 5], [14, 8, 2], [2, 8, 14], [10, 4, 3], [1, 11, 1]], dtype=float), "
            "np.array([0, 1, 0, 1, 0])",
        ],
        clues={
            "": "For each number in `np.unique(fold)`, write down what the rows outside that "
            "fold pick, and the losses that this gives the rows inside it.",
        },
        mistakes=[
            cl.Mistake(
                winners_own_score,
                "This is the overall winner's own score, the optimistic one. Pick afresh for "
                "each fold, without that fold's rows.",
                section="Lesson 10: A contest with no best entry",
            ),
            cl.Mistake(
                picked_inside_the_fold,
                "Each fold does its own picking, which flatters even more. The "
                "rows outside the fold must pick.",
            ),
            cl.Mistake(
                scored_where_it_was_picked,
                "The right rows pick, but the same rows then score. Score on the fold itself.",
                credit=0.3,
            ),
            cl.Mistake(
                mean_of_folds,
                "This averages the folds' MSEs, so small folds count too much. Pool the rows.",
                credit=0.75,
            ),
            cl.Mistake(
                fold_repeated_for_each_row,
                "Each fold is scored once for every row in it, so large folds count too much. "
                "Loop over `np.unique(fold)`, and not over `fold`.",
                credit=0.6,
            ),
            cl.Mistake(squared_again, "The losses are squared errors already.", credit=0.5),
        ],
    )
