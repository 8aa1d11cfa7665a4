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
        from course_lib.teaching.experiments import Method

        method = Method(answer, past, new)
        if fault := method.fault_of_form():
            return fault
        if not np.isin(method.result, [0, 1]).all():
            return "not decisions"

        def experiment() -> Any:
            return "leak" * method.moves_with(method.shuffled("visits", past.index, rng), 0.25)

        # A good method calls far more often after earlier failures, and is not run again.
        calls, earlier = method.result, new["earlier_failures"].to_numpy()
        is_alert = calls[earlier > 1].mean() - calls[earlier == 0].mean() > 0.25
        return method.report(None if is_alert else experiment)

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

    def bands(new: Any) -> Any:
        """The column that sets the cost, in classes of one cost each."""
        if form.costly == "value":
            return np.digitize(new["value"], [40, 60, 90], right=True)
        if form.costly in ("goods", "day"):
            return new[form.costly].to_numpy(dtype=str)
        return np.digitize(new["distance_km"], [8, 15, 22], right=True)

    def logistic(known: Any, failed: Any, unknown: Any) -> Any:
        from sklearn.linear_model import LogisticRegression

        mean, sd = known.mean(axis=0), known.std(axis=0) + 1e-9
        model = LogisticRegression().fit((known - mean) / sd, failed == "yes")
        return model.predict_proba((unknown - mean) / sd)[:, 1]

    def shaped_risk(past: Any, new: Any) -> Any:
        def table(rows: Any) -> Any:
            hour, notice = rows[["hour"]].to_numpy(), rows[["notice_days"]].to_numpy()
            zone = rows[["zone"]].to_numpy(dtype=str) == np.array(["city", "suburb", "village"])
            steps = np.c_[hour == np.arange(9, 21), notice < np.arange(1, 5)]
            return np.c_[rows["earlier_failures"].fillna(1), steps, zone * np.sign(hour - 14)]

        return logistic(table(past), past["failed"], table(new))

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

    # A mistake's message goes only with its marks, so some come in two strengths.
    def risk_tenfold(past: Any, new: Any) -> Any:
        return 10 * shaped_risk(past, new) > 2 / failure_costs(new)

    def risk_fourfold(past: Any, new: Any) -> Any:
        return 4 * shaped_risk(past, new) > 2 / failure_costs(new)

    def risk_shrunk(past: Any, new: Any) -> Any:
        return shaped_risk(past, new) / 6 > 2 / failure_costs(new)

    def plain_model(past: Any, new: Any) -> Any:
        return plain_risk(past, new) > 2 / failure_costs(new)

    def wrong_way_round(past: Any, new: Any) -> Any:
        return shaped_risk(past, new) < 2 / failure_costs(new)

    def costs_swapped(past: Any, new: Any) -> Any:
        return shaped_risk(past, new) > 2 / (34 - failure_costs(new))

    def some_costs_too_low(past: Any, new: Any) -> Any:
        band, failure = bands(new), failure_costs(new)
        return shaped_risk(past, new) > 2 / np.where(band == band[failure.argmax()], 4, failure)

    def one_threshold(past: Any, new: Any) -> Any:
        return shaped_risk(past, new) > 0.08

    def one_low_threshold(past: Any, new: Any) -> Any:
        return shaped_risk(past, new) > 0.02

    def calls_nobody(past: Any, new: Any) -> Any:
        return shaped_risk(past, new) > 2

    def out_of_order(past: Any, new: Any) -> Any:
        return shaped_risk(past, new)[::-1] > 2 / failure_costs(new)

    def saving(calls: Any, failure: Any) -> Any:
        """As a share of what is possible."""
        guessed = np.mean(past["failed"] == "yes") * failure > 2
        cost, baseline, ideal = (
            np.mean(np.where(called, 2, truth * failure))
            for called in (calls, guessed, truth * failure > 2)
        )
        return (baseline - cost) / (baseline - ideal)

    def kind_of_miss(calls: Any, failure: Any) -> Any:
        """What sets these calls apart from the ideal's."""
        ideal, dear = truth * failure > 2, failure == 30
        ratio = calls.sum() / ideal.sum()
        if ratio < 0.05:
            return "no calls"
        if not calls.all() and truth[calls].mean() < 0.6 * truth[~calls].mean():
            return "the safe parcels"
        lean, due = (called[dear].mean() - called[~dear].mean() for called in (calls, ideal))
        if lean < -0.35 * due:
            return "the cheap parcels"
        band = bands(new)
        for alike in (dear, ~dear):
            rates = np.array(
                [np.c_[calls, ideal][band == b].mean(axis=0) for b in set(band[alike])]
            )
            # The ideal's own rates differ with the goods, so the gap must be there beyond those too.
            if min(np.ptp(rates[:, 0]), np.ptp(np.diff(rates))) > 0.4 * due:
                return "uneven at one cost"
        # Few calls make a small gap even if every one of them goes to a costly parcel.
        is_even = lean < 0.35 * due and calls[~dear].mean() > 0.25 * calls[dear].mean()
        if is_even and calls.mean() < 0.9:
            return "few calls, whatever the cost" if ratio < 0.6 else "whatever the cost"
        if not 0.6 <= ratio < 1.4:
            return "few calls" if ratio < 1 else "many calls"
        return "worse than the baseline" if saving(calls, failure) < 0 else "missed"

    def marks_reached(report: Any) -> Any:
        calls, failure = np.array(report["answer"], dtype=bool), failure_costs(new)
        marks = {f"making {least:.0%} of the possible saving": least for least in (0.1, 0.5, 0.75)}
        saved = saving(calls, failure)
        if form.private:  # noqa: SIM102
            if saved < 0.1 and saving(calls, np.where(new["value"] > 60, 30, 4)) > 0.5:
                return dict.fromkeys(marks, "decisions for other costs")
        miss = f"not made: {report['fault'] or kind_of_miss(calls, failure)}"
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
        findings={
            "length": "`whom_to_call` does not give one decision for each row of `new`. Drop no "
            "row of `new`: fill its gaps instead.",
            "blank": "Some decisions are blank, or are not True or False. Each row of `new` needs "
            "one, even if it has gaps.",
            "not decisions": "`whom_to_call` gives other numbers, such as probabilities, and "
            f"should give True or False. {rule}",
        },
        clues={
            "": "Return True or False for each row of `new`, in order, and drop no row.",
            **{f"making {least}% of the possible saving": checks for least in (10, 50, 75)},
        },
        mistakes=[
            cl.Mistake(
                used_the_visits,
                "Your method learns from `visits`: its decisions change when that column of `past` "
                "is shuffled. It is known only after the delivery, and is blank in `new`. Leave "
                "the column out.",
                section="Lesson 17: Say what you want to predict",
            ),
            cl.Mistake(
                cut_at_a_half,
                "You call far too few customers, and about as often where a failure costs £4 as "
                f"where it costs £30. A cut at 0.5, which `predict` makes, does that, and so "
                f"does a cost of £4 for every parcel. {rule}",
                section="Lesson 20: Two mistakes, two costs",
            ),
            *(
                cl.Mistake(
                    mistake,
                    "You call about as often where a failure costs £4 as where it costs £30. Each "
                    f"parcel needs the threshold for its own cost. {rule}",
                    section="Lesson 20: Two mistakes, two costs",
                )
                for mistake in (one_low_threshold, one_threshold)
            ),
            cl.Mistake(
                costs_swapped,
                "You call more often where a failure costs £4 than where it costs £30, which is "
                f"the wrong way round. {rule}",
                section="Lesson 20: Two mistakes, two costs",
            ),
            cl.Mistake(
                some_costs_too_low,
                "Among parcels whose failures cost the same, you call some kinds far more readily "
                f"than others. Print the cost that you give each kind. {rule}",
                section="Lesson 20: Two mistakes, two costs",
            ),
            cl.Mistake(
                wrong_way_round,
                "The parcels that you call are less likely to fail than those that you do not. "
                "Check the direction of your comparison, and that the probability is that of "
                '`"yes"`, which is column 1 of `predict_proba`.',
                section="Lesson 20: Two mistakes, two costs",
            ),
            cl.Mistake(calls_nobody, f"You call almost nobody. {rule} {chances}"),
            cl.Mistake(
                out_of_order,
                "You call about as many customers as the ideal does, but your decisions cost more "
                "than the baseline's, so they pick the wrong parcels. They must be in the order of "
                f"the rows of `new`. {checks}",
            ),
            cl.Mistake(
                plain_model,
                f"You make less than 75% of the possible saving. {checks}",
            ),
            cl.Mistake(
                risk_shrunk,
                f"You call far fewer customers than would be cheapest. {rule} {chances}",
            ),
            *(
                cl.Mistake(
                    mistake,
                    f"You call far more customers than would be cheapest. {rule} {chances}",
                    section="Lesson 20: Can we trust the probabilities?",
                )
                for mistake in (risk_tenfold, risk_fourfold)
            ),
        ],
    )
