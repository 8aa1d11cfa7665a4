"""Each family of practice questions, over many seeds."""

import importlib
import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from course_lib.teaching import lessons, practice
from course_lib.teaching.practice import answers
from tests.commands import run

SEEDS = 100
SOLVERS = {
    name: solver
    for file in Path(__file__).parent.glob("solvers_*.py")
    for name, solver in vars(
        importlib.import_module(f"tests.teaching.practice.{file.stem}")
    ).items()
}
FAMILIES = {
    f"l{lesson:02d}-{family.__name__}": (lesson, turn)
    for lesson in practice.numbers()
    for turn, family in enumerate(practice.families(lesson))
}
each_family = pytest.mark.parametrize("name", FAMILIES)


@cache
def drawn(name):
    return [practice.draw(*FAMILIES[name], seed) for seed in range(SEEDS)]


def without_numbers(text):
    return re.sub(r"−?[\d.]+", "", text)


def test_every_lesson_from_01_has_two_families_or_more():
    assert practice.numbers() == lessons.numbers()[1:]
    assert min(len(practice.families(lesson)) for lesson in practice.numbers()) >= 2


@each_family
def test_the_answer_follows_from_what_is_shown(name):
    for question in drawn(name):
        solved = SOLVERS[name[4:]](question)
        assert question.answer == pytest.approx(solved, abs=1e-9), question.text()


@each_family
def test_the_answer_and_each_slip_get_their_own_reply_however_they_are_rounded(name):
    for question in drawn(name):
        assert len(question.slips) >= 2
        assert question.options or abs(question.answer) < 1000, "A comma is a decimal mark."
        for answer, why in [(question.answer, answers.RIGHT.message), *question.slips]:
            typings = [question.label(answer)]
            if not question.options:
                typings += [
                    f"{answer:.2f}".replace(".", ","),
                    f"{answer:.{1 + int(abs(answer) < 1)}f}",
                ]
            assert {answers.judge(question, typed).message for typed in typings} == {why}


@each_family
def test_questions_vary_in_logic_and_no_one_answer_passes(name):
    questions = drawn(name)
    assert len({question.text() for question in questions}) > SEEDS / 4
    logic = {without_numbers(" ".join([q.ask, q.story, *q.working])) for q in questions}
    assert len(logic) >= 2
    ((_, commonest),) = Counter(q.label(q.answer) for q in questions).most_common(1)
    assert commonest < 0.55 * SEEDS


@each_family
def test_no_way_of_asking_is_lost_because_its_slips_always_coincide(name):
    lesson, turn = FAMILIES[name]
    family, rng = practice.families(lesson)[turn], np.random.default_rng(0)
    offered = list(filter(None, (family(rng) for _ in range(4 * SEEDS))))
    kept = list(filter(answers.tells_slips_apart, offered))
    assert {without_numbers(q.ask) for q in kept} == {without_numbers(q.ask) for q in offered}
    assert len(kept) >= 12, "`draw` could run out of tries."


@each_family
def test_the_text_is_tidy_and_the_table_is_small(name):
    for question in drawn(name):
        text = " ".join([question.text(), *question.working, *(why for _, why in question.slips)])
        assert not re.search(
            r"\.\d{4}|\d\.0\b|(?<!\w)-\d|np\.|\bnan\b|[{}\[\]]|−0(?![.\d])", text
        ), text
        assert len({len(line) for line in question.lines()}) <= 1
        assert sum(map(len, question.lines())) <= 28


def test_a_seed_draws_the_same_question_again():
    assert practice.draw(5, 0, seed=7).text() == practice.draw(5, 0, seed=7).text()


def test_questions_and_their_forms_need_only_numpy():
    code = """
import sys
from course_lib.teaching import practice
from course_lib.teaching.display.practice import form_html
for lesson in practice.numbers():
    for turn in range(len(practice.families(lesson))):
        form_html(practice.draw(lesson, turn))
print(sorted({"IPython", "matplotlib", "pandas", "scipy", "sklearn"} & set(sys.modules)))
"""
    assert run("python", "-c", code).strip() == "[]"
