"""From the built site alone to a running lesson, in a Python like Colab's."""

import json
import re
import sys
import zipfile
from urllib.request import urlopen

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.learner.score import score_report
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout
from course_lib.workflow.site import contents, package
from course_lib.workflow.site.downloads import Downloads, site_address
from tests.commands import run
from tests.workflow.site.built import ADDRESS, parsed, serving

LIKE_COLAB = "ipython==7.34.0 ipykernel==6.17.1 numpy==2.0.2 pandas==2.2.3 matplotlib==3.10.0 "
LIKE_COLAB += "scikit-learn==1.6.1 pip"
A1 = "assignments/a1_fit_and_prediction.ipynb"


def test_a_downloaded_lesson_and_assignment_run_beside_older_libraries(site, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = tmp_path / "env/bin/python"
    run("uv", "venv", "--python", sys.executable, tmp_path / "env")
    run("uv", "pip", "install", "--python", python, *LIKE_COLAB.split())
    run(python, "-m", "ipykernel", "install", "--prefix", tmp_path, "--name", "like-colab")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "share/jupyter"))

    def installed():
        return set(run("uv", "pip", "freeze", "--quiet", "--python", python).splitlines())

    def outputs_of(notebook):
        where = {"metadata": {"path": tmp_path}}
        NotebookClient(notebook, kernel_name="like-colab", resources=where).execute()
        return [output for cell in notebook.cells for output in cell.get("outputs", [])]

    before = installed()
    with serving(site) as here:

        def download(path):
            with urlopen(here + path) as reply:
                return nbformat.reads(reply.read().decode().replace(ADDRESS, here), 4)

        lesson, handout = download(contents.lessons()[2].download), download(A1)
        assert any("image/png" in output.get("data", {}) for output in outputs_of(lesson))
    assert before < installed()
    assert not any(line.startswith("nbgrader") for line in installed())

    # The site has gone, so a second install would fail.
    nbformat.write(handout, tmp_path / "mine.ipynb")
    handout.cells[5:] = [new_code_cell("cl.score_notebook('mine.ipynb')")]
    said = str(outputs_of(handout))
    assert "The first three flats" in said
    assert "Automatic points: 0 of 15" in said
    assert "ERROR" not in said


def test_the_install_page_gives_the_command_for_this_sites_wheel(site):
    command = parsed(site / "docs/install.html").select_one("article pre").get_text().strip()
    assert command == f"python -m pip install {ADDRESS}{package.WHEEL}"
    assert zipfile.is_zipfile(site / package.WHEEL)


@pytest.mark.parametrize("source", materials.assignment_notebooks(), ids=lambda path: path.stem[:2])
def test_a_handout_is_the_workspaces_with_one_more_cell(site, source):
    download = nbformat.read(site / "assignments" / source.name, 4)
    nbformat.validate(download)
    assert ADDRESS + package.WHEEL in download.cells.pop(1).source
    assert download == make_handout(read_notebook(source))


def test_the_set_up_cell_is_no_fault_in_scoring(site, tmp_path):
    report = score_report(read_notebook(site / A1), tmp_path / "mine.ipynb")
    assert "Automatic points: 0 of 15" in report
    assert "course repair" not in report


def test_without_an_address_notebooks_are_left_as_they_are():
    [lesson] = contents.lessons()[:1]
    downloads = Downloads([lesson], "")
    assert b"%pip" not in downloads.files[lesson.download] + downloads.files[A1]
    assert "data-own-address" in downloads.with_command("SITE/PACKAGE.whl")


def test_an_instructors_own_tasks_are_not_published(tmp_path, monkeypatch):
    shipped = materials.assignment_notebooks()[0]
    for name in (shipped.stem, "a8_mine"):
        notebook = read_notebook(shipped)
        notebook["cells"][-1]["source"] += "\nMy secret answer."
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.ipynb").write_text(json.dumps(notebook))
    monkeypatch.setattr(materials, "ASSIGNMENT_SOURCES", tmp_path)
    [(name, source)] = package.public_sources().items()
    assert name == shipped.stem
    assert b"My secret" not in source


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("https://example.org", "https://example.org/"),
        (" http://localhost:8000/a/b// ", "http://localhost:8000/a/b/"),
        ("https://example.org/my%20course/", "https://example.org/my%20course/"),
        ("https://example.org/$x;{y}'é", "https://example.org/%24x%3B%7By%7D%27%C3%A9/"),
    ],
)
def test_an_address_is_tidied(typed, read):
    assert site_address(typed) == read


@pytest.mark.parametrize(
    "typed",
    ["", "example.org", "file:///site", "https://a.org/?b", "https://me:pw@a.org", "https://a b"],
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(CourseError, match=re.escape(f"“{typed}”")):
        site_address(typed)
