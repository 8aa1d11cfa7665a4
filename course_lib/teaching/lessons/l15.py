"""Lesson 15, Ensembles: exercises, votes and quiz."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats, Rows
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess


def blend() -> dict[str, float]:
    return {"intercept": 0.75 * 10 + 0.25 * 30, "slope": 0.75 * 2 + 0.25 * -2}


BLEND = Exercise(
    name="blend",
    reference=blend,
    section="Averaging predictions",
    hints=[
        "Multiply out the brackets in 0.75 × (10 + 2x) + 0.25 × (30 − 2x).",
        "The terms with no x add up to the intercept. The terms with x give the slope.",
    ],
    clues={
        "intercept": "It is the weighted mean of the two intercepts, 10 and 30.",
        "slope": "It is the weighted mean of the two slopes, 2 and −2.",
    },
    mistakes=[
        mistake(
            "This adds the lines, so two members that each predict 20 would predict 40. An "
            "ensemble averages: multiply each by its weight first.",
            lines_added=lambda: {"intercept": 40.0, "slope": 0.0},
        ),
        mistake(
            "This weights the lines equally. The first should get 0.75.",
            equal_weights=lambda: {"intercept": 20.0, "slope": 0.0},
        ),
        mistake(
            "Each line has been given the other line's weight.",
            weights_swapped=lambda: {"intercept": 25.0, "slope": -1.0},
        ),
        mistake(
            "The weights add up to 1 already, so there is nothing to divide by.",
            halved_again=lambda: {name: value / 2 for name, value in blend().items()},
        ),
    ],
)


def bagged(x: Floats, y: Floats, samples: Rows, x_new: Floats) -> Floats:
    predictions = []
    for rows in samples:
        tree = cl.RegressionTree().fit(x[rows], y[rows])
        predictions.append(tree.predict(x_new))
    return np.asarray(np.mean(predictions, axis=0))


def _members(x: Floats, y: Floats, samples: Rows, x_new: Floats) -> Floats:
    return np.array([bagged(x, y, rows[None], x_new) for rows in samples])


def samples_ignored(x: Floats, y: Floats, samples: Rows, x_new: Floats) -> Floats:
    return cl.RegressionTree().fit(x, y).predict(x_new)


def only_x_resampled(x: Floats, y: Floats, samples: Rows, x_new: Floats) -> Any:
    return np.mean([samples_ignored(x[rows], y, samples, x_new) for rows in samples], axis=0)


def _probe_bagged(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    def result(rows: int, trees: int, new: int) -> Any:
        x, samples = rng.uniform(0, 6, rows), rng.integers(rows, size=(trees, rows))
        return answer(x, np.sin(x) + rng.normal(0, 0.3, rows), samples, rng.uniform(0, 6, new))

    return {"5 trees": result(15, 5, 12), "3 trees": result(10, 3, 7), "4 trees": result(24, 4, 20)}


BAGGED = Exercise(
    name="bagged",
    reference=bagged,
    probe=_probe_bagged,
    forbids=("Bagging", "BaggingRegressor"),
    clues={"": "Each member is a `cl.RegressionTree()` with no limits, fitted to one sample."},
    # The second needs a deep tree: each split separates only the largest y.
    examples=[
        "x=np.array([1.0, 2, 4]), y=np.array([10.0, 20, 60]), "
        "samples=np.array([[0, 0, 1], [2, 1, 2]]), x_new=np.array([0.0, 2, 5, 9])",
        "x=np.arange(8.0), y=5.0 ** np.arange(8), samples=np.array([np.arange(8)]), "
        "x_new=np.array([0.0, 1])",
    ],
    section="Bagging",
    hints=[
        "Loop with `for rows in samples:`. That member's training set is `x[rows]` and `y[rows]`.",
        "Collect each tree's predictions in a list. `np.mean(that_list, axis=0)` averages over "
        "the trees, and leaves one number for each new x.",
    ],
    mistakes=[
        Mistake(
            samples_ignored,
            "These are the predictions of one tree that has seen all the rows. Each sample needs "
            "its own tree, fitted to that sample's rows alone.",
        ),
        Mistake(
            only_x_resampled,
            "You took the sample's rows from `x`, but not from `y`. So each x has another row's y. "
            "Use the same row numbers for both.",
        ),
        mistake(
            "This is the sum of the trees' predictions. Take their mean.",
            members_added=lambda *given: _members(*given).sum(axis=0),
        ),
        mistake(
            "This is the last tree alone. The list or total must start before the loop, and gain "
            "each tree's predictions before the next fit: fitting one tree again overwrites it.",
            last_member_only=lambda x, y, samples, x_new: bagged(x, y, samples[-1:], x_new),
        ),
        mistake(
            "This is the first tree alone. Is `return` inside the loop?",
            first_member_only=lambda x, y, samples, x_new: bagged(x, y, samples[:1], x_new),
        ),
        mistake(
            "This averages over the new x values too. Average over the trees only, with `axis=0`.",
            averaged_everything=lambda *given: _members(*given).mean(),
        ),
        mistake(
            "This gives one number for each tree. You need one for each new x: use `axis=0`.",
            averaged_each_member=lambda *given: _members(*given).mean(axis=1),
        ),
        mistake(
            "This has every tree's predictions. Average them over the trees, with `axis=0`.",
            never_averaged=lambda *given: _members(*given),
        ),
    ],
)


def out_of_bag() -> float:
    # Only members B and D never drew row 2.
    return (44 + 50) / 2


OUT_OF_BAG = Exercise(
    name="out_of_bag",
    reference=out_of_bag,
    section="Out-of-bag error",
    hints=[
        "Look for a 2 in each bootstrap sample.",
        "Only the members with no 2 count. Average their predictions.",
    ],
    clues={
        "": (
            "Average the predictions of all the members whose sample has no 2 in it, and of no "
            "others."
        ),
    },
    mistakes=[
        mistake(
            "This is the whole bag's prediction. Two members trained on row 2, and only repeat its "
            "y.",
            all_members=lambda: (40 + 44 + 40 + 50) / 4,
        ),
        mistake(
            "40 is the row's own y, and what the members that drew row 2 predict. Use the members "
            "that did not draw it.",
            members_that_saw_it=lambda: 40.0,
        ),
        mistake(
            "The right members, but divide by how many of them there are.",
            divided_by_four=lambda: (44 + 50) / 4,
        ),
        mistake(
            "This is the row's squared error. Give the prediction itself.",
            squared_error=lambda: (40 - out_of_bag()) ** 2,
        ),
    ],
)


def best_weight(y: Floats, a: Floats, b: Floats) -> float:
    weights = np.linspace(0, 1, 101)
    errors = [cl.mse(y, w * a + (1 - w) * b) for w in weights]
    return float(weights[np.argmin(errors)])


def a_hundred_weights(y: Floats, a: Floats, b: Floats) -> float:
    return float(min(np.linspace(0, 1, 100), key=lambda w: cl.mse(y, w * a + (1 - w) * b)))


def returned_the_error(y: Floats, a: Floats, b: Floats) -> float:
    w = best_weight(y, a, b)
    return cl.mse(y, w * a + (1 - w) * b)


def _probe_best_weight(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    y, first, second = rng.normal(size=(3, 60))
    return {
        "a is better": answer(y, y + first, y + 2 * second),
        "b is better": answer(y, y + 1.5 * first, y + second),
        "b has a's errors, but larger": answer(y, y + first, y + 2 * first),
        "a has b's errors, but larger": answer(y[:9], (y + 3 * first)[:9], (y + first)[:9]),
        "a is always too high": answer(y[:14], (y + 1 + first**2)[:14], (y + second)[:14]),
        "five rows": answer(y[:5], (y - first)[:5], (y + second)[:5]),
    }


BEST_WEIGHT = Exercise(
    name="best_weight",
    reference=best_weight,
    probe=_probe_best_weight,
    # One weight predicts both rows exactly, so no search is needed to find it.
    examples=[
        "y=np.array([2.0, 6.0]), a=np.array([8.0, 0.0]), b=np.array([0.0, 8.0])",
        "y=np.array([7.0, 7]), a=np.array([7.0, 3]), b=np.array([3.0, 5])",
        "y=np.array([2.0, 6]), a=np.array([3.0, 5]), b=np.array([5.0, 1])",
    ],
    clues={
        "": "Print a few weights with their MSEs. At weight 0 the ensemble is `b`, and at weight "
        "1 it is `a`. There are 101 weights to try."
    },
    section="Learning the weights",
    hints=[
        "`np.linspace(0, 1, 101)` gives the weights. For each one, make the ensemble's "
        "predictions, and then score them.",
        "`np.argmin(errors)` is the position of the lowest error. Return the weight there.",
    ],
    mistakes=[
        mistake(
            "This is the weight of `b`. Return the one that multiplies `a`.",
            weight_of_b=lambda y, a, b: best_weight(y, b, a),
        ),
        mistake(
            "This gives everything to the better model, as happens if you average the two MSEs. "
            "Average the predictions, so that their errors can cancel, and score the result.",
            winner_takes_all=lambda y, a, b: float(cl.mse(y, a) < cl.mse(y, b)),
        ),
        mistake(
            "The weight 1 is never tried: `np.arange` and `range` stop just before their end.",
            stopped_short_of_one=lambda *given: min(best_weight(*given), 0.99),
        ),
        Mistake(
            a_hundred_weights,
            "These weights are not 0.01 apart. From 0 to 1 there are 101 of them, counting both "
            "ends.",
        ),
        mistake(
            "This scores `y - w * a + (1 - w) * b`, where the part from `b` has the wrong sign. "
            "Subtract the whole of the ensemble's prediction from `y`, in brackets.",
            lost_the_brackets=lambda y, a, b: best_weight(y, a, -b),
        ),
        Mistake(returned_the_error, "This is the lowest MSE. Return the weight that gives it."),
        mistake(
            "This is the position in the list. Return the weight at that position.",
            returned_the_position=lambda *given: round(100 * best_weight(*given)),
        ),
    ],
)

EXERCISES = [BLEND, BAGGED, OUT_OF_BAG, BEST_WEIGHT]

VOTES = [
    Choice(
        "two_trees",
        "Now average the two trees' predictions. What shape will you get?",
        options=["The same single step, at x = 5", "A straight slope", "Two steps, at 3 and at 7"],
        answer="Two steps, at 3 and at 7",
        why="Between 3 and 7, one tree has stepped up and the other has not.",
    ),
    Choice(
        "more_members",
        "Every member overfits. As we go from 1 member to 300, what will the true error do?",
        options=["Fall, then stay level", "Fall, then rise", "Rise", "Fall to the noise floor"],
        answer="Fall, then stay level",
        why="More members only make the mean depend less on which samples were drawn.",
    ),
    Choice(
        "bagged_line",
        "What will bagging do to the variance of the line?",
        options=["Cut it to about 1/25", "Cut it to about half", "Hardly change it", "Double it"],
        answer="Hardly change it",
        why="The mean of the 25 lines is almost the line that is fitted to all the rows.",
    ),
    Guess(
        "training_weight",
        "Which weight for the tree, from 0 to 1, will give the lowest training error?",
        answer=1,
        close=(0.9, 1),
        why="A deep tree has almost no training error, so the linear model can only add some.",
    ),
]

QUIZ = [
    Question(
        "The truth is a curve. You average 500 straight lines, each fitted to different rows. "
        "What do you get?",
        right=(
            "One straight line.",
            "Its intercept and slope are the means of theirs. It underfits, as they do.",
        ),
        wrong={
            "A smooth curve.": "Every member has one slope everywhere, and so does their mean.",
            "A line with 499 bends.": (
                "That would need different lines in different regions, as in a tree."
            ),
            "It depends on the shape of the truth.": (
                "The truth changes each member's slope. But the mean of lines is always a line."
            ),
        },
    ),
    Question(
        "Which model will gain most from bagging?",
        right=(
            "A deep tree, whose fit changes suddenly with its rows",
            "Averaging removes much of that variance, and a deep tree has little bias.",
        ),
        wrong={
            "A line, whose fit misses a curve in the truth": (
                "That is bias. Every member has the same bias, so their mean has it too."
            ),
            "A model that is already close to the noise floor": (
                "No ensemble can remove the noise in a new row."
            ),
        },
    ),
    Question(
        "You raise the number of bagged trees from 100 to 1,000. What should you expect?",
        right=(
            "Very little change in test error, at ten times the cost.",
            "More members only make the mean depend less on which samples were drawn.",
        ),
        wrong={
            "Overfitting, because there are ten times more leaves.": (
                "Each member is fitted alone. So together they cannot follow the noise more."
            ),
            "A tenth of the variance.": (
                "That needs independent training sets. These trees all come from the same one."
            ),
        },
    ),
    Question(
        "Each patient has ten similar rows, and you will predict for new patients. How good an "
        "estimate is the out-of-bag error?",
        right=(
            "Too low: a member that missed a row drew others from that patient.",
            "The bootstrap draws rows, not patients. Cross-validate with whole patients held out.",
        ),
        wrong={
            "Fair: no member is scored on a row that it was fitted to.": (
                "That is true of the row, but not of the patient. This is the leak of lesson 11."
            ),
            "A little too high: each member drew only 63% of the different rows.": (
                "The whole bag is built from such members. The leak matters far more."
            ),
        },
    ),
    Question(
        "You choose weights by training error. A deep tree gets 1, and a line gets 0. What does "
        "that show?",
        right=(
            "The tree has memorised its training rows.",
            "It would get the same weight if y were only noise. Use out-of-fold predictions.",
        ),
        wrong={
            "The tree will probably predict new rows better.": (
                "On the cars, the tree got all the weight, and predicted no better than the line."
            ),
            "The line has nothing to add to the tree.": (
                "The tree has no training errors for the line to cancel. On new rows it has many."
            ),
        },
    ),
]
