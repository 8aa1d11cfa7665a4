"""The leave-one-out identity. The forms differ in what the supplier hands over."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

ARRAYS = {
    "y": "the target `y`",
    "fitted": "the model's `fitted` values",
    "residual": "each row's `residual` (its target minus its fitted value)",
    "leverage": "each row's `leverage`",
    "hat": "the square table `hat`. In it, `hat[i, j]` is the weight that row `j`'s target has in "
    "row `i`'s fitted value.\nA row's leverage is the weight of its own target",
    "x": "the predictor `x`. With $n$ rows, the leverage of row $i$ in a line is\n"
    r"$1/n + (x_i - \bar x)^2 / \sum_j (x_j - \bar x)^2$",
}
# For feedback: a line through four rows.
LINE = {
    "y": "np.array([11.0, 13, 9, 19])",
    "fitted": "np.array([10.0, 12, 14, 16])",
    "residual": "np.array([1.0, 1, -5, 3])",
    "leverage": "np.array([0.7, 0.3, 0.3, 0.7])",
    "hat": "np.array([[7, 4, 1, -2], [4, 3, 2, 1], [1, 2, 3, 4], [-2, 1, 4, 7]]) / 10",
    "x": "np.array([1, 2, 3, 4])",
}
# For feedback: how to get what the supplier did not hand over.
RECOVERED = {
    "y": "",
    "fitted": "A row's target is its fitted value plus its residual. ",
    "leverage": "",
    "hat": "Row `i`'s leverage is `hat[i, i]`. ",
    "x": "For `x` = [1, 2, 3, 4], the leverages should be [0.7, 0.3, 0.3, 0.7]. ",
}


class Form(Choices):
    first: str = "y"
    second: str = "fitted"
    third: str = "leverage"


FORMS = [
    Form(first=first, second="residual", third=third)
    for first in ("y", "fitted")
    for third in ("leverage", "hat", "x")
]


def arguments(form: Form) -> str:
    return f"{form.first}, {form.second}, {form.third}"


def question(form: Form) -> str:
    fitted = (
        "line to all the rows of a log, and has lost its coefficients"
        if form.third == "x"
        else "model to all the rows of a log, and will not share its predictors"
    )
    entries = "" if form.third == "hat" else " with one entry for each row"
    return f"""
## Leave-one-out

### Task 4: predictions without refitting (2 points)

A supplier fitted a least-squares {fitted}.
You get three NumPy arrays{entries}: {ARRAYS[form.first]}, {ARRAYS[form.second]},
and {ARRAYS[form.third]}.

