"""A learner's check of an assignment before it is handed in: intact, finished, passing."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.teaching.problems import LONGEST_MESSAGE
from course_lib.workflow.learner import unattended
from course_lib.workflow.learner.handouts import handout_behind, shipped_as
from course_lib.workflow.notebook.cells import (
    Cell,
    Notebook,
    checksum,
    grade_id,
    grading,
    is_answer,
    is_locked,
    is_test,
)
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import unanswered
from course_lib.workflow.notebook.student_id import typed_ids

SECONDS_PER_CELL = 60


@dataclass(frozen=True)
class SelfCheck:
    damage: list[str]
    unfinished: list[str]
    checks: dict[str, str | None]  # each visible check's complaint, if it has one
    is_public: bool

    @property
    def ready(self) -> bool:
        return not (self.damage or self.unfinished or any(self.checks.values()))


def check_assignment(path: Path, seconds_per_cell: int = SECONDS_PER_CELL) -> SelfCheck:
    """Inspect the saved file, and run a copy of it from top to bottom in a fresh kernel."""
    notebook = read_notebook(path)
    handout = handout_behind(notebook, path.name)
    blank = unanswered(notebook, handout)
    unfinished = [*_id_faults(notebook), *(f"`{name}` is not answered." for name in blank)]
    checks = _run_checks(notebook, blank, path.resolve().parent, seconds_per_cell)
    return SelfCheck(damage_in(notebook, handout), unfinished, checks, bool(shipped_as(notebook)))


def _id_faults(notebook: Notebook) -> list[str]:
    typed = typed_ids(notebook)
    if len(typed) > 1:
        return ["STUDENT_ID is set more than once. Set it in the first code cell alone."]
    if typed == {PLACEHOLDER_ID}:
        return ['Type your ID in the first code cell, as STUDENT_ID = "…".']
    return []


def damage_in(notebook: Notebook, handout: Notebook) -> list[str]:
    names = [name for cell in notebook["cells"] if (name := grade_id(cell))]
    expected = list(dict.fromkeys(name for cell in handout["cells"] if (name := grade_id(cell))))
    missing = [name for name in expected if name not in names]
    if not names:
        return ["Every cell has lost its grading marks, probably in another editor."]
    damage = [f"The cell `{name}` is missing." for name in missing]
    if typed_ids(handout) and not typed_ids(notebook):
        damage.append("The cell that sets STUDENT_ID is missing.")
    damage += [
        f"The cell `{name}` appears {count} times."
        for name, count in Counter(names).items()
        if count > 1
    ]
    for cell in notebook["cells"]:
        stamp = grading(cell)
        if stamp.get("cell_type", cell["cell_type"]) != cell["cell_type"]:
            damage.append(f"The cell `{grade_id(cell)}` must be a {stamp['cell_type']} cell.")
        elif is_locked(cell) and stamp.get("checksum", checksum(cell)) != checksum(cell):
            damage.append(f"The read-only cell `{grade_id(cell)}` was changed.")
    present = [name for name in dict.fromkeys(names) if name in expected]
    if present != [name for name in expected if name in names]:
        damage.append("Some cells were moved out of their order.")
    return damage


def _run_checks(
    notebook: Notebook, blank: list[str], folder: Path, seconds: int
) -> dict[str, str | None]:
    from jupyter_client.kernelspec import KernelSpecManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellTimeoutError, DeadKernelError
    from nbformat.v4 import new_code_cell, new_notebook

    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    runnable = new_notebook(cells=[new_code_cell(cell["source"]) for cell in cells])
    client = NotebookClient(
        runnable,
        kernel_name="python3",
        allow_errors=True,
        timeout=seconds,
        shutdown_kernel="immediate",
        extra_arguments=["--log-level=ERROR"],
    )
    # With no folders to search, the kernel is this installation's own Python.
    client.km = client.create_kernel_manager()
    client.km.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    client.owns_km = True
    started: list[Cell] = []
    client.on_cell_start = lambda cell, cell_index: started.append(cells[cell_index])
    stopped = {}
    try:
        client.execute(cwd=folder, env=os.environ | {unattended.VARIABLE: "validate"})
    except CellTimeoutError:
        stopped[_name(started.pop())] = f"It ran for over {seconds} seconds. Is a loop endless?"
    except DeadKernelError:
        stopped[_name(started.pop())] = "It shut Python down, so nothing after it could run."
    results = {}
    for cell, ran in zip(started, runnable.cells, strict=False):
        error = next((out for out in ran.outputs if out.output_type == "error"), None)
        if is_test(cell) or (error and error.ename != "NotImplementedError"):
            results[_name(cell)] = _complaint(error) if error else None
        elif error and is_answer(cell) and grade_id(cell) not in blank:
            results[_name(cell)] = "Delete the line `raise NotImplementedError()`."
    return results | stopped


def _name(cell: Cell) -> str:
    return grade_id(cell) or f"the cell that starts “{cell['source'].strip().splitlines()[0][:40]}”"


def _complaint(error: Cell) -> str:
    if error["ename"] in ("NotAttempted", "CheckFailed"):
        return str(error["evalue"])
    # The kernel sends an error's notes only as the entries that follow it in the traceback.
    said = f"{error['ename']}: {error['evalue']}"
    entries = [re.sub(r"\x1b\[[\d;]*m", "", entry) for entry in error["traceback"]]
    notes = entries[entries.index(said) + 1 :] if said in entries else []
    return "\n".join([said, *notes])[:LONGEST_MESSAGE]
