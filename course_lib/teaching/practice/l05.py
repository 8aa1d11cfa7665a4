"""Lesson 05: bias, variance and noise."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, decision, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    mean_of,
    mean_square,
    num,
    pick,
    term,
)


def measure_the_parts(rng: Generator) -> PracticeQuestion | None:
    predictions, truth, sd = different(rng, 6, 16, 4), between(rng, 7, 15), between(rng, 2, 3)
    if predictions.sum() % 4:
        return None
    average = predictions.mean()
    bias, variance = average - truth, predictions.var()
    story = (
        f"One model is fitted to four training sets. At one x, the truth is {truth} and the noise "
        f"has an SD of {sd}. Treat these four fits as all that there are: a mean divides by 4."
    )
    mean_line = f"The average prediction is {mean_of(predictions)}."
    bias_line = f"Bias = {num(average)} − {truth} = {num(bias)}."
    variance_line = f"Variance = {mean_square(predictions - average)}."
    asked = pick(rng, ["bias", "variance", "expected squared error"])
    if asked == "bias":
        answer, working = bias, [mean_line, bias_line]
        slips = [
            (-bias, "The sign is wrong. Bias is the average prediction minus the truth."),
            (bias**2, "That is the squared bias. Bias itself has a sign."),
            (average, "That is the average prediction. Subtract the truth from it."),
        ]
    elif asked == "variance":
        answer, working = variance, [mean_line, variance_line]
        slips = [
            (
                variance + bias**2,
                "You measured from the truth. Measure from the average prediction.",
            ),
            (variance**0.5, "That is the SD. Variance is its square."),
            (variance * 4 / 3, "You divided by 3. Here a mean divides by 4."),
        ]
    else:
        answer = bias**2 + variance + sd**2
        total = f"Bias² + variance + σ² = {term(bias)}² + {num(variance)} + {sd}²."
        working = [mean_line, bias_line, variance_line, total]
        slips = [
            (bias**2 + variance, "You left out the noise. A new row has noise of its own: add σ²."),
            (bias + variance + sd**2, "Square the bias before you add it."),
            (bias**2 + variance + sd, "You added the SD of the noise. Add its square."),
        ]
    table = {"Fit": [1, 2, 3, 4], "Prediction": predictions}
    return PracticeQuestion(story, f"What is the {asked} at this x?", answer, slips, working, table)


def choose_by_the_parts(rng: Generator) -> PracticeQuestion:
    times, winner = pick(rng, [1, 2, 4]), between(rng, 0, 2)
    while True:
        bias = np.sort(different(rng, 0, 6, 3))[::-1] * pick(rng, [-1, 1])
        variance = 4 * np.sort(different(rng, 1, 12, 3))
        totals = bias**2 + variance / times
        if len(set(totals)) == 3 and totals.argmin() == winner:
            break
    models = ["Line", "Cubic", "Degree 8"]
    story = "Three models are measured at one x, over many training sets."
    ask = "Which has the lowest expected squared error there?"
    if times > 1:
        story += (
            f" Then the training sets become {times} times as large. "
            "Suppose that this divides each "
            f"variance by {times}, and changes no bias."
        )
        ask = "Which has the lowest expected squared error there now?"
    working = [
        f"{model}: bias² + variance = {term(b)}² + {num(v / times)} = {num(total)}."
        for model, b, v, total in zip(models, bias, variance, totals, strict=True)
    ]
    working.append("The noise adds the same to each, so the lowest sum wins.")
    why_not = {
        "Line": "It has the least variance, but the bias counts too, and it counts squared.",
        "Cubic": "The middle model is not always best. Work out bias² + variance for each.",
        "Degree 8": "It has the least bias, but its variance counts too.",
    }
    table = {"Model": models, "Bias": bias, "Variance": variance}
    return decision(story, ask, models[winner], why_not, working, table)


def notes_on_the_parts(rng: Generator) -> PracticeQuestion:
    return find_the_flaw(
        rng,
        f"A student fits a cubic to {100 * between(rng, 2, 9)} simulated training sets. "
        "These are her notes.",
        [
            Step(
                "“For the bias at x, I subtract the truth from the average prediction.”",
                "“For the bias at x, I take the mean of the training errors.”",
                "Bias compares the average prediction with the truth. It uses no training error.",
            ),
            Step(
                "“For the variance at x, I measure how the fits differ from each other there.”",
                "“For the variance at x, I measure how the residuals of one fit differ.”",
                "Variance is the spread of the predictions when the model is fitted again.",
            ),
            Step(
                "“The expected squared error is bias² + variance + σ².”",
                pick(
                    rng,
                    [
                        "“The expected squared error is bias + variance + σ².”",
                        "“The expected squared error is bias² + variance.”",
                    ],
                ),
                "There are three parts: the squared bias, the variance and the noise.",
            ),
            Step(
                "“Larger training sets would mainly lower the variance.”",
                f"“Larger training sets would mainly lower the {pick(rng, ['bias', 'noise'])}.”",
                "More rows make the fits agree. They do little for bias, and nothing for noise.",
            ),
            Step(
                "“A more flexible model would usually have less bias and more variance.”",
                "“A more flexible model would usually have more bias and less variance.”",
                "Flexibility lets the average fit follow the truth, "
                "and lets each fit follow its noise.",
            ),
            Step(
                "“No model can have an expected squared error below σ².”",
                "“A model with no bias could have an expected squared error below σ².”",
                "Bias² and variance cannot be negative, so σ² is the lowest possible sum.",
            ),
        ],
    )


FAMILIES = [measure_the_parts, notes_on_the_parts, choose_by_the_parts]
