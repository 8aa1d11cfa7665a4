"""The luck of the split. The forms differ in the score, and in what each analyst reports."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

REPORTS = {
    "both": "the test {score} of degree 2",
    "gain": "the test {score} of degree 2 **minus** the test {score} of degree 4",
    "winner": "the **lower** of the two models' test {score}s",
    "optimism": "the test {score} of degree 4 **minus** its training {score}",
}


class Form(Choices):
    score: str = "MSE"
    report: str = "both"

    @property
    def number(self) -> str:
        return REPORTS[self.report].format(score=self.score)

    @property
    def third_key(self) -> str:
        return "spread" if self.private else "votes"


FORMS = [
    Form(score=score, report=report)
    for score in ("MSE", "MAE")
    for report in REPORTS
    if report != "both"
]


def question(form: Form) -> str:
    if form.private:
        finds = f"and reports one number:\n{form.number}"
        keys = """\
| `"lowest"` | the lowest number that any analyst reports |
| `"highest"` | the highest number that any analyst reports |
| `"spread"` | the SD of the twenty numbers, dividing by 19 (`ddof=1`) |"""
    else:
        finds = "and finds the test MSE of both"
        keys = """\
| `"lowest"` | the lowest test MSE that any analyst finds for **degree 2** |
| `"highest"` | the highest test MSE that any analyst finds for **degree 2** |
| `"votes"` | how many analysts find a lower test MSE for degree 4 than for degree 2 |"""
    mae = " The MAE is the mean absolute error, `cl.mae`." if form.score == "MAE" else ""
    return f"""
### Task 2: twenty analysts (2 points)

Twenty analysts each get your log. Each holds out 30% of it with `cl.HoldOut`, using a seed of
their own: 0, 1, …, 19. Each fits a polynomial of degree 2 and one of degree 4 to the training rows,
predicting `energy` from `temperature`, {finds}.{mae}

Make a dictionary `split_luck` with these keys:

| Key | Value |
|---|---|
{keys}

