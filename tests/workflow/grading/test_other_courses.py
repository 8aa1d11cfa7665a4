"""What other authors' tests and students' notebooks do, with stock nbgrader as the oracle."""

import shutil
import sys
from contextlib import chdir

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.grading.release import release
from course_lib.workflow.grading.sandbox.messages import Limits
from tests.commands import environment
from tests.workflow.grading.classroom import (
    FULL,
    RIGHT,
    Paper,
    answer,
    check,
    grade,
    hand_in,
    labelled,
    make_course,
    notebook_of,
    notes,
    scores,
)
from tests.workflow.grading.test_with_nbgrader import grades_of, nbgrader_api, succeeded

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Grading is isolated on Linux.")

CONFIG = """
c.Autograde.exclude_overwriting = {"ps1": ["work.py"]}
c.IgnorePattern.enabled, c.IgnorePattern.pattern = True, "^progress"
c.ClearOutput.enabled = False
from nbgrader.converters import GenerateAssignment
steps = GenerateAssignment.preprocessors.default()
c.GenerateAssignment.preprocessors = [*steps, "nbconvert.preprocessors.RegexRemovePreprocessor"]
c.RegexRemovePreprocessor.enabled, c.RegexRemovePreprocessor.patterns = True, ["# Note to self"]
c.ClearSolutions.code_stub = {"python": "# begin solution\\nraise NotImplementedError"}
"""
SETUP = """import io, logging, sys, traceback, unittest, warnings
import checker
def complain(): print("wrong", file=sys.stderr)"""
REPORTS = {
    "locked_helper": "complain()",
    "open_helper": "grumble()",
    "module": "checker.object_to()",
    "logging": "logging.error('wrong')",
    "logger": "logging.getLogger('marks').warning('wrong')",
    "warn": "warnings.warn('wrong')",
    "traceback": "try: 1 / 0\n    except Exception: traceback.print_exc()",
    "shown_error": "try: 1 / 0\n    except Exception: get_ipython().showtraceback()",
    "unittest": "unittest.TextTestRunner().run(unittest.TestSuite())",
    "bash": "get_ipython().run_cell_magic('bash', '', 'echo wrong >&2')",
}
HARMLESS = {
    "autosave": "%autosave 60",
    "front_end": "%clear\n%config InlineBackend.figure_format = 'retina'",
    "user": "import getpass; getpass.getuser()\nimport os, pwd; pwd.getpwuid(os.getuid())",
    "fileno": "import faulthandler; faulthandler.enable(); sys.stdout.fileno()",
    "child": "import subprocess; subprocess.run(['echo'], stdout=sys.stdout)",
    "cd": "%cd .\n%pushd .\n%popd",
    "store": "kept = 1\n%store kept\n%store -d kept",
    "history": "%history -l 1\nIn[1], Out",
    "pool": "import multiprocessing as mp\nwith mp.Pool(2) as p: assert p.map(abs, [-1]) == [1]",
    "shared": "import multiprocessing; multiprocessing.Value('i', 0)",
    "futures": "from concurrent.futures import ProcessPoolExecutor as P\n"
    "with P(2) as p: assert p.submit(abs, -1).result() == 1",
}
SOURCE = notebook_of(
    labelled(new_code_cell(SETUP), "setup"),
    new_code_cell("def grumble(): sys.stderr.write('wrong')", id="open"),
    new_code_cell("# Note to self", id="note"),
    answer("double", "def double(x):", "return x + x"),
    check("reads_answer", 1, "assert 'x + x' in In[-2]"),
    check("reads_file", 1, "text = open('ps1.ipynb').read()\nassert text.count('x + ' 'x') > 1"),
    *(check(name, 1, f"if double(2) != 4:\n    {code}") for name, code in REPORTS.items()),
    check("ignored", 1, "print('progress', file=sys.stderr)\nassert double(1)"),
    check("repeats", 1, "assert double(123456789) == 246913578"),
    check("repeated", 1, "# Hidden tests", "assert double(123456789) == 246913578"),
    labelled(new_code_cell("real, sys.stdout = sys.stdout, io.StringIO()"), "listen"),
    answer("greet", "", "print('hello')"),
    check("heard", 1, "said, sys.stdout = sys.stdout, real\nassert 'hello' in said.getvalue()"),
    check("in_a_file", 5, "from work import triple\nassert triple(2) == 6"),
    *(
        cell
        for name in HARMLESS
        for cell in (answer(name, "", f"{name}_ = 1"), check(f"after_{name}", 1, f"{name}_"))
    ),
)
SOURCE.cells[0].outputs = [nbformat.v4.new_output("stream", text="an example")]
ANSWERS = {"greet": "print('hello')"} | {k: f"{code}\n{k}_ = 1" for k, code in HARMLESS.items()}
WORK = b"def triple(x): return 3 * x"
NOISE = "warnings.warn('hm'); logging.error('hm'); print(1, file=sys.stderr); grumble()"


