import json
import sys

import nbformat
import pytest

from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.grading.release import release
from course_lib.workflow.grading.sandbox.messages import Limits
from course_lib.workflow.reports.release_summary import release_summary
from tests.workflow.grading.classroom import EXAMPLE, FULL, Paper, edit_source, make_course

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
            r"cell 1 \(“title”\), line 1, repeats .* “squares”: return \[i \* i",
        ),
        ("title", "set 1", "\nTry `return [i*i for i in range(1, n+1)]`.", "line 2, repeats"),
        ("setup", "as np", "as np\n# return int(math.fsum(squares(n)))", "--allow-repeats"),
        ("title", "set 1", "\n**Rubric.** One point for each.", "line 2, shows the rubric"),
        ("why", "It", "BEGIN SOLUTION\nIt\nEND SOLUTION\nRubric: it", "shows the rubric"),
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
    with pytest.raises(CourseError, match=r"answers\.py, line 2, repeats what is hidden"):
        release(course, "ps1", Limits())


def test_a_repeat_can_be_allowed_and_is_still_named(tmp_path):
    course = make_course(tmp_path)
    edit_source(course, "title", "# Problem set 1", "## Rubric\nreturn int(math.fsum(squares(n)))")
    (repeat,) = release(course, "ps1", Limits(), allow_repeats=True).repeats
    assert "“sum_of_squares”" in repeat


def test_each_known_mistake_is_shown_with_its_credit(tmp_path):
    done = release(make_course(tmp_path, nbformat.read(EXAMPLE, 4)), "ps1", Limits())
    assert len(done.mistakes) == EXAMPLE.read_text().count("Mistake(")
    assert not any(mistake.taken_for for mistake in done.mistakes)
    # On one row the sum is the mean, which earns half.
    assert "  summed earns 1 of 2. This is the sum; MSE is the mean." in release_summary(done)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("points=1", "points=3", "points=3, but its cell is worth 1"),
        ("np.median(", "np.medain(", "`median`, that raises AttributeError"),
        ("Least squares", "Leest squares", "does not exist. Is it “Lesson 01: Least squares”"),
        ("Lesson 01", "Lesson 91", "does not exist"),
        ("exponential", "exponental", "fails to run: AttributeError"),
    ],
)
def test_a_broken_check_is_not_released(tmp_path, old, new, complaint):
    course = make_course(tmp_path, nbformat.read(EXAMPLE, 4))
    edit_source(course, "check_typical", old, new)
    with pytest.raises(CourseError, match=f"“check_typical” .*{complaint}"):
        release(course, "ps1", Limits())