You may use anything in `cl`.
"""


def solution(form: Form, temperature: Any, energy: Any) -> Any:
    if form.private:

        def error(degree: int, train: Any, rows: Any) -> float:
            model = cl.Polynomial(degree).fit(temperature[train], energy[train])
            if form.score == "MAE":
                return cl.mae(energy[rows], model.predict(temperature[rows]))
            return cl.mse(energy[rows], model.predict(temperature[rows]))

        numbers = []
        for seed in range(20):
            train, test = next(cl.HoldOut(0.3, seed).split(temperature))
            if form.report == "gain":
                numbers.append(error(2, train, test) - error(4, train, test))
            elif form.report == "winner":
                numbers.append(min(error(2, train, test), error(4, train, test)))
            else:
                numbers.append(error(4, train, test) - error(4, train, train))
        return {"lowest": min(numbers), "highest": max(numbers), "spread": np.std(numbers, ddof=1)}
    pair = [cl.Polynomial(2), cl.Polynomial(4)]
    found = np.array(
        [cl.error_curve(pair, temperature, energy, cl.HoldOut(0.3, s)).cv_mse for s in range(20)]
    )
    return {
        "lowest": found[:, 0].min(),
        "highest": found[:, 0].max(),
        "votes": np.sum(found[:, 1] < found[:, 0]),
    }


def visible(form: Form) -> Task:
    if form.private:
        return Task("split_luck", points=2, form={"lowest": float, "highest": float, "spread": float})  # fmt: skip
    return Task("split_luck", points=2, form={"lowest": float, "highest": float, "votes": int})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from functools import cache

    from course_lib.data.variants import a3

    x, y = a3.telling_van_log(student_id) if form.private else a3.van_log(student_id)

    @cache
    def errors(fraction: float = 0.3, fit_on_all: bool = False) -> Any:
        """Each analyst's test and training error, for degree 2 and then for degree 4."""
        table = np.empty((2, 2, 20))
        for seed in range(20):
            train, test = next(cl.HoldOut(fraction, seed).split(x))
            seen: Any = slice(None) if fit_on_all else train
            for row, degree in enumerate((2, 4)):
                misses = y - np.polyval(np.polyfit(x[seen], y[seen], degree), x)
                losses = np.abs(misses) if form.score == "MAE" else misses**2
                table[row, :, seed] = losses[test].mean(), losses[train].mean()
        return table

    def numbers(table: Any) -> Any:
        if form.report == "gain":
            return table[0, 0] - table[1, 0]
        if form.report == "winner":
            return table[:, 0].min(axis=0)
        if form.report == "optimism":
            return table[1, 0] - table[1, 1]
        return table[0, 0]

    if form.private:

        def summary(table: Any, ddof: int = 1) -> Any:
            found = numbers(table)
            return {"lowest": found.min(), "highest": found.max(), "spread": found.std(ddof=ddof)}

        def divided_by_twenty() -> Any:
            return summary(errors(), ddof=0)

        message = (
            "The spread is too small, as when the SD divides by 20. Use `ddof=1`, on all twenty."
        )
        others = [cl.Mistake(divided_by_twenty, message, credit=0.85)]
    else:

        def summary(table: Any) -> Any:  # type: ignore[misc]
            two, four = table[:, 0]
            return {"lowest": two.min(), "highest": two.max(), "votes": np.sum(four < two)}

        others = []

    def reference() -> Any:
        return summary(errors())

    def took_the_root() -> Any:
        return summary(np.sqrt(errors()))

    def held_out_most() -> Any:
        return summary(errors(0.7))

    def fitted_on_all() -> Any:
        return summary(errors(fit_on_all=True))

    if form.report != "winner":

        def degrees_swapped() -> Any:
            return summary(errors()[::-1])

        message = "Degrees 2 and 4 have changed places. Read again which is asked for where."
        others.append(cl.Mistake(degrees_swapped, message, credit=0.5))

    def working() -> Any:
        found = numbers(errors())
        seed = int(found.argsort()[10])  # Its number is neither the lowest nor the highest.
        _, test = next(cl.HoldOut(0.3, seed).split(x))
        two, four = errors()[:, :, seed]
        steps = {
            "test rows for each analyst": len(test),
            f"the three lowest test row numbers for seed {seed}": np.sort(test)[:3],
        }
        if form.report == "optimism":
            steps[f"degree 4's test and training errors for seed {seed}"] = four
        else:
            steps[f"test errors of degrees 2 and 4 for seed {seed}"] = [two[0], four[0]]
        if form.private:
            steps["that analyst's number"] = found[seed]
            # One analyst cannot show a lost sign, or a degree that is always taken.
            if form.report == "winner":
                steps["analysts for whom degree 4 is lower"] = np.sum(found < errors()[0, 0])
            else:
                steps["numbers below 0"] = np.sum(found < 0)
            steps["sum of the twenty numbers"] = found.sum()
        else:
            steps["sum of degree 2's twenty test errors"] = found.sum()
            steps["votes from seeds 0 to 4 alone"] = summary(errors()[:, :, :5])["votes"]
        return steps

    return cl.Exercise(
        name="split_luck",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 07: The luck of the split",
        clues={
            "lowest": "It should be the lowest of twenty numbers, one for each seed from 0 to "
            f"19. Each should be {form.number}, from fits to the training rows of "
            "`cl.HoldOut(0.3, seed)`.",
            "highest": "It should be the highest of twenty numbers, one for each seed from 0 to "
            f"19. Each should be {form.number}, with its sign.",
            form.third_key: "It should be the SD of the same twenty numbers, with `ddof=1`: "
            "one for each seed from 0 to 19."
            if form.private
            else "It should count the seeds, from 0 to 19, for which degree 4 has the lower test "
            "MSE. Both degrees use that seed's split.",
        },
        mistakes=[
            cl.Mistake(
                took_the_root,
                f"These come from square roots of the errors. The task asks for {form.score}.",
                credit=0.75,
            ),
            cl.Mistake(
                held_out_most,
                "This holds out 70% of the rows. `cl.HoldOut` takes the share for testing.",
                credit=0.5,
            ),
            cl.Mistake(
                fitted_on_all,
                "The models were fitted to all 60 trips, test rows included. Fit them to each "
                "analyst's training rows alone.",
                section="Lesson 07: Split, fit, score",
            ),
            *others,
        ],
    )
