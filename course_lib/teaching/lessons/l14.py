"""Lesson 14, Regression trees: exercises, votes and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess


def weighted_mse(x: Floats, y: Floats, threshold: float) -> float:
    left, right = y[x <= threshold], y[x > threshold]
    left_mse = np.mean((left - left.mean()) ** 2)
    right_mse = np.mean((right - right.mean()) ** 2)
    return float((len(left) * left_mse + len(right) * right_mse) / len(y))


def _rss_of_sides(y: Floats, *sides: Any) -> float:
    return float(sum(side.sum() * y[side].var() for side in sides))


def sides_added(x: Floats, y: Floats, threshold: float) -> float:
    return float(y[x <= threshold].var() + y[x > threshold].var())


WEIGHTED_MSE = Exercise(
    name="weighted_mse",
    reference=weighted_mse,
    probe=lambda answer, rng: {
        f"threshold {threshold}": answer(
            rng.permutation(n) // 2 + 0.0, rng.normal(size=n), threshold
        )
        for n, threshold in [(12, 1.5), (15, 5.0), (9, 2.0)]
    },
    examples=["x=np.array([4.0, 1, 3, 5, 2]), y=np.array([10.0, 1, 7, 14, 4]), threshold=3"],
    clues={
        "": "For each side, print its values of `y`, their MSE around their own mean, and the "
        "side's share of the rows. The two shares add up to 1."
    },
    section="Choosing a threshold",
    hints=[
        "With `left = y[x <= threshold]`, that side's MSE is `np.mean((left - left.mean()) ** 2)`.",
        "`len(left)` is the number of rows on the left, and `len(y)` is n. Now copy the formula.",
    ],
    mistakes=[
        Mistake(
            sides_added,
            "This equals the two MSEs simply added. Multiply each by its side's share of the rows. "
            "If you count rows with a mask, use its `sum`: its `len` counts both sides.",
        ),
        mistake(
            "Each side counts for a half here, so a side with one row matters as much as a side "
            "with a hundred. Weight each by its share of the rows.",
            sides_count_equally=lambda *given: sides_added(*given) / 2,
        ),
        mistake(
            "This is the split's RSS. Divide by the number of rows.",
            not_divided=lambda x, y, threshold: len(y) * weighted_mse(x, y, threshold),
        ),
        mistake(
            "This is the error with no split at all. Each side predicts its own mean.",
            one_mean=lambda x, y, threshold: float(y.var()),
        ),
        mistake(
            "Each side's MSE has been given the other side's weight.",
            weights_swapped=lambda *given: sides_added(*given) - weighted_mse(*given),
        ),
        mistake(
            "Rows exactly on the threshold are on neither side. They go left: `x <= threshold`.",
            ties_dropped=lambda x, y, cut: _rss_of_sides(y, x < cut, x > cut) / len(y),
        ),
        mistake(
            "Rows exactly on the threshold go right here. They belong on the left: `x <= "
            "threshold`.",
            ties_go_right=lambda x, y, cut: _rss_of_sides(y, x < cut, x >= cut) / len(y),
        ),
        mistake(
            "Rows exactly on the threshold are left out. They go left: `x <= threshold`.",
            ties_not_counted=lambda x, y, cut: weighted_mse(x[x != cut], y[x != cut], cut),
        ),
    ],
)


def best_threshold(x: Floats, y: Floats) -> float:
    values = np.unique(x)
    thresholds = (values[:-1] + values[1:]) / 2
    scores = []
    for threshold in thresholds:
        left, right = y[x <= threshold], y[x > threshold]
        # A side's variance is the MSE of its own mean.
        scores.append((len(left) * left.var() + len(right) * right.var()) / len(y))
    return float(thresholds[np.argmin(scores)])


def _midpoints(x: Floats) -> Floats:
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2


def returned_the_position(x: Floats, y: Floats) -> int:
    return int(np.searchsorted(_midpoints(x), best_threshold(x, y)))


def last_gap_missed(x: Floats, y: Floats) -> float:
    return float(min(_midpoints(x)[:-1], key=lambda threshold: weighted_mse(x, y, threshold)))


def highest_score(x: Floats, y: Floats) -> float:
    return float(max(_midpoints(x), key=lambda threshold: weighted_mse(x, y, threshold)))


def unweighted_score(x: Floats, y: Floats) -> float:
    return float(min(_midpoints(x), key=lambda threshold: sides_added(x, y, threshold)))


def _probe_best_threshold(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    x = rng.uniform(0, 10, 30)
    dial = np.array([4.0, 1, 7, 2, 9, 4, 6, 2, 7, 6])
    # The best gap can be found by luck, so there are many small cases.
    drawn = {f"drawn case {n}": answer(*rng.normal(0, 3, (2, 4 + n % 5))) for n in range(20)}
    return {
        "a clear step": answer(x, 5 * (x > 3) + rng.normal(size=30)),
        "a weak step, with repeated x": answer(dial, np.array([1.0, 3, 9, 0, 6, 6, 3, 5, 4, 8])),
        "uneven gaps": answer(np.array([-3.0, 8, -1, 0, 20, 8]), np.array([2.0, 9, 5, 1, 4, 7])),
        "one wild y": answer(np.arange(9.0), np.array([0.0, 1, 0, 1, 5, 6, 5, 6, 17])),
        "a step in the first gap": answer(x, 20 * (x > x.min()) + rng.normal(size=30)),
        "a step in the last gap": answer(x, 20 * (x == x.max()) + rng.normal(size=30)),
    } | drawn


BEST_THRESHOLD = Exercise(
    name="best_threshold",
    reference=best_threshold,
    probe=_probe_best_threshold,
    examples=[
        "x=np.array([7.0, 1, 4, 1, 10]), y=np.array([9.0, 1, 2, 3, 11])",
        "x=np.array([2.0, 9, 4]), y=np.array([1.0, 8, 3])",
        "x=np.array([5.0, 2, 9]), y=np.array([7.0, 1, 9])",
    ],
    clues={"": "Print every threshold that you try, with its weighted MSE."},
    section="Choosing a threshold",
    hints=[
        "With `values = np.unique(x)`, the midpoints are `(values[:-1] + values[1:]) / 2`.",
        "Make a list of each midpoint's `weighted_mse`. `np.argmin` gives the position of the "
        "lowest, and you want the midpoint at that position.",
    ],
    mistakes=[
        mistake(
            "This is the lowest weighted MSE. Return the threshold that gives it.",
            returned_the_score=lambda x, y: weighted_mse(x, y, best_threshold(x, y)),
        ),
        Mistake(
            returned_the_position,
            "This is the winner's position in the list. Return the threshold at that position.",
        ),
        mistake(
            "The rows are split correctly, but the threshold sits on a training value. Put it "
            "halfway to the next one, so that a new x in the gap goes to the nearer side.",
            cut_at_a_value=lambda x, y: float(x[x < best_threshold(x, y)].max()),
        ),
        Mistake(last_gap_missed, "The gap between the two largest values is never tried."),
        Mistake(
            highest_score, "This is the worst threshold. The best one has the lowest weighted MSE."
        ),
        Mistake(
            unweighted_score,
            "The sides' MSEs are not weighted by their numbers of rows. So a side with a single "
            "row looks best, because its MSE is 0.",
        ),
    ],
)


def masses() -> dict[str, float]:
    # The Adelie answers no, then yes. The Gentoo answers yes, then no.
    # The tree asks nothing else, however long a flipper is.
    return {"Adelie": 3419.0, "Gentoo": 5485.0}


MASSES = Exercise(
    name="masses",
    reference=masses,
    section="Questions about categories",
    hints=[
        "Start at the top box. Follow the branch marked with your answer, until you reach a leaf.",
        "The tree never asks about flippers, so they make no difference.",
    ],
    clues={
        "Adelie": (
            "Answer each box's question for a female Adelie, going left for yes, and read the "
            "leaf's prediction in grams."
        ),
        "Gentoo": (
            "Answer each box's question for a male Gentoo, going left for yes, and read the leaf's "
            "prediction in grams. Long flippers make no difference."
        ),
    },
    mistakes=[
        mistake(
            "Each penguin has the other's leaf. At every box, the left branch is for yes.",
            yes_and_no_swapped=lambda: {"Adelie": 5485.0, "Gentoo": 3419.0},
        ),
        mistake(
            "These leaves are for the other sex. At the second question too, follow the branch "
            "that is marked with your answer.",
            second_question_swapped=lambda: {"Adelie": 4010.0, "Gentoo": 4680.0},
        ),
        mistake(
            "These count the training rows in each leaf. The prediction is the number above.",
            read_the_row_counts=lambda: {"Adelie": 107.0, "Gentoo": 61.0},
        ),
    ],
)


def seconds() -> dict[str, float]:
    # Ten times the rows, and three times the predictors.
    return {"from scratch": 2.0 * 10**2 * 3, "running sums": 0.01 * 10 * 3}


SECONDS = Exercise(
    name="seconds",
    reference=seconds,
    section="What the greedy search costs",
    hints=[
        "By what factor do the rows grow? By what factor do the predictors?",
        "One search takes time in proportion to k × n², and the other to k × n.",
    ],
    clues={
        "from scratch": (
            "The time is in proportion to k × n². It was 2 seconds, and now there are 3 times as "
            "many predictors, and 10 times as many rows."
        ),
        "running sums": (
            "The rows are sorted, so the time is in proportion to k × n. It was 0.01 seconds, and "
            "now there are 3 times as many predictors, and 10 times as many rows."
        ),
    },
    mistakes=[
        mistake(
            "From scratch, ten times the rows means ten times the thresholds, and each of them "
            "takes ten times as long to score.",
            both_in_proportion=lambda: seconds() | {"from scratch": 2.0 * 10 * 3},
        ),
        mistake(
            "Every predictor needs its own search, and there are more.",
            predictors_forgotten=lambda: {search: time / 3 for search, time in seconds().items()},
        ),
        mistake(
            "Only the rows are squared. Predictors are searched one at a time, not in pairs.",
            predictors_squared=lambda: seconds() | {"from scratch": 2.0 * 10**2 * 3**2},
        ),
        mistake(
            "With running sums, scoring a threshold takes the same time however many rows there "
            "are. Only the number of thresholds grows.",
            both_squared=lambda: seconds() | {"running sums": 0.01 * 10**2 * 3},
        ),
    ],
)

EXERCISES = [WEIGHTED_MSE, BEST_THRESHOLD, MASSES, SECONDS]

VOTES = [
    Choice(
        "linear_leaves",
        "Which of these trees will have the lowest true error?",
        options=[
            "Constant leaves, depth 2",
            "Linear leaves, depth 2",
            "Constant leaves, depth 15",
            "Linear leaves, depth 15",
        ],
        answer="Linear leaves, depth 2",
        why="It can follow the heaters' slope, and each leaf still has many rows.",
    ),
    Choice(
        "useless_predictors",
        "Whose error will rise more when we add the 30 useless predictors?",
        options=["The tree's", "Both will rise equally", "The linear model's"],
        answer="The linear model's",
        why="The tree chooses which columns to use. The linear model uses them all.",
    ),
    Guess(
        "tree_or_table",
        "On the test rows, the table's RMSE is 65 rentals. What will the tree's be?",
        answer=71,
        close=(66, 80),
        unit="rentals",
        why="The tree won in cross-validation, but November and December were different.",
    ),
    Choice(
        "xor",
        "Given all thirty switches, what will the greedy tree of depth 2 do?",
        options=[
            "Remove all of the error",
            "Remove about half of the error",
            "Leave most of the error",
        ],
        answer="Leave most of the error",
        why="Each of the two switches looks useless alone, so the search does not choose it.",
    ),
]

QUIZ = [
    Question(
        "A tree with constant leaves has one predictor, the temperature. Its training days range "
        "from 0 to 32 °C. What does it predict for a day at 40 °C?",
        right=(
            "The same as for the hottest training day.",
            "Both days are above every threshold, so they reach the same leaf.",
        ),
        wrong={
            "A value that continues the trend of the hot days.": (
                "A constant leaf has no slope to continue."
            ),
            "The mean of all the training days.": "Only a tree with no splits predicts that.",
            "Nothing, because no region holds that day.": (
                "The outer regions have no end. So the tree answers, and gives no warning."
            ),
        },
    ),
    Question(
        "You convert a predictor from °C to °F, and fit the tree again. What changes?",
        right=(
            "The thresholds, but not the predictions.",
            "The rows keep their order, so the same splits are possible, with the same scores.",
        ),
        wrong={
            "It may win more splits, because its numbers are larger.": (
                "A split is scored by the errors in y. The size of x does not matter."
            ),
            "The values in the leaves.": "A leaf holds a mean of y, and you did not convert y.",
        },
    ),
    Question(
        "Why should you not choose a tree's depth by its weighted MSE on the training rows?",
        right=(
            "No split can raise it, so it always prefers the deepest tree.",
            "Two means fit a group at least as well as one. Use held-out rows to choose the depth.",
        ),
        wrong={
            "It prefers small trees, whose leaves have more rows.": (
                "Large leaves have less variance, but the training error does not show that."
            ),
            "It cannot be calculated for more than two leaves.": (
                "It works for any number of leaves: it is the tree's training MSE."
            ),
        },
    ),
    Question(
        "A greedy tree of depth 3 never asks about humidity. What can you conclude?",
        right=(
            "Humidity did not give the best split at any node.",
            "That is all that the search tests. Humidity may still matter at a greater depth, or "
            "together with another predictor. Or a similar predictor may have won instead.",
        ),
        wrong={
            "Humidity has very little effect on the target.": (
                "It can have a large effect, and still come second to a similar predictor."
            ),
            "No tree of depth 3 would fit better by asking about it.": (
                "The search never compares whole trees. A poor question can lead to good ones."
            ),
        },
    ),
    Question(
        "The truth is a V: it falls in a straight line, then rises in a straight line. Which "
        "tree fits it with the fewest splits?",
        right=(
            "One with linear leaves, split at the bottom of the V.",
            "Each side is a line, so one split is enough.",
        ),
        wrong={
            "One with constant leaves, split at the bottom of the V.": (
                "That gives two flat steps. To follow a slope, it needs many steps."
            ),
            "One with a single linear leaf, and no split at all.": (
                "A single leaf is one straight line, which cannot turn."
            ),
        },
    ),
]
