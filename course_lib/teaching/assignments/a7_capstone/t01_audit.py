"""Which rows and columns can be used. The forms differ in the work that the firm has given up."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

GIVEN_UP = {
    "large": "**sites of more than 400 m²**. A visit whose area is blank may still be of use",
    "carpet": "**carpeted sites**",
    "unsocial": "**visits that begin before 9:00 or after 17:00**",
    "neglected": "**visits to a wooden or tiled floor that come more than seven days after the last "
    "cleaning**",
    "glazed": "**sites with 40 windows or more**. A visit whose windows are blank may still be of use",
}


class Form(Choices):
    given_up: str = ""


FORMS = [Form(given_up=given_up) for given_up in GIVEN_UP]


def question(form: Form) -> str:
    scope = (
        "For this task only, the job is narrower. Leave out the work that one branch has given "
        f"up: {GIVEN_UP[form.given_up]}.\n\n"
        if form.private
        else ""
    )
    return f"""
A firm cleans offices. To quote for a **site that it has never cleaned**, it needs to predict how many
minutes a visit will take. The DataFrame `log` is the simulated record of its visits in your city.

| Column | Holds |
|---|---|
| `site` | the site's code; each site was visited several times |
| `area_m2`, `floor`, `windows` | the site's area, its kind of floor and its number of windows |
| `days_since_clean`, `hour` | days since the previous cleaning, and the hour of arrival, both as booked |
| `weather` | the forecast for the day, wet or dry |
| `wages` | what the cleaner was paid for the visit, in pounds |
| `minutes` | how long the visit took: blank if nobody timed it, and 0 if it was cancelled |

Quotes are for visits that go ahead. Some predictors were not always recorded, and that will be so at
new sites too. Add cells of your own to explore, and leave `log` itself unchanged.

## Know the table

### Task 1: audit the log (2 points)

{scope}Keep every row that can teach or test a model for this job, and drop the rest. Make a dictionary `audit`:

