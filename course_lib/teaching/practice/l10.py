"""Lesson 10: choosing a model, and then measuring it."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, decision, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    pick,
)


def one_standard_error(rng: Generator) -> PracticeQuestion | None:
    folds = pick(rng, [4, 9])
    root = round(folds**0.5)
    errors, se = 2 * different(rng, 15, 25, 5), 1 + 2 * rng.integers(0, 4, 5)
    best = errors.argmin()
    limit = errors[best] + se[best]
    kept = (errors < limit).argmax()
    if best < 2:
        return None
    names = [f"Degree {degree}." for degree in range(1, 6)]
    why_not = {
        name: "It is under the limit, but so is a simpler model."
        if error < limit
        else "It is above the limit, which is the lowest error plus the SE of that same model."
        for name, error in zip(names, errors, strict=True)
    }
    why_not[names[best]] = "It has the lowest error, but a simpler model is within one SE of it."
    table = {"Degree": np.arange(1, 6), "Mean MSE": errors}
    working = [f"The lowest error is {errors[best]}, at degree {best + 1}."]
    if pick(rng, [True, False]):
        table["SE"] = se
    else:
        table["SD of the folds"] = se * root
        working.append(f"Its SE is SD / √K = {se[best] * root} / √{folds} = {se[best]}.")
        for name, error in zip(names, errors, strict=True):
            if limit < error <= errors[best] + se[best] * root:
                why_not[name] += " The SE is the SD divided by √K."
    working += [
        f"The limit is {errors[best]} + {se[best]} = {limit}.",
        f"The lowest degree under the limit is {kept + 1}.",
    ]
    story = f"Five polynomials are cross-validated on the same {folds} folds."
    ask = "Which does the one-standard-error rule keep?"
    return decision(story, ask, names[kept], why_not, working, table)


def report_the_winner(rng: Generator) -> PracticeQuestion | None:
    training, validation = different(rng, 8, 19, 4), different(rng, 20, 30, 4)
    test = different(rng, 24, 38, 4)
    chosen = validation.argmin()
    if test[chosen] <= validation[chosen]:
        return None
    story = (
        "A team has training, validation and test rows. A program has printed all three errors for "
        "four models, although only one test error should ever have been looked at."
    )
    working = [
        f"The validation rows choose: model {chosen + 1} has the lowest error there, "
        f"{validation[chosen]}.",
        f"The test rows measure that one model: {test[chosen]}.",
    ]
    if pick(rng, [True, False]):
        ask, less = "Which MSE should the team report for the model that it should choose?", 0
        slips = [
            (
                validation[chosen],
                "That error chose the model, so it is too low on average. Report the test error.",
            ),
            (
                training[chosen],
                "That is the training error. Report the error on rows that had no part in fitting "
                "or choosing.",
            ),
        ]
    else:
        ask, less = (
            "For the model that it should choose, "
            "by how much is the test MSE above the MSE that chose it?",
            1,
        )
        working.append(f"The difference is {test[chosen]} − {validation[chosen]}.")
        slips = [
            (
                test[chosen] - training[chosen],
                "You compared with the training error. The validation error chose the model.",
            )
        ]
    result = test - less * validation
    slips += [
        (
            result[test.argmin()],
            "You chose the model by its test error. Then no rows are left to measure it fairly.",
        ),
        (
            result[training.argmin()],
            "You chose the model by its training error. Choose by the validation error.",
        ),
    ]
    table = {
        "Model": [1, 2, 3, 4],
        "Training MSE": training,
        "Validation MSE": validation,
        "Test MSE": test,
    }
    return PracticeQuestion(story, ask, result[chosen], slips, working, table)


def audit_a_nested_run(rng: Generator) -> PracticeQuestion:
    return find_the_flaw(
        rng,
        f"A laboratory has {10 * between(rng, 6, 15)} rows and {between(rng, 8, 30)} candidate "
        "models. It uses nested cross-validation.",
        [
            Step(
                "In each outer round, the inner folds are cut from that round's training rows.",
                "In each outer round, the inner folds are cut from all the rows.",
                "The outer held-out rows must have no part in the choice.",
            ),
            Step(
                "In each outer round, it chooses the model with the lowest inner error.",
                "In each outer round, it chooses the model with the lowest error on the outer "
                "fold.",
                "The inner folds choose. The outer fold only measures.",
            ),
            Step(
                "It reports the pooled error of the outer folds.",
                "It reports the mean inner error of the chosen models.",
                "An error that chose a model is too low on average. "
                "The outer errors chose nothing.",
            ),
            Step(
                "The rounds chose different models. For use, it chooses once more, with all rows.",
                "The rounds chose different models. For use, "
                "it keeps the round with the lowest error.",
                "The outer error measures the method of choosing. "
                "Apply that method to all the rows.",
            ),
            Step(
                "It never adds or removes a candidate after it has seen the outer errors.",
                "After it has seen the outer errors, it removes a few candidates and starts again.",
                "A change that follows from the outer errors lets the outer rows choose.",
            ),
            Step(
                "It notes that more candidates make the lowest inner error more optimistic.",
                "It notes that more candidates make the lowest inner error a fairer estimate.",
                "Among more candidates, one is more likely to do well only by chance.",
            ),
        ],
    )


FAMILIES = [one_standard_error, report_the_winner, audit_a_nested_run]
