"""What holds for every form of every task. Families are found without being listed.

After changing a task, try it on more students: STUDENTS_FOR_EACH_FORM=40 pytest … -k a3-decision
"""

import os
import shutil
from collections import Counter
from functools import cache
from inspect import signature

import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.teaching.assignments import assignment_names, families_of, opening_of
from course_lib.teaching.exercise import PUBLIC_SOLUTION
from course_lib.teaching.judging import Outcome, check, judge
from course_lib.teaching.plain import is_finite, numbers_in, to_plain
from course_lib.teaching.task import NotAttempted
from course_lib.workflow import materials
from course_lib.workflow.assignment.check_cells import answer_source, task_in
from course_lib.workflow.assignment.leaks import find_leaks, find_repeats
from course_lib.workflow.assignment.source import load_assignment
from course_lib.workflow.course.editions import drawn_form, edition_with, public_edition
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.files import write_atomically
from course_lib.workflow.notebook.cells import CODE_STUB
from course_lib.workflow.notebook.files import notebook_bytes, read_notebook
from course_lib.workflow.notebook.regions import as_shown
from tests.assignments.test_every_assignment import HEADINGS

# No two forms of a task have the same students.
STUDENTS_FOR_EACH_FORM = int(os.environ.get("STUDENTS_FOR_EACH_FORM", "3"))
FAMILIES = {
    f"{name[:2]}-{family.name}": family
    for name in assignment_names()
    for family in families_of(name)
}
FORMS = {key: [family.public_form, *family.private_forms] for key, family in FAMILIES.items()}
CODED = [key for key, family in FAMILIES.items() if hasattr(family.module, "solution")]
PUBLIC = 0

each_assignment = pytest.mark.parametrize("name", assignment_names())
each_family = pytest.mark.parametrize("key", FAMILIES)
each_form = pytest.mark.parametrize(
    ("key", "form"), [(key, form) for key in CODED for form in range(len(FORMS[key]))]
)


@cache
def cells(key, form):
    return FAMILIES[key].coded(FORMS[key][form])


@cache
def task(key, form):
    return task_in(cells(key, form).check_cell)


def seeds(form):
    return range(form * STUDENTS_FOR_EACH_FORM, (form + 1) * STUDENTS_FOR_EACH_FORM)


@cache
def exercise(key, form, seed):
    """The hidden check of the student with this number, who has a private seed of that number.

    Every verdict runs the reference and the mistakes again, so their results are remembered.
    """
    made = task(key, form).exercise(f"synthetic-{seed}", seed)
    trial = made.trial(seed)
    object.__setattr__(trial, "trusted_result_of", cache(trial.trusted_result_of))
    object.__setattr__(made, "trial", lambda seed: trial)
    return made


@cache
def set_up(opening, private, seed):
    names = {"__name__": "__main__", "STUDENT_ID": f"synthetic-{seed}"}
    exec(opening.setup(private), names)
    return names


def typed_into(key, form, seed, code):
    """The notebook's names, once `code` is run in the answer cell of that form's hand-out."""
    names = dict(set_up(FAMILIES[key].opening, form != PUBLIC, seed))
    exec(code, names)
    return names


def verdict_on(key, form, seed, code):
    hidden = exercise(key, form, seed)
    return judge(hidden, hidden.trial(seed).run(typed_into(key, form, seed, code)), seed)