| Key | Value |
|---|---|
| `"dropped"` | how many rows of `log` you drop, for any reason |
| `"sites"` | how many different sites are left |
| `"baseline_rmse"` | the cross-validated RMSE at new sites of predicting the training rows' mean `minutes`. Split the rows that are left, in their order, with `cl.GroupKFold(5, seed=0)`, and take one RMSE of all the folds' errors |
| `"leak"` | the name of the column, other than `minutes`, that cannot be known when quoting |
"""


def solution(form: Form, log: Any) -> Any:
    kept = log[log["minutes"] > 0]
    if form.given_up == "large":
        kept = kept[~(kept["area_m2"] > 400)]
    elif form.given_up == "carpet":
        kept = kept[kept["floor"] != "carpet"]
    elif form.given_up == "unsocial":
        kept = kept[kept["hour"].between(9, 17)]
    elif form.given_up == "neglected":
        kept = kept[(kept["floor"] == "carpet") | (kept["days_since_clean"] <= 7)]
    elif form.given_up == "glazed":
        kept = kept[~(kept["windows"] >= 40)]
    mean, folds = cl.Polynomial(0), cl.GroupKFold(5, seed=0)
    baseline = cl.cross_validate(mean, kept["hour"], kept["minutes"], folds, groups=kept["site"])
    return {
        "dropped": len(log) - len(kept),
        "sites": kept["site"].nunique(),
        "baseline_rmse": baseline.rmse,
        "leak": "wages",
    }


def visible(form: Form) -> Task:
    return Task(
        "audit",
        points=2,
        form={
            "dropped": int,
            "sites": int,
            "baseline_rmse": float,
            "leak": (
                "site",
                "area_m2",
                "floor",
                "windows",
                "days_since_clean",
                "hour",
                "weather",
                "wages",
            ),
        },
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants.a7 import city_log

    log = city_log(student_id)
    if form.given_up == "large":
        wanted = log["area_m2"].fillna(0) <= 400
    elif form.given_up == "carpet":
        wanted = log["floor"].isin(["tile", "wood"])
    elif form.given_up == "unsocial":
        wanted = abs(log["hour"] - 13) <= 4
    elif form.given_up == "neglected":
        wanted = ~(log["floor"].isin(["tile", "wood"]) & (log["days_since_clean"] > 7))
    elif form.given_up == "glazed":
        wanted = log["windows"].fillna(0) < 40
    else:
        wanted = log["site"].notna()
    timed, went_ahead = log["minutes"].notna(), log["minutes"] != 0
    complete = log.notna().all(axis=1)

    def by_fold(rows: Any) -> Any:
        y, sites = log["minutes"][rows & wanted].to_numpy(), log["site"][rows & wanted].to_numpy()
        folds = cl.GroupKFold(5).split(sites, groups=sites)
        return y, sites, [(test, np.nanmean(y[train])) for train, test in folds]

    def report(rows: Any) -> Any:
        y, sites, folds = by_fold(rows)
        misses = np.concatenate([y[test] - mean for test, mean in folds])
        return {
            "dropped": len(log) - len(y),
            "sites": len(set(sites)),
            "baseline_rmse": np.nanmean(misses**2) ** 0.5,
            "leak": "wages",
        }

    def reference() -> Any:
        return report(timed & went_ahead)

    def kept_the_cancelled() -> Any:
        return report(timed)

    def kept_the_untimed() -> Any:
        return report(went_ahead)

    def dropped_every_gap() -> Any:
        return report(complete & went_ahead)

    def only_called_dropna() -> Any:
        return report(complete)

    def baseline_not_held_out() -> Any:
        minutes = log["minutes"][timed & went_ahead & wanted]
        return reference() | {"baseline_rmse": minutes.std(ddof=0)}

    def gave_the_sd() -> Any:
        return reference() | {"baseline_rmse": log["minutes"][timed & went_ahead & wanted].std()}

    def working() -> Any:
        # A count of the rows that stay would give "dropped" away.
        y, sites, folds = by_fold(timed & went_ahead)
        test, mean = folds[0]
        steps = {"the first rows with no real time": np.flatnonzero(~(timed & went_ahead))[:4]}
        if form.private:
            steps["rows of `log` that are given-up work, timed or not"] = np.sum(~wanted)
        return steps | {
            "the mean `minutes` of the rows that stay": y.mean(),
            "the first fold's first test site": sites[test[0]],
            "that fold's prediction": mean,
            "that fold's RMSE": np.mean((y[test] - mean) ** 2) ** 0.5,
        }

    kept = "A row stays if it has a real time, even with a gap in a predictor."
    if form.private:
        kept += (
            f" But leave out {GIVEN_UP[form.given_up].replace('*', '')}. Check the rows at the "
            "edge of that rule, and note that a blank fails every `<`, `<=`, `>` and `>=`."
        )
    return cl.Exercise(
        name="audit",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 17: Read it, and count what you drop",
        clues={
            "dropped": f"It is the number of rows in `log`, minus the number that stay. {kept}",
            "sites": "It is the number of different codes in `site`, among the rows that stay.",
            "baseline_rmse": "It depends on which rows stay. Split them with "
            "`cl.GroupKFold(5, seed=0)` by `site`, predict each fold by the mean of the others, "
            "and take one RMSE of all those errors.",
            "leak": "Ask of each column when its value is first known.",
        },
        mistakes=[
            cl.Mistake(
                kept_the_cancelled,
                "The cancelled visits are still in. Their 0 is a code, not a time, and quotes are "
                "for visits that go ahead.",
            ),
            cl.Mistake(
                kept_the_untimed,
                "The untimed visits are still in. A row with no target can neither teach nor test.",
            ),
            cl.Mistake(
                dropped_every_gap,
                "Rows with a gap in a predictor were dropped too. They can be filled, and new "
                "sites will have such gaps.",
            ),
            cl.Mistake(
                only_called_dropna,
                "This drops every row with any gap, and keeps cancelled visits. Only `minutes` "
                "must be there, and it must be a real time.",
            ),
            cl.Mistake(
                baseline_not_held_out,
                "The rows are right, but this baseline is the spread of `minutes` about their own "
                "mean. Cross-validate it, as you would a model, with folds of whole sites.",
                section="Lesson 17: Set the baseline",
            ),
            cl.Mistake(
                gave_the_sd,
                "The rows are right, but this baseline matches the SD of `minutes`. Cross-validate "
                "it, as you would a model, with folds of whole sites.",
                section="Lesson 17: Set the baseline",
            ),
        ],
    )
