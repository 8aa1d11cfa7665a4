"""A method for another city. The forms differ in the quantity that is wanted from a visit's time."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

WANTED = {
    "price": "the visit's **price in pounds**: £0.40 for each minute, or £0.60 if `hour` is 18 or later",
    "finish": "the **time at which the visit ends**, in hours: `hour` plus its length, so that 90 "
    "minutes from 14:00 gives 15.5. It may pass 24",
    "overrun": "the visit's **overrun**: its minutes, minus an allowance of 240 for a carpet and 180 "
    "for any other floor. It may be negative",
    "pair": "the **minutes on site**. The log counts minutes of work, and a visit more than five "
    "days after the last cleaning will now be shared by two cleaners, which halves its time",
}

# The minutes on which a conversion is tried: an overrun is then negative, and some visits end past 24.
TRIED = dict.fromkeys(["", *WANTED], 150) | {"finish": 330}


class Form(Choices):
    wanted: str = ""


FORMS = [Form(wanted=wanted) for wanted in WANTED]


def question(form: Form) -> str:
    wanted = (
        f"\n- What you predict is not `minutes` itself, but {WANTED[form.wanted]}."
        if form.private
        else ""
    )
    converted = (
        ", which predict minutes and then convert them to that quantity" if form.private else ""
    )
    return f"""
## Will it predict?

### Task 4: quote for sites that you have never seen (6 points)

The firm is taking your method to another city. The same things matter there, in the same kinds of way,
but the amounts and thresholds are different. So hand in a method, and not a fitted model.

Write `predict_minutes(past, new)`.

- `past` is that city's log, with about 1,000 rows. It has the same columns as yours, and the same faults.
- `new` has about 2,000 visits to other sites in that city. It has no `minutes` column. Anything else that
  cannot be known when quoting is blank.
- Learn from `past`, and return one prediction{"" if form.private else " in minutes"} for each row of `new`, in order, as an array or a
  list. Drop no row of `new`.{wanted}

Your MSE on those visits is set beside that of two rivals{converted}. Both learn from the timed visits in `past` that went ahead.

- The **baseline** predicts their mean `minutes`.
- The **bag** is lesson 17's, `cl.Prepared(cl.Bagging(cl.RegressionTree(max_depth=12, min_leaf=3), n_models=25))`,
  on the six columns from `area_m2` to `weather`.

| Points | Your MSE is at most |
|---|---|
| 2 | half of the baseline's |
| 4 | 90% of the bag's |
| 6 | 80% of the bag's |

To beat the bag, look at how `minutes` depends on each column: steadily, in steps, or only together with
another column. `cl.Prepared` gives each value of a column its own level if you first convert the column
with `.astype("category")`. No method can beat the noise floor of `minutes`, which at a new site is $15^2 = 225$ minutes² in every city.