Write `left_out_predictions({arguments(form)})`. Return an array that holds, for each row, the
**prediction** that the model would have made for it if that row had been left out of the fit.
"""


def solution(
    form: Form, y: Any, fitted: Any, residual: Any, leverage: Any, hat: Any, x: Any
) -> Any:
    if form.third == "hat":
        leverage = np.diag(hat)
    elif form.third == "x":
        leverage = 1 / len(x) + (x - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    if form.first == "fitted":
        y = fitted + residual
    if form.second == "fitted":
        residual = y - fitted
    left_out_residuals = residual / (1 - leverage)
    return y - left_out_residuals


def visible(form: Form) -> Task:
    if form.private:

        def example(f: Any) -> Any:
            """A line through four rows."""
            x, y = np.array([2.0, 3, 4, 5]), np.array([20.0, 24, 23, 29])
            design = np.column_stack([np.ones(4), x])
            hat = design @ np.linalg.pinv(design)
            if form.first == "fitted":
                fitted = hat @ y
            return f(
                fitted if form.first == "fitted" else y,
                y - hat @ y,
                x if form.third == "x" else hat if form.third == "hat" else np.diag(hat).copy(),
            )

        return Task("left_out_predictions", points=2, example=example, gives=...)
    return Task(
        "left_out_predictions",
        points=2,
        # A model that predicts the mean of three rows: left out, each gets the mean of the other two.
        example=lambda f: f(np.array([20.0, 23.0, 32.0]), np.full(3, 25.0), np.full(3, 1 / 3)),
        gives=[27.5, 26.0, 21.5],
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def unpacked(first: Any, second: Any, third: Any) -> Any:
        """The target, the fitted values and the leverages."""
        # Feedback must not make up a call that no least-squares fit could give.
        if form.third == "x":
            assert np.allclose(second @ np.vander(third, 2), 0, atol=1e-6)
            third = np.sum(np.linalg.qr(np.vander(third, 2))[0] ** 2, axis=1)
        elif form.third == "hat":
            assert np.allclose(third @ third, third)
            third = third.diagonal()
        if form.second == "fitted":
            return first, second, third
        if form.first == "fitted":
            return first + second, first, third
        return first, first - second, third

    def reference(*given: Any) -> Any:
        y, fitted, leverage = unpacked(*given)
        return (fitted - leverage * y) / (1 - leverage)

    def gave_residuals(*given: Any) -> Any:
        y, fitted, leverage = unpacked(*given)
        return (y - fitted) / (1 - leverage)

    def inflated_the_fit(*given: Any) -> Any:
        _, fitted, leverage = unpacked(*given)
        return fitted / (1 - leverage)

    def added_the_residual(*given: Any) -> Any:
        y, fitted, leverage = unpacked(*given)
        return y + (y - fitted) / (1 - leverage)

    def started_from_the_fit(*given: Any) -> Any:
        y, fitted, leverage = unpacked(*given)
        return fitted - (y - fitted) / (1 - leverage)

    def multiplied(*given: Any) -> Any:
        y, fitted, leverage = unpacked(*given)
        return y - (y - fitted) * (1 - leverage)

    def divided_by_leverage(*given: Any) -> Any:
        y, fitted, leverage = unpacked(*given)
        return y - (y - fitted) / leverage

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def case(x: Any) -> Any:
            y = rng.normal(1, 3, len(x))
            directions = np.linalg.qr(np.vander(x, 2 if form.third == "x" else 3))[0]
            hat = directions @ directions.T
            return answer(
                hat @ y if form.first == "fitted" else y,
                hat @ y if form.second == "fitted" else y - hat @ y,
                x if form.third == "x" else hat if form.third == "hat" else np.diag(hat).copy(),
            )

        # In the second, two rows tie, and one far from the rest has a leverage near 1.
        return [case(rng.uniform(-1, 1, 12)), case(rng.permutation([-2.0, 0, 3, 3, 4, 7, 22]))]

    return cl.Exercise(
        name="left_out_predictions",
        reference=reference,
        probe=probe,
        section="Lesson 08: One fit is enough",
        examples=[f"{LINE[form.first]}, {LINE[form.second]}, {LINE[form.third]}"],
        clues={
            "": f"{RECOVERED[form.first]}{RECOVERED[form.third]}"
            "A row's left-out residual is its residual divided by (1 − its leverage). Any "
            "residual is the target minus the prediction.",
        },
        mistakes=[
            cl.Mistake(
                gave_residuals,
                "These are the leave-one-out residuals. A residual is the target minus the "
                "prediction, so one step remains.",
                credit=0.5,
            ),
            cl.Mistake(
                inflated_the_fit,
                "Dividing by 1 − leverage applies to the residual, not to the fitted value.",
            ),
            cl.Mistake(
                added_the_residual,
                "The sign is reversed. A residual is the target minus the prediction, so the "
                "prediction is the target minus the residual.",
                credit=0.5,
            ),
            cl.Mistake(
                started_from_the_fit,
                "The leave-one-out residual is measured from the target. Subtract it from the "
                "target, not from the fitted value.",
                credit=0.5,
            ),
            cl.Mistake(
                multiplied,
                "Multiplying by 1 − leverage shrinks each residual. Leaving a row out makes its "
                "residual larger: divide.",
            ),
            cl.Mistake(
                divided_by_leverage,
                "This divides by the leverage. The identity divides by 1 − leverage.",
            ),
        ],
    )
