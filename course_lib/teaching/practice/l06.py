"""Lesson 06: reducible error, irreducible error and test-data variation."""

from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, decision, find_the_flaw
from course_lib.teaching.practice.writing import between, pick

_SOURCES = {
    "Reducible error.": (
        "is the distance between the fit and the truth",
        [
            "replace a straight line with a curve, because the truth bends",
            "correct a predictor that was typed in the wrong unit in some training rows",
            "collect {times} times as many training rows",
            "remove training rows that a broken sensor recorded",
        ],
    ),
    "Irreducible error.": (
        "is what the present predictors cannot tell about the target",
        [
            "record a new predictor that affects the target, and that nobody measured before",
            "measure the target with an instrument that is {times} times as precise, from now on",
        ],
    ),
    "Test-data variation.": (
        "is the distance between the test error and the true error",
        [
            "score the same fit on {times} times as many test rows",
            "score the same fit on test rows from the whole year, and not from one week",
        ],
    ),
}


def split_the_error(rng: Generator) -> PracticeQuestion:
    sd, reducible = between(rng, 2, 6), between(rng, 3, 30)
    true = sd**2 + reducible
    test = true + pick(rng, [-1, 1]) * between(rng, 2, 6)
    story = (
        f"In a simulation, the noise has an SD of {sd}. A fit has a true MSE of {true}, and an MSE "
        f"of {test} on the test rows."
    )
    working = [f"The irreducible error is σ² = {sd}² = {sd**2}."]
    subtraction = (
        f"The reducible error is the rest of the true error: {true} − {sd**2} = {reducible}."
    )
    asked = pick(rng, ["reducible", "halved", "floor"])
    if asked == "reducible":
        ask, answer = "How large is the reducible error?", float(reducible)
        working.append(subtraction)
        slips: list[tuple[float, str]] = [
            (true - sd, "You subtracted the SD of the noise. Subtract its square."),
            (
                test - sd**2,
                "You started from the test error, which depends on the test rows. "
                "Start from the true error.",
            ),
            (sd**2, "That is the irreducible error. The reducible error is the rest."),
        ]
    elif asked == "halved":
        ask, answer = (
            "A better model halves the reducible error. What is its true MSE?",
            sd**2 + reducible / 2,
        )
        working += [subtraction, f"Only that part is halved: {sd**2} + {reducible} / 2."]
        slips = [
            (true / 2, "You halved the noise too. No model can do that."),
            (reducible / 2, "That is the new reducible error. Add the irreducible error."),
            ((test + sd**2) / 2, "You started from the test error. Start from the true error."),
        ]
    else:
        ask, answer = (
            "What is the lowest true MSE that any model can reach with these predictors?",
            sd**2,
        )
        working.append("Even the truth itself has that error on new rows.")
        slips = [
            (sd, "That is the SD of the noise. An MSE is in squared units."),
            (reducible, "That is the part that a better model could remove. What would be left?"),
            (0, "Even the truth itself cannot predict the noise in a new row."),
        ]
    return PracticeQuestion(story, ask, answer, slips, working)


def what_does_it_reduce(rng: Generator) -> PracticeQuestion:
    source = pick(rng, list(_SOURCES))
    plan = pick(rng, _SOURCES[source][1]).format(times=between(rng, 3, 10))
    team = pick(
        rng,
        [
            "A farm predicts its harvest",
            "A factory predicts its power use",
            "A farm predicts its yield",
        ],
    )
    meanings = {name: f"{name[:-1]} {meaning}." for name, (meaning, _) in _SOURCES.items()}
    why_not = {
        name: f"{meaning} This plan is not aimed at that." for name, meaning in meanings.items()
    }
    working = [meanings[source], f"That becomes smaller if they {plan}."]
    ask = "Which does this mainly make smaller?"
    return decision(f"{team}. It plans to {plan}.", ask, source, why_not, working)


def two_test_errors(rng: Generator) -> PracticeQuestion:
    low = between(rng, 11, 30)
    high = low + between(rng, 3, 7)
    return find_the_flaw(
        rng,
        f"One fit gets an MSE of {low} on one small set of test rows, and {high} on another. Both "
        "sets are drawn at random from the same source. These lines are from the report.",
        [
            Step(
                "“The two numbers estimate the same true error.”",
                "“The fit became worse between the first test and the second.”",
                "The fit did not change, so its true error did not. Only the test rows changed.",
            ),
            Step(
                "“Our best estimate uses both sets of test rows together.”",
                f"“Our best estimate is {low}, because the fit has shown that it can reach it.”",
                "More test rows give an estimate that varies less. The lower of two is too low on "
                "average.",
            ),
            Step(
                "“True error is reducible error plus irreducible error.”",
                "“True error is reducible error plus irreducible error plus test-data variation.”",
                "Test-data variation is an error in our estimate. It is no part of the true error.",
            ),
            Step(
                "“More training rows could lower the reducible error.”",
                "“Enough training rows would bring the true error to zero.”",
                "Training rows can bring the fit nearer to the truth. The noise stays.",
            ),
            Step(
                "“More test rows would improve only our estimate, and not the predictions.”",
                "“More test rows would improve the predictions a little.”",
                "The fit never sees the test rows. They only measure it.",
            ),
            Step(
                "“A new predictor could lower the irreducible error.”",
                "“A more flexible model could lower the irreducible error.”",
                "Noise is what the present predictors cannot tell. "
                "Only new information reduces it.",
            ),
        ],
    )


FAMILIES = [split_the_error, what_does_it_reduce, two_test_errors]
