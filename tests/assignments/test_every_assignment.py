"""What holds for every assignment. New assignments are found without being listed."""

import re
from collections import Counter
from functools import cache

import nbformat
import pytest

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.teaching.judging import Outcome, judge
from course_lib.teaching.task import NotAttempted
from course_lib.workflow import materials
from course_lib.workflow.assignment.check_cells import task_in
from course_lib.workflow.notebook.cells import grade_id, grading, is_test, is_written
from course_lib.workflow.notebook.handout import make_handout

PATHS = {path.stem: path for path in materials.assignment_notebooks()}
STUDENTS = [f"synthetic-{number}" for number in range(6)]
HEADINGS = {
    f"Lesson {path.name[:2]}: {heading}"
    for path in materials.lesson_notebooks()
    for cell in nbformat.read(path, 4).cells
    if cell.cell_type == "markdown"
    for heading in re.findall(r"^#+ (.+)$", cell.source, re.MULTILINE)
}
each_assignment = pytest.mark.parametrize("name", PATHS)


@cache
def source(name):
    return nbformat.read(PATHS[name], 4)


@cache
def tasks(name):
    return [task_in(cell.source) for cell in source(name).cells if is_test(cell)]


def names_after_running(notebook, student):
    """Run every cell but the checks, going on past a blank answer as a grader does."""
    names = {"__name__": "__main__"}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and not is_test(cell):
            code = cell["source"].replace(f'"{PLACEHOLDER_ID}"', repr(student))
            try:
                exec(code, names)
            except NotImplementedError:
                continue
    assert names["STUDENT_ID"] == student
    return names


@each_assignment
def test_the_solution_is_right_for_every_student_and_private_seed(name):
    for seed, student in enumerate(STUDENTS):
        names = names_after_running(source(name), student)
        for task in tasks(name):
            task.check_visibly(names)
            exercise = task.exercise(student, seed)
            verdict = judge(exercise, exercise.trial(seed).run(names), seed)
            assert verdict.outcome is Outcome.RIGHT, (student, verdict)


@each_assignment
def test_the_blank_runs_and_is_not_attempted(name):
    names = names_after_running(make_handout(source(name)), STUDENTS[0])
    for task in tasks(name):
        exercise = task.exercise(STUDENTS[0])
        assert judge(exercise, exercise.trial().run(names)).outcome is Outcome.NOT_ATTEMPTED
        with pytest.raises(NotAttempted):
            task.check_visibly(names)


@each_assignment
def test_points_written_questions_and_cell_names_are_in_order(name):
    cells = source(name).cells
    points = [grading(cell)["points"] for cell in cells if is_test(cell)]
    assert [task.points for task in tasks(name)] == points
    written = [cell.source for cell in cells if is_written(cell)]
    assert written
    assert all("**Model answer.**" in text and "**Rubric.**" in text for text in written)
    assert max(Counter(filter(None, map(grade_id, cells))).values()) == 1
    assert not any(cell.get("outputs") for cell in cells)


@each_assignment
def test_the_handout_gives_nothing_away(name):
    text = "\n".join(cell["source"] for cell in make_handout(source(name))["cells"])
    secrets = ("Model answer", "Rubric", "task.hidden", "Mistake(", "SOLUTION", "HIDDEN")
    assert [secret for secret in secrets if secret in text] == []
