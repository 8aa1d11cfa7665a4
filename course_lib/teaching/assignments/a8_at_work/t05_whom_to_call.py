"""From a raw table to decisions. The forms differ in which parcels are costly to fail."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

COSTLY = {
    "value": "`value` is above 60",
    "goods": "`goods` is food or furniture",
    "distance": "`distance_km` is above 15",
    "day": "`day` is Thu, Fri or Sat",
    "local": "`distance_km` is at most 15",
}


class Form(Choices):
    costly: str = "value"


FORMS = [Form(costly=costly) for costly in COSTLY if costly != "value"]


def question(form: Form) -> str:
    return f"""
## Whom to call

### Task 5: decide for parcels that you have never seen (6 points)

The table `log` has 4,000 parcels from your *depot*, the building where the drivers start. Nobody was called.
Some columns are text, and some have blanks.

| Column | Holds |
|---|---|
| `parcel` | Its code |
| `value`, `goods` | Its value in pounds, and what is in it |
| `distance_km`, `zone` | How far away the address is, and in what kind of place |
| `day`, `hour` | When the delivery is planned |
| `notice_days` | How many days before it the customer was told |
| `earlier_failures` | How often deliveries to this address have failed before |
| `visits` | How many times the driver went to the address with this parcel |
| `failed` | Whether the first try failed: `"yes"` or `"no"` |

The firm will use your method at another depot. The same things matter there, but by other amounts. So submit a
method, and not a fitted model. Write `whom_to_call(past, new)`.

- `past` is that depot's log. It has the same size and the same columns as yours.
- `new` has 3,000 more parcels. It has no `failed` column, and anything else that cannot be known on the evening
  before is blank.
- Learn from `past`. Return `True` (call) or `False` for each row of `new`, in order.

**A call costs £2, and always prevents the failure. A failure costs £30 if {COSTLY[form.costly]}, and £4 otherwise.**

We know each new parcel's true probability of failing, so we work out the expected cost of your decisions. We compare it
with two other costs. Both come from task 1's rule, with each parcel's own cost of a failure.

- The **baseline** gives every parcel the same probability: the share that failed in `past`.
- The **ideal** uses the true probabilities. It costs about three quarters as much as the baseline.

The difference between the two is the **possible saving**.

| Points | You make at least |
|---|---|
| 2 | 10% of the possible saving |
| 4 | 50% of it |
| 6 | 75% of it |

