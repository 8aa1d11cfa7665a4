"""Split conformal ranges on the student's own rounds. The forms differ in the range's shape."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

# The range, and the score of a round.
SHAPES = {
    "even": ("from `predicted - q` to `predicted + q`", "the size of its error"),
    "scaled": (
        "from `predicted * (1 - q)` to `predicted * (1 + q)`",
        "the size of its error, divided by `predicted`",
    ),
    "root": (
        "`q * np.sqrt(predicted)` to each side of `predicted`",
        "the size of its error, divided by the square root of `predicted`",
    ),
    "ceiling": (
        "up to `predicted + q`, with no lower end",
        "`minutes - predicted`, with its sign",
    ),
    "ratio": ("up to `q * predicted`, with no lower end", "`minutes / predicted`"),
    "floor": (
        "from `predicted - q` upwards, with no upper end",
        "`predicted - minutes`, with its sign",
    ),
}


class Form(Choices):
    shape: str = "even"
    percent: int = 90


FORMS = [
    Form(shape="scaled", percent=80),
    Form(shape="root", percent=70),
    Form(shape="ceiling", percent=80),
    Form(shape="ratio", percent=95),
    Form(shape="floor", percent=75),
]


def question(form: Form) -> str:
    reach, score = SHAPES[form.shape]
    return f"""
## How long will a round take?

### Task 4: a range for each round (3 points)

A *round* is one driver's trip to deliver a load of parcels. A model predicts how many minutes it will take.
It was fitted to other rounds. The tables
`calibration` (58 rounds) and `later` (400 rounds) each have its `predicted` minutes and the real `minutes`.

The planners want a range that holds **{form.percent}%** of rounds. It should reach **{reach}**.
Lesson 21 sorted one number for each calibration row. We call that number the row's *score*.
For this range, a round's score is {score}.

Find `q` from `calibration` by the split conformal method. Then try the ranges on `later`. Make a dictionary
`ranges` with these keys:

- `"q"`: that number;
- `"covered"`: the share, from 0 to 1, of the rounds in `later` whose real minutes are in their range;
- `"covered_long"`: the same share, among the rounds in `later` with a *prediction* above 300 minutes.
"""


def solution(form: Form, calibration: Any, later: Any) -> Any:
    def scores(rounds: Any) -> Any:
        errors = rounds["minutes"] - rounds["predicted"]
        if form.shape == "scaled":
            return errors.abs() / rounds["predicted"]
        if form.shape == "root":
            return errors.abs() / np.sqrt(rounds["predicted"])
        if form.shape == "ceiling":
            return errors
        if form.shape == "ratio":
            return 1 + errors / rounds["predicted"]
        if form.shape == "floor":
            return -errors
        return errors.abs()

    rank = int(np.ceil((len(calibration) + 1) * form.percent / 100))
    q = np.sort(scores(calibration))[rank - 1]
    inside = scores(later) <= q
    long = later["predicted"] > 300
    return {"q": q, "covered": inside.mean(), "covered_long": inside[long].mean()}


def visible(form: Form) -> Task:
    return Task("ranges", points=3, form={"q": float, "covered": float, "covered_long": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants import a8

    def score(predicted: Any, minutes: Any) -> Any:
        if form.shape == "scaled":
            return abs(minutes / predicted - 1)
        if form.shape == "root":
            return abs(minutes - predicted) / predicted**0.5
        if form.shape == "ceiling":
            return minutes - predicted
        if form.shape == "ratio":
            return minutes / predicted
        if form.shape == "floor":
            return predicted - minutes
        return abs(minutes - predicted)

    first, second = (table.to_numpy().T for table in a8.round_times(student_id))
    old, new = np.sort(score(*first)), score(*second)
    level = form.percent / 100
    place = next(i for i in range(len(old)) if (i + 1) / (len(old) + 1) >= level)

    def with_q(q: Any, long: Any = None) -> Any:
        long = second[0] > 300 if long is None else long
        return {"q": q, "covered": np.mean(new <= q), "covered_long": np.mean(new[long] <= q)}

    def reference() -> Any:
        return with_q(old[place])

    def plain_quantile() -> Any:
        return with_q(np.quantile(old, level))

    def one_too_low() -> Any:
        return with_q(old[place - 1])

    def one_too_high() -> Any:
        return with_q(old[place + 1])

    def calibrated_on_later() -> Any:
        return with_q(np.sort(new)[int(np.ceil((len(new) + 1) * level)) - 1])

    def working() -> Any:
        return {
            "the mean score in `calibration`": old.mean(),
            "its three smallest scores": old[:3],
            "k": place + 1,
            "the first scores in `later`": new[:3],
            "rounds in range, of the first 100 in `later`": np.sum(new[:100] <= old[place]),
            "rounds in `later` that count as long": np.sum(second[0] > 300),
        }

    return cl.Exercise(
        name="ranges",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 21: Let held-out errors set the margin",
        clues={
            "q": f"A round's score is {SHAPES[form.shape][1]}. Sort the scores of the n rounds in "
            f"`calibration`, and take the kth smallest, where k is (n + 1) times {form.percent}%, "
            "rounded up.",
            "covered": "It is the share of the rounds in `later` whose score, worked out as for "
            "`calibration`, is at most `q`. So it is wrong if `q` is.",
            "covered_long": "Keep only the rounds in `later` with `predicted` above 300. It is the "
            "number of those whose score is at most `q`, divided by the number kept. So it is "
            "wrong if `q` is.",
        },
        mistakes=[
            cl.Mistake(
                plain_quantile,
                "This `q` is the plain quantile, which covers too few new rounds on average. "
                "Take the kth smallest score, where k is (n + 1) times the coverage, rounded up.",
                credit=0.6,
            ),
            cl.Mistake(
                one_too_low,
                "This `q` is too low: it matches the score one place below the one wanted. Sort the "
                "scores, and take the kth smallest, where k is (n + 1) times the coverage, rounded up.",
                credit=0.6,
            ),
            cl.Mistake(
                one_too_high,
                "This `q` is too high: it matches the score one place above the one wanted. That is "
                "the kth smallest, counting from 1, where k is (n + 1) times the coverage, rounded up.",
                credit=0.6,
            ),
            cl.Mistake(
                calibrated_on_later,
                "This `q` matches the one that `later` gives. It must come from the scores of "
                "`calibration` alone, so that the later rounds can test it.",
            ),
        ],
    )
