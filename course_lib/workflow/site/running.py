"""Running the lessons, because a stored notebook holds only one frame of each explorer.

A worker runs one lesson after another in an IPython shell, and so imports the libraries once.
"""

import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from threadpoolctl import threadpool_limits

from course_lib.teaching.page import variables
from course_lib.teaching.progress_log import LOG_NAME
from course_lib.workflow.errors import CourseError
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.shell import Shell


def run_lesson(source: Path, scratch: Path) -> list[dict[str, Any]]:
    """The lesson's cells, with each output as a dict by MIME type. For a worker process.

    A cell that checks an answer also gets the `variables` that it found, packed for a browser.
    """
    shell = _shell(scratch)
    shell.reset()
    folder = Path(tempfile.mkdtemp(dir=scratch))
    # Checks are recorded in the nearest log, which must not be a learner's.
    (folder / LOG_NAME).touch()
    cells: list[dict[str, Any]] = read_notebook(source)["cells"]
    with chdir(folder), matplotlib.rc_context(), threadpool_limits(1):
        for number, cell in enumerate(cells, start=1):
            if cell["cell_type"] != "code":
                continue
            if "lesson.check(" in cell["source"]:
                cell["variables"] = variables.pack(_lessons_own(shell))
            result = shell.execute(cell["source"])
            if error := result.error_before_exec or result.error_in_exec:
                raise CourseError(f"Cell {number} of {source.name} fails with {error!r}.")
            cell["outputs"] = [
                output["data"] if "data" in output else {"text/plain": output["text"]}
                for output in shell.outputs.items
                if output.get("name") == "stdout" or "data" in output
            ]
    return cells


def _lessons_own(shell: Shell) -> dict[str, Any]:
    theirs = {"lesson", *shell.user_ns_hidden}
    return {name: each for name, each in shell.user_ns.items() if name not in theirs}


@cache
def _shell(scratch: Path) -> Shell:
    matplotlib.use("agg")
    return Shell.create(ipython_dir=tempfile.mkdtemp(dir=scratch))
