"""Predictors that use the future, to mend and explain. The forms differ in all three."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices, Written
from course_lib.teaching.assignments.specialising import specialised
from course_lib.teaching.task import Task

PREDICTORS = {
    "level": (
        "the latest known demand",
        "the latest known demand that fell on the same day of the week as day `t`",
        "the mean demand of the seven latest known days",
    ),
    "change": (
        "the latest known demand minus that of the day before it",
        "the mean of the two latest known demands that fell on the same day of the week as day `t`",
        "the highest demand of the seven latest known days",
    ),
    "pair": (
        "the mean of the two latest known demands",
        "the latest known demand that fell on the same day of the week as day `t`, minus the "
        "demand a week before that",
        "the lowest demand of the seven latest known days",
    ),
    "growth": (
        "the latest known demand minus that of a week before it",
        "the higher of the two latest known demands that fell on the same day of the week as "
        "day `t`",
        "the median demand of the seven latest known days",
    ),
    "peak": (
        "the highest of the three latest known demands",
        "the total of the two latest known demands that fell on the same day of the week as "
        "day `t`",
        "the highest minus the lowest demand of the seven latest known days",
    ),
}


class Form(Choices):
    kind: str = "level"


FORMS = [Form(kind=kind) for kind in PREDICTORS if kind != "level"]


def colleague(form: Form, series: Any, t: Any, horizon: int) -> Any:
    if form.kind == "level":
        latest = series[t - 1]
        same_weekday = series[t - 7]
        weekly_mean = series[t - 3 : t + 4].mean()
        return [latest, same_weekday, weekly_mean]
    week = series[t - 3 : t + 4]
    if form.kind == "change":
        return [series[t - 1] - series[t - 2], (series[t - 7] + series[t - 14]) / 2, week.max()]
    if form.kind == "pair":
        return [series[t - 2 : t].mean(), series[t - 7] - series[t - 14], week.min()]
    if form.kind == "growth":
        return [series[t - 1] - series[t - 8], max(series[t - 7], series[t - 14]), np.median(week)]
    return [series[t - 3 : t].max(), series[t - 7] + series[t - 14], week.max() - week.min()]


def question(form: Form) -> str:
    first, second, third = PREDICTORS[form.kind]
    return f"""
## What is known, and when

### Task 5: repair the predictors (3 points)

Chemicals for day `t` are ordered `horizon` days earlier, in the evening, when the latest known demand
is `series[t - horizon]`. A colleague forecasts day `t` from three predictors:

1. {first};
2. {second};
3. {third}.

He builds each row of his table with this function, and tests by rolling origin. His error was
splendid in testing, hardly grew with the horizon, and has been poor in use.

```python
{specialised(colleague, form).as_function("predictors")}
```

