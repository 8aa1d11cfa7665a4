"""A forecast that looks better than it is. The forms differ in what flatters it."""

from course_lib.teaching.assignments.family import Choices, Written


class Form(Choices):
    pitch: str = """\
A salesman shows the buyer his forecasts of tomorrow's electricity price. They were honestly made, on
days that his model had not seen, and they have an R² of 0.97. On his chart, forecast and price can
hardly be told apart."""
    answer: str = """\
A price moves little from one day to the next, compared with how far it wanders over
months. R² measures a forecast against the overall mean, so just repeating today's price scores very
highly, and on a chart it looks like the price shifted by a day. If the price is a random walk, nothing
can be expected to do better than that. She should ask for his RMSE beside that of "same as today" on
the same days."""
    rubric: str = """\
1 point: repeating today's price already gives a high R², because the level changes slowly
or because R² compares with the mean. 1 point: asks for a comparison with "same as today", or for
forecast changes against actual changes. "He overfitted" earns nothing: the days were unseen."""


FORMS = [
    Form(
        pitch="A salesman shows the buyer his forecasts of tomorrow's electricity price. Each "
        "day's price was\nestimated from the nearest training days, in ten shuffled folds, and his "
        'RMSE is well below that of "same as today".',
        answer="With shuffled folds, a held-out day usually has training days on both sides. "
        "Averaging yesterday's price and tomorrow's beats same as today even on a random walk, "
        "but a real forecast has no tomorrow to use. She should ask for a rolling-origin test, "
        "beside same as today on the same days.",
        rubric="1 point: shuffled folds let the model use later days. 1 point: asks for a test "
        "in which every forecast is made from the past alone.",
    ),
    Form(
        pitch="The buyer signs for electricity 30 days ahead. A salesman shows her a "
        "rolling-origin test of his\nforecasts of tomorrow's price, whose RMSE is only 1% of the "
        "price, and promises her the same accuracy.",
        answer="A price moves little in a day, so repeating today's price has a small error too. "
        "Over 30 days the moves add up, and the error of any forecast grows with them. She should "
        "ask for a rolling-origin test with a horizon of 30, beside same as today at that horizon.",
        rubric="1 point: one day's move is small, and errors grow with the horizon. 1 point: asks "
        "for a test 30 days ahead, beside a baseline.",
    ),
    Form(
        pitch="A salesman shows the buyer his forecasts of tomorrow's electricity price, which is "
        "always far lower\nat weekends. In an honest rolling-origin test, his RMSE is half that of "
        '"same as today".',
        answer="Same as today misses badly every Saturday and every Monday. Anyone with a "
        "calendar can avoid those misses, so beating it shows only that he knows the day of the "
        "week. She should ask for his RMSE beside that of a baseline that knows it too, such as "
        "the same day last week, on the same days.",
        rubric="1 point: same as today is a weak baseline for a series with a season. 1 point: "
        "asks for a comparison with a seasonal baseline.",
    ),
    Form(
        pitch="A salesman tried 200 ways to forecast tomorrow's electricity price, each by a "
        "rolling origin over\nthe same 20 days. He shows the buyer the best, whose RMSE is 10% "
        'below that of "same as today".',
        answer="Twenty days give a noisy score, and the best of 200 noisy scores is partly the "
        "luckiest. Those days chose the method, so they cannot also test it. She should ask for "
        "that one method to be tested on later days, beside same as today.",
        rubric="1 point: the winner among many on a few days is flattered by luck. 1 point: asks "
        "for a test on days that played no part in the choice.",
    ),
]


def written(form: Form) -> Written:
    return Written(
        name="high_r_squared",
        points=2,
        question=f"""
### Task 4: answer the salesman (2 points, written)

{form.pitch}

In three or four sentences, explain how a model with no skill could produce this, and say what the
buyer should ask to see.
""",
        answer=form.answer,
        rubric=form.rubric,
    )
