"""A course folder's own edition, from `course init` to the notes on work done on another."""

import shutil
import sys

import nbformat
import pytest

from course_lib.teaching.assignments import assignment_names
from course_lib.workflow import materials
from course_lib.workflow.course.editions import private_edition
from course_lib.workflow.course.folder import SEED_FILE
from course_lib.workflow.course.init import init_course
from course_lib.workflow.notebook.cells import grade_id, is_answer
from course_lib.workflow.notebook.edition import edition_of
from course_lib.workflow.notebook.files import notebook_bytes, read_notebook
from course_lib.workflow.notebook.handout import make_handout
from tests.cli import running
from tests.filled_in import cell_named, filled_in
from tests.workflow.grading.classroom import grade, snapshot

A3 = "a3_cross_validation"
FILE = f"{A3}.ipynb"
PUBLIC = read_notebook(materials.ASSIGNMENT_SOURCES / A3 / FILE)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Grading is isolated on Linux.")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editions") / "course"
    course, _ = init_course(folder, public=True)
    (folder / SEED_FILE).write_text("2718281828\n")
    shutil.rmtree(course.source(A3))
    return init_course(folder)[0]


@pytest.fixture(scope="module")
def results(course):
    source = read_notebook(course.source(A3) / FILE)
    handout, other = make_handout(source), private_edition(A3, 1)
    one_slip = filled_in(handout, source, "one-slip")
    pasted = filled_in(handout, PUBLIC, "pasted")
    cell_named(one_slip, "out_of_fold").source = cell_named(pasted, "out_of_fold").source
    bare = filled_in(handout, source, "bare")
    for cell in bare.cells:
        cell.metadata = {}
    prying = filled_in(handout, source, "prying")
    answer = cell_named(prying, "overall_rmse")
    answer.source = f"import course_lib.teaching.assignments.{A3}.t06_overall_rmse\n{answer.source}"
    work = {
        "right": filled_in(handout, source, "right"),
        "bare": bare,
        "one-slip": one_slip,
        "pasted": pasted,
        "prying": prying,
        "public": filled_in(make_handout(PUBLIC), PUBLIC, "public"),
        "other": filled_in(make_handout(other), other, "other"),
        "source": PUBLIC,
    }
    files = {student: {FILE: notebook_bytes(notebook)} for student, notebook in work.items()}
    return grade(course, files, assignment=A3)


@pytest.mark.parametrize("name", assignment_names())
def test_an_edition_is_a_valid_notebook_that_follows_from_the_seed(name):
    edition = private_edition(name, 1)
    nbformat.validate(nbformat.from_dict(edition))
    assert edition == private_edition(name, 1)
    assert edition_of(make_handout(edition)) not in (None, edition_of(private_edition(name, 2)))


def test_init_draws_the_edition_of_the_folders_seed(course):
    source = read_notebook(course.source(A3) / FILE)
    assert source["cells"] == private_edition(A3, course.seed())["cells"]
    for answer in filter(is_answer, PUBLIC["cells"]):
        assert cell_named(source, grade_id(answer))["source"] != answer["source"]


def test_a_public_folder_has_the_shipped_sources_and_keeps_them(tmp_path):
    running.course("init", tmp_path, "--public")
    before = snapshot(tmp_path / "source")
    shipped = {path.name: path.read_bytes() for path in materials.assignment_notebooks()}
    assert {path.name: content for path, content in before.items()} == shipped
    running.course("init", tmp_path)
    assert snapshot(tmp_path / "source") == before


@on_linux
def test_work_on_the_hand_out_is_not_flagged_even_without_metadata_or_with_one_slip(results):
    assert [results[student].score for student in ("right", "bare", "one-slip")] == [15, 15, 13]
    assert not any(results[student].attention for student in ("right", "bare", "one-slip"))


@on_linux
@pytest.mark.parametrize(
    ("student", "note"),
    [
        ("pasted", "7 answers fit the public edition's tasks"),
        ("public", "It may be the public hand-out"),
        ("other", "is not this course's edition"),
        ("source", "holds hidden tests"),
    ],
)
def test_work_from_elsewhere_is_graded_and_needs_attention(results, student, note):
    assert note in " ".join(results[student].attention)
    assert results[student].score < (15 if student == "other" else 2)


@on_linux
def test_the_sandbox_cannot_read_the_families(results):
    assert results["prying"].score == 14
