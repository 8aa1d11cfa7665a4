"""Lesson 17, Your own data: exercises and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats, Rows
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.plain import to_plain
from course_lib.teaching.quiz import Question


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
    section="Lock the test rows away",
    hints=[
        "`np.unique(times)` gives each time once, earliest first. Which one starts the test?",
        "`np.flatnonzero(times >= cut_off_time)` gives the numbers of the rows from then on.",
    ],
    mistakes=[
        mistake(
            "These are the last rows of the file, which is not in time order. Go by `times`.",
            bottom_of_the_file=lambda times, count: np.arange(len(times))[-count:],
        ),
        mistake(
            "You counted rows, and several rows share a time. Count different times.",
            counted_rows=lambda times, count: np.flatnonzero(times >= np.sort(times)[-count]),
        ),
        mistake(
            "These are the earliest times. A forecast is tested on the latest.",
            earliest=lambda times, count: latest_rows(-times, count),
        ),
        mistake(
            "One time is missing: the cut-off time itself, whose rows are held out too.",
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
    section="Prepare inside the folds",
    hints=[
        "`np.nanmedian` skips missing values. Which rows may it learn from?",
        "`np.where(np.isnan(held_out), a, b)` takes a where there is a gap, and b elsewhere.",
    ],
    mistakes=[
        mistake(
            "This is the held-out rows' own median. In use, rows may arrive one at a time, so the "
            "value must come from training.",
            own_median=lambda training, held_out: fill_gaps(held_out, held_out),
        ),
        Mistake(
            median_of_everything,
            "The held-out rows helped to set the median, which is a leak. Use `training` alone.",
        ),
        mistake(
            "The gaps are all still there. Find them with `np.isnan`, as `== np.nan` is never "
            "true, and return the filled array.",
            gaps_not_found=lambda training, held_out: held_out,
        ),
        Mistake(used_the_mean, "This is the training mean. The task asks for the median."),
        mistake(
            "The gaps stay when `training` has one too, since `np.median` then gives NaN. Use "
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
        "Ask of each: what will be new in use, what is known by then, and what chose the model?",
        "A disappointing result is not a fault in the method. Each answer is used once.",
    ],
    clues={
        "clinic": "The clinic's model is for new patients. Were its test patients new?",
        "garage": "Which of the garage's predictors exist when a car is booked in?",
        "farm": "The farm held out whole fields. What else did it use them for?",
        "library": (
            "Check the library's split, its columns and how often it tested. A weak result is no "
            "fault in the method."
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
            "The garage must predict when a car is booked in, and no invoice exists by then.",
            section="Say what you want to predict",
            missed_the_invoice=lambda: objections() | {"garage": "none"},
        ),
        mistake(
            "The farm kept changing the model until the test rows approved. That made them "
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

QUIZ = [
    Question(
        "A tenth of your rows lack one predictor, and new rows sometimes will too. What is best?",
        right=(
            "Fill the gaps by a rule learnt from the training rows.",
            "The same rule then serves in use, and the test includes its cost.",
        ),
        wrong={
            "Drop those rows, so that the test is on clean data.": (
                "The test would then leave out a kind of row that the model must handle."
            ),
            "Fill the gaps from the whole table, and then split it.": (
                "That lets held-out rows shape the model. For a median the leak is small, but "
                "it costs nothing to avoid."
            ),
        },
    ),
    Question(
        "The final test error is higher than you hoped. What may you do?",
        right=(
            "Report it, and use fresh rows to test any later model.",
            "You may keep improving the model, but these test rows have now influenced you.",
        ),
        wrong={
            "Try other seeds for the split, and report the best one.": (
                "That reports the luckiest test rows, and the model is no better."
            ),
            "Report the cross-validated error, if that one is lower.": (
                "Picking the lower of two estimates is optimistic, and that one chose the model."
            ),
            "Remove the worst test rows as outliers, and test again.": (
                "Rows like them will turn up in use, where you cannot remove them."
            ),
        },
    ),
    Question(
        "A report says: test RMSE 300, with a 95% interval of 250 to 340. What is the interval "
        "for?",
        right=(
            "The fitted model's true RMSE on rows like these",
            "It shows how much the score depends on which test rows were drawn.",
        ),
        wrong={
            "The size of the miss on 95% of the individual new rows": (
                "Single misses vary far more: many are near 0, and some are twice the RMSE."
            ),
            "The model's RMSE wherever and whenever it is used": (
                "It allows for the luck of the test rows, and not for a world that differs."
            ),
        },
    ),
    Question(
        "No candidate clearly beats the baseline. What have you learnt?",
        right=(
            "These models found no clear signal in these rows and columns.",
            "That is a finding, and worth reporting. Better columns or more rows could change it.",
        ),
        wrong={
            "The target is pure noise, which nobody could ever predict.": (
                "Other columns, more rows or another kind of model might predict it well."
            ),
            "The candidates were not flexible enough for the pattern.": (
                "Perhaps, but if there is little signal, flexibility will only fit more noise."
            ),
        },
    ),
    Question(
        "You move on to a neural network that labels photographs. What must change?",
        right=(
            "The model and the score, but not the need for held-out rows",
            "Baselines, split rules and one final test apply to any method that learns from data.",
        ),
        wrong={
            "The split, since a large network needs every row for training": (
                "A large network can memorise its training rows, so it needs a test all the more."
            ),
            "Nothing but the model, since RMSE suits labels just as well": (
                "A label has no size to subtract. Count wrong labels, or score the probabilities."
            ),
        },
    ),
]
