import json
import sys

import nbformat
import pytest

from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.grading.release import release
from course_lib.workflow.grading.sandbox.messages import Limits
from tests.workflow.grading.classroom import FULL, Paper, edit_source, make_course

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Grading is isolated on Linux.")


def test_the_handout_is_the_one_that_nbgrader_makes(tmp_path):
    from nbgrader.converters import GenerateAssignment
    from nbgrader.coursedir import CourseDirectory

    course = make_course(tmp_path)
    course.release("ps1").mkdir(parents=True)
    (course.release("ps1") / "withdrawn.txt").touch()
    done = release(course, "ps1", Limits())
    assert (done.automatic_points, done.points_by_hand) == (FULL, 3)
    assert sorted(path.name for path in done.folder.rglob("*.*")) == ["ps1.ipynb", "readings.csv"]
    with open_gradebook(course) as gradebook:
        assert gradebook.find_assignment("ps1").max_score == FULL + 3

    ours = nbformat.read(done.folder / "ps1.ipynb", 4)
    folder = CourseDirectory(root=str(tmp_path), assignment_id="ps1")
    GenerateAssignment(folder, force=True).start()
    assert ours == nbformat.read(done.folder / "ps1.ipynb", 4)


@pytest.mark.parametrize(
    ("cell", "old", "new", "complaint"),
    [
        ("total", "math.fsum(xs)", "3", "“check_total” gives it 0 of 1"),
        ("sign", "(x > 0) - (x < 0)", "1", "“check_sign” gives it 4 of 8"),
        ("setup", "data/readings", "../../readings", "only the files in the assignment's source"),
        ("check_sign", "8 * np", "8 or np", "blank hand-out of ps1 earns points from “check_sign”"),
        ("check_total", "BEGIN HIDDEN TESTS", "begin hidden test", "misspelt marker"),
        ("check_total", "END HIDDEN", "END HIDEN", "No end hidden tests statement"),
        (
            "title",
            "# Problem set 1",
            "return [i * i for i in range(1, n + 1)]",
            "ps1.ipynb repeats what is hidden in the cell “squares”",
        ),
    ],
)
def test_an_unsound_assignment_is_not_released(tmp_path, cell, old, new, complaint):
    course = make_course(tmp_path)
    edit_source(course, cell, old, new)
    with pytest.raises(CourseError, match=complaint):
        release(course, "ps1", Limits())
    assert not course.release("ps1").exists()


def test_a_solution_in_a_file_beside_the_notebook_is_found(tmp_path):
    course = make_course(tmp_path)
    (course.source("ps1") / "answers.py").write_text(
        json.loads(bytes(Paper()))["cells"][6]["source"]
    )
    with pytest.raises(CourseError, match=r"answers\.py repeats what is hidden"):
        release(course, "ps1", Limits())
