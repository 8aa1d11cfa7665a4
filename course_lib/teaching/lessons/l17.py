"""Lesson 17, Your own data: exercises, votes and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats, Rows
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.plain import to_plain
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice


def latest_rows(times: Floats, count: int) -> Rows:
    cut_off_time = np.unique(times)[-count]
    return np.flatnonzero(times >= cut_off_time)


def _probe_latest(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    def rows(times: list[float], repeats: list[int], count: int) -> Any:
        found = to_plain(answer(rng.permutation(np.repeat(times, repeats)), count))
        return sorted(found, key=str) if isinstance(found, list) else found  # Any order is right.

    return {
        "the latest 3 of 5 years": rows([2015, 2018, 2019, 2021, 2024.0], [3, 2, 4, 2, 3], 3),
        "the latest 2 of 7 times": rows([-4, 0, 1.5, 2, 7, 7.5, 30], [1, 2, 1, 1, 3, 1, 2], 2),
        "the latest 1 of 4 days": rows([3, 4, 6, 9], [2, 1, 1, 3], 1),
        "the latest 4 of 5 days": rows([1, 5, 6, 8.5, 12], [2, 1, 2, 1, 1], 4),
    }


LATEST_ROWS = Exercise(
    name="latest_rows",
    reference=latest_rows,
    probe=_probe_latest,
    examples=[
        "times=np.array([9, 4, 9, 7, 1]), count=2",
        "times=np.array([50, 20, 80, 50, 30, 10]), count=3",
    ],
    clues={
        "": "Print the `count` latest different times. The result has the position in `times` of "
        "every row that has one of them."
    },
    section="Lock the test rows away",
    hints=[
        "`np.unique(times)` gives each time once, earliest first. Which one starts the test?",
        "`np.flatnonzero(times >= cut_off_time)` gives the numbers of the rows from then on.",
    ],
    mistakes=[
        mistake(
            "These are the last rows of the file, which is not in time order. Choose the rows by "
            "`times`.",
            bottom_of_the_file=lambda times, count: np.arange(len(times))[-count:],
        ),
        mistake(
            "This cut-off comes from counting rows, and several rows share a time. Count different "
            "times.",
            counted_rows=lambda times, count: np.flatnonzero(times >= np.sort(times)[-count]),
        ),
        mistake(
            "These are the earliest times. A forecast is tested on the latest.",
            earliest=lambda times, count: latest_rows(-times, count),
        ),
        mistake(
            "One time is missing: `cut_off_time` itself, whose rows are held out too.",
            one_time_short=lambda times, count: np.flatnonzero(times > np.unique(times)[-count]),
        ),
        mistake(
            "These are the right rows' times. Return their row numbers.",
            gave_the_times=lambda times, count: times[latest_rows(times, count)],
        ),
        mistake(
            "This is a True or False for every row. `np.flatnonzero` turns it into row numbers.",
            gave_the_mask=lambda times, count: times >= np.unique(times)[-count],
        ),
        mistake(
            "The cut-off is counted from the earliest time. `[-count]` counts from the latest.",
            counted_from_the_start=lambda times, count: latest_rows(times, -count),
        ),
    ],
)


def fill_gaps(training: Floats, held_out: Floats) -> Floats:
    typical = np.nanmedian(training)
    return np.where(np.isnan(held_out), typical, held_out)


def median_of_everything(training: Floats, held_out: Floats) -> Floats:
    return fill_gaps(np.r_[training, held_out], held_out)


def used_the_mean(training: Floats, held_out: Floats) -> Floats:
    return fill_gaps(np.nanmean(training, keepdims=True), held_out)


FILL_GAPS = Exercise(
    name="fill_gaps",
    reference=fill_gaps,
    probe=lambda answer, rng: {
        "one gap in training": answer(
            np.r_[rng.exponential(5, 8), np.nan].round(1), np.array([31.0, np.nan, 27, 40, np.nan])
        ),
        "repeats and zeros": answer(
            np.array([np.nan, 2.5, 9, 9, np.nan, 0, 4, 5]), np.array([np.nan, 0, -3.5, -8])
        ),
        "no gap in training": answer(rng.normal(-20, 5, 4), np.array([6.0, 6, 1, np.nan, 2.5, 70])),
    },
    examples=[
        "training=np.array([9, np.nan, 1, 3, np.nan]), held_out=np.array([20, np.nan, 0, np.nan])",
        "training=np.array([2.0, 10, 4, 40]), held_out=np.array([np.nan, 5])",
    ],
    clues={
        "": "Each gap gets the median of the known training values. Every other value stays as it "
        "is."
    },
    section="Prepare inside the folds",
    hints=[
        "`np.nanmedian` skips missing values. Which rows may it learn from?",
        "`np.where(np.isnan(held_out), a, b)` takes a where there is a gap, and b elsewhere.",
    ],
    mistakes=[
        mistake(
            "This is the held-out rows' own median. In real use, rows may arrive one at a time. So "
            "the value must come from the training rows.",
            own_median=lambda training, held_out: fill_gaps(held_out, held_out),
        ),
        Mistake(
            median_of_everything,
            "The held-out rows helped to set the median, which is a leak. Use `training` alone.",
        ),
        mistake(
            "The gaps are all still there. The array that you return must be the filled one, and "
            "only `np.isnan` finds gaps: `== np.nan` is never true.",
            gaps_not_found=lambda training, held_out: held_out,
        ),
        Mistake(used_the_mean, "This is the training mean. The task asks for the median."),
        mistake(
            "The gaps stay when `training` has one too, because `np.median` then gives NaN. Use "
            "`np.nanmedian`.",
            median_with_gaps=lambda training, held_out: np.where(
                np.isnan(held_out), np.median(training), held_out
            ),
        ),
    ],
)


def objections() -> dict[str, str]:
    # Clinic: the same patients were on both sides, and the model is for new ones.
    # Garage: the invoice is written after the repair. Farm: the test rows chose the model.
    return {"clinic": "split", "garage": "column", "farm": "test reused", "library": "none"}


OBJECTIONS = Exercise(
    name="objections",
    reference=objections,
    section="The report",
    hints=[
        "Ask three things about each report. What will be new in real use? What is known by then? "
        "Which rows chose the model?",
        "A disappointing result is not a fault in the method. Each answer is used once.",
    ],
    clues={
        "clinic": "The clinic's model is for new patients. Were its test patients new?",
        "garage": "Which of the garage's predictors are known when the car arrives?",
        "farm": "The farm held out whole fields. What else did it use them for?",
        "library": (
            "Check the library's split, its columns and how often it tested. A weak result is not "
            "a fault in the method."
        ),
    },
    mistakes=[
        mistake(
            "With six visits each, nearly all the clinic's test patients were also in training. "
            "The model is for new patients, so hold out whole patients.",
            section="Lock the test rows away",
            missed_the_patients=lambda: objections() | {"clinic": "none"},
        ),
        mistake(
            "The garage must predict when the car arrives, and there is no final bill yet.",
            section="Say what you want to predict",
            missed_the_invoice=lambda: objections() | {"garage": "none"},
        ),
        mistake(
            "The farm kept changing the model until the test error stopped falling. That made them "
            "validation rows.",
            section="One final test",
            missed_the_second_look=lambda: objections() | {"farm": "none"},
        ),
        mistake(
            "The library will predict later months, so testing on the latest ones matches its use.",
            section="Lock the test rows away",
            distrusted_the_time_split=lambda: objections() | {"library": "split"},
        ),
    ],
)

EXERCISES = [LATEST_ROWS, FILL_GAPS, OBJECTIONS]

VOTES = [
    Choice(
        "penguins",
        "We predict a penguin's mass from its species, its sex and its measurements. Which kind "
        "of candidate will be chosen?",
        options=["The baseline", "A linear model", "A tree of depth 3", "Bagged trees"],
        answer="A linear model",
        why="For the penguins, the trees find no bends or combinations that improve on it.",
    ),
]

QUIZ = [
    Question(
        "In 10% of your rows, one predictor is missing. It will sometimes be missing in new rows "
        "too. What is best?",
        right=(
            "Fill the gaps with a value learnt from the training rows only.",
            "You can do the same in real use, and the test includes the cost of doing it.",
        ),
        wrong={
            "Drop those rows, so that the test has clean data.": (
                "Then the test would leave out a kind of row that the model must predict."
            ),
            "Fill the gaps from the whole table, and then split it.": (
                "Then held-out rows help to make the model. For a median the leak is small, but "
                "it is easy to avoid."
            ),
        },
    ),
    Question(
        "The final test error is higher than you hoped. What may you do?",
        right=(
            "Report it, and test any later model on new rows.",
            "You may continue to improve the model. But these test rows have now influenced you.",
        ),
        wrong={
            "Try other seeds for the split, and report the best one.": (
                "That reports the luckiest test rows. The model is no better."
            ),
            "Report the cross-validated error, if that one is lower.": (
                "The lower of two estimates is optimistic. And the cross-validated error chose "
                "the model."
            ),
            "Remove the worst test rows, which may be outliers.": (
                "Real use will have rows like them, and there you cannot remove them."
            ),
        },
    ),
    Question(
        "A report says: test RMSE 300, with a 95% interval of 250 to 340. What is the interval "
        "for?",
        right=(
            "The fitted model's true RMSE on rows like the test rows",
            "It shows how much the RMSE depends on which rows were tested.",
        ),
        wrong={
            "The size of the error on 95% of single new rows": (
                "Single errors vary far more. Many are near 0, and some are twice the RMSE."
            ),
            "The model's RMSE in other places and in later years too": (
                "It includes the luck of the test rows. It does not include a world that has "
                "changed."
            ),
        },
    ),
    Question(
        "No candidate is clearly better than the baseline. What have you learnt?",
        right=(
            "These models found no clear pattern in these data.",
            "That is a result, and you should report it. Better columns or more rows could "
            "change it.",
        ),
        wrong={
            "The target is only noise, so no model can predict it.": (
                "Other columns, more rows or another kind of model might predict it well."
            ),
            "The candidates were probably not flexible enough.": (
                "You have no evidence of that. If there is little pattern, more flexibility will "
                "only fit more noise."
            ),
        },
    ),
    Question(
        "Your next project is a neural network that labels photographs. Apart from the model, "
        "what must change?",
        right=(
            "The score, because labels have no size",
            "You cannot subtract labels, so count the wrong ones or score the probabilities. You "
            "still need a baseline, a split and one final test.",
        ),
        wrong={
            "The split, because a large network needs every row for training": (
                "A large network can memorise its training rows, so it needs a test even more."
            ),
            "Nothing, because RMSE suits labels too": (
                "RMSE subtracts the prediction from the target, and you cannot subtract one "
                "label from another."
            ),
        },
    ),
]
