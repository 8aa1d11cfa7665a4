"""Lesson 11, Leakage: exercises, votes and quiz."""

from collections.abc import Iterable
from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.splits import Split
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice


def honest_mse(X: Floats, y: Floats, keep: int, splits: Iterable[Split]) -> float:
    predictions = np.zeros(len(y))
    for train, held_out in splits:
        # As strongest(X[train], y[train], keep): the held-out rows have no say.
        strength = [abs(np.corrcoef(column, y[train])[0, 1]) for column in X[train].T]
        columns = np.argsort(strength)[-keep:]
        model = cl.Linear().fit(X[train][:, columns], y[train])
        predictions[held_out] = model.predict(X[held_out][:, columns])
    return cl.mse(y, predictions)


def _strongest(X: Floats, y: Floats, keep: int) -> Floats:
    return X[:, np.argsort(abs(np.corrcoef(y, X.T)[0, 1:]))[-keep:]]


def picked_on_all_rows(X: Floats, y: Floats, keep: int, splits: Iterable[Split]) -> float:
    return honest_mse(_strongest(X, y, keep), y, keep, splits)


def picked_on_held_out_rows(X: Floats, y: Floats, keep: int, splits: Iterable[Split]) -> float:
    predictions = np.zeros(len(y))
    for train, held_out in splits:
        kept = X[:, np.argsort(abs(np.corrcoef(y[held_out], X[held_out].T)[0, 1:]))[-keep:]]
        predictions[held_out] = cl.Linear().fit(kept[train], y[train]).predict(kept[held_out])
    return cl.mse(y, predictions)