Lesson 18's models have versions for yes or no: `RandomForestClassifier` and `HistGradientBoostingClassifier`.
Use your own `log` to compare candidates on held-out rows. Log loss shows their differences more clearly than cost
does. Then put the winner in the function, with its imports. It should take no more than a few seconds, and any
randomness in it should have a seed.
"""


def solution(form: Form, past: Any, new: Any) -> Any:
    from sklearn.compose import make_column_transformer
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    # `visits` is known only afterwards, and `parcel` is only a name.
    prepare = make_column_transformer(
        ("passthrough", ["hour", "notice_days", "earlier_failures"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["zone", "goods"]),
    )
    boosting = HistGradientBoostingClassifier(max_depth=3, learning_rate=0.25, max_iter=30)
    model = make_pipeline(prepare, boosting).fit(past.drop(columns="failed"), past["failed"])
    p = model.predict_proba(new)[:, 1]
    if form.costly == "goods":
        costly = new["goods"].isin(["food", "furniture"])
    elif form.costly == "distance":
        costly = new["distance_km"] > 15
    elif form.costly == "day":
        costly = new["day"].isin(["Thu", "Fri", "Sat"])
    elif form.costly == "local":
        costly = new["distance_km"] <= 15
    else:
        costly = new["value"] > 60
    return p * np.where(costly, 30, 4) > 2


def visible(form: Form) -> Task:
    def example(f: Any) -> Any:
        """Ten new parcels should each get True or False. This does not say if they are wise."""
        from course_lib.data.variants.a8 import parcel_log

        parcels = parcel_log("example")
        new = parcels.tail(10).drop(columns="failed").assign(visits=np.nan).reset_index(drop=True)
        decisions = np.ravel(f(parcels.head(1000).copy(), new))
        return {"decisions": len(decisions), "all True or False": set(decisions) <= {True, False}}

    return Task(
        "whom_to_call",
        points=6,
        example=example,
        gives={"decisions": 10, "all True or False": True},
    )


def hidden(form: Form, student_id: str, seed: str) -> cl.Exercise:
    from course_lib.data.variants import a8, variant_rng

    # Without the course's private seed, nobody can rebuild this depot from the source.
    parcels, truth = a8.depot(variant_rng(student_id, f"a8/other_depot/{seed}"), 7000)
    # The probe takes these two tables to the student, so neither may hold the answers.
    past, truth = parcels.iloc[:4000].copy(), truth[4000:]
    new = parcels.iloc[4000:].drop(columns="failed").assign(visits=np.nan).reset_index(drop=True)

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        return np.ravel(answer(past.copy(), new.copy()))

    def failure_costs(new: Any) -> Any:
        if form.costly == "goods":
            return 30 - 26 * new["goods"].isin(["books", "clothes"]).to_numpy()
        if form.costly == "distance":
            return 4 + 26 * (new["distance_km"].to_numpy() > 15)
        if form.costly == "day":
            return 30 - 26 * new["day"].isin(["Mon", "Tue", "Wed"]).to_numpy()
        if form.costly == "local":
            return 30 - 26 * (new["distance_km"].to_numpy() > 15)
        return 4 + 26 * (new["value"].to_numpy() > 60)

    def logistic(known: Any, failed: Any, unknown: Any, weights: Any = None) -> Any:
        from sklearn.linear_model import LogisticRegression

        mean, sd = known.mean(axis=0), known.std(axis=0) + 1e-9
        model = LogisticRegression(class_weight=weights).fit((known - mean) / sd, failed == "yes")
        return model.predict_proba((unknown - mean) / sd)[:, 1]

    def shaped_risk(past: Any, new: Any, weights: Any = None) -> Any:
        def table(rows: Any) -> Any:
            hour, notice = rows[["hour"]].to_numpy(), rows[["notice_days"]].to_numpy()
            zone = rows[["zone"]].to_numpy(dtype=str) == np.array(["city", "suburb", "village"])
            steps = np.c_[hour == np.arange(9, 21), notice < np.arange(1, 5)]
            return np.c_[rows["earlier_failures"].fillna(1), steps, zone * np.sign(hour - 14)]

        return logistic(table(past), past["failed"], table(new), weights)

    def plain_risk(past: Any, new: Any, end: int = 9) -> Any:
        prepare = cl.Prepared(cl.Polynomial(0)).fit(past.iloc[:, 1:end], np.zeros(len(past)))
        known, unknown = (prepare.transform(rows.iloc[:, 1:end]) for rows in (past, new))
        return logistic(known, past["failed"], unknown)

    def reference(past: Any, new: Any) -> Any:
        return shaped_risk(past, new) > 2 / failure_costs(new)

    def used_the_visits(past: Any, new: Any) -> Any:
        return plain_risk(past, new, end=10) > 2 / failure_costs(new)

    def cut_at_a_half(past: Any, new: Any) -> Any:
        return shaped_risk(past, new) > 0.5

    def rebalanced(past: Any, new: Any) -> Any:
        return shaped_risk(past, new, "balanced") > 2 / failure_costs(new)

    def plain_model(past: Any, new: Any) -> Any:
        return plain_risk(past, new) > 2 / failure_costs(new)

    def saving(calls: Any, failure: Any) -> Any:
        """As a share of what is possible."""
        guessed = np.mean(past["failed"] == "yes") * failure > 2
        cost, baseline, ideal = (
            np.mean(np.where(called, 2, truth * failure))
            for called in (calls, guessed, truth * failure > 2)
        )
        return (baseline - cost) / (baseline - ideal)

    def marks_reached(decisions: Any) -> Any:
        if len(decisions) != len(new) or not set(decisions) <= {True, False}:
            raise ValueError("These are not decisions.")
        calls, failure = np.array(decisions, dtype=bool), failure_costs(new)
        marks = {f"making {least:.0%} of the possible saving": least for least in (0.1, 0.5, 0.75)}
        saved = saving(calls, failure)
        if form.private:  # noqa: SIM102
            if saved < 0.1 and saving(calls, np.where(new["value"] > 60, 30, 4)) > 0.5:
                return dict.fromkeys(marks, "decisions for other costs")
        # The number of calls, beside the ideal's, says what kind of miss this is.
        ratio = calls.sum() / np.sum(truth * failure > 2)
        miss = ["no calls", "few calls", "missed", "many calls"][
            np.digitize(ratio, [0.05, 0.6, 1.4])
        ]
        return {mark: "made" if saved >= least else miss for mark, least in marks.items()}

    rule = (
        "Call where the probability of failing, times that parcel's cost of a failure, is above "
        f"£2. That cost is £30 if {COSTLY[form.costly]}, and £4 otherwise."
    )
    chances = (
        "Try the probabilities on held-out rows of `log`, with anything unknown on the evening "
        "before made blank. They should average to the share that failed, which class weights, "
        "repeated rows and the wrong column of `predict_proba` all spoil."
    )
    model = (
        "Then compare models by held-out log loss: a line cannot follow humps and steps, large "
        "trees overfit, and small boosted trees do neither."
    )
    checks = f"Check each step. {rule} {chances} {model}"
    return cl.Exercise(
        name="whom_to_call",
        reference=reference,
        probe=probe,
        properties=marks_reached,
        section="Lesson 18: Boosting",
        clues={
            "": "Return True or False for each row of `new`, in order, and drop no row.",
            **{f"making {least}% of the possible saving": checks for least in (10, 50, 75)},
        },
        mistakes=[
            cl.Mistake(
                used_the_visits,
                "You call almost nobody. That happens when a model needs a column that is known only "
                f"after the delivery, or when the threshold is far too high. {rule} {chances}",
                section="Lesson 17: Say what you want to predict",
            ),
            cl.Mistake(
                cut_at_a_half,
                "You call far fewer customers than would be cheapest, as a cut at 0.5, which "
                f"`predict` makes, would. {rule} {chances}",
                section="Lesson 20: Two mistakes, two costs",
            ),
            cl.Mistake(
                plain_model,
                f"You make less than 75% of the possible saving. {checks}",
            ),
            cl.Mistake(
                rebalanced,
                f"You call far more customers than would be cheapest. {rule} {chances}",
                section="Lesson 20: Can we trust the probabilities?",
            ),
        ],
    )
