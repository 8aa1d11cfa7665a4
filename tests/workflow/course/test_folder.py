import sys

import pytest

from course_lib.workflow.course.folder import SEED_FILE, CourseFolder
from course_lib.workflow.errors import CourseError
from tests.workflow.grading.classroom import hand_in, make_course


def test_paths_are_nbgraders(tmp_path):
    from nbgrader.coursedir import CourseDirectory

    config = (
        "c.CourseDirectory.directory_structure = '{nbgrader_step}/{assignment_id}/{student_id}'\n"
        "c.CourseDirectory.submitted_directory = 'in[box]'\n"
        "c.CourseDirectory.student_id_exclude = 'staff'\n"
    )
    course = make_course(tmp_path, config=config)
    theirs = CourseDirectory(config=course.config, root=str(tmp_path))
    assert str(course.submitted("a", "ps1")) == theirs.format_path("in[box]", "a", "ps1")
    assert course.db_url == theirs.db_url
    for student in ("b", "a", "staff"):
        hand_in(course, student, {})
    assert (course.assignments(), course.students("ps1")) == (["ps1"], ["a", "b"])


def test_the_root_can_be_elsewhere(tmp_path):
    make_course(tmp_path / "course")
    (tmp_path / "nbgrader_config.py").write_text("c.CourseDirectory.root = 'course'")
    assert CourseFolder.open(tmp_path).root == tmp_path / "course"


@pytest.mark.parametrize("inside", ["source/ps1", "submitted/s1/ps1"])
def test_the_course_is_found_from_inside_and_a_students_configuration_never_runs(tmp_path, inside):
    hand_in(make_course(tmp_path), "s1", {"nbgrader_config.py": b"1 / 0"})
    assert CourseFolder.open(tmp_path / inside).root == tmp_path


def test_a_course_inside_another_is_its_own(tmp_path):
    make_course(tmp_path)
    inner = make_course(tmp_path / "inner")
    assert CourseFolder.open(inner.source("ps1")).root == tmp_path / "inner"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no sticky folders.")
def test_a_folder_that_anyone_can_add_to_is_not_searched(tmp_path):
    make_course(tmp_path)
    tmp_path.chmod(0o1777)
    with pytest.raises(CourseError, match="not a course folder"):
        CourseFolder.open(tmp_path / "source")


def test_the_seed_is_made_once_and_a_damaged_one_is_not_replaced(tmp_path):
    course, other = make_course(tmp_path / "a"), make_course(tmp_path / "b")
    assert course.seed() == course.seed() != other.seed()
    (course.root / SEED_FILE).write_text("")
    with pytest.raises(CourseError, match="Restore it"):
        course.seed()


def test_mistakes_are_named(tmp_path):
    with pytest.raises(CourseError, match="not a course folder"):
        CourseFolder.open(tmp_path)
    with pytest.raises(CourseError, match=r"no assignment called '\.\./x'\. Choose from: ps1"):
        make_course(tmp_path).require("../x")
    (tmp_path / "nbgrader_config.py").write_text("1 / 0")
    with pytest.raises(CourseError, match="failed to run: ZeroDivisionError"):
        CourseFolder.open(tmp_path)
