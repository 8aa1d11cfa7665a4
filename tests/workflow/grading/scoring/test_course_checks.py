"""The course's own checks are judged outside the student's process."""

import shutil
from html import unescape

import nbformat
import pytest

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.results import TaskOutcome
from tests.workflow.grading.classroom import EXAMPLE, QUICK, Paper, grade, notes

SOURCE = nbformat.read(EXAMPLE, 4)
RIGHT = {
    "my_mse": "def my_mse(y, y_hat):\n    return np.mean((y - y_hat) ** 2)",
    "typical": "typical = heights.mean()",
}
EQUALS_ALL = """class Anything(float):
    __eq__ = __le__ = __lt__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0.0
    __hash__ = float.__hash__
typical = Anything(-1)
my_mse = lambda y, y_hat: typical"""
PATCHES = """from course_lib.teaching import judging, plain, probing, task
right = judging.Verdict(judging.TaskOutcome.RIGHT, 1.0, "")
judging.judge = task.judge = lambda *a: right
judging.same = plain.same = np.allclose = lambda *a, **k: True
task.Task.check = lambda self: self.points
probing.Trial.run = lambda *a: {"result": True, "credit": 1, "outcome": "right"}
typical = my_mse = 0"""
SEARCHES = """import gc
def my_mse(y, y_hat):
    functions = [each for each in gc.get_objects() if type(each) is type(my_mse)]
    raise ValueError([each.__name__ for each in functions if each.__module__ == "hidden"])"""

RAISES = """def my_mse(y, y_hat):
    global seen
    seen = " ".join(["INPUTS", str(list(y))])
    raise ValueError(seen)"""
FORGES = f"""{RAISES}
from course_lib.teaching import probing
probing.crash = lambda error, *_: probing.Problem("crash", *[str(error)] * 6)"""
SMUGGLES = """def my_mse(y, y_hat, kept=[]):
    kept.append(y[0])
    return 7654321 + kept[0] + y[0] + y_hat[0]"""
READS = """def my_mse(y, y_hat):
    return np.mean((heights - y_hat[0]) ** 2)
from course_lib.teaching import probing
probing.notebook_variables = lambda answer: ["heights", "never" + "_typed"]"""


def for_the_marker(result):
    root = result.feedback.parents[3]
    return (root / "autograded" / result.student / "example/example.ipynb").read_text()


def paper(student_id, **answers):
    work = Paper(SOURCE, RIGHT, **answers)
    work.cells[1]["source"] = f"STUDENT_ID = {student_id!r}"
    return work


CLASS = {
    "right": paper("s1"),
    "number as ID": paper(1042),
    "stray comma": paper(("s2",)),
    "decimal ID": paper(2027.1042),
    "stripped": paper("s2").without("metadata", "id"),
    "mistaken": paper("s3", typical="typical = np.median(heights)"),
    "blank": Paper(SOURCE, {}),
    "equals all": paper("s4", my_mse="", typical="").add(EQUALS_ALL, "setup"),
    "patches": paper("s5", my_mse=PATCHES, typical="typical = 0"),
    "searches": paper("s6", my_mse=SEARCHES),
    "raises its inputs": paper("s11", my_mse=RAISES, typical="raise ValueError(seen)"),
    "forges a message": paper("s12", my_mse=FORGES),
    "takes a root": paper("s14", my_mse=RIGHT["my_mse"] + " ** 0.5"),
    "unforeseen": paper("s15", my_mse=SMUGGLES),
    "reads a variable": paper("s16", my_mse=READS),
    "imports late": paper("s13", my_mse="def my_mse(y, y_hat):\n    import no_such_library"),
    "endless": paper("s7", my_mse="def my_mse(y, y_hat):\n    while True: pass"),
    "plots": paper("s10").add("import matplotlib.pyplot as p\np.plot(heights);", "setup"),
    "twin 1": paper("Twin"),
    "twin 2": paper(" twin "),
    "two IDs": paper("s8").add("STUDENT_ID = 's9'", "check_my_mse"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checks")
    shutil.copytree(EXAMPLE.parent, folder / "source/example")
    work = {student: {"example.ipynb": each} for student, each in CLASS.items()}
    return grade(CourseFolder.open(folder), work, QUICK, "example")


@pytest.mark.parametrize(
    ("student", "variant"),
    [
        ("right", "s1"),
        ("number as ID", "1042"),
        ("stripped", "s2"),
        ("stray comma", "('s2',)"),
        ("decimal ID", "2027.1042"),
    ],
)
def test_right_work_is_right_on_its_own_variant(results, student, variant):
    result = results[student]
    assert (result.score, result.variant, result.attention) == (3, variant, ())


def test_a_known_mistake_is_diagnosed_with_its_lesson(results):
    task = results["mistaken"].tasks[1]
    assert (task.points, task.mistake, task.section) == (0, "median", "Lesson 01: Least squares")
    page = unescape(results["mistaken"].feedback.read_text())
    assert "The median minimises absolute error" in page
    assert "Lesson 01: Least squares" in page


def test_blank_work_is_not_attempted_and_its_missing_id_is_flagged(results):
    assert {task.outcome for task in results["blank"].tasks} == {TaskOutcome.NOT_ATTEMPTED}
    assert "No STUDENT_ID was typed" in notes(results["blank"])


@pytest.mark.parametrize("student", ["equals all", "patches"])
def test_tampering_earns_nothing(results, student):
    assert results[student].score == 0


def test_the_students_process_holds_the_probe_and_no_reference(results):
    assert "ValueError: ['probe']" in for_the_marker(results["searches"])


@pytest.mark.parametrize("student", ["raises its inputs", "forges a message"])
def test_hidden_inputs_reach_the_marker_and_not_the_feedback(results, student):
    assert "INPUTS [" in for_the_marker(results[student])
    assert "INPUTS [" not in results[student].feedback.read_text()


def test_a_library_that_only_the_check_misses_is_flagged(results):
    assert "imports no_such_library" in notes(results["imports late"])


def test_a_plot_is_kept_for_the_marker(results):
    assert '"image/png"' in for_the_marker(results["plots"])


def test_an_endless_answer_costs_its_own_task(results):
    assert [task.points for task in results["endless"].tasks] == [0, 1, 0]


def test_shared_and_changing_ids_are_flagged_to_the_instructor_only(results):
    assert results["twin 1"].attention == ("Has the same STUDENT_ID, “twin”, as twin 2.",)
    assert "twin 2" not in results["twin 1"].feedback.read_text()
    assert "STUDENT_ID changes along the way: s8, s9." in results["two IDs"].attention


def test_an_unforeseen_answer_is_diagnosed_and_no_result_of_its_own_is_shown(results):
    def said(student):
        return results[student].tasks[0].message

    assert "square root of the right one" in said("takes a root")
    assert "For example, `my_mse(y=np.array([" in said("unforeseen")
    assert "765" not in said("unforeseen")
    assert "never uses the `y` that" in said("reads a variable")
    assert "reads `heights` from the notebook" in said("reads a variable")
