"""`course explain`: what one student's answers were given, what they gave, and what was right."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from textwrap import indent
from typing import Any

import numpy as np

from course_lib.teaching.checks.calls import Call, record_calls
from course_lib.teaching.plain import NotPlain, settled, to_plain
from course_lib.teaching.problems import Problem
from course_lib.workflow.assignment.check_cells import is_task_cell, task_in
from course_lib.workflow.assignment.model import Assignment, Slot
from course_lib.workflow.assignment.source import imported_modules, load_assignment
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.current import read_outline, read_results, results_in_full
from course_lib.workflow.gradebook.handout_files import earlier_handouts
from course_lib.workflow.gradebook.naming import find_cell, find_student
from course_lib.workflow.gradebook.results import TaskResult
from course_lib.workflow.grading.grader import Grader
from course_lib.workflow.grading.pending import read_submissions
from course_lib.workflow.grading.sandbox.launcher import fork_server
from course_lib.workflow.grading.scoring.walk import CheckRun
from course_lib.workflow.grading.settings import Settings
from course_lib.workflow.grading.versions import run_as_answered
from course_lib.workflow.wording import number_text, printable

_MOST_CALLS = 20
_BRIEF, _IN_FULL = 80, 20_000  # Characters of one value.


def explain(
    course: CourseFolder, name: str, student: str, cell: str | None, settings: Settings
) -> list[str]:
    """Run their work again, saving nothing. Without `cell`, cover each task that lost points."""
    with course.lock():
        find_student(read_results(course, name), student)
        result = next(each for each in results_in_full(course, name) if each.student == student)
        if cell is None:
            tasks = [task for task in result.tasks if _is_in_question(task)]
        else:
            key = find_cell(read_outline(course, name), cell)
            tasks = [task for task in result.tasks if (task.notebook, task.name) == key]
        assignment = load_assignment(course, name)
        runs = (
            _run_again(course, assignment, student, settings)
            if any(not t.by_hand for t in tasks)
            else []
        )
    room = _IN_FULL if cell else _BRIEF
    lines = [f"{student}: {number_text(result.score or 0)} of {number_text(result.max_score)}"]
    for task in tasks:
        lines += ["", *_standing(task)]
        own = (run for run in runs if (run.notebook, run.slot.name) == (task.notebook, task.name))
        checks = {run.slot.cell["source"]: run for run in own}
        for number, run in enumerate(checks.values()):
            if len(checks) > 1:
                lines.append(
                    "  Under today's check" if number else "  Under their hand-out's check"
                )
            lines += _evidence(run, result.variant, assignment.seed, room)
    return [printable(line) for line in "\n".join(lines).expandtabs(4).split("\n")]


def _is_in_question(task: TaskResult) -> bool:
    lost_points = task.points is not None and task.points < task.max_points
    return lost_points or bool(task.held or task.adjustment)


def _run_again(
    course: CourseFolder, assignment: Assignment, student: str, settings: Settings
) -> list[CheckRun]:
    worksheets = tuple(
        replace(sheet, slots=tuple(map(_with_telling_assertions, sheet.slots)))
        for sheet in assignment.worksheets
    )
    earlier = earlier_handouts(course, assignment)
    [submission] = read_submissions(course, assignment.name, [student])
    modules = imported_modules(course, assignment.name)
    with fork_server(modules, course.private_paths(), settings.isolated) as server:
        telling = replace(assignment, worksheets=worksheets, earlier=earlier)
        return run_as_answered(Grader(telling, settings.limits, server), submission)[2].checks


def _with_telling_assertions(slot: Slot) -> Slot:
    """Give each bare `assert a == b` or `assert close(a, b)` a message with the values."""
    if not slot.is_test or is_task_cell(slot.cell["source"]):
        return slot
    try:
        tree = ast.parse(slot.cell["source"])
    except SyntaxError:  # It has IPython's magics.
        return slot
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.Assert)]:
        _tell_values(node)
    return replace(slot, cell={**slot.cell, "source": ast.unparse(tree)})


def _tell_values(assertion: ast.Assert) -> None:
    test, words = assertion.test, [repr(ast.unparse(assertion.test))]

    def kept(operand: ast.expr) -> ast.expr:
        if isinstance(operand, ast.Constant | ast.Starred | ast.GeneratorExp):
            return operand
        name, label = f"_asserted_{len(words)}", f"\n{ast.unparse(operand)} is "
        words.append(f"{label!r} + f'{{{name}!r}}'")
        return ast.NamedExpr(ast.Name(name), operand)

    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        test.left, test.comparators = kept(test.left), [kept(test.comparators[0])]
    elif isinstance(test, ast.Call):
        test.args = [kept(argument) for argument in test.args]
    assertion.msg = assertion.msg or ast.parse(" + ".join(words), mode="eval").body


def _standing(task: TaskResult) -> Iterator[str]:
    points = "no points yet" if task.points is None else number_text(task.points)
    yield f"{task.name}: {points} of {number_text(task.max_points)}"
    parts = {
        "Adjusted": task.adjustment and (task.adjustment.reason or "In formgrader."),
        "Held back": task.held,
        "Answer": task.answer or "Not attempted.",
        "Told": task.message,
        "Comment": task.comment,
    }
    yield from (_entry(title, text) for title, text in parts.items() if text)


def _evidence(run: CheckRun, variant: str | None, seed: int, room: int) -> Iterator[str]:
    if (task := task_in(run.slot.cell["source"])) is None:
        yield _entry("Test", run.slot.solution)
        errors = [f"{o['ename']}: {o['evalue']}" for o in run.effects.outputs if "ename" in o]
        printed = [output["text"] for output in run.effects.outputs if "text" in output]
        yield _entry("Result", "\n".join([*printed, *errors])[-_IN_FULL:] or "No error.")
        return
    exercise = task.exercise(variant, seed)
    trial, observation = exercise.trial(seed), run.effects.observation
    if exercise.probe:
        calls = record_calls(trial, exercise.reference)
        shown = [_call(exercise.name, call, room) for call in calls[:_MOST_CALLS]]
        shown += [f"… and {len(calls) - _MOST_CALLS:,} more calls."] * (len(calls) > _MOST_CALLS)
        yield _entry("Inputs", "\n".join(shown))
    else:
        yield _entry("Inputs", f"The data of STUDENT_ID {variant!r}.")
    seen = observation if isinstance(observation, dict) else {}
    expected = trial.trusted_result_of(exercise.reference)
    if "result" in seen:
        with suppress(NotPlain):
            seen = seen | {"result": settled(to_plain(seen["result"]), expected)}
        yield _entry("Result", _parts(seen["result"], room))
    else:
        yield _entry("Result", Problem.read(seen.get("problem")).in_words(exercise.name))
    if exercise.properties:  # Several results are right, so their properties are compared.
        with suppress(Exception):  # A result of another form has none.
            found = to_plain(exercise.properties(seen["result"]))
            yield _entry("What the check found in it", _parts(found, room))
        expected = to_plain(exercise.properties(expected))
    yield _entry("Expected", _parts(expected, room))


def _call(name: str, call: Call, room: int) -> str:
    with np.printoptions(floatmode="unique", legacy="1.25", threshold=_IN_FULL):
        given = (f"{key}={' '.join(repr(value).split())}" for key, value in call.arguments.items())
        return f"{name}({', '.join(_cut(each, room) for each in given)})"


def _parts(result: Any, room: int) -> str:
    if isinstance(result, dict):
        return "\n".join(_cut(f"{label}: {part!r}", room) for label, part in result.items())
    return _cut(repr(result), room)


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[:room]}…"


def _entry(title: str, text: str) -> str:
    return f"  {title}:\n{indent(text.strip(), '    ')}"
