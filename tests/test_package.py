"""The wheel, built beside private files and used away from the checkout."""

import io
import shutil
import sys
import zipfile

import nbformat
import pytest

from course_lib.workflow import materials
from course_lib.workflow.site import package
from tests.commands import run

PRIVATE = [
    "assignments/gradebook.db",
    "assignments/submitted/synthetic-1/a1/a1.ipynb",
    "assignments/feedback/synthetic-1/a1/a1.html",
    "assignments/source/a1/.ipynb_checkpoints/a1-checkpoint.ipynb",
    "workspace/notebooks/03_overfitting.ipynb",
    "grades.csv",
]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    checkout = tmp_path_factory.mktemp("checkout")
    for folder in ("course_lib", "notebooks", "assignments/source", "assignments/earlier", "docs"):
        shutil.copytree(materials.ROOT / folder, checkout / folder)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(materials.ROOT / name, checkout)
    for name in PRIVATE:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text("private work")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=checkout)
    with zipfile.ZipFile(next(checkout.glob("dist/*.whl"))) as built:
        yield built


def test_the_wheel_holds_no_student_data(wheel):
    assert [name for name in wheel.namelist() if wheel.read(name) == b"private work"] == []
    assert all(name.startswith(("course_lib/", "will_it_predict-")) for name in wheel.namelist())


def test_the_wheel_makes_a_whole_workspace_away_from_the_checkout(wheel, tmp_path):
    wheel.extractall(tmp_path / "installed")
    script = (
        "import pathlib, course_lib; from course_lib.workflow import materials;"
        "from course_lib.workflow.learner import workspace;"
        "workspace.top_up(pathlib.Path('work'));"
        "print(materials.ROOT, len(course_lib.load('auto')))"
    )
    printed = run(
        sys.executable, "-c", script, cwd=tmp_path, PYTHONPATH=str(tmp_path / "installed")
    )
    assert printed.strip() == f"{tmp_path / 'installed/course_lib/materials'} 392"
    made = {path.name for path in (tmp_path / "work").rglob("*.ipynb")}
    assert made == {p.name for p in materials.lesson_notebooks() + materials.assignment_notebooks()}


def test_the_site_packs_the_same_wheel_from_a_checkout_and_from_an_installation(wheel, tmp_path):
    wheel.extractall(tmp_path / "installed")
    script = (
        "from course_lib.workflow.site import package as p;"
        "open(p.WHEEL, 'wb').write(p.wheel(p.public_sources()))"
    )
    run(sys.executable, "-c", script, cwd=tmp_path, PYTHONPATH=str(tmp_path / "installed"))
    from_checkout = io.BytesIO(package.wheel(package.public_sources()))
    for file in (from_checkout, tmp_path / package.WHEEL):
        with zipfile.ZipFile(file) as packed:
            assert sorted(packed.namelist()) == sorted(wheel.namelist())
            for name in filter(lambda name: name.startswith("course_lib/"), wheel.namelist()):
                read = nbformat.reads if name.endswith(".ipynb") else lambda content, _: content
                assert read(packed.read(name), 4) == read(wheel.read(name), 4), name
