"""Running the lessons, because a stored notebook holds only one frame of each explorer.

A worker runs one lesson after another in an IPython shell, and so imports the libraries once.
"""

import io
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from threadpoolctl import threadpool_limits
from traitlets.config import Config

from course_lib.teaching.progress_log import LOG_NAME
from course_lib.workflow.errors import CourseError
from course_lib.workflow.learner.workspace import read_source

Output = dict[str, str]  # one thing shown, by MIME type


class _Screen(io.StringIO):
    """What a cell has printed and displayed, in order."""

    def __init__(self) -> None:
        super().__init__()
        self._outputs: list[Output] = []

    def show(self, output: Output) -> None:
        self._outputs = [*self.take(), output]

    def take(self) -> list[Output]:
        outputs, printed = self._outputs, self.getvalue()
        self._outputs = []
        self.seek(0)
        self.truncate()
        return [*outputs, {"text/plain": printed}] if printed else outputs


_SCREEN = _Screen()


class _Displays(DisplayPublisher):
    def publish(self, data: Output, *_: Any, **__: Any) -> None:
        _SCREEN.show(data)


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        """A page has no `Out[1]:`."""

    def write_format_data(self, format_dict: Output, md_dict: Any = None) -> None:
        _SCREEN.show(format_dict)


def run_lesson(source: Path, scratch: Path) -> list[dict[str, Any]]:
    """The lesson's cells, each with a list of `Output` if it is code. For a worker process."""
    shell = _shell(scratch)
    shell.reset()
    folder = Path(tempfile.mkdtemp(dir=scratch))
    # Checks are recorded in the nearest log, which must not be a learner's.
    (folder / LOG_NAME).touch()
    cells: list[dict[str, Any]] = read_source(source)["cells"]
    with chdir(folder), matplotlib.rc_context(), threadpool_limits(1):
        for number, cell in enumerate(cells, start=1):
            if cell["cell_type"] != "code":
                continue
            with redirect_stdout(_SCREEN), redirect_stderr(io.StringIO()):
                result = shell.run_cell(cell["source"])
            cell["outputs"] = _SCREEN.take()
            if error := result.error_before_exec or result.error_in_exec:
                raise CourseError(f"Cell {number} of {source.name} fails with {error!r}.")
    return cells


@cache
def _shell(scratch: Path) -> InteractiveShell:
    matplotlib.use("agg")
    return InteractiveShell.instance(
        config=Config(HistoryManager={"enabled": False}),
        ipython_dir=tempfile.mkdtemp(dir=scratch),
        display_pub_class=_Displays,
        displayhook_class=_LastValue,
    )
