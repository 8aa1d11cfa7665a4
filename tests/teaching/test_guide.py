import ast

import matplotlib.pyplot as plt
import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching import lessons
from course_lib.teaching.display import notices
from course_lib.teaching.display.listings import worked_solution
from course_lib.teaching.judging import Outcome, check


@pytest.fixture
def shown():
    with notices.collected() as bundles:
        yield bundles
    plt.close("all")


def said(shown):
    text = "\n".join(bundle["text/plain"] for bundle in shown)
    shown.clear()
    return text


def test_a_wrong_answer_gets_its_diagnosis_then_hints_in_order_then_the_offer_of_a_solution(shown):
    names = {"lesson": cl.lesson(3), "pull": lambda degree, x, y, row: 1}
    tries = []
    for _ in range(4):
        exec("lesson.check('pull')", names)
        tries.append(said(shown))
    assert all("always 1" in text and "The pull of one reading" in text for text in tries)
    assert [text.count("Hint ") for text in tries] == [0, 1, 2, 3]
    assert ["lesson.solution" in text for text in tries] == [False, False, False, True]
    names["lesson"].solution("pull")
    assert said(shown).startswith("def pull(degree, x, y, row):")


@pytest.mark.parametrize("name", ["pul", 3, np.arange(3), ...])
def test_an_unknown_exercise_lists_the_known_ones(shown, name):
    cl.lesson(3).check(name)
    assert '"two_errors"' in said(shown)


def test_a_learners_text_stays_text(shown):
    exec("advice = dict(north='<script>'); lesson.check('advice')", {"lesson": cl.lesson(3)})
    assert "&lt;script&gt;" in shown[1]["text/html"]
    assert "<script>" not in shown[1]["text/html"]


def test_an_explorer_draws_each_setting_once_and_opens_on_the_start(shown):
    drawn = []

    def draw(ax, rows, noise):
        drawn.append((rows, noise, len(ax.lines)))
        ax.plot(range(rows))
        return f"{rows} & {noise}"

    cl.explore(draw, "Lines.", rows=[2, 3], noise=[0.5, 1.0], start={"rows": 3})
    assert sorted(drawn) == [(2, 0.5, 0), (2, 1.0, 0), (3, 0.5, 0), (3, 1.0, 0)]
    frames = shown[0]["text/html"].split('<div class="wip-frame"')[1:]
    assert [frame.startswith(" hidden") for frame in frames] == [True, True, False, True]
    assert "3 &amp; 0.5" in frames[2]


def test_an_explorer_refuses_too_many_frames_before_drawing():
    with pytest.raises(ValueError, match="200 settings"):
        cl.explore(print, "Too many.", a=range(20), b=range(20))


def test_a_solution_that_works_out_a_value_gives_one_that_passes():
    exercises = [each for number in range(18) for each in lessons.content(number).EXERCISES]
    values = {each.name: each for each in exercises if not each.probe}
    given = {name: worked_solution(values[name]).partition("# This gives ")[2] for name in values}
    worked_out = [name for name in given if given[name]]
    assert 0 < len(worked_out) < len(values)
    for name in worked_out:
        assert check(values[name], ast.literal_eval(given[name])).outcome is Outcome.RIGHT, name
