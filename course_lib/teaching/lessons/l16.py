"""Lesson 16, Anatomy of an algorithm: exercises, votes and quiz."""

import tracemalloc
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice

Chunks = Iterable[tuple[Floats, Floats]]


def ridge_score(residuals: Floats, slopes: Floats, penalty: float) -> float:
    rss, sum_of_squared_slopes = np.sum(residuals**2), np.sum(slopes**2)
    return float(rss + penalty * sum_of_squared_slopes)


def mean_for_sum(residuals: Floats, slopes: Floats, penalty: float) -> float:
    return ridge_score(residuals / len(residuals) ** 0.5, slopes, penalty)


def slopes_not_squared(residuals: Floats, slopes: Floats, penalty: float) -> float:
    return float(residuals @ residuals + penalty * slopes.sum())


def absolute_slopes(residuals: Floats, slopes: Floats, penalty: float) -> float:
    return slopes_not_squared(residuals, np.abs(slopes), penalty)


def squared_the_sum(residuals: Floats, slopes: Floats, penalty: float) -> float:
    return ridge_score(residuals, slopes.sum(keepdims=True), penalty)


def penalty_subtracted(residuals: Floats, slopes: Floats, penalty: float) -> float:
    return ridge_score(residuals, slopes, -penalty)


RIDGE_SCORE = Exercise(
    name="ridge_score",
    reference=ridge_score,
    probe=lambda answer, rng: {
        f"a penalty of {penalty}": answer(rng.normal(size=rows), np.array(slopes), penalty)
        for rows, slopes, penalty in [
            (8, [1.5, -2.0, 3.0], 2.5),
            (5, [-0.5, -0.5], 0.3),
            (11, [4.0], 7.0),
        ]
    },
    examples=["residuals=np.array([3.0, -1, 2]), slopes=np.array([2.0, -4]), penalty=10"],
    clues={
        "": "Print the two terms separately: the RSS, and λ times the sum of the squared slopes."
    },
    section="Swap the score",
    hints=[
        "The RSS is `np.sum(residuals**2)`.",
        "Treat the slopes in the same way, multiply that by `penalty`, and add the two.",
    ],
    mistakes=[
        Mistake(mean_for_sum, "This starts from the MSE. The formula has the RSS, which is a sum."),
        Mistake(slopes_not_squared, "Square the slopes, or a negative slope lowers the score."),
        Mistake(
            absolute_slopes,
            "Absolute slopes give another useful method, the lasso. Ridge squares them.",
        ),
        Mistake(squared_the_sum, "Square each slope before adding, or opposite slopes cancel."),
        Mistake(penalty_subtracted, "A lower score is better, so the penalty must be added."),
    ],
)


def absolute_step(b: Floats, X: Floats, y: Floats, rate: float) -> Floats:
    residuals = y - X @ b
    gradient = -X.T @ np.sign(residuals) / len(y)
    return np.asarray(b - rate * gradient)


ABSOLUTE_STEP = Exercise(
    name="absolute_step",
    reference=absolute_step,
    probe=lambda answer, rng: {
        f"{n} rows and {k} parameters": answer(
            rng.normal(size=k), rng.normal(size=(n, k)), rng.normal(size=n), rate
        )
        for n, k, rate in [(9, 3, 0.3), (6, 2, 0.05), (13, 4, 1.5)]
    },
    forbids=("gradient_of",),
    examples=[
        "b=np.array([1.0, 2]), X=np.array([[1.0, 4], [2, 0], [7, 1]]), "
        "y=np.array([12.0, 0, 14]), rate=0.5"
    ],
    clues={
        "": "Print the gradient. It has one entry for each column of `X`, and every entry uses "
        "the signs of the same residuals: those before the step."
    },
    section="Optional: a formula for the gradient",
    hints=[
        "Start with `signs = np.sign(y - X @ b)`. Column j of the table is `X[:, j]`.",
        "The sum for column j is `np.sum(X[:, j] * signs)`. `X.T @ signs` gives all the sums.",
        "Turn the sums into the gradient. Then subtract `rate` times the gradient from `b`.",
    ],
    mistakes=[
        mistake(
            "This step raises the score. Check the minus signs: there are two.",
            went_uphill=lambda b, X, y, rate: absolute_step(b, X, y, -rate),
        ),
        mistake(
            "The step is twice as long as it should be. The 2 came from the square, so remove it.",
            kept_the_two=lambda b, X, y, rate: absolute_step(b, X, y, 2 * rate),
        ),
        mistake(
            "The score is a mean, so divide the gradient by `len(y)`.",
            summed_over_rows=lambda b, X, y, rate: absolute_step(b, X, y, len(y) * rate),
        ),
        mistake(
            "This is still the step for squared loss. Use the residuals' signs.",
            still_squared=lambda b, X, y, rate: b + 2 * rate * X.T @ (y - X @ b) / len(y),
        ),
        mistake(
            "`np.abs` keeps a residual's size and removes its sign. You need the opposite, which "
            "is `np.sign`.",
            size_for_sign=lambda b, X, y, rate: b + rate * X.T @ np.abs(y - X @ b) / len(y),
        ),
        mistake(
            "This is only the step. Return the new parameters, after the step.",
            returned_the_move=lambda b, X, y, rate: absolute_step(b, X, y, rate) - b,
        ),
    ],
)


