"""Answering a practice question, from code and in a page."""

from dataclasses import replace

import pytest

import course_lib as cl
from course_lib.teaching import practice
from course_lib.teaching.display import notices
from course_lib.teaching.display.live import assets_html
from course_lib.teaching.display.practice import form_html
from course_lib.teaching.practice import answers
from course_lib.teaching.practice.question import PracticeQuestion, decision
from tests.browser import chromium

NUMBER = PracticeQuestion("<b>A & B</b>", "How much?", 8 / 3, [(-0.4, "Sign.")], ["8 / 3"])
CHOICE = decision("A story.", "Which?", "<two>", {"one": "Too few.", "<two>": "No."}, ["Count."])
TYPED = {
    answers.RIGHT: ["2.67", "2,67", " 2.7 ", "2.66", "8/3", "8 / 3", "+2.667", "267%"],
    ("Not yet", "Sign."): ["-0.4", "−0,4", "-.4", "-2/5", "-40 %"],
    answers.UNKNOWN: ["3", "2.6", "0.4", "-0.41", "0", "3.", "9" * 400],
    answers.NOT_A_NUMBER: ["", "two", "2.67 kg", "8/0", "nan", "1,2,3", "٣"],
}


@pytest.fixture
def shown():
    with notices.collected() as bundles:
        yield bundles


@pytest.mark.parametrize("reply", TYPED)
def test_a_number_is_read_as_people_type_it(reply):
    assert {answers.judge(NUMBER, typed) for typed in TYPED[reply]} == {reply}


def test_a_count_that_is_off_by_one_is_wrong():
    assert answers.judge(replace(NUMBER, answer=900), "901") == answers.UNKNOWN


def test_an_option_is_named_by_its_letter():
    replies = [answers.judge(CHOICE, typed) for typed in ("b", " B.", "(a)", "C", "1", "")]
    assert replies == [*[answers.RIGHT] * 2, ("Not yet", "Too few."), *[answers.NOT_AN_OPTION] * 3]


def test_a_page_gives_the_same_replies_and_the_working_only_when_asked_or_right():
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(form_html(NUMBER) + form_html(CHOICE) + assets_html("practice"))
        number, choice = page.locator("form").all()
        assert "<b>A & B</b>" in number.inner_text()
        for reply, typings in TYPED.items():
            for typed in typings:
                said = number.evaluate(
                    """(form, typed) => {
                        form.answer.value = typed;
                        form.requestSubmit();
                        return form.querySelector("[role=status]").textContent;
                    }""",
                    typed,
                )
                assert said == ". ".join(reply), typed
        for option, said in [(None, "Choose one"), ("A. one", "Too few."), ("B. <two>", "Right.")]:
            assert "Count." not in choice.inner_text()
            if option:
                choice.get_by_label(option).check()
                assert choice.get_by_role("status").text_content() == ""
            choice.get_by_role("button").click()
            assert said in choice.get_by_role("status").text_content()
        assert "Count." in choice.inner_text()


def test_a_lesson_draws_new_questions_from_each_family_in_turn(shown):
    lesson = cl.lesson(1)
    shown.clear()
    for _ in range(9):
        lesson.practice()
    texts = [bundle["text/plain"] for bundle in shown]
    assert len({text[:10] for text in texts}) == len(practice.families(1))
    assert len(set(texts)) > 6


def test_the_last_question_can_be_answered_from_code(shown, monkeypatch):
    monkeypatch.setattr(practice, "draw", lambda lesson, turn: NUMBER)
    lesson = cl.lesson(1)
    said = []
    for answer in [(1,), (), (2, 67), ("much",), (-0.4,), ("2,67",)]:
        shown.clear()
        lesson.practice(*answer)
        said.append(" ".join(bundle["text/plain"] for bundle in shown))
    starts = ["No question", "<b>", "Not read", "Not read", "Not yet. Sign.", "Right."]
    assert all(map(str.startswith, said, starts)), said
    assert ["8 / 3" in text for text in said] == [False] * 4 + [True] * 2


def test_lesson_00_says_where_practice_begins(shown):
    cl.lesson(0).practice()
    assert "lesson 01" in shown[-1]["text/plain"]
