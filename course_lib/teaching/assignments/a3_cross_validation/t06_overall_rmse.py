"""Pooling RMSEs. The forms differ in the news that arrives after the report."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

NEWS = {
    "void fold": "The **largest** fold turns out to have been scored against the wrong meter "
    "readings, so leave it out.",
    "late trips": "Three more held-out trips were scored too late for the report. Their errors "
    "were 6, −9 and 7. Include them.",
    "typing slip": "One error in the **smallest** fold was entered as 1.2 when it was really 12. "
    "Correct for that.",
    "fifth fold": "A fifth fold was left off the report. It has 15 rows and an **MSE** of 36. "
    "Include it.",
    "wrong unit": "The **smallest** fold's errors were taken in kWh per 50 km, so each is half "
    "what it should be. Correct for that.",
}
CHANGES = {
    "": "Only the totals are divided, and the root comes last.",
    "void fold": "The fold with the most rows leaves both totals.",
    "late trips": "Each late trip adds its squared error, which is never negative, to one total, "
    "and 1 to the other.",
    "typing slip": "The correction takes the old error's square out of the first total, and puts "
    "the new one's in. The rows stay as they were.",
    "fifth fold": "The fifth fold joins both totals, and its MSE is a square already.",
    "wrong unit": "Doubling the errors of the fold with the fewest rows multiplies their squares "
    "by four.",
}


class Form(Choices):
    news: str = ""


FORMS = [Form(news=news) for news in NEWS]


def question(form: Form) -> str:
    news = f"{NEWS[form.news]}\n\n" if form.news else ""
    return f"""
### Task 6: one number from four folds (1 point)

Another depot cross-validated a model of its own. It gave each row to one of four folds at random,
so the folds came out unequal. Its report has only the number of rows in each fold, `fold_sizes`, and
each fold's RMSE, `fold_rmse`. Both arrays were made in the set-up cell.

{news}Set `overall_rmse` to the pooled RMSE, in which every row counts equally.
"""


def solution(form: Form, fold_sizes: Any, fold_rmse: Any) -> Any:
    squares, rows = fold_sizes * fold_rmse**2, np.sum(fold_sizes)
    if form.news == "void fold":
        kept = fold_sizes < fold_sizes.max()
        return np.sqrt(np.sum(squares[kept]) / np.sum(fold_sizes[kept]))
    if form.news == "late trips":
        return np.sqrt((np.sum(squares) + 6**2 + 9**2 + 7**2) / (rows + 3))
    if form.news == "typing slip":
        return np.sqrt((np.sum(squares) - 1.2**2 + 12**2) / rows)
    if form.news == "fifth fold":
        return np.sqrt((np.sum(squares) + 15 * 36) / (rows + 15))
    if form.news == "wrong unit":
        squares[fold_sizes.argmin()] *= 2**2
    return np.sqrt(np.sum(squares) / rows)


def visible(form: Form) -> Task:
    return Task("overall_rmse", points=1, form=float)


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants import a3

    sizes, rmse = a3.fold_report(student_id)
    if form.news == "void fold":
        sizes, rmse = np.delete(sizes, sizes.argmax()), np.delete(rmse, sizes.argmax())
    elif form.news == "late trips":
        sizes, rmse = np.append(sizes, 3), np.append(rmse, cl.rmse([6, -9, 7], [0, 0, 0]))
    elif form.news == "typing slip":
        rmse[sizes.argmin()] = (rmse[sizes.argmin()] ** 2 + (144 - 1.44) / sizes.min()) ** 0.5
    elif form.news == "fifth fold":
        sizes, rmse = np.append(sizes, 15), np.append(rmse, 6)
    elif form.news == "wrong unit":
        rmse[sizes.argmin()] *= 2

    def reference() -> Any:
        return np.mean(np.repeat(rmse, sizes) ** 2) ** 0.5

    def mean_of_rmses() -> Any:
        return rmse.mean()

    def mean_of_mses() -> Any:
        return np.mean(rmse**2) ** 0.5

    def weighted_rmses() -> Any:
        return np.average(rmse, weights=sizes)

    def no_root() -> Any:
        return reference() ** 2

    def working() -> Any:
        reported_sizes, reported_rmse = a3.fold_report(student_id)
        squares = reported_sizes * reported_rmse**2
        steps = {
            "MSE of the report's first fold": reported_rmse[0] ** 2,
            "its sum of squared errors": squares[0],
        }
        if form.private:
            change = sizes @ rmse**2 - squares.sum()
            steps["change to the report's total of squared errors"] = change
        return steps | {"total of the rows": sizes.sum()}

    return cl.Exercise(
        name="overall_rmse",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 09: Pool the errors",
        clues={
            "": "It should be √(total of the squared errors / total of the rows), and a fold's "
            "squared errors add up to its size × its RMSE². So folds of 1 and 3 rows, with RMSEs "
            f"5 and 1, give √(28/4). {CHANGES[form.news]}",
        },
        mistakes=[
            cl.Mistake(
                mean_of_rmses,
                "This matches the plain mean of the RMSEs. Recover each fold's sum of squared "
                f"errors, size × RMSE², pool those, and take the root last. {CHANGES[form.news]}",
            ),
            cl.Mistake(
                mean_of_mses,
                "This matches a mean that counts each fold equally, so that a row in a small "
                f"fold counts for more. Weight each fold's MSE by its size. {CHANGES[form.news]}",
            ),
            cl.Mistake(
                weighted_rmses,
                "This matches a weighted mean of the RMSEs, but roots cannot be pooled. Square "
                f"first, and take the root last. {CHANGES[form.news]}",
            ),
            cl.Mistake(no_root, "This is the pooled MSE. Take its square root.", credit=0.5),
        ],
    )