def paper(double, answers=ANSWERS):
    work = Paper(SOURCE, answers, double=f"def double(x):\n    {double}")
    return {"ps1.ipynb": work.delete("note")}


CLASS = {
    "right": paper("return x + x") | {"work.py": WORK},
    "wrong": paper("return 5", {"greet": "print('bye')"}),
}
NOISY = paper(f"{NOISE}; return x + x") | {
    "work.py": b"import sys\ndef triple(x): sys.stderr.write('hm'); return 3 * x"
}


def course_with(folder, work):
    course = make_course(folder, SOURCE, CONFIG)
    (course.source("ps1") / "work.py").write_bytes(work)
    (course.source("ps1") / "checker.py").write_text(
        "import sys\ndef object_to(): sys.stderr.write('wrong')"
    )
    return course


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    stock = course_with(tmp_path_factory.mktemp("stock"), b"# Write triple here.")
    for student, work in CLASS.items():
        hand_in(stock, student, work)
    ours = CourseFolder.open(shutil.copytree(stock.root, tmp_path_factory.mktemp("ours") / "c"))
    with chdir(stock.root), pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", environment()["PATH"])  # nbgrader runs alembic as a command.
        patch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
        patch.delenv("PYTEST_CURRENT_TEST")  # With it, a kernel's stdout has no fileno().
        succeeded(nbgrader_api(stock).generate_assignment("ps1"))
        for student in CLASS:
            succeeded(nbgrader_api(stock).autograde("ps1", student))
    return stock, ours, release(ours, "ps1", Limits()), grade(ours, {"noisy": NOISY})


def test_the_handout_is_nbgraders_and_a_task_in_a_stub_is_named(courses):
    stock, _, done, _ = courses
    ours, theirs = (nbformat.read(f / "ps1.ipynb", 4) for f in (done.folder, stock.release("ps1")))
    assert ours == theirs
    assert ours.cells[0].outputs
    assert done.unproved == {"in_a_file": 5}


@pytest.mark.parametrize("student", CLASS)
def test_every_cell_gets_nbgraders_score(courses, student):
    stock, ours, *_ = courses
    assert grades_of(ours, student) == grades_of(stock, student)


def test_a_students_own_noise_costs_nothing(courses):
    *_, done, results = courses
    full = done.automatic_points
    assert scores(results) == {"right": full, "noisy": full, "wrong": 1}


def test_the_instructors_copy_never_stands_in_for_a_file_that_students_write(tmp_path):
    course = course_with(tmp_path, WORK)
    for work in (CLASS["wrong"], {"ps1.ipynb": b""}):  # The second falls back on the first.
        result = grade(course, {"a": work})["a"]
        assert result.score == 1
        assert "install" not in notes(result)
    assert "graded without: work.py" in notes(grade(course, {"b": CLASS["wrong"]})["b"])


def test_a_correction_below_the_test_is_flagged_and_an_experiment_is_not(tmp_path):
    results = grade(
        make_course(tmp_path),
        {
            "function": Paper(total="total = len").add(RIGHT["total"], "check_total"),
            "value": Paper(typical="typical = 0").add(RIGHT["typical"], "why"),
            "experiment": Paper().add("total = len", "check_total"),
        },
    )
    assert scores(results) == {"function": FULL - 1, "value": FULL - 4, "experiment": FULL}
    assert "`total` is defined again below" in results["function"].attention[0]
    assert "is defined again below" in results["value"].feedback.read_text()
    assert not notes(results["experiment"])


def test_the_file_and_history_that_students_code_can_read_hold_no_hidden_test(tmp_path):
    reads = "text = open('ps1.ipynb').read() + str(In)\nassert '902' '10' not in text"
    paper = Paper(typical=f"{reads}\n{RIGHT['typical']}")
    assert grade(make_course(tmp_path), {"a": paper})["a"].score == FULL
