"""How long a person waits for an import, a command, a lesson, an explorer or a check."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from timeit import repeat
from types import FunctionType
from typing import Any

import nbformat
import psutil
from nbclient import NotebookClient
from nbformat import NotebookNode

from course_lib.teaching.judging import check
from course_lib.teaching.lessons import content
from course_lib.workflow import materials
from course_lib.workflow.files import write_atomically
from course_lib.workflow.notebook.cells import Notebook, is_answer
from course_lib.workflow.notebook.files import notebook_bytes, read_notebook
from course_lib.workflow.notebook.handout import make_handout
from course_lib.workflow.notebook.regions import without_markers
from speed.markdown import duration, table, times
from speed.samples import unforeseen

# Python keeps what it compiles, as it does for most people.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}


def commands() -> str:
    """Each command doing real work, on a3. The instructor's class is synthetic."""
    name, rows = "a3_cross_validation", []
    with TemporaryDirectory() as home:

        def time(label: str, *command: str, folder: str = "", until: str = "", runs: int = 2):
            run = partial(seconds_until, [sys.executable, *command], Path(home, folder), until)
            seconds = min(run() for _ in range(runs))
            rows.append([label, duration(seconds)])
            return seconds

        def course(line: str, note: str = "", **options: Any) -> float:
            label = f"`course {line.split()[0]}`{note}"
            return time(label, "-m", "course_lib.cli", *line.split(), **options)

        time("`import course_lib`", "-c", "import course_lib")
        course("start --no-browser", ", until JupyterLab listens", until="http")
        course("progress")
        course(f"check workspace/assignments/{name}/{name}.ipynb", until="Not ready", runs=1)
        solved = read_notebook(materials.ASSIGNMENT_SOURCES / name / f"{name}.ipynb")
        write_atomically(Path(home, f"{name}.ipynb"), notebook_bytes(_filled_in(solved)))
        course(f"score {name}.ipynb", runs=1)
        longer = _filled_in(solved)
        answers = [cell for cell in longer["cells"] if is_answer(cell)]
        drafts = [{**cell, "metadata": {}} for cell in answers]
        copies = 9 * len(longer["cells"]) // len(drafts)
        longer["cells"] += [{**cell, "id": f"draft-{n}"} for n, cell in enumerate(drafts * copies)]
        write_atomically(Path(home, f"{name}.ipynb"), notebook_bytes(longer))
        course(f"score {name}.ipynb", ", ten times the cells", runs=1)
        course("init empty", runs=1)
        for size in (30, 300):
            course(f"init class{size} --sample-class {size}", f", sample class of {size}", runs=1)
        course = partial(course, folder="class30")
        course(f"release {name}", runs=1)
        course(f"grade {name}", ", class of 30", runs=1)
        idle = {
            "`course grade`, nothing changed": course(f"grade {name}", ", nothing changed"),
            "`course export`": course(f"export {name} --out grades.csv"),
        }
        stock = time("`nbgrader export`", "-m", "nbgrader", "export", folder="class30")
    for row in rows:
        row.append(times(stock / idle[row[0]]) if row[0] in idle else "")
    return table(["In a new process", "Time", "Speed-up on `nbgrader export`"], rows)


def _filled_in(source: Notebook) -> Notebook:
    work = make_handout(source)
    for cell, solved in zip(work["cells"], source["cells"], strict=True):
        if is_answer(cell) and cell["cell_type"] == "code":
            cell["source"] = without_markers(solved["source"])
    return work


def site() -> str:
    with TemporaryDirectory() as home:
        seconds = seconds_until(
            [sys.executable, "-m", "course_lib.cli", "site", "site"], Path(home)
        )
    return table(["In a new process", "Time"], [["`course site`", duration(seconds)]])


def seconds_until(
    command: Sequence[str | Path], folder: Path, until: str = "", **variables: str
) -> float:
    """Run a command until it succeeds, or until it prints `until`."""
    started = perf_counter()
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with psutil.Popen(command, env=ENVIRONMENT | variables, cwd=folder, **streams) as run:
        seen = any(until and until in line for line in run.stdout)
        if not (seen if until else run.wait() == 0):
            raise SystemExit(f"This failed: {' '.join(map(str, command))}")
        seconds = perf_counter() - started
        with suppress(psutil.NoSuchProcess):
            for process in (*run.children(recursive=True), run):
                process.terminate()
    return seconds


def lessons() -> str:
    header = ["Lesson", "Run all", "Slowest explorer", "Slowest other cell", "Slowest check"]
    return table(header, map(_lesson_row, materials.lesson_notebooks()))


def _lesson_row(path: Path) -> list[str]:
    notebook, started = nbformat.read(path, 4), perf_counter()
    with TemporaryDirectory() as folder:
        client = NotebookClient(notebook, kernel_name="python3")
        client.execute(cwd=folder, env=ENVIRONMENT, stderr=subprocess.DEVNULL)
    whole = perf_counter() - started
    cells = [cell for cell in notebook.cells if "execution" in cell.metadata]
    explorers = [_seconds(cell) for cell in cells if "wip-explorer" in str(cell.outputs)]
    others = [_seconds(cell) for cell in cells if "wip-explorer" not in str(cell.outputs)]
    # An unforeseen wrong answer is the slow case: every diagnosis is tried on it.
    checks = [
        repeat(partial(check, exercise, unforeseen(exercise.reference)), number=1, repeat=1)[0]
        for exercise in content(int(path.name[:2])).EXERCISES
        if exercise.probe and isinstance(exercise.reference, FunctionType)
    ]
    slowest = (duration(max(each)) if each else "none" for each in (explorers, others, checks))
    return [path.stem, duration(whole), *slowest]


def _seconds(cell: NotebookNode) -> float:
    stamps = cell.metadata.execution
    start, end = (datetime.fromisoformat(stamps[f"iopub.status.{s}"]) for s in ("busy", "idle"))
    return (end - start).total_seconds()
