"""What holds for every lesson. New lessons are found without being listed."""

import importlib
import re
from functools import cache

import nbformat
import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching import lessons
from course_lib.teaching.display.listings import solution_code
from course_lib.teaching.judging import Outcome, check
from course_lib.workflow import materials

PATHS = {int(path.name[:2]): path for path in materials.lesson_notebooks()}
each_lesson = pytest.mark.parametrize("number", PATHS, ids="l{:02d}".format)
each_exercise = pytest.mark.parametrize(
    ("number", "exercise"),
    [
        pytest.param(number, exercise, id=f"l{number:02d}-{exercise.name}")
        for number in PATHS
        for exercise in lessons.content(number).EXERCISES
    ],
)


@cache
def cells(number, kind):
    return [cell for cell in nbformat.read(PATHS[number], 4).cells if cell.cell_type == kind]


def prose(number):
    return "\n".join(cell.source for cell in cells(number, "markdown"))


def test_lessons_and_their_exercises_pair_up():
    assert list(PATHS) == lessons.numbers()


@each_exercise
def test_the_solution_as_shown_is_right(number, exercise):
    names = {"np": np, "cl": cl}
    exec(solution_code(exercise), names)
    assert check(exercise, names[exercise.name]).outcome is Outcome.RIGHT


@each_exercise
def test_an_answer_written_another_way_is_right(number, exercise):
    answer = importlib.import_module(f"tests.lessons.test_l{number:02d}").OTHER_ANSWERS[
        exercise.name
    ]
    verdict = check(exercise, answer)
    assert verdict.outcome is Outcome.RIGHT, verdict


@each_exercise
def test_each_known_mistake_gets_its_own_message(number, exercise):
    assert len({mistake.message for mistake in exercise.mistakes}) == len(exercise.mistakes) >= 2
    for mistake in exercise.mistakes:
        verdict = check(exercise, exercise.answer_from(mistake.implementation))
        assert (verdict.outcome, verdict.message) == (Outcome.WRONG, mistake.message), mistake.name


@each_exercise
def test_the_blank_is_not_attempted(number, exercise):
    # nbval holds these stored outputs equal to a fresh run.
    call = f'lesson.check("{exercise.name}")'
    cell = [cell for cell in cells(number, "code") if call in cell.source][-1]
    assert cell.outputs[-1].data["text/plain"].startswith("Not attempted")


@each_exercise
def test_hints_and_sections_to_reread_exist(number, exercise):
    headings = re.findall(r"^#+ (.+)$", prose(number), re.MULTILINE)
    assert len(exercise.hints) >= 2
    assert {exercise.section, *(m.section for m in exercise.mistakes if m.section)} <= {*headings}


@each_lesson
def test_the_quiz_is_shown_and_explains_every_option(number):
    quiz = lessons.content(number).QUIZ
    assert len(quiz) >= 4
    assert all(len(question.options()) >= 3 for question in quiz)
    assert all(why for question in quiz for _, why, _ in question.options())
    assert any("lesson.quiz()" in cell.source for cell in cells(number, "code"))


@each_lesson
def test_stored_outputs_are_clean_and_every_figure_has_alt_text(number):
    code = [cell for cell in cells(number, "code") if cell.source != "lesson.practice()"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [out for out in outputs if out.output_type == "error" or out.get("name") == "stderr"]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert figures
    for figure in figures:
        assert len(figure.metadata["image/png"]["alt"].split()) >= 6
        assert "text/html" not in figure.data


@each_lesson
def test_links_lead_somewhere(number):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose(number))
    # A workspace has the hand-outs where the repository has the sources.
    assert not [target for target in targets if "assignments/" in target]
    assert [target for target in targets if not (materials.LESSONS / target).exists()] == []


@each_lesson
def test_the_teaching_notes_have_the_right_quiz_key(number):
    notes = (materials.DOCS / f"teaching-notes/{number:02d}.md").read_text("utf-8")
    key = re.findall(r"^\d+\. (.+)$", notes.partition("## Quiz key")[2], re.MULTILINE)
    assert key == [question.right[0] for question in lessons.content(number).QUIZ]