def slope_in_chunks(chunks: Chunks) -> float:
    totals = np.zeros(5)
    for x, y in chunks:
        totals += [len(x), x.sum(), y.sum(), (x * x).sum(), (x * y).sum()]
    n, sum_x, sum_y, sum_xx, sum_xy = totals
    return float((n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2))


def slopes_averaged(chunks: Chunks) -> float:
    return float(np.mean([slope_in_chunks([chunk]) for chunk in chunks]))


def counted_chunks(chunks: Chunks) -> float:
    n, sum_x, sum_y, sum_xx, sum_xy = sum(
        np.array([1, x.sum(), y.sum(), x @ x, x @ y]) for x, y in chunks
    ) + np.zeros(5)
    return float((n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2))


def _memory_stays_level(answer: Any, rng: np.random.Generator) -> bool:
    """Whether the answer holds much less than the rows of a long file as it reads them."""
    count, rows = 50, 500
    in_use = [0] * count

    def long_file() -> Chunks:
        for number in range(count):
            in_use[number] = tracemalloc.get_traced_memory()[0]
            yield rng.normal(size=rows), rng.normal(size=rows)

    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        answer(long_file())
    finally:
        if not was_tracing:
            tracemalloc.stop()
    # From the second chunk on, so that imports and other setting up do not count.
    file_bytes = count * rows * 2 * 8
    return in_use[-1] - in_use[1] < file_bytes / 3


