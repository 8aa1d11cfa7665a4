"""The form of every lesson: drawing out of view, votes, optional sections, and fair options."""

import re
from functools import cache

import nbformat
import numpy as np
import pytest

from course_lib.teaching import lessons
from course_lib.teaching.quiz import dealt
from course_lib.teaching.votes import Choice, Guess
from course_lib.workflow import materials
from course_lib.workflow.notebook.sections import HEADING, headings, optional_places
from tests.lessons.statements import statements_of

PATHS = {int(path.name[:2]): path for path in materials.lesson_notebooks()}
NUMBERS = list(PATHS)
each_lesson = pytest.mark.parametrize("number", NUMBERS, ids="l{:02d}".format)

DRAWS = re.compile(
    r"\b(plt|ax|axes|fig)\.|matplotlib|\bcl\.(plot_|legend_|colors|show\(|explore\(|drag\()"
)
MODEST = re.compile(
    r"\b(very little|a little|not much|could|may|might|perhaps|probably|possibly|depends|"
    r"not necessarily|not yet|cannot (tell|say|know)|too (few|early|soon))\b",
    re.IGNORECASE,
)
ABSOLUTE = re.compile(r"\b(always|never|must|certainly|exactly|every|all|only)\b", re.IGNORECASE)


@cache
def cells(number):
    return nbformat.read(PATHS[number], 4).cells


def is_drawing(cell):
    return cell.cell_type == "code" and cell.source.startswith("# Draw: ")


def names_taken_from(number, places):
    """The names that the other cells get from the cells at these places."""
    statements = statements_of(PATHS[number])
    return {
        name
        for statement in statements
        for name, source in statement.needs.items()
        if statement.cell not in places and statements[source].cell in places
    } - {"lesson"}  # a vote or a check looks like a change to it


def hidden_by(number, vote):
    """The cells between a vote and the next one that has a heading."""
    sources = [cell.source for cell in cells(number)]
    for cell in cells(number)[sources.index(f'lesson.vote("{vote.name}")') + 1 :]:
        if headings(cell):
            assert HEADING.match(cell.source), "After a vote, a heading must start its cell."
            return
        yield cell


@each_lesson
def test_drawing_is_collapsed_and_nothing_else_is(number):
    for cell in cells(number):
        collapsed = cell.metadata.get("jupyter", {}).get("source_hidden", False)
        assert collapsed == is_drawing(cell), cell.source
        if cell.cell_type == "code" and not collapsed:
            assert not DRAWS.search(cell.source), cell.source


@each_lesson
def test_the_code_in_view_needs_nothing_from_a_drawing_cell(number):
    drawing = {place for place, cell in enumerate(cells(number)) if is_drawing(cell)}
    assert names_taken_from(number, drawing) == set()


@each_lesson
def test_the_core_needs_nothing_from_an_optional_section(number):
    titles = [title for cell in cells(number) for _, title in headings(cell)]
    assert all(title.startswith("Optional: ") for title in titles if "optional" in title.lower())
    assert names_taken_from(number, optional_places(cells(number))) == set()


@each_lesson
def test_every_prediction_is_a_vote_in_a_cell_of_its_own(number):
    assert not [cell.source for cell in cells(number) if re.search(r"\*\*Predict\b", cell.source)]
    code = [cell.source for cell in cells(number) if cell.cell_type == "code"]
    asked = [source for source in code if "lesson.vote(" in source]
    assert asked == [f'lesson.vote("{vote.name}")' for vote in lessons.content(number).VOTES]
    assert len({*asked}) == len(asked)


@each_lesson
def test_a_vote_hides_its_result_and_a_number_is_one_that_the_lesson_prints(number):
    for vote in lessons.content(number).VOTES:
        outputs = [out for cell in hidden_by(number, vote) for out in cell.get("outputs", [])]
        assert outputs, f"No result follows {vote.name} before the next heading."
        if isinstance(vote, Guess):
            printed = " ".join(output.get("text", "") for output in outputs).replace(",", "")
            assert vote.answer in map(float, re.findall(r"-?\d+\.?\d*", printed)), vote.name


@pytest.mark.parametrize("number", NUMBERS[1:], ids="l{:02d}".format)
def test_practice_follows_the_quiz_and_stores_no_question(number):
    quiz, practice = [cell for cell in cells(number) if cell.cell_type == "code"][-2:]
    assert (quiz.source, practice.source) == ("lesson.quiz()", "lesson.practice()")
    assert (practice.outputs, practice.execution_count) == ([], None)


def questions(number):
    """The options, in the order shown, and the right one, for the quiz and then for the votes."""
    content = lessons.content(number)
    quiz = [
        ([text for text, _, _ in options], each.right[0])
        for each, options in zip(content.QUIZ, dealt(content.QUIZ), strict=True)
    ]
    return quiz, [(each.options, each.answer) for each in content.VOTES if isinstance(each, Choice)]


RULES = {
    "the longest": lambda options: [o for o in options if len(o) == max(map(len, options))],
    "the shortest": lambda options: [o for o in options if len(o) == min(map(len, options))],
    "the modest one": lambda options: [o for o in options if MODEST.search(o)],
    "no absolute word": lambda options: [o for o in options if not ABSOLUTE.search(o)],
    "the first": lambda options: options[:1],
    "the second": lambda options: options[1:2],
    "the third": lambda options: options[2:3],
    "the last": lambda options: options[-1:],
}


def gains(asked):
    """For each rule, how many more questions it gets right than guessing does."""
    return {
        name: sum(
            np.mean([option == right for option in rule(options) or options]) - 1 / len(options)
            for options, right in asked
        )
        for name, rule in RULES.items()
    }


@each_lesson
def test_no_rule_passes_a_quiz(number):
    quiz, _ = questions(number)
    assert {name for name, gain in gains(quiz).items() if gain > 0.3 * len(quiz)} == set()
    modest = [
        option == right for options, right in quiz for option in filter(MODEST.search, options)
    ]
    assert sum(modest) <= len(modest) / 2, "Let a modest option be wrong as often as right."


@pytest.mark.parametrize("kind", [0, 1], ids=["quizzes", "votes"])
def test_no_rule_beats_guessing_over_the_whole_course(kind):
    asked = [question for number in NUMBERS for question in questions(number)[kind]]
    luck = 2.5 * np.sqrt(sum((len(options) - 1) / len(options) ** 2 for options, _ in asked))
    assert {name for name, gain in gains(asked).items() if gain > luck} == set()


def test_a_modest_option_is_sometimes_right():
    """Otherwise a learner could ignore every option that says "probably"."""
    asked = [question for number in NUMBERS for question in questions(number)[0]]
    modest = [each == right for options, right in asked for each in filter(MODEST.search, options)]
    assert np.mean(modest) >= 0.15
