"""Lesson 18: a round of boosting, and the steps of a whole job."""

from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import between, different, listed, num, pick, term


def boost_one_round(rng: Generator) -> PracticeQuestion | None:
    y, now = different(rng, 20, 50, 3), different(rng, 25, 45, 3)
    rate, step = pick(rng, [0.1, 0.2, 0.5]), (y - now).mean()
    if (y - now).sum() % 3 or step == 0:
        return None
    story = (
        f"Boosting has a learning rate of {rate}. It fits its next tree to the residuals. "
        "These three training rows make up one leaf of that tree."
    )
    slips = [
        (now[0] + step, "You added the whole leaf. Multiply it by the learning rate first."),
        (now[0] - rate * step, "A residual is the target minus the prediction. Check the sign."),
        (now[0] + rate * y.mean(), "The leaf holds the mean residual, not the mean target."),
        (now[0] + rate * (y - now)[0], "The leaf holds the mean residual of all its rows."),
    ]
    working = [
        f"The residuals are {listed(y - now)}. The leaf predicts their mean, {num(step)}.",
        f"The new prediction is {now[0]} + {rate} × {term(step)}.",
    ]
    table = {"Row": ["A", "B", "C"], "Target": y, "Prediction so far": now}
    ask = "What is the prediction for row A after this tree is added?"
    return PracticeQuestion(story, ask, now[0] + rate * step, slips, working, table)


def count_a_search(rng: Generator) -> PracticeQuestion:
    depths, rates, folds = between(rng, 2, 6), between(rng, 3, 5), pick(rng, [3, 4, 5, 10])
    story = (
        f"A grid search tries {depths} depths and {rates} learning rates, with {folds} folds. "
        "Afterwards it is ready to predict."
    )
    fits = depths * rates * folds
    slips = [
        (fits, "The search also fits the winner once more, to all its rows."),
        ((depths + rates) * folds + 1, "The grid has every combination, so multiply the counts."),
        (depths * rates + 1, "Each combination is fitted once in every fold."),
    ]
    working = [
        f"There are {depths} × {rates} = {depths * rates} combinations.",
        f"Each is fitted {folds} times, which makes {fits} fits. The winner's last fit adds 1.",
    ]
    if pick(rng, [True, False]):
        story += " The whole search is then put inside 3 outer folds, to estimate its error."
        slips = [(3 * wrong, why) for wrong, why in slips]
        slips.append((fits + 1, "That is one search. Each outer fold has a search of its own."))
        working.append(f"Each outer fold repeats the search: 3 × {fits + 1}.")
        ask = "How many fits do the outer folds need in total?"
        return PracticeQuestion(story, ask, 3 * (fits + 1), slips, working)
    return PracticeQuestion(story, "How many fits did it make?", fits + 1, slips, working)


def audit_a_pipeline(rng: Generator) -> PracticeQuestion:
    target = pick(rng, ["rent", "delivery time", "the cost of a repair"])
    return find_the_flaw(
        rng,
        f"An analyst predicts {target} in scikit-learn. The rows are independent, and the table "
        "is sorted by the target. These are her notes.",
        [
            Step(
                "“The imputer is the first step of my pipeline.”",
                "“I filled the blanks with the medians of the whole table.”",
                "A median is learnt from rows, so it belongs inside the pipeline.",
            ),
            Step(
                "“For the folds I used KFold(5, shuffle=True).”",
                "“For the folds I used cv=5.”",
                "A plain number does not shuffle, and this table is sorted.",
            ),
            Step(
                "“One setting scored −4 and another −7. I kept the first.”",
                "“One setting scored −4 and another −7. I kept the second.”",
                "scikit-learn puts a minus sign on errors, so the higher score is better.",
            ),
            Step(
                "“Validation rows chose the number of boosted trees.”",
                "“I added boosted trees until the training error stopped falling.”",
                "Training error keeps falling while boosting fits the noise.",
            ),
            Step(
                "“I measured importance on held-out rows.”",
                "“I measured importance on the training rows.”",
                "On training rows, a column that only fits noise can look important.",
            ),
            Step(
                "“I report the error on the test rows.”",
                "“I report the best score of the search.”",
                "The folds chose the winner, so only the test rows give an honest error.",
            ),
        ],
    )


FAMILIES = [boost_one_round, count_a_search, audit_a_pipeline]