def held_as(container, value):
    """The answer, with its decimals in float32 or its arrays in pandas."""
    if isinstance(value, type):
        return value
    if callable(value):
        return lambda *given, **named: held_as(container, value(*given, **named))
    if isinstance(value, dict):
        return {label: held_as(container, part) for label, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(held_as(container, item) for item in value)
    if container == "pandas":
        return pd.Series(value) if isinstance(value, np.ndarray) and value.ndim == 1 else value
    is_decimal = isinstance(value, float | np.ndarray) and np.asarray(value).dtype == float
    return np.float32(value) if is_decimal else value


@each_assignment
def test_the_shipped_source_is_the_public_edition(name):
    shipped = read_notebook(materials.ASSIGNMENT_SOURCES / name / f"{name}.ipynb")
    assert shipped == public_edition(name, shipped), "Run python tools/assignments.py"


@each_assignment
def test_no_private_form_stops_the_release(name, tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'forms'")
    shutil.copytree(materials.ASSIGNMENT_SOURCES / name, tmp_path / "source" / name)
    course, families = CourseFolder.open(tmp_path), families_of(name)
    for turn in range(max(len(family.private_forms) for family in families)):
        forms = {f.name: f.private_forms[turn % len(f.private_forms)] for f in families}
        edition = notebook_bytes(edition_with(name, forms, "abcdef"))
        write_atomically(course.source(name) / f"{name}.ipynb", edition)
        assignment = load_assignment(course, name)
        assert [*find_leaks(assignment), *find_repeats(assignment)] == [], forms


@each_family
def test_each_private_form_can_be_drawn_and_asks_its_own_question(key):
    family = FAMILIES[key]
    assert {repr(drawn_form(family, seed)) for seed in range(400)} == set(map(repr, FORMS[key][1:]))
    asked = [
        cells(key, number) if key in CODED else family.written(form)
        for number, form in enumerate(FORMS[key])
    ]
    assert len({each.question for each in asked}) == len(asked) > 3
    assert len({(each.name, each.points) for each in asked}) == 1


@each_form
def test_the_solution_is_right_in_float32_and_pandas_too(key, form):
    for seed in seeds(form):
        names = typed_into(key, form, seed, cells(key, form).solution_cell)
        hidden = exercise(key, form, seed)
        answer = names[hidden.name]
        in_pandas = [held_as("pandas", answer)] if seed == seeds(form)[0] else []
        for held in (answer, held_as("float32", answer), *in_pandas):
            verdict = check(hidden, held, seed)
            assert verdict.outcome is Outcome.RIGHT, (seed, verdict)
        task(key, form).check_visibly(names)


@each_form
def test_the_reference_as_a_student_would_write_it_passes_both_checks(key, form):
    seed = seeds(form)[0]
    hidden = exercise(key, form, seed)
    names = {"np": np, "cl": cl}
    exec(answer_source(hidden, hidden.reference), names)
    if hidden.probe:  # Feedback calls the arguments by the reference's names.
        asked_for = typed_into(key, form, seed, cells(key, form).solution_cell)[hidden.name]
        assert signature(hidden.reference) == signature(asked_for)
    task(key, form).check_visibly(names)
    assert check(hidden, names[hidden.name], seed).outcome is Outcome.RIGHT
    assert {hidden.section, *(m.section for m in hidden.mistakes if m.section)} <= HEADINGS


@each_form
def test_the_stub_is_not_attempted(key, form):
    seed, names = seeds(form)[0], {}
    stub = as_shown(cells(key, form).solution_cell, CODE_STUB)
    if task(key, form).example:
        names = typed_into(key, form, seed, stub)
    else:
        assert stub == CODE_STUB
    hidden = exercise(key, form, seed)
    assert judge(hidden, hidden.trial(seed).run(names), seed).outcome is Outcome.NOT_ATTEMPTED
    with pytest.raises(NotAttempted):
        task(key, form).check_visibly(names)


@each_form
def test_no_known_mistake_passes_and_each_is_named(key, form):
    named = Counter()
    for seed in seeds(form):
        hidden = exercise(key, form, seed)
        for mistake in hidden.mistakes:
            if seed == seeds(form)[0]:  # As a synthetic student writes it.
                names = {"np": np, "cl": cl}
                exec(answer_source(hidden, mistake.implementation), names)
                verdict = check(hidden, names[hidden.name], seed)
            else:
                result = hidden.trial(seed).trusted_result_of(mistake.implementation)
                verdict = judge(hidden, {"result": result}, seed)
            assert verdict.credit < 1, (seed, mistake.name)
            assert verdict.mistake, (seed, mistake.name)
            named[mistake.name] += verdict.mistake == mistake.name
    # Two wrong methods may land on one wrong choice, but not for every student.
    needed = STUDENTS_FOR_EACH_FORM if hidden.probe else 1
    assert [name for name, times in named.items() if times < needed] == []


@pytest.mark.parametrize(
    ("key", "form"),
    [
        (key, form)
        for key in CODED
        if not task(key, PUBLIC).example
        for form in range(len(FORMS[key]))
    ],
)
def test_the_working_is_plain_and_stops_short_of_the_answer(key, form):
    for seed in seeds(form):
        hidden = exercise(key, form, seed)
        if not hidden.working:
            pytest.skip("This task shows no working.")
        steps = to_plain(hidden.working())
        # A count or a degree may equal a graded one by chance.
        graded = [n for n in numbers_in(to_plain(hidden.reference())) if n != round(n)]
        assert steps
        for label, step in steps.items():
            assert step not in (None, []) and is_finite(step), (seed, label)
            shown = np.reshape(list(numbers_in(step)), (-1, 1))
            assert not np.isclose(shown, graded, rtol=1e-6, atol=0).any(), (seed, label)


@pytest.mark.parametrize("key", CODED)
def test_the_public_solution_is_recognised_in_every_private_form(key):
    for form in range(1, len(FORMS[key])):
        verdict = verdict_on(key, form, seeds(form)[0], cells(key, PUBLIC).solution_cell)
        assert verdict.mistake == PUBLIC_SOLUTION, (form, verdict)


def points_from_pasting(key, pairs):
    """The mean points when one form's solution is pasted into the hand-out of another."""
    credits = [
        verdict_on(key, form, seed, cells(key, pasted).solution_cell).credit
        for pasted, form, seed in pairs
    ]
    return cells(key, PUBLIC).points * np.mean(credits)


@each_assignment
def test_other_editions_solutions_earn_little(name):
    keys = [key for key in CODED if FAMILIES[key].opening is opening_of(name)]
    public, foreign = {}, {}
    for key in keys:
        forms = range(1, len(FORMS[key]))
        public[key] = points_from_pasting(
            key, [(PUBLIC, f, s) for f in forms for s in seeds(f)[:2]]
        )
        foreign[key] = points_from_pasting(key, [(p, f, seeds(f)[0]) for p in forms for f in forms])
    automatic = sum(cells(key, PUBLIC).points for key in keys)
    shares = [sum(earned.values()) / automatic for earned in (public, foreign)]
    print(f"{name}: public solutions {shares[0]:.1%}, another folder's {shares[1]:.1%}")
    assert shares[0] <= 0.10, public
    assert shares[1] <= 0.35, foreign