Write `known_predictors(series, t, horizon)`, which returns the three numbers **as described**, in that
order. It must be right for any horizon from 1 to 21. `series` is a NumPy array, and `t` is at least 30.
"""


def solution(form: Form, series: Any, t: Any, horizon: int) -> Any:
    now = t - horizon
    day = t - 7 * int(np.ceil(horizon / 7))  # the latest known day on the same weekday
    week = series[now - 6 : now + 1]
    if form.kind == "change":
        return [series[now] - series[now - 1], (series[day] + series[day - 7]) / 2, week.max()]
    if form.kind == "pair":
        return [week[-2:].mean(), series[day] - series[day - 7], week.min()]
    if form.kind == "growth":
        return [series[now] - series[now - 7], max(series[day], series[day - 7]), np.median(week)]
    if form.kind == "peak":
        return [week[-3:].max(), series[day] + series[day - 7], week.max() - week.min()]
    return [series[now], series[day], week.mean()]


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "known_predictors",
            points=3,
            # Each day's demand is its position squared. Day 40 is forecast on the evening of day 31.
            example=lambda f: f(np.arange(50.0) ** 2, 40, 9),
            gives=...,
        )
    return Task(
        "known_predictors",
        points=3,
        # Each day's demand equals its position. Day 40 is forecast from the evening of day 31.
        example=lambda f: f(np.arange(50.0), 40, 9),
        gives=[31.0, 26.0, 28.0],
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def three(known: Any, weekdays: Any, week: Any) -> Any:
        if form.kind == "change":
            return np.diff(known)[-1], np.mean(weekdays[:2]), max(week)
        if form.kind == "pair":
            return np.mean(known[-2:]), weekdays[0] - weekdays[1], min(week)
        if form.kind == "growth":
            return known[-1] - known[-8], max(weekdays[:2]), sorted(week)[3]
        if form.kind == "peak":
            return max(known[-3:]), sum(weekdays[:2]), np.ptp(week)
        return known[-1], weekdays[0], np.mean(week)

    def reference(series: Any, t: Any, horizon: int) -> Any:
        assert t - horizon >= 13  # Feedback must not make up a series without two known weeks.
        latest_known_day = t - horizon
        latest_on_that_weekday = latest_known_day - (latest_known_day - t) % 7
        return three(
            series[: latest_known_day + 1],
            series[latest_on_that_weekday::-7],
            series[latest_known_day - 6 : latest_known_day + 1],
        )

    def always_last_week(series: Any, t: Any, horizon: int) -> Any:
        known = series[: t - horizon + 1]
        return three(known, series[t - 7 :: -7], known[-7:])

    def ignored_the_horizon(series: Any, t: Any, horizon: int) -> Any:
        return reference(series, t, 1)

    def weekday_of_the_order(series: Any, t: Any, horizon: int) -> Any:
        known = series[: t - horizon + 1]
        return three(known, known[-7::-7], known[-7:])

    def a_week_too_far(series: Any, t: Any, horizon: int) -> Any:
        known = series[: t - horizon + 1]
        return three(known, series[t - 7 * (horizon // 7 + 1) :: -7], known[-7:])

    def left_unchanged(series: Any, t: Any, horizon: int) -> Any:
        return three(series[:t], series[t - 7 :: -7], series[t - 3 : t + 4])

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        # Where demand grows or falls, a highest or lowest value moves when either end of its days
        # does. Where it is level, that value may be on any of them.
        return [
            list(answer(rng.normal(90, 1, 70) + slope * np.arange(70), int(t), horizon))
            for slope in (1, -1, 0)
            for horizon, t in enumerate(rng.integers(36, 66, 21), start=1)
        ]

    def by_predictor(rows: Any) -> Any:
        labels = ("the first predictor", "the second predictor", "the third predictor")
        return dict(zip(labels, np.array(rows, dtype=float).reshape(len(rows), 3).T, strict=True))

    return cl.Exercise(
        name="known_predictors",
        reference=reference,
        probe=probe,
        # In the first series each value is its own position, so a result shows which days were used.
        examples=[
            f"{series}, t=35, horizon={days}"
            for series in ("np.arange(40.0)", "40 - np.arange(40.0)", "np.arange(40.0) ** 2 % 17")
            for days in (1, 3, 7, 8, 14, 15, 21)
        ],
        clues={
            "": "Return three numbers, in the question's order.",
            "the first predictor": f"It is {PREDICTORS[form.kind][0]}. The latest known day is "
            "`t - horizon`.",
            "the second predictor": f"It is {PREDICTORS[form.kind][1]}. Such days are whole weeks "
            "before `t`, and no later than `t - horizon`.",
            "the third predictor": f"It is {PREDICTORS[form.kind][2]}. Those end with day "
            "`t - horizon` itself.",
        },
        properties=by_predictor,
        section="Lesson 13: More columns for the table",
        mistakes=[
            cl.Mistake(
                always_last_week,
                "Beyond a horizon of 7, `series[t - 7]` has not happened yet when the order is "
                "placed. Go back as many whole weeks as it takes.",
            ),
            cl.Mistake(
                ignored_the_horizon,
                "These predictors are known the evening before day t, but the order is placed "
                "`horizon` days before. Nothing after `series[t - horizon]` may be used.",
                credit=0.25,
            ),
            cl.Mistake(
                weekday_of_the_order,
                "The second predictor is known in time, but falls on the wrong day of the week. "
                "It must lie a whole number of weeks before day t.",
            ),
            cl.Mistake(
                a_week_too_far,
                "At horizons of 7, 14 and 21 the second predictor goes back a week too far: the "
                "day of the order is itself known.",
                credit=0.85,
            ),
            cl.Mistake(
                left_unchanged,
                "This is the colleague's function. Ask of each line whether it uses a day after "
                "`t - horizon`.",
            ),
        ],
    )


def written(form: Form) -> Written:
    return Written(
        name="why_not_caught",
        points=3,
        question="""
### Task 6: why did the test not catch it? (3 points, written)

Your colleague objects: "I used a rolling origin, so the model was only ever fitted to earlier rows.
There cannot have been a leak." In four to six sentences:

- explain how the future got in all the same;
- say why an error that hardly grows with the horizon should have made him look again;
- describe a test of `predictors` that would expose any such leak, without fitting a model.
""",
        answer="""
A rolling origin controls which rows the model is fitted to, and not what is inside a
row. His rows were built from the whole series, so each held values from after the order, and the
centred week even held the target itself. In a series where one day says something about the next,
forecasts should get worse as the latest known day recedes. His did not, because his predictors were
the same whatever the horizon. To test the function, replace every value after `t - horizon` with
nonsense and call it again: if any predictor changes, it was using the future.
""",
        rubric="""
1 point: the leak is inside the rows (predictors made from later values), which no way of
splitting the rows can remove. 1 point: error normally grows with the horizon, as more unknown days
intervene. 1 point: a workable test, such as altering, blanking or cutting off the values after
`t - horizon` and checking that the result is the same.
""",
    )
