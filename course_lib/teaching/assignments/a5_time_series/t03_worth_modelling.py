"""Which prices beat same as today. The forms differ in the buyer's score."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

SCORES = {
    "absolute": "the mean absolute error",
    "median": "the median absolute error",
    "large": "the absolute error that nine days in ten stay within, `np.quantile(sizes, 0.9)`",
    "rises": "the RMSE on the days that follow a rise (the day before had a higher price "
    "than the one before that)",
    "overspend": "the mean overspend: by how much the price exceeds the forecast, or 0 if it does "
    "not",
}


class Form(Choices):
    score: str = ""


FORMS = [Form(score=score) for score in SCORES]


def question(form: Form) -> str:
    wanted = 'Make `worth_modelling`, a list of the names of the supplies that pass, such as `["B", "G"]`.'
    if form.private:
        wanted = f"""\
Her score is **{SCORES[form.score]}**. In a `result` of `cl.cross_validate`, `result.rows` holds the
positions of the days that were forecast, and `result.predictions[result.rows]` their forecasts.

Make a dictionary `worth_modelling`. Under `"names"`, list the supplies that pass, such as `["B", "G"]`.
Under `"ratio"`, give the model's score divided by the baseline's, for the supply where that is lowest."""
    score = "a\nscore" if form.private else "an\nRMSE"
    return f"""
## Beating the baseline

### Task 3: which prices can be forecast? (2 points)

The buyer wants tomorrow's price for each supply in `prices`. She will use a model only where it has {score} at least 5% below that of the usual baseline for a price. The model on offer is
`cl.Autoregression(2)`.

Test it on the last 200 days of each series, with `cl.RollingOrigin(min_train=200, step=20)`. This
refits every 20 days to save time, and still forecasts each day from the days just before it.

{wanted}
"""


def solution(form: Form, prices: Any) -> Any:
    def score(model: Any, series: Any) -> Any:
        result = cl.cross_validate(model, series, cv=cl.RollingOrigin(200, step=20))
        if not form.private:
            return result.rmse
        days = result.rows
        errors = series[days] - result.predictions[days]
        if form.score == "absolute":
            return np.mean(np.abs(errors))
        if form.score == "median":
            return np.median(np.abs(errors))
        if form.score == "large":
            return np.quantile(np.abs(errors), 0.9)
        if form.score == "rises":
            return np.sqrt(np.mean(errors[series[days - 1] > series[days - 2]] ** 2))
        return np.mean(np.maximum(errors, 0))

    ratios = {
        supply: score(cl.Autoregression(2), series) / score(cl.SameAsToday(), series)
        for supply, series in prices.items()
    }
    passing = [supply for supply in ratios if ratios[supply] <= 0.95]
    return {"names": passing, "ratio": min(ratios.values())} if form.private else passing


def visible(form: Form) -> Task:
    if form.private:
        return Task("worth_modelling", points=2, form={"names": list, "ratio": float})
    return Task("worth_modelling", points=2, form=list)


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants.a5 import supply_prices

    series = supply_prices(student_id)
    model, origins = cl.Autoregression(2), cl.RollingOrigin(200, step=20)
    made = {
        name: cl.cross_validate(model, price, cv=origins).predictions[200:]
        for name, price in series.items()
    }

    def score(price: Any, forecasts: Any, first: int = 200) -> Any:
        misses = price[first:] - forecasts
        if form.score == "absolute":
            return abs(misses).mean()
        if form.score == "median":
            return np.percentile(abs(misses), 50)
        if form.score == "large":
            return np.percentile(abs(misses), 90)
        if form.score == "rises":
            return np.mean(misses[np.diff(price)[first - 2 : -1] > 0] ** 2) ** 0.5
        if form.score == "overspend":
            return misses[misses > 0].sum() / len(misses)
        return np.mean(misses**2) ** 0.5

    def report(baseline: Any, passes: bool = True) -> Any:
        ratio = {name: score(p, made[name]) / score(p, baseline(p)) for name, p in series.items()}
        names = [name for name in series if (ratio[name] <= 0.95) == passes]
        return {"names": names, "ratio": min(ratio.values())} if form.private else names

    def reference() -> Any:
        return report(lambda price: price[199:-1])

    def compared_with_the_mean() -> Any:
        return report(lambda price: price[200:].mean())

    def the_other_way_round() -> Any:
        return report(lambda price: price[199:-1], passes=False)

    def in_order(names: Any) -> Any:
        return " ".join(sorted({str(name).upper() for name in names}))

    if form.private:

        def essence(result: Any) -> Any:
            if isinstance(result, dict):
                return result | {"names": in_order(result["names"])}
            return in_order(result)

    def working() -> Any:
        # Two scores of one supply would give its ratio away.
        a, b = series["A"], series["B"]
        return {
            "days forecast for A": len(made["A"]),
            "the model's first and last forecasts for A": made["A"][[0, -1]],
            "the baseline's": a[[199, -2]],
            "the model's score for A": score(a, made["A"]),
            "the baseline's score for B": score(b, b[199:-1]),
        }

    worked = score(np.array([10, 12, 15, 11, 14, 20, 18]), np.array([13, 16, 15, 16, 19]), 2)
    steps = (
        "Score `cl.Autoregression(2)` and same as today on the same days, by "
        "`cl.RollingOrigin(min_train=200, step=20)`. "
        "On the made-up prices [10, 12, 15, 11, 14, 20, 18], forecasts of "
        f"[13, 16, 15, 16, 19] for the last five should score {worked:.4g}."
    )
    clues = {
        "": "It is a list of the supplies whose model's score is at most 0.95 times the "
        f"baseline's. {steps}"
    }
    if form.private:
        clues["ratio"] = (
            f"It is the lowest of the eight ratios of the model's score to the baseline's. {steps}"
        )
        clues["names"] = clues[""]
        clues[""] = 'It is a dictionary, with a list under "names" and a number under "ratio".'
    return cl.Exercise(
        name="worth_modelling",
        reference=reference,
        exact=True,
        working=working,
        properties=essence if form.private else in_order,
        section="Lesson 13: Same as today",
        clues=clues,
        mistakes=[
            cl.Mistake(
                compared_with_the_mean,
                "This is the result of too easy a test, such as one against the mean or by R². The "
                "baseline for a price is same as today. Score it as you score the model, whose "
                "score must be at most 0.95 times as large.",
            ),
            cl.Mistake(
                the_other_way_round,
                "These are the supplies that fail. The model's score must be at most 0.95 times "
                "the baseline's.",
                credit=0.5,
            ),
        ],
    )
