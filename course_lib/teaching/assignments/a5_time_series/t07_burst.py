"""Finding a jump, and forecasting after it. The forms differ in what is made of the forecasts."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

TOTALS = {
    "all": "the sum of the model's\nforecasts for the next ten days",
    "busiest": "the sum of the **three highest** of the\nmodel's forecasts for the next ten days",
    "leak": "the sum of the model's\nforecasts for the next ten days, **minus ten times the mean flow "
    "before the burst**",
    "change": "the sum of the model's\nforecasts for the next ten days, **minus the flow of the last "
    "ten days** on record",
    "excess": "the water **above the median** of `flow`\nin the model's forecasts for the next ten "
    "days, added up. A forecast below that median adds nothing",
    "weekends": "the sum of the model's forecasts\nfor the **weekend days** among the next 14. For "
    "those, `position % 7` is 5 or 6",
}


class Form(Choices):
    total: str = "all"


FORMS = [Form(total=total) for total in TOTALS if total != "all"]


def question(form: Form) -> str:
    return f"""
## More columns

### Task 7: find the burst (2 points)

One night a pipe burst under the district, and it has been leaking steadily ever since. So `flow` has a
weekly season and one lasting jump, somewhere from position 40 to 150. The weekly ups and downs are
larger than the jump.

Find the position of the first day at the new level. Comparing each day with the same day a week earlier
takes the season out, and the jump then shows for seven days running: print those differences, and look
for where that run begins.

Then fit a `cl.Autoregression` to all of `flow`,
with a memory of 1, a weekly season and that jump (and no trend). The setting `jumps=[day]` gives it a
jump at position `day`.

Make a dictionary `burst`, with that position under `"day"`, and under `"total"` {TOTALS[form.total]}. The total earns its point if it is right for the day that you give.
"""


def solution(form: Form, flow: Any) -> Any:
    # A week-on-week change has no season in it, and is large for the seven days from the burst.
    change = flow[7:] - flow[:-7]
    day = 7 + int(np.argmax(np.convolve(change, np.ones(7), "valid")))
    leaking = cl.Autoregression(1, season=7, jumps=[day]).fit(flow)
    if form.total == "busiest":
        total = np.sort(leaking.forecast(10))[-3:].sum()
    elif form.total == "leak":
        total = leaking.forecast(10).sum() - 10 * flow[:day].mean()
    elif form.total == "change":
        total = leaking.forecast(10).sum() - flow[-10:].sum()
    elif form.total == "excess":
        total = np.maximum(leaking.forecast(10) - np.median(flow), 0).sum()
    elif form.total == "weekends":
        total = leaking.forecast(14)[(len(flow) + np.arange(14)) % 7 >= 5].sum()
    else:
        total = leaking.forecast(10).sum()
    return {"day": day, "total": total}


def visible(form: Form) -> Task:
    return Task("burst", points=2, form={"day": int, "total": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from functools import cache

    from course_lib.data.variants.a5 import district_flow
    from course_lib.teaching.plain import looks_typed, part, same

    series = district_flow(student_id)
    days = np.arange(len(series))

    def without_season(values: Any) -> Any:
        return values - (np.bincount(days % 7, values) / np.bincount(days % 7))[days % 7]

    def rss_removed(day: Any) -> Any:
        step = without_season(1.0 * (days >= day))
        return (step @ series) ** 2 / (step @ step)

    first = max(range(40, 151), key=rss_removed)

    @cache
    def forecasts(day: Any, season: int = 7, jump: bool = True) -> Any:
        return cl.Autoregression(1, season=season, jumps=[day] * jump).fit(series).forecast(14)

    def total_for(day: Any, season: Any = 7, jump: bool = True) -> Any:
        made = forecasts(day, season, jump)
        if form.total == "busiest":
            return sum(sorted(made[:10])[7:])
        if form.total == "leak":
            return sum(made[:10] - np.mean(series[days < day]))
        if form.total == "change":
            return sum(made[:10] - series[170:])
        if form.total == "excess":
            return sum(max(ahead - np.median(series), 0) for ahead in made[:10])
        if form.total == "weekends":
            return sum(ahead for at, ahead in enumerate(made, 180) if at % 7 in (5, 6))
        return sum(made[:10])

    def reference() -> Any:
        return {"day": first, "total": total_for(first)}

    def last_day_before() -> Any:
        return {"day": first - 1, "total": total_for(first - 1)}

    def counted_from_one() -> Any:
        return {"day": first + 1, "total": total_for(first + 1)}

    def later_that_week() -> Any:
        return {"day": first + 2, "total": total_for(first + 2)}

    def no_season() -> Any:
        return {"day": first, "total": total_for(first, season=None)}

    def no_jump() -> Any:
        return {"day": first, "total": total_for(first, jump=False)}

    def by_part(result: Any) -> Any:
        day, total = part(result, "day"), part(result, "total")
        # A wrong day costs its own point only.
        leeway = 5e-3 if looks_typed(total) else 1e-4
        if day != first and day in range(40, 151) and same(total, total_for(int(day)), leeway):
            total = total_for(first)
        return {
            "day": "later that week" if day in range(first + 2, first + 7) else day,
            "total": total,
        }

    def working() -> Any:
        made = forecasts(first)
        steps = {
            "the largest sum of seven week-on-week differences in a row": max(
                np.convolve(series[7:] - series[:-7], np.ones(7), "valid")
            ),
            "the first forecast, with the jump on the right day": made[0],
            "the tenth": made[9],
        }
        if form.total == "busiest":
            steps["the third highest of the ten"] = np.sort(made[:10])[-3]
        if form.total == "leak":
            steps["the mean flow before the burst"] = series[:first].mean()
        if form.total == "change":
            steps["the flow of the last ten days"] = series[-10:].sum()
        if form.total == "excess":
            steps["the median of `flow`"] = np.median(series)
            steps["forecasts above it"] = np.sum(made[:10] > np.median(series))
        if form.total == "weekends":
            steps["the weekend days' positions"] = [at for at in range(180, 194) if at % 7 >= 5]
        return steps

    return cl.Exercise(
        name="burst",
        reference=reference,
        exact=True,
        working=working,
        properties=by_part,
        section="Lesson 13: More columns for the table",
        clues={
            "day": "It is the first of the seven positions in a row at which "
            "`flow[day] - flow[day - 7]` is well above 0. Print that for the days around yours. "
            "In an array of such differences, the first belongs to position 7.",
            "total": "The model is `cl.Autoregression(1, season=7, jumps=[day])`, fitted to all "
            "of `flow`. The total is "
            f"{' '.join(TOTALS[form.total].replace('*', '').split())}.",
        },
        mistakes=[
            cl.Mistake(
                last_day_before,
                "This is the last day at the old level. The jump's position is the first day at "
                "the new one.",
                credit=0.6,
            ),
            cl.Mistake(
                counted_from_one,
                "This is the second day at the new level. The jump's position is the first, "
                "counting from 0.",
                credit=0.6,
            ),
            cl.Mistake(
                later_that_week,
                "This day is a few days late. The change from a week before is large for seven "
                "days running, and the burst is the first of them, which need not be the largest.",
            ),
            cl.Mistake(
                no_season,
                "The total is close to that of a model with no weekly season. Check that yours has "
                "`season=7`, a memory of 1 and the jump, and then each term of the total.",
            ),
            cl.Mistake(
                no_jump,
                "The total is close to that of a model with no jump. Check that yours has "
                "`jumps=[day]`, a memory of 1 and the season, and then each term of the total.",
            ),
        ],
    )
