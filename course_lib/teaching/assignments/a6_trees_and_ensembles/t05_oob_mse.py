"""Scoring a bag out of bag. The forms differ in how members vote, and in which rows count."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

VOTES = {
    "median": "the **median** of its members' predictions",
    "midpoint": "the **midpoint** between the highest and the lowest of its members' predictions",
}
ROWS = {
    "any": "Leave out any row that every member drew.",
    "three": "Leave out any row that **fewer than three** members missed.",
    "weighted": "In the mean, **weight** each row's squared error by the number of members that "
    "missed it, so that a row that every member drew is left out.",
}


class Form(Choices):
    vote: str = "mean"
    rows: str = "any"


FORMS = [Form(vote=vote, rows=rows) for vote in VOTES for rows in ("three", "weighted")]


def question(form: Form) -> str:
    vote = f" This bag does not average: it predicts {VOTES[form.vote]}." if form.private else ""
    return f"""
## Task 5: a gloomy out-of-bag error (2 points)

A colleague wrote this to score a bag of trees. It never uses a member on a row that the member drew,
and yet it comes out far above the bag's cross-validated error, however many members there are.{vote}

```python
def oob_mse(predictions, samples, y):
    errors = []
    for predicted, rows in zip(predictions, samples):
        missed = np.setdiff1d(np.arange(len(y)), rows)
        errors.append(np.mean((y[missed] - predicted[missed]) ** 2))
    return np.mean(errors)
```

Find the flaw, and write an `oob_mse` that returns the bag's out-of-bag MSE as one number. All three
arguments are NumPy arrays: `predictions[m, i]` is member `m`'s prediction for row `i`, and `samples[m]`
holds the row numbers that member `m` drew. {ROWS[form.rows]} Do not call the
library's `out_of_bag_average`.
"""


def solution(form: Form, predictions: Any, samples: Any, y: Any) -> Any:
    errors, weights = [], []
    for row in range(len(y)):
        votes = predictions[~(samples == row).any(axis=1), row]
        if len(votes) >= (3 if form.rows == "three" else 1):
            if form.vote == "median":
                errors.append(y[row] - np.median(votes))
            elif form.vote == "midpoint":
                errors.append(y[row] - (votes.max() + votes.min()) / 2)
            else:
                errors.append(y[row] - votes.mean())
            weights.append(len(votes) if form.rows == "weighted" else 1)
    return np.average(np.square(errors), weights=weights)


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "oob_mse",
            points=2,
            # Four members and three rows. One member misses row 0, three row 1, and all row 2.
            example=lambda f: f(
                np.array([[5.0, 7, 1], [5, 14, 2], [4, 8, 4], [3, 9, 9]]),
                np.array([[0, 0, 0], [0, 0, 0], [0, 0, 0], [1, 1, 1]]),
                np.array([5.0, 9, 7]),
            ),
            gives=...,
        )
    return Task(
        "oob_mse",
        points=2,
        example=lambda f: f(
            np.array([[5.0, 7], [5, 11], [3, 8]]),
            np.array([[0, 0], [0, 0], [1, 1]]),
            np.array([5.0, 8]),
        ),
        gives=2.5,
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def missed_by(samples: Any, y: Any) -> Any:
        return np.array([np.bincount(rows, minlength=len(y)) == 0 for rows in samples])

    def combine(predictions: Any, voters: Any) -> Any:
        """The rows that count, with the number of votes and the bag's prediction for each."""
        counts = voters.sum(axis=0)
        kept = counts > (2 if form.rows == "three" else 0)
        votes = np.where(voters, predictions, np.nan)[:, kept]
        if form.vote == "median":
            agreed = np.nanmedian(votes, axis=0)
        elif form.vote == "midpoint":
            agreed = (np.nanmin(votes, axis=0) + np.nanmax(votes, axis=0)) / 2
        else:
            agreed = np.nanmean(votes, axis=0)
        return np.flatnonzero(kept), counts[kept], agreed

    def score(y: Any, rows: Any, counts: Any, agreed: Any) -> Any:
        weights = counts if form.rows == "weighted" else None
        return np.average((y[rows] - agreed) ** 2, weights=weights)

    def reference(predictions: Any, samples: Any, y: Any) -> Any:
        rows_scored, times_missed, bag_predictions = combine(predictions, missed_by(samples, y))
        return score(y, rows_scored, times_missed, bag_predictions)

    def unchanged(predictions: Any, samples: Any, y: Any) -> Any:
        return np.mean(np.mean((predictions - y) ** 2, axis=1, where=missed_by(samples, y)))

    def errors_pooled(predictions: Any, samples: Any, y: Any) -> Any:
        return np.mean((predictions - y)[missed_by(samples, y)] ** 2)

    def all_members(predictions: Any, samples: Any, y: Any) -> Any:
        return score(y, *combine(predictions, np.ones(predictions.shape, bool)))

    def no_vote_is_nan(predictions: Any, samples: Any, y: Any) -> Any:
        has_votes = missed_by(samples, y).any(axis=0).all()
        return reference(predictions, samples, y) if has_votes else np.nan

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def bag(members: Any, rows: Any) -> Any:
            y = rng.normal(20, 5, rows)
            predictions = y + rng.normal(0, 3, (members, rows))
            return predictions, rng.integers(rows, size=(members, rows)), y

        predictions, samples, y = bag(7, 30)
        samples[:, 0] = 7
        return {
            "many members": answer(*bag(60, 20)),
            "few members": answer(predictions, samples, y),
        }

    return cl.Exercise(
        name="oob_mse",
        reference=reference,
        probe=probe,
        examples=[
            "np.array([[6.0, 2, 1], [4, 9, 3], [5, 4, 8], [1, 7, 2]]), "
            "np.array([[0, 0, 0], [0, 2, 0], [0, 0, 0], [1, 1, 1]]), np.array([3.0, 6, 5])",
            # The five rows are missed by 0, 1, 2, 3 and 4 members.
            "np.array([[2.0, 5, 1, 9, 1], [3, 6, 2, 2, 11], [1, 4, 9, 3, 2], [4, 8, 3, 10, 6]]), "
            "np.array([[0, 1, 2, 3, 3], [0, 1, 2, 2, 0], [1, 0, 1, 0, 0], [0, 0, 0, 0, 0]]), "
            "np.array([1.0, 5, 4, 6, 8])",
            # Every row counts, whatever the rule, and their errors are uneven.
            "np.array([[1.0, 9, 4], [2, 3, 4], [9, 4, 7], [4, 8, 1], [7, 2, 12]]), "
            "np.array([[0, 0, 0], [0, 0, 0], [1, 1, 1], [1, 1, 1], [2, 2, 2]]), "
            "np.array([3.0, 5, 13])",
        ],
        clues={
            "": "For each row, list the members that missed it, combine their predictions by the "
            f"{form.vote}, and square that one error. Return the mean of those squares. "
            f"{ROWS[form.rows].replace('*', '')}"
        },
        forbids=("out_of_bag_average",),
        section="Lesson 15: Out-of-bag error",
        mistakes=[
            cl.Mistake(
                unchanged,
                "This still scores each member alone. Combine a row's predictions first, and "
                "then square the error.",
            ),
            cl.Mistake(
                errors_pooled,
                "These are still single members' errors, pooled. The bag's error is that of "
                "their combined prediction.",
            ),
            cl.Mistake(
                all_members,
                "Members that drew a row are voting on it, which gives the training error.",
            ),
            cl.Mistake(
                no_vote_is_nan,
                "A row that every member drew has no prediction, and turns the result into "
                "NaN. Leave it out.",
                credit=0.7,
            ),
        ],
    )
