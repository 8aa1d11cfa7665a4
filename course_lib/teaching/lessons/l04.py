"""Lesson 04, Ockham's razor: exercises, votes and quiz."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess


def rmse_using(columns: list[str], train: Any, held_out: Any) -> float:
    model = cl.Linear().fit(train[columns], train["mpg"])
    predicted = model.predict(held_out[columns])
    return cl.rmse(held_out["mpg"], predicted)


def refitted_on_held_out(columns: list[str], train: Any, held_out: Any) -> float:
    return rmse_using(columns, held_out, held_out)


def _probe_rmse_using(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    # With no text column, scoring the whole table is refused for its shape, the real fault.
    cars = cl.load("auto").select_dtypes("number").sample(100, random_state=rng)
    return {
        " and ".join(columns): answer(columns, cars[:cut], cars[cut:])
        for columns, cut in [(["weight"], 40), (["horsepower", "year"], 70), (["year"], 50)]
    }


RMSE_USING = Exercise(
    name="rmse_using",
    reference=rmse_using,
    probe=_probe_rmse_using,
    examples=[
        '["weight"], pd.DataFrame({"weight": [1, 2], "year": [70, 75], "mpg": [30, 20]}), '
        'pd.DataFrame({"weight": [3, 1], "year": [72, 80], "mpg": [17, 29]})',
        '["weight", "year"], '
        'pd.DataFrame({"weight": [1, 2, 1], "year": [70, 70, 71], "mpg": [30, 20, 32]}), '
        'pd.DataFrame({"weight": [2, 3], "year": [72, 70], "mpg": [25, 17]})',
    ],
    clues={
        "": "The fit uses `columns` of `train`. The RMSE compares the `mpg` of `held_out` with "
        "the predictions for those same cars."
    },
    section="Two ways to be complex",
    hints=[
        "The model needs the same columns to predict as it had to learn: `held_out[columns]`.",
        '`cl.rmse` takes the actual values, `held_out["mpg"]`, and then the predictions.',
    ],
    mistakes=[
        mistake(
            "This is the training error, which even useless columns can lower. Score the cars in "
            "`held_out`.",
            scored_on_training=lambda columns, train, held_out: rmse_using(columns, train, train),
        ),
        Mistake(
            refitted_on_held_out,
            "The model was fitted to the held-out cars, so they are not held out any more. Fit "
            "to `train` only.",
        ),
        mistake(
            "This is the MSE, in mpg². `cl.rmse` gives its square root.",
            no_square_root=lambda *given: rmse_using(*given) ** 2,
        ),
    ],
)


def razor(parameters: Floats, errors: Floats, tolerance: float) -> int:
    acceptable = errors <= errors.min() + tolerance
    return int(parameters[acceptable].min())


def first_acceptable(parameters: Floats, errors: Floats, tolerance: float) -> int:
    return int(parameters[razor(np.arange(len(errors), dtype=float), errors, tolerance)])


def position_of_simplest(parameters: Floats, errors: Floats, tolerance: float) -> int:
    return list(parameters).index(razor(parameters, errors, tolerance))


def most_complex(parameters: Floats, errors: Floats, tolerance: float) -> int:
    return -razor(-parameters, errors, tolerance)


def tolerance_as_share(parameters: Floats, errors: Floats, tolerance: float) -> int:
    return razor(parameters, errors, tolerance * errors.min())


def limit_left_out(parameters: Floats, errors: Floats, tolerance: float) -> int:
    return razor(parameters, errors, tolerance - 1e-9)


def worst_acceptable(parameters: Floats, errors: Floats, tolerance: float) -> int:
    return int(parameters[np.argmax(errors * (errors <= errors.min() + tolerance))])


def _probe_razor(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    # Quarters are exact in binary, so a model can sit exactly on the limit.
    seven = [12, 20, 2, 5, 40, 3, 8], [6.25, 6, 14, 7, 6.75, 9, 6.5]
    tied = [30, 9, 6, 17, 4], [2, 2, 2.5, 2, 3.25]
    simplest_last = [11, 25, 7, 1], [20.5, 20, 23, 21.5]
    simplest_first = [3, 10, 6], [0.75, 0.25, 0.5]
    equally_simple = [5, 3, 8, 3, 5, 3], [8, 9, 4, 4.5, 4.25, 7]
    return {
        f"{len(errors)} models and a tolerance of {tolerance}": answer(
            np.array(parameters), np.array(errors), tolerance
        )
        for (parameters, errors), tolerances in [
            (seven, (0.125, 0.875, 1, 4)),
            (tied, (0.25, 0.5, 0.75)),
            (simplest_last, (0.25, 2)),
            (simplest_first, (0.375, 0.625)),
            (equally_simple, (0.375, 0.75)),
        ]
        for tolerance in tolerances
    }


RAZOR = Exercise(
    name="razor",
    reference=razor,
    probe=_probe_razor,
    # Few made-up calls tell one choice from another.
    examples=[
        "parameters=np.array([9, 2, 4]), errors=np.array([5.0, 8, 5.2]), tolerance=0.5",
        "parameters=np.array([7, 2, 11, 4, 1]), errors=np.array([3.0, 4, 2, 6, 4.5]), tolerance=2",
        "parameters=np.array([3, 8, 3, 3]), errors=np.array([9.0, 4, 4.5, 7]), tolerance=1",
    ],
    clues={
        "": (
            "Check it in three steps: the largest acceptable error, the models that are "
            "acceptable, and the fewest parameters among those."
        ),
    },
    section="How much worse is acceptable?",
    hints=[
        "Calculate the largest acceptable error first. `errors.min()` is the lowest error.",
        "`errors <= limit` is True for each acceptable model, and `parameters[errors <= limit]` "
        "selects their numbers of parameters. Which of those do you want?",
    ],
    mistakes=[
        mistake(
            "This always keeps the model with the lowest error. Find every model within the "
            "tolerance of it, and take the one with the fewest parameters.",
            lowest_error=lambda parameters, errors, tolerance: parameters[errors.argmin()],
        ),
        Mistake(
            first_acceptable,
            "This keeps the first acceptable model, but the models are in no particular order. "
            "Take the one with the fewest parameters.",
        ),
        Mistake(
            position_of_simplest,
            "You found the right model, and returned its position. Return its number of "
            "parameters.",
        ),
        Mistake(most_complex, "This is the most complex acceptable model. Keep the simplest."),
        Mistake(
            tolerance_as_share,
            "This treats the tolerance as a share of the lowest error. It is in the same units "
            "as the errors, so add it.",
        ),
        Mistake(
            limit_left_out,
            "This leaves out a model that is exactly on the limit. “At most” is `<=`, not `<`.",
        ),
        Mistake(
            worst_acceptable,
            "This keeps the acceptable model with the highest error, which is not always the "
            "simplest. Compare their numbers of parameters.",
        ),
    ],
)


def keep() -> dict[str, str]:
    # The best held-out error is 18. The baker accepts up to 24, which B, C, D and E achieve.
    # The wholesaler accepts up to 20, which leaves D and E.
    return {"baker": "B", "wholesaler": "D"}


KEEP = Exercise(
    name="keep",
    reference=keep,
    section="How much worse is acceptable?",
    hints=[
        "You need only one of the two error columns. Which one? Find the lowest number in it.",
        "Add each client's tolerance to that number, and ignore the models whose error is above "
        "the result.",
    ],
    clues={
        "baker": (
            "Add 6 to the lowest held-out error. Of the models at or below that, which has the "
            "fewest parameters?"
        ),
        "wholesaler": (
            "Add 2 to the lowest held-out error. Of the models at or below that, which has the "
            "fewest parameters?"
        ),
    },
    mistakes=[
        mistake(
            "F is best only on its training rows. Apply the razor to the held-out errors.",
            judged_by_training_error=lambda: {"baker": "F", "wholesaler": "F"},
        ),
        mistake(
            "E has the lowest held-out error, but both clients would accept a little more error to "
            "get a simpler model. Which models are within each one's tolerance?",
            took_the_lowest=lambda: {"baker": "E", "wholesaler": "E"},
        ),
        mistake(
            "B is 5 loaves worse than the best model of all, and the wholesaler accepts only 2 "
            "above the best.",
            section="Stopping at the first flat stretch",
            stopped_at_flat_stretch=lambda: keep() | {"wholesaler": "B"},
        ),
        mistake(
            "E is acceptable to the wholesaler, and so is a model with half as many parameters.",
            tolerance_unused=lambda: keep() | {"wholesaler": "E"},
        ),
        mistake(
            "C is acceptable to the baker, but B has the same held-out error with fewer "
            "parameters. Training error plays no part in the choice.",
            tie_to_the_better_fit=lambda: keep() | {"baker": "C"},
        ),
        mistake(
            "A is the simplest, but it is 13 loaves worse than the best. The razor chooses only "
            "among acceptable models.",
            simplest_of_all=lambda: keep() | {"baker": "A"},
        ),
        mistake(
            "D is acceptable to the baker, and so is a simpler model.",
            stopped_shaving=lambda: keep() | {"baker": "D"},
        ),
        mistake(
            "E is the best, but the baker would accept several simpler models.",
            never_shaved=lambda: keep() | {"baker": "E"},
        ),
    ],
)

EXERCISES = [RMSE_USING, RAZOR, KEEP]

VOTES = [
    Choice(
        "bad_fits",
        "Which degree will give a bad fit most often?",
        options=["Degree 4", "Degree 5", "Degree 6", "All about equally often"],
        answer="Degree 6",
        why="Its two extra parameters find little pattern, so they mostly follow noise.",
    ),
    Choice(
        "dice",
        "What will 40 columns of dice do to the RMSE on the held-out cars?",
        options=[
            "Lower it a little",
            "Leave it the same",
            "Raise it by about a tenth",
            "Nearly double it",
        ],
        answer="Nearly double it",
        why="Every column gets a coefficient, and so adds a random amount to each prediction.",
    ),
    Choice(
        "how_many",
        "How many predictors do we need, to come within 0.1 mpg of the best model's RMSE?",
        options=["One", "Two", "Four", "All six"],
        answer="Two",
        why="When the model has weight and year, the other four measurements add almost nothing.",
    ),
    Guess(
        "ten_of_thirty",
        "We remove 20 of the 30 predictors. What will the held-out RMSE be?",
        answer=1.32,
        close=(1.25, 1.45),
        why="Each predictor adds little, but twenty small losses make a large one.",
    ),
]

QUIZ = [
    Question(
        "You add a column of random numbers to a linear model and refit. What happens, on average?",
        right=(
            "Training error falls, and error on new rows rises.",
            "The column gets a coefficient that fits some noise, and that coefficient changes "
            "every later prediction.",
        ),
        wrong={
            "Neither error changes, because the column gets a coefficient of zero.": (
                "By chance it matches the residuals a little, "
                "so its coefficient is almost never exactly zero."
            ),
            "Both errors fall a little, because the model has more data.": (
                "The column says nothing about new rows. The gain is on the training rows only."
            ),
            "Both errors rise a little, because the column adds noise to the fit.": (
                "Least squares could always ignore the column, so training error cannot rise."
            ),
        },
    ),
    Question(
        "Which of these is Ockham's razor, as it should be used for prediction?",
        right=(
            "Keep the simplest model whose held-out error is acceptable.",
            "Held-out error says which models are good enough. Simplicity chooses among them.",
        ),
        wrong={
            "Keep the simplest model whose training error is acceptable.": (
                "Training error is too low for complex models, so it cannot say which are good."
            ),
            "Keep the simplest model, because it is the least likely to overfit.": (
                "That would always be the baseline. Underfitting is a failure too."
            ),
            "Keep the model with the lowest held-out error, even if the difference is tiny.": (
                "A tiny difference may be chance. If it is real, it may not be worth the cost."
            ),
        },
    ),
    Question(
        "Which model has the most parameters, counting the intercept?",
        right=(
            "A linear model with eight predictors",
            "Eight coefficients and an intercept make nine.",
        ),
        wrong={
            "A polynomial of degree 6 in one predictor": "It has seven, however much it bends.",
            "A straight line fitted to a million rows": (
                "It has two. More rows give better estimates, not more parameters."
            ),
        },
    ),
    Question(
        "A model of house prices includes floor area. You remove the number of bedrooms, and "
        "its held-out error stays the same. What can you conclude?",
        right=(
            "This model probably does not need the number of bedrooms.",
            "Floor area may already give most of the same information.",
        ),
        wrong={
            "The number of bedrooms is unrelated to the price of a house.": (
                "On its own it may predict well, as horsepower did for the cars."
            ),
            "Building another bedroom would not change a house's price.": (
                "That is a claim about cause, which a comparison of errors cannot test."
            ),
            "Floor area could probably be removed too.": (
                "Perhaps bedrooms are unnecessary only because the model has floor area."
            ),
        },
    ),
    Question(
        "Removing any one of 50 predictors raises held-out RMSE by less than 1%. A colleague "
        "wants to remove 40 of them. What do you say?",
        right=(
            "First measure the held-out error with all 40 removed.",
            "Small losses can add up. Compare the ten-predictor model with the best one.",
        ),
        wrong={
            "Do it: each of them was shown to be useless.": (
                "Each was shown to add little when the other 49 were present."
            ),
            "Do it: the simpler model is probably nearer the truth.": (
                "The razor has no guarantee. Some targets do depend on many small things."
            ),
            "Keep all 50: removing predictors always raises the error.": (
                "It cannot lower training error, but it often lowers error on new rows."
            ),
        },
    ),
]
