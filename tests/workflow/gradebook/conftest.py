import shutil
import sys

import pytest

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]  # Grading is isolated on Linux.


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    from tests.workflow.gradebook import small_course as small
    from tests.workflow.grading.classroom import grade, make_course

    course = make_course(tmp_path_factory.mktemp("small"), small.source(strict=True))
    small.hand_out(course)
    dated = {"ps1.ipynb": small.paper(why="Of a."), "timestamp.txt": b"2030-01-01 08:00:00 -0500"}
    grade(course, {"a": dated, "b": small.paper("half", why="Of b.")})
    small.in_formgrader(course, "b", "why", mark=3)
    return course


@pytest.fixture
def course(graded_once, tmp_path, monkeypatch):
    """Student a has 10 and awaits marking. Student b failed `check_size`, and has 8 + 3."""
    monkeypatch.chdir(folder := shutil.copytree(graded_once.root, tmp_path / "course"))
    return type(graded_once).open(folder)
