"""A learner's workspace is never overwritten, so its notebooks must run on every later library.

In the stored one, lesson 00 is done, 01 is begun, a1 is filled in and a2 is begun.
"""

import ast
import json
import re
from pathlib import Path

import pytest

from tests.cli.running import course
from tests.stored.archive import ASSIGNMENTS, unpack

LESSONS = [f"{number:02}" for number in range(18)]
DONE = dict.fromkeys([*LESSONS, *(name[:2] for name in ASSIGNMENTS)], 0)
DONE |= {"00": 3, "01": 2, "a1": 8, "a2": 2}


@pytest.fixture
def workspace(tmp_path):
    return unpack("workspace", tmp_path) / "workspace"


def code_cells(path):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def run_cell(source, names):
    """As a kernel does, showing the value of a last expression."""
    cell = ast.parse(source)
    last = cell.body.pop() if cell.body and isinstance(cell.body[-1], ast.Expr) else None
    exec(compile(cell, "<cell>", "exec"), names)
    if last:
        repr(eval(compile(ast.Expression(last.value), "<cell>", "eval"), names))


def done(workspace):
    """How many exercises or answers `course progress` counts, by lesson or assignment."""
    counts = re.findall(r"\b(\d\d|a\d)_\w+ +(\d+) of \d+", course("progress", workspace))
    return {step: int(count) for step, count in counts if step in DONE}


def test_progress_is_as_the_learner_left_it(workspace):
    assert done(workspace) == DONE
    assert "not yet right: tools" in course("progress", workspace)


def test_the_workspace_is_found_from_inside_and_its_record_is_kept(workspace, monkeypatch):
    monkeypatch.chdir(workspace / "notebooks")
    record = (workspace / ".progress.jsonl").read_bytes()
    assert re.search(r"00_\w+ +3 of", course("progress"))
    assert (workspace / ".progress.jsonl").read_bytes().startswith(record)


def test_the_filled_in_assignment_is_ready_to_hand_in(workspace):
    file = workspace / "assignments/a1_fit_and_prediction/a1_fit_and_prediction.ipynb"
    assert "Ready to hand in" in course("check", file)


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_runs_and_judges_as_it_did(number, workspace, blank_figures, monkeypatch, capsys):
    monkeypatch.chdir(workspace / "notebooks")
    answers = json.loads((workspace.parent / "answers.json").read_bytes())[number]
    [notebook] = Path().glob(f"{number}_*.ipynb")
    names, verdicts = {"__name__": "__main__"}, {}

    def verdict(name, answer):
        capsys.readouterr()
        run_cell(f"{answer}\nlesson.check({name!r})", dict(names))
        return re.search("Right|Not yet|Not attempted|$", capsys.readouterr().out)[0]

    for cell in code_cells(notebook):
        run_cell(cell, names)
        for name in re.findall(r'^lesson\.check\("(\w+)"\)', cell, re.MULTILINE):
            verdicts[name] = [verdict(name, answers[name][kind]) for kind in ("wrong", "right")]
            run_cell(f"lesson.hint({name!r}); lesson.solution({name!r})", names)

    assert verdicts == {name: ["Not yet", "Right"] for name in answers}
    assert done(workspace) == DONE | {number: len(answers)}


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_hand_out_passes_its_visible_checks_once_solved(
    name, workspace, blank_figures, monkeypatch, capsys
):
    source = unpack("course", workspace.parent) / f"course/source/{name}/{name}.ipynb"
    monkeypatch.chdir(workspace / "assignments" / name)
    names, checks = {"__name__": "__main__"}, 0
    for cell, solved in zip(code_cells(Path(f"{name}.ipynb")), code_cells(source), strict=True):
        # A visible check that fails raises an error.
        run_cell(solved if "BEGIN SOLUTION" in solved else cell, names)
        checks += cell.endswith("task.check()")
    assert len(re.findall(r"^(?:\{'text/plain': .)?Ready", capsys.readouterr().out, re.M)) == checks
    assert checks >= 4