Use your own `log` to compare candidates, and to see how each does against the rivals. Then put the
winner in the function, with everything that it needs apart from `np` and `cl`. It should take no more than
a few seconds, and any randomness in it should have a seed.
"""


def solution(form: Form, past: Any, new: Any) -> Any:
    def columns(visits: Any) -> Any:
        # Area and windows act steadily. Hours and days act in steps, so each gets its own level.
        return visits[["area_m2", "windows"]].assign(
            hour=visits["hour"].astype("category"),
            days=visits["days_since_clean"].astype("category"),
            surface=visits["floor"] + ", " + visits["weather"].fillna("unknown"),
        )

    timed = past[past["minutes"] > 0]
    model = cl.Prepared(cl.Ridge(0.1)).fit(columns(timed), timed["minutes"])
    minutes = model.predict(columns(new))
    if form.wanted == "price":
        return minutes * np.where(new["hour"] >= 18, 0.6, 0.4)
    if form.wanted == "finish":
        return new["hour"].to_numpy() + minutes / 60
    if form.wanted == "overrun":
        return minutes - np.where(new["floor"] == "carpet", 240, 180)
    if form.wanted == "pair":
        return minutes / np.where(new["days_since_clean"] > 5, 2, 1)
    return minutes


def visible(form: Form) -> Task:
    def example(f: Any) -> Any:
        """Ten new visits should get ten numbers. This does not say whether they are good ones."""
        from course_lib.data.variants.a7 import city_log

        visits = city_log("example")
        new = visits.tail(10).drop(columns="minutes").assign(wages=np.nan).reset_index(drop=True)
        return np.isfinite(np.ravel(f(visits.iloc[:-20].copy(), new))).sum()

    return Task("predict_minutes", points=6, example=example, gives=10)


def hidden(form: Form, student_id: str, seed: str) -> cl.Exercise:
    from dataclasses import replace
    from functools import cache

    from course_lib.data.variants import a7, variant_rng

    def other_city() -> Any:
        # Without the course's private seed, nobody can rebuild this city from the source.
        rng = variant_rng(student_id, f"a7/other_city/{seed}")
        city = replace(a7.City.draw(rng), base=rng.uniform(230, 280))
        visits = a7.with_steady_effects(city.visits(rng, 750), rng)
        is_past = visits["site"] < "S0250"
        past = a7.as_logged(visits[is_past], rng)
        return past, a7.with_gaps(visits[~is_past].reset_index(drop=True), rng)

    # The probe takes these two tables to the student, so neither may hold the answers.
    past, new = other_city()
    real = new["minutes"].to_numpy()
    new = new.drop(columns="minutes").assign(wages=np.nan).copy()

    def wanted(minutes: Any, new: Any) -> Any:
        if form.wanted == "price":
            return minutes * (0.4 + 0.2 * (new["hour"].to_numpy() > 17))
        if form.wanted == "finish":
            return (60 * new["hour"].to_numpy() + minutes) / 60
        if form.wanted == "overrun":
            return minutes - 180 - 60 * (new["floor"].to_numpy() == "carpet")
        if form.wanted == "pair":
            return minutes / (1 + (new["days_since_clean"].to_numpy() >= 6))
        return minutes

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        from course_lib.teaching.experiments import Method

        method = Method(answer, past, new)
        if fault := method.fault_of_form():
            return fault
        timed = past[past["minutes"] > 0]

        def in_minutes(predicted: Any) -> Any:
            nothing, one = (wanted(np.full(len(new), minutes), new) for minutes in (0.0, 1.0))
            return (predicted - nothing) / (one - nothing)

        def strays(column: str) -> Any:
            made = new.assign(minutes=in_minutes(method.result)).groupby(column)["minutes"].mean()
            return abs(made - timed.groupby(column)["minutes"].mean()).max() > 32

        def experiment() -> Any:
            if method.moves_with(method.shuffled("wages", timed.index, rng), 15, in_minutes):
                return "leak"
            if method.moves_with(timed, 15, in_minutes):
                return "rows"
            alike = in_minutes(method.after(timed.assign(minutes=float(TRIED[form.wanted]))))
            return "quantity" if abs(alike - TRIED[form.wanted]).max() > 15 else ""

        # A good method follows the means of `past`, and is not run again.
        return method.report(experiment if any(map(strays, ["hour", "days_since_clean"])) else None)

    def minutes_by(model: Any, past: Any, new: Any, end: int = 7) -> Any:
        timed = past[past["minutes"] > 0]
        fitted = cl.Prepared(model).fit(timed.iloc[:, 1:end], timed["minutes"])
        return fitted.predict(new.iloc[:, 1:end])

    def reference(past: Any, new: Any) -> Any:
        timed = past[past["minutes"] > 0]

        def table(visits: Any) -> Any:
            wet = (visits["weather"] == "wet").to_numpy()[:, None]
            floor = visits["floor"].to_numpy()[:, None] == np.array(["carpet", "tile", "wood"])
            hour = visits["hour"].to_numpy()[:, None] > np.arange(6, 20)
            days = visits["days_since_clean"].to_numpy()[:, None] > np.arange(1, 14)
            return np.c_[visits[["area_m2", "windows"]], floor[:, 1:], floor & wet, hour, days]

        model = cl.Prepared(cl.Ridge(0.1)).fit(table(timed), timed["minutes"])
        return wanted(model.predict(table(new)), new)

    def lesson_bag(past: Any, new: Any) -> Any:
        bag = cl.Bagging(cl.RegressionTree(max_depth=12, min_leaf=3), n_models=25)
        return wanted(minutes_by(bag, past, new), new)

    def used_the_wages(past: Any, new: Any) -> Any:
        return wanted(minutes_by(cl.Linear(), past, new, end=8), new)

    def kept_the_cancelled(past: Any, new: Any) -> Any:
        rows = past.fillna({"minutes": 0})
        fitted = cl.Prepared(cl.Linear()).fit(rows.iloc[:, 1:7], rows["minutes"])
        return wanted(fitted.predict(new.iloc[:, 1:7]), new)

    def in_other_units(past: Any, new: Any) -> Any:
        return wanted(minutes_by(cl.Linear(), past, new) / 60, new)

    def half_an_hour_out(past: Any, new: Any) -> Any:
        none = np.zeros(len(new))
        return reference(past, new) + wanted(none + 30, new) - wanted(none, new)

    def out_of_order(past: Any, new: Any) -> Any:
        return wanted(np.sort(minutes_by(cl.Linear(), past, new)), new)

    @cache
    def limits() -> Any:
        mean = np.full(len(new), past["minutes"][past["minutes"] > 0].mean())
        baseline = cl.mse(wanted(real, new), wanted(mean, new))
        bag = cl.mse(wanted(real, new), lesson_bag(past, new))
        return {
            "reaching half of the baseline's MSE": baseline / 2,
            "reaching 90% of the bag's MSE": 0.9 * bag,
            "reaching 80% of the bag's MSE": 0.8 * bag,
        }

    def marks_reached(report: Any) -> Any:
        predicted = report["answer"]
        error = cl.mse(wanted(real, new), predicted)
        if form.private:
            centred = abs(np.mean(predicted) - real.mean()) < 6
            if centred and cl.mse(real, predicted) < min(np.var(real) / 2, error):
                return dict.fromkeys(limits(), "the minutes themselves")
        worse = error > 2 * limits()["reaching half of the baseline's MSE"]
        miss = f"not made: {report['fault'] or 'worse than the baseline' * bool(worse)}"
        return {mark: "made" if error <= limit else miss for mark, limit in limits().items()}

    quantity = "its minutes"
    if form.private:
        quantity = WANTED[form.wanted].replace("*", "")
    checks = (
        "Learn from `past` and not from `log`, from the timed visits that went ahead, and from "
        "no column that is blank when quoting."
    )
    if form.private:
        checks += f" Convert a few predicted minutes by hand, to check that you return {quantity}."
    improving = (
        f"Check the method first. {checks} Then plot your held-out errors against each column, "
        "and against floor and weather together, to see what the model still misses."
    )
    length = TRIED[form.wanted]
    converting = (
        f"Try your function with every `minutes` in `past` set to {length}. Each visit in `new` "
        f"should then be taken to last {length} minutes, and your results do not all fit that. For each "
        f"visit, learn from `past` and return {quantity}."
    )
    return cl.Exercise(
        name="predict_minutes",
        reference=reference,
        probe=probe,
        properties=marks_reached,
        section="Lesson 17: Choose among a few candidates",
        findings={
            "length": "`predict_minutes` does not give one prediction for each row of `new`. "
            "Drop no row of `new`: fill its gaps instead, as `cl.Prepared` does.",
            "blank": "Some predictions are blank, NaN or infinite. `new` has gaps in its "
            "predictors, and each row needs a number all the same.",
        },
        clues={
            "": "Return one number for each row of `new`, in order.",
            "reaching half of the baseline's MSE": f"It does not halve that MSE. {improving}",
            "reaching 90% of the bag's MSE": improving,
            "reaching 80% of the bag's MSE": f"It earns the first two marks. {improving}",
        },
        mistakes=[
            cl.Mistake(
                lesson_bag,
                "Your predictions beat the baseline well, but do not reach 90% of the bag's MSE. "
                f"Check the method first. {checks} Then look at the model: trees follow steady "
                "slopes badly and a line misses steps and humps, so it needs some of each.",
            ),
            cl.Mistake(
                used_the_wages,
                "Your method learns from `wages`: its predictions move when that column of `past` "
                "is shuffled. Wages are known only after a visit, and are blank in `new`. Leave "
                "the column out.",
                section="Lesson 17: Say what you want to predict",
            ),
            cl.Mistake(
                kept_the_cancelled,
                "Your method learns from cancelled or untimed visits: its predictions move when "
                "those rows are taken out of `past`. Fit only to rows whose `minutes` is above 0.",
                section="Lesson 17: Read it, and count what you drop",
            ),
            cl.Mistake(in_other_units, converting),
            cl.Mistake(half_an_hour_out, converting),
            cl.Mistake(
                out_of_order,
                "Your MSE is above the baseline's, so these predictions are worse than one mean "
                "for all. Check each step. They must be in the order of the rows of `new`, with its "
                f"columns prepared as those of `past` were. {checks}",
            ),
        ],
    )