def _probe_slope(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    xs = [rng.uniform(size, size + 4, size) for size in (8, 5, 3)]
    return {
        "three chunks": answer((x, x**2 / 10 + rng.normal(size=len(x))) for x in xs),
        "a falling line": answer((x, rng.normal(size=len(x)) - x) for x in (xs[2] - 9, xs[1] - 7)),
        "keeping only totals": _memory_stays_level(answer, rng),
    }


SLOPE_IN_CHUNKS = Exercise(
    name="slope_in_chunks",
    reference=slope_in_chunks,
    probe=_probe_slope,
    examples=[
        "iter([(np.array([0.0, 1]), np.array([1.0, 2])), "
        "(np.array([2.0, 3, 4]), np.array([6.0, 7, 9]))])"
    ],
    section="Swap the data management",
    hints=[
        "Start five totals at 0. In one loop, `for x, y in chunks:`, add to each of them.",
        "`n` grows by `len(x)`, and the sum of xy by `(x * y).sum()`. Use the formula once, after "
        "the loop.",
    ],
    clues={
        "": "Print the five totals after the loop. Each should be the same as if all the rows had "
        "come in one chunk.",
        "keeping only totals": (
            "All the rows stay in memory. Add each chunk to the totals, and then forget it."
        ),
    },
    mistakes=[
        Mistake(
            slopes_averaged,
            "This averages each chunk's own slope, which loses how the chunks differ from each "
            "other. Add up the sums, and calculate one slope at the end.",
        ),
        mistake(
            "Only the last chunk counts. The totals must start before the loop, and grow in each "
            "round, with `+=`.",
            last_chunk_only=lambda chunks: slope_in_chunks(deque(chunks, maxlen=1)),
        ),
        mistake(
            "Only the first chunk counts. Is `return` inside the loop?",
            first_chunk_only=lambda chunks: slope_in_chunks(islice(chunks, 1)),
        ),
        Mistake(counted_chunks, "`n` is counting chunks. It should count rows: add `len(x)`."),
        mistake(
            "The slope is right, but all the rows stay in memory. A billion rows would be too "
            "many. Add each chunk to the totals, and then forget it.",
            kept_every_row=lambda chunks: slope_in_chunks(list(chunks)),
        ),
        mistake(
            "This slope measures each row from its own chunk's means, so it misses how the chunks "
            "differ from each other. The five totals need no means.",
            centred_in_each_chunk=lambda chunks: slope_in_chunks(
                (x - x.mean(), y - y.mean()) for x, y in chunks
            ),
        ),
    ],
)


def culprits() -> dict[str, str]:
    # A: even the best line cannot turn.  B: a lower score exists, and was not found.
    # C: the rows cannot be held at once.  D: the fit is the best by a score that we do not want.
    return {"A": "representation", "B": "search", "C": "data management", "D": "score"}


CULPRITS = Exercise(
    name="culprits",
    reference=culprits,
    section="Four parts",
    hints=[
        "Ask in turn: is a good model among the candidates? Would it get the best score? Did the "
        "search find it? Could the rows be read?",
        "Each of the four parts is the answer once.",
    ],
    clues={
        "A": "No line can rise and then fall, however it is scored or found.",
        "B": "The perfect tree is a candidate, and would get the best score.",
        "C": "The model is good. The problem is how to store the rows.",
        "D": (
            "The truth is a line, and the best one was found. What makes a few very large errors "
            "count for so much?"
        ),
    },
    mistakes=[
        mistake(
            "In A the best line has been found. No search can find a curve among lines.",
            searched_for_a_curve=lambda: culprits() | {"A": "search"},
        ),
        mistake(
            "In B a perfect tree is among the candidates. It was not found.",
            blamed_the_tree=lambda: culprits() | {"B": "representation"},
        ),
        mistake(
            "In B the perfect tree would get the best score of all, 0. It was never tried.",
            blamed_the_trees_score=lambda: culprits() | {"B": "score"},
        ),
        mistake(
            "Data management is about storing and reading rows, and D's were read with no problem. "
            "Why do a few of them count for so much?",
            dirty_data_is_management=lambda: culprits() | {"D": "data management"},
        ),
    ],
)

EXERCISES = [RIDGE_SCORE, ABSOLUTE_STEP, SLOPE_IN_CHUNKS, CULPRITS]

VOTES = [
    Choice(
        "typing_errors",
        "The 15 wrong rows are 2% of the training rows. Which fit will they clearly harm?",
        options=["The one with squared loss", "The one with absolute loss", "Both", "Neither"],
        answer="The one with squared loss",
        why="Squaring makes a few huge errors count for more than all the other rows.",
    ),
    Choice(
        "learning_rate",
        "We try six learning rates, from 0.01 to 0.7. After 20 steps, which will have the lowest "
        "score?",
        options=["The lowest rate", "A rate in the middle", "The highest rate"],
        answer="A rate in the middle",
        why="Small steps do not get far enough. Large steps go past the lowest point.",
    ),
    Choice(
        "chunks",
        "How close will the mean of the chunks' slopes be to the slope for all the rows at once?",
        options=["Exactly equal", "Different, but by less than 5%", "Different by more than 20%"],
        answer="Different by more than 20%",
        why="Each chunk has only a few kinds of recipe, so it is not like the whole file.",
    ),
    Choice(
        "thousand_parameters",
        "With 40 training rows, which fit will have the highest validation error?",
        options=["2 parameters", "40 parameters", "1,000 parameters"],
        answer="40 parameters",
        why="Only one fit with 40 parameters passes through every row, and its slopes are huge.",
    ),
]

QUIZ = [
    Question(
        "You replace the least-squares formula with gradient descent, and run it until the "
        "parameters stop changing. What happens to the predictions?",
        right=(
            "They stay the same, apart from rounding.",
            "The candidates and the score have not changed, and the score has one lowest point.",
        ),
        wrong={
            "They improve, because the model learns for longer.": (
                "More steps only get closer to the fit that the formula gives at once."
            ),
            "They may now follow curves.": (
                "The representation decides which shapes are possible, and it is still linear."
            ),
        },
    ),
    Question(
        "Most parcels arrive in 2 days, and a few take 30. You predict one number for all of "
        "them. What does absolute loss choose?",
        right=(
            "The median, which is 2 days.",
            "A far row pulls no more than a near one. So the best value has half on each side.",
        ),
        wrong={
            "The mean, which is more than 2 days.": (
                "Squared loss chooses that. It is the right choice if you need the total."
            ),
            "The midpoint, which is 16 days.": "That makes the largest error as small as possible.",
        },
    ),
    Question(
        "How should you choose a ridge penalty?",
        right=(
            "By the MSE on rows that were held out",
            "The penalty sets the flexibility, like a degree or a depth.",
        ),
        wrong={
            "By the MSE on the training rows": (
                "Least squares has the lowest training MSE, so this always chooses no penalty."
            ),
            "By the ridge score on the training rows": (
                "A penalty only adds to that score, so this also chooses no penalty."
            ),
        },
    ),
    Question(
        "You fit least squares by adding up totals over chunks. The file becomes a hundred times "
        "longer, with the same chunk size. What grows with it?",
        right=(
            "The time, but not the memory.",
            "You read every row once, but you hold only one chunk and the totals.",
        ),
        wrong={
            "The memory, but not the time.": "The number of totals depends only on the columns.",
            "The gap between this fit and the exact one.": (
                "There is no gap, apart from rounding. The totals are the same however you "
                "divide the rows."
            ),
        },
    ),
    Question(
        "During gradient descent for least squares, the training MSE rises at every step. What "
        "should you do?",
        right=(
            "Lower the learning rate, and start again.",
            "Each step goes too far past the lowest point. This is a problem of the search.",
        ),
        wrong={
            "Take more steps, because it may fall later.": (
                "Each step goes further past the lowest point, so more steps make it worse."
            ),
            "Add a penalty, because it is overfitting.": (
                "A model that overfits has a low training error. This one has a high one."
            ),
            "Add more predictors.": (
                "Even the starting point was a better candidate. The search is moving away from it."
            ),
        },
    ),
]
