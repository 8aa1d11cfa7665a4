"""Reading the ID from the text, as `course check` and the LMS import do, agrees with running it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib.data.variants import LONGEST_ID, PLACEHOLDER_ID, student_id_in
from course_lib.workflow.notebook.student_id import typed_ids


def notebook(source, kind="code"):
    return {"cells": [{"cell_type": kind, "source": source}]}


def once_run(source):
    names = {}
    exec(source, names)
    return student_id_in(names)


@pytest.mark.parametrize(
    ("rest", "student"),
    [
        (' = " S2 "  # mine', "s2"),
        ("='s2'; x = 1", "s2"),
        (': str = "s#2"', "s#2"),
        (' = "O\'Neill"', "o'neill"),
        (' = "s2",', "('s2',)"),
        (' = ["s2"]', "['s2']"),
        (" = 2027.1042", "2027.1042"),
        (" = 20_271", "20271"),
        (" = None", PLACEHOLDER_ID),
        (' = ""', PLACEHOLDER_ID),
    ],
)
def test_an_id_as_people_type_it(rest, student):
    assert typed_ids(notebook(f"STUDENT_ID{rest}")) == {once_run(f"STUDENT_ID{rest}")} == {student}


@given(st.text(max_size=10) | st.integers() | st.floats(-1e9, 1e9) | st.tuples(st.text(max_size=5)))
def test_any_literal_reads_as_it_runs(value):
    source = f"STUDENT_ID = {value!r}"
    assert typed_ids(notebook(source)) == {once_run(source)}


@pytest.mark.parametrize("typed", ["s2", "007", '"s2', "", "(" * 500, repr("x" * (LONGEST_ID + 1))])
def test_what_cannot_be_read_is_no_id(typed):
    assert typed_ids(notebook(f"STUDENT_ID = {typed}")) == {PLACEHOLDER_ID}


def test_only_an_assignment_in_code_counts():
    assert not typed_ids(notebook('STUDENT_ID = "s2"', "markdown"))
    assert not typed_ids(notebook('# STUDENT_ID = "s2"\nSTUDENT_ID == "s2"'))