def _probe_selection(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    def result(rows: int, columns: int, keep: int, folds: int) -> Any:
        X, y = rng.normal(size=(rows, columns)), rng.normal(size=rows)
        return answer(X, y, keep, list(cl.KFold(folds).split(X)))

    return {"keeping 2": result(40, 30, 2, 4), "keeping 5": result(47, 16, 5, 3)}


HONEST_MSE = Exercise(
    name="honest_mse",
    reference=honest_mse,
    probe=_probe_selection,
    examples=[
        "np.array([[1.0, 0], [2, 1], [3, 0], [0, 1], [1, 2], [0, 3]]), np.array([3.0, 10, 11, 5, "
        "14, 17]), keep=1, splits=[(np.arange(3), np.arange(3, 6)), (np.arange(3, 6), "
        "np.arange(3))]",
        "np.array([[1.0, 0], [2, 1], [3, 0], [0, 1], [1, 2], [0, 3]]), np.array([17.0, 10, 9, 15, "
        "6, 3]), keep=1, splits=[(np.arange(3), np.arange(3, 6)), (np.arange(3, 6), "
        "np.arange(3))]",
    ],
    clues={
        "": "Print `columns` in each round. They should be the `keep` columns with the largest "
        "correlations, of either sign, in that round's training rows."
    },
    section="A prediction from nothing",
    hints=[
        "Call `strongest`, but ask which rows it may look at in this turn of the loop.",
        "The line below the `...` fits to `X[train]` and `y[train]`. Choosing columns is part of "
        "fitting.",
    ],
    mistakes=[
        Mistake(
            picked_on_all_rows,
            "The columns are chosen from all the rows, so the leak is still there. Give "
            "`strongest` the training rows only.",
        ),
        Mistake(
            picked_on_held_out_rows,
            "The columns were chosen to suit the same rows that they are scored on. Give "
            "`strongest` the training rows.",
        ),
        mistake(
            "The rows are right, but this always keeps ten columns. Use `keep`.",
            always_ten=lambda X, y, keep, splits: honest_mse(X, y, 10, splits),
        ),
    ],
)


def leaked_share(groups: Rows, splits: Iterable[Split]) -> float:
    familiar: list[bool] = []
    for train, held_out in splits:
        is_leaked = np.isin(groups[held_out], groups[train])
        familiar.extend(is_leaked)
    return float(np.mean(familiar))


def share_of_training_rows(groups: Rows, splits: Iterable[Split]) -> float:
    return leaked_share(groups, [(held_out, train) for train, held_out in splits])


def compared_row_numbers(groups: Rows, splits: Iterable[Split]) -> float:
    return leaked_share(np.arange(len(groups)), splits)


def counted_groups(groups: Rows, splits: Iterable[Split]) -> float:
    seen = [np.isin(np.unique(groups[held_out]), groups[train]) for train, held_out in splits]
    return float(np.concatenate(seen).mean())


def divided_by_all_rows(groups: Rows, splits: Iterable[Split]) -> float:
    seen = [np.isin(groups[held_out], groups[train]) for train, held_out in splits]
    return float(np.concatenate(seen).sum() / len(groups))


def _probe_share(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    groups = rng.permutation(np.repeat(np.arange(100, 137), [1] * 25 + [2] * 8 + [5] * 4))
    few, rows = np.array([7, 3, 3, 9, 7, 7, 1, 4]), np.arange(8)
    return {
        "3 shuffled folds": answer(groups.copy(), list(cl.KFold(3).split(groups))),
        "5 shuffled folds": answer(groups.copy(), list(cl.KFold(5).split(groups))),
        "one hold-out split": answer(groups.copy(), [(np.arange(20, 60), np.arange(20))]),
        "grouped folds": answer(groups.copy(), list(cl.GroupKFold(3).split(groups, None, groups))),
        "unequal splits": answer(few, [(rows[:2], rows[2:]), (rows[:4], rows[4:6])]),
    }


LEAKED_SHARE = Exercise(
    name="leaked_share",
    reference=leaked_share,
    probe=_probe_share,
    examples=[
        'np.array(["a", "a", "a", "b", "c", "c"]), [(np.array([0, 4]), np.array([1, 2, 3])), '
        "(np.array([1, 2, 4]), np.array([5, 3]))]"
    ],
    clues={
        "": "Print two counts, each over all the splits: the leaked rows, and the held-out rows."
    },
    section="The same patient on both sides",
    hints=[
        "In each split, `groups[held_out]` and `groups[train]` are the groups on the two sides.",
        "`np.isin(a, b)` gives True for each item of `a` that occurs in `b`.",
        "Collect those masks from every split. The mean of all their values is the share that are "
        "True.",
    ],
    mistakes=[
        mistake(
            "This is the share whose group is new to the model. Count those whose group is not.",
            share_of_strangers=lambda groups, splits: 1 - leaked_share(groups, splits),
        ),
        mistake(
            "This is a percentage. Return a share between 0 and 1.",
            as_percentage=lambda groups, splits: 100 * leaked_share(groups, splits),
        ),
        mistake(
            "Only the first split counts. Is `return` inside the loop?",
            first_split_only=lambda groups, splits: leaked_share(groups, list(splits)[:1]),
        ),
        mistake(
            "Only the last split counts. The counts must start before the loop, and grow in each "
            "round.",
            last_split_only=lambda groups, splits: leaked_share(groups, list(splits)[-1:]),
        ),
        Mistake(
            share_of_training_rows,
            "This is a share of the training rows. Ask the question of each held-out row: it goes "
            "first in `np.isin`.",
        ),
        Mistake(
            compared_row_numbers,
            "This is always 0, so no row is ever counted as leaked. A row number is never on both "
            "sides, but a group can be: count where `groups[held_out]` is in `groups[train]`.",
        ),
        Mistake(
            counted_groups,
            "This counts each held-out group once. Count rows, so that a large group counts for "
            "more.",
        ),
        Mistake(
            divided_by_all_rows,
            "This divides by all the rows, which works only if each is held out exactly once. "
            "Divide by the number of held-out rows.",
        ),
        mistake(
            "This is the mean of each split's own share, and splits can differ in size. Count "
            "the held-out rows of all the splits together.",
            mean_of_splits=lambda groups, splits: np.mean(
                [leaked_share(groups, [split]) for split in splits]
            ),
        ),
    ],
)


def hold_out() -> dict[str, str]:
    # The gaps are more rows from the same shops and the same weeks.
    # The rival's shops are strangers to the model, and next quarter comes after all its rows.
    return {"gaps": "random rows", "rival": "whole shops", "budget": "latest weeks"}


HOLD_OUT = Exercise(
    name="hold_out",
    reference=hold_out,
    section="Split as you will deploy",
    hints=[
        "For each job, ask what is new about the rows to be predicted: the shop, the week, or "
        "neither?",
        "Whatever will be new in use must be new in the held-out rows too.",
    ],
    clues={
        "gaps": "The lost rows come from known shops and known weeks.",
        "rival": (
            "The rival's rows come from known weeks, and from shops that the model has never seen."
        ),
        "budget": (
            "The rows of the next three months come from known shops, and from weeks that the "
            "model has never seen."
        ),
    },
    mistakes=[
        mistake(
            "To fill a gap, the model really will have that shop's other weeks. Hiding whole "
            "shops makes the test harder than the job.",
            groups_always=lambda: hold_out() | {"gaps": "whole shops"},
        ),
        mistake(
            "The gaps are at random times in the past, with known weeks on both sides. Hiding the "
            "latest weeks tests forecasting, which is a harder job.",
            time_always=lambda: hold_out() | {"gaps": "latest weeks"},
        ),
        mistake(
            "With random rows, the model has seen every held-out shop in other weeks. It will "
            "have seen none of the rival's.",
            shuffled_for_strangers=lambda: hold_out() | {"rival": "random rows"},
        ),
        mistake(
            "The latest weeks come from shops that the model knows. What is new about the "
            "rival's rows is the shop.",
            later_for_strangers=lambda: hold_out() | {"rival": "latest weeks"},
        ),
        mistake(
            "With random rows, the model has seen the weeks after the one it predicts. For the "
            "budget, it will not have those weeks.",
            shuffled_for_the_future=lambda: hold_out() | {"budget": "random rows"},
        ),
        mistake(
            "Holding out shops still lets the model see the same weeks in other shops. What is "
            "new in the budget is the time.",
            grouped_for_the_future=lambda: hold_out() | {"budget": "whole shops"},
        ),
    ],
)

EXERCISES = [HONEST_MSE, LEAKED_SHARE, HOLD_OUT]

VOTES = [
    Choice(
        "genes",
        "What MSE will the analyst's cross-validation report?",
        options=["Well below 1", "About 1", "Well above 1"],
        answer="Well below 1",
        why="All 50 rows helped to choose the ten genes, so those genes also suit the held-out "
        "rows.",
    ),
    Choice(
        "patients",
        "Which model will have the lower error in shuffled folds, and which on new patients?",
        options=[
            "The line in both",
            "Nearest neighbour in both",
            "Shuffled: the line. New patients: nearest neighbour",
            "Shuffled: nearest neighbour. New patients: the line",
        ],
        answer="Shuffled: nearest neighbour. New patients: the line",
        why="In shuffled folds, nearest neighbour finds the same patient's other visits. A new "
        "patient has none.",
    ),
    Choice(
        "near_duplicates",
        "When near-duplicates stay in one fold, whose error will rise more?",
        options=["The neighbours'", "The linear model's", "Both will rise equally"],
        answer="The neighbours'",
        why="The neighbours were still copying the strength from an almost equal row. The linear "
        "model cannot do that.",
    ),
]

QUIZ = [
    Question(
        "You keep the 20 of 5,000 columns that have the strongest correlation with the target, "
        "over all rows. Then you cross-validate. What would make the error honest?",
        right=(
            "Choosing the columns again from each split's training rows",
            "Then no held-out target has helped to make the model that predicts it.",
        ),
        wrong={
            "Using leave-one-out, so that you hold out one row at a time": (
                "That row still helped to choose the columns."
            ),
            "Shuffling the rows again after you choose the columns": (
                "Every row helped to choose them. No way of dividing the rows finds new ones."
            ),
            "Putting test rows aside after you choose the columns": (
                "That is too late. You must put the test rows aside before you choose."
            ),
        },
    ),
    Question(
        "On the day when a patient enters a hospital, you must predict how long they will stay. "
        "Which column in the records is a leak?",
        right=(
            "The number of meals that they get during the stay",
            "It is known only when the stay has ended, and it almost gives the answer.",
        ),
        wrong={
            "The length of their previous stay, one year earlier": (
                "It may be a strong predictor, but it is known on the day. So it is not a leak."
            ),
            "The doctor's guess at the length, made on that day": (
                "It is about the target, but it exists on the day. So the model may use it."
            ),
        },
    ),
    Question(
        "A model's RMSE is 5 with shuffled folds, and 14 with folds grouped by patient. You will "
        "use it on new patients. What RMSE should you expect?",
        right=(
            "About 14, because the grouped folds test on new patients",
            "In shuffled folds the model could recognise patients. In real use it cannot.",
        ),
        wrong={
            "About 5, because the shuffled folds are more random": (
                "They are random visits by known patients, and that is not the real use."
            ),
            "Probably 9 or 10, because the truth is between the two numbers": (
                "The two numbers answer different questions. Only one question is yours."
            ),
        },
    ),
    Question(
        "A curve has a cross-validated RMSE of 8 on homes of 30 to 120 m². What does that RMSE "
        "describe?",
        right=(
            "Only its errors on other homes of 30 to 120 m²",
            "No held-out row was outside that range. For a home of 300 m², the error could be "
            "far larger.",
        ),
        wrong={
            "Its errors on homes of any size in the same town": (
                "The folds never tested a home outside the range. Curves that agree inside it "
                "can differ greatly outside it."
            ),
            "Its errors on larger homes too, unless it overfits": (
                "Even a line can be right inside the range and very wrong outside it."
            ),
        },
    ),
    Question(
        "Which of these steps can you do once, on the whole table, before you split it, with no "
        "leak?",
        right=(
            "Converting every weight from pounds to kilograms",
            "It is a fixed rule, and it learns nothing from any row.",
        ),
        wrong={
            "Replacing each town by the mean target in that town": (
                "Each row's own target goes into its predictor. In a small town, it is a large "
                "part of the mean."
            ),
            "Dropping the rows that a first fit predicts badly": (
                "That removes the hard rows from the test. Real use will still have them."
            ),
            "Filling missing values with each column's mean": (
                "The leak is usually small, but the mean is learnt from the held-out rows too."
            ),
        },
    ),
]
