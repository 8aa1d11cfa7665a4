import copy
import json
from functools import cache

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib.workflow import materials
from course_lib.workflow.course.editions import private_edition
from course_lib.workflow.errors import CourseError
from course_lib.workflow.learner.handouts import handout_behind
from course_lib.workflow.learner.repair import SET_ASIDE, repair_file
from course_lib.workflow.learner.selfcheck import damage_in
from course_lib.workflow.notebook.cells import comparable, is_answer
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout
from tests.cli.running import course
from tests.filled_in import cell_named, filled_in

NAME = "a3_cross_validation"
each_edition = pytest.mark.parametrize("edition", ["public", "released", "private"])


@cache
def source_of(edition):
    if edition == "private":
        return private_edition(NAME, 7)
    folders = {
        "public": materials.ASSIGNMENT_SOURCES / NAME,
        "released": materials.EARLIER_SOURCES / "0.1.0",
    }
    return read_notebook(folders[edition] / f"{NAME}.ipynb")


def solved(edition, student="synthetic-1"):
    return filled_in(make_handout(source_of(edition)), source_of(edition), student)


def saved(notebook, folder, name="mine.ipynb"):
    (folder / name).write_text(json.dumps(notebook))
    return folder / name


def texts(notebook):
    return [comparable(cell["source"]) for cell in notebook["cells"]]


def paste(notebook, cell, place, source=None):
    """As JupyterLab does."""
    spare = copy.deepcopy(cell) | {"id": f"pasted-{len(notebook.cells)}"}
    spare["metadata"].pop("deletable", None)
    notebook.cells.insert(place, nbformat.from_dict(spare | {"source": source or cell.source}))


def split(notebook, cell, line):
    lines = cell.source.split("\n")
    paste(notebook, cell, notebook.cells.index(cell), "\n".join(lines[:line]))
    cell.source = "\n".join(lines[line:])


@each_edition
def test_a_deleted_id_and_pasted_and_split_answers_are_mended(edition, tmp_path):
    notebook = solved(edition)
    del notebook.cells[1]
    paste(notebook, cell_named(notebook, "out_of_fold"), 3)
    split(notebook, cell_named(notebook, "stratified_split"), 2)
    written = notebook.cells[-1]
    written.source = "The first thought.\nAnother one, below it."
    split(notebook, written, 1)
    path = saved(notebook, tmp_path)
    before = path.read_bytes()

    assert "Type your ID" in course("repair", path)
    expected = solved(edition, "your-id")
    expected.cells[-1].source = "The first thought.\nAnother one, below it."
    assert texts(read_notebook(path)) == texts(expected)
    nbformat.validate(json.loads(path.read_bytes()))
    assert (tmp_path / "mine before repair.ipynb").read_bytes() == before
    assert "needs no repair" in course("repair", path)


@each_edition
def test_a_pasted_blank_id_does_not_replace_the_typed_one(edition, tmp_path):
    notebook = solved(edition)
    paste(notebook, notebook.cells[1], 2, 'STUDENT_ID = "your-id"')
    course("repair", path := saved(notebook, tmp_path))
    assert texts(read_notebook(path)) == texts(solved(edition))


@each_edition
def test_a_whole_notebook_is_left_alone(edition, tmp_path):
    notebook = solved(edition)
    notebook.cells[4:4] = [nbformat.v4.new_code_cell(text) for text in ("", "mine = 1")]
    cell_named(notebook, "out_of_fold").source = "# Ask about this one."
    before = (path := saved(notebook, tmp_path)).read_bytes()
    assert "needs no repair" in course("repair", path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


def test_of_two_tries_the_last_counts_and_the_first_is_kept(tmp_path):
    notebook = solved("public")
    answer = cell_named(notebook, "out_of_fold")
    paste(notebook, answer, notebook.cells.index(answer), f"{answer.source} + 1")
    course("repair", path := saved(notebook, tmp_path))
    *cells, aside = texts(read_notebook(path))
    assert cells == texts(solved("public"))
    assert aside.startswith(SET_ASIDE) and aside.endswith("+ 1")


def test_a_private_hand_out_without_metadata_is_mended_from_a_download(tmp_path):
    notebook = solved("private")
    for cell in notebook.cells:
        cell.metadata = {}
    path = saved(notebook, tmp_path)
    with pytest.raises(CourseError, match="--handout"):
        course("repair", path)
    other = saved(make_handout(private_edition(NAME, 8)), tmp_path, "other.ipynb")
    with pytest.raises(CourseError, match="not a copy"):
        course("repair", path, "--handout", other)
    handout = make_handout(source_of("private"))
    course("repair", path, "--handout", saved(handout, tmp_path, "download.ipynb"))
    assert damage_in(read_notebook(path), handout) == []
    assert texts(read_notebook(path)) == texts(solved("private"))


def test_a_source_is_refused(tmp_path):
    with pytest.raises(CourseError, match="instructor's source"):
        course("repair", saved(source_of("public"), tmp_path))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.sampled_from("dpsmet"), st.integers(0, 99), st.integers(0, 99)), max_size=5
    )
)
def test_any_accidents_leave_an_intact_notebook_with_every_line(tmp_path_factory, accidents):
    notebook = solved("public")
    for kind, at, to in accidents:
        cell, place = notebook.cells[at % len(notebook.cells)], to % len(notebook.cells)
        if kind in "dm":
            notebook.cells.remove(cell)
            notebook.cells[place:place] = [cell] if kind == "m" else []
        elif kind == "p":
            paste(notebook, cell, place)
        elif kind == "s" and is_answer(cell) and "\n" in cell.source.strip():
            split(notebook, cell, 1 + to % cell.source.strip().count("\n"))
        elif kind == "e":
            cell.source += f"\nmine_{to} = {at}"
        elif kind == "t":
            cell.cell_type = "raw"
    list(repair_file(path := saved(notebook, tmp_path_factory.mktemp("repair"))))
    mended = read_notebook(path)
    assert damage_in(mended, handout_behind(mended, path.name)) == []
    kept = "\n".join(texts(mended))
    assert all(line.strip() in kept for text in texts(notebook) for line in text.splitlines())
