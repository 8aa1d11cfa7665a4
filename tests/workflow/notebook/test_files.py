"""Every command sees the same notebooks in a source folder, however they were saved."""

import json
import shutil

import pytest

from course_lib.workflow import materials
from course_lib.workflow.assignment.sample_class import add_sample_class
from course_lib.workflow.assignment.source import load_assignment
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.marking.answers import written_questions
from course_lib.workflow.notebook.files import read_notebook
from tests.workflow.grading.classroom import EXAMPLE


def course_in(folder):
    shutil.copytree(EXAMPLE.parent, folder / "source/example")
    (folder / "private_seed.txt").write_text("1")
    return CourseFolder.open(folder)


def as_the_commands_see(course):
    add_sample_class(course, 3, ["example"])
    work = [path.read_bytes() for path in sorted(course.root.glob("submitted/*/*/*"))]
    fingerprint = load_assignment(course, "example").fingerprint
    return course.assignments(), work, written_questions(course, "example"), fingerprint


def litter(path):
    (path.parent / f"._{path.name}").write_bytes(b"\0\5\26\7Mac OS X")
    (path.parent / "folder.ipynb").mkdir()
    (path.parents[1] / "old").mkdir()
    (path.parents[1] / "old/._old.ipynb").touch()


@pytest.mark.parametrize(
    "change",
    [
        litter,
        lambda path: path.write_text(path.read_text("utf-8"), "utf-8-sig"),
        lambda path: path.write_text(path.read_text("utf-8"), "utf-16", newline="\r\n"),
        lambda path: path.write_bytes(path.read_bytes().replace(b'\\n"', b'\\r\\n"')),
    ],
    ids=["litter", "byte-order mark", "UTF-16", "Windows line ends in cells"],
)
def test_a_source_as_people_save_it_is_the_same_source(tmp_path, change):
    clean, other = course_in(tmp_path / "clean"), course_in(tmp_path / "other")
    change(other.notebooks("example")[0])
    assert as_the_commands_see(other) == as_the_commands_see(clean)


@pytest.mark.parametrize("command", [load_assignment, written_questions])
def test_a_damaged_source_is_named(tmp_path, command):
    course = course_in(tmp_path)
    course.notebooks("example")[0].write_text('{"cells": [')
    with pytest.raises(CourseError, match=r"example\.ipynb is cut short"):
        command(course, "example")


def test_garbled_cells_are_tidied(tmp_path):
    cells = [3, {"source": ["a", None, "b"], "metadata": {"nbgrader": []}}]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}))
    tidied = {"cell_type": "raw", "source": "ab", "metadata": {}}
    assert read_notebook(tmp_path / "a.ipynb")["cells"] == [tidied]


@pytest.mark.parametrize("source", materials.assignment_notebooks(), ids=lambda path: path.stem)
def test_an_assignment_is_placed_after_the_lessons_that_it_says_it_covers(source):
    opening = read_notebook(source)["cells"][0]["source"]
    covers = opening.partition("Covers lesson")[2].partition(".")[0]
    assert covers.endswith(f"{materials.LAST_LESSON[source.parent.name]:02}")
