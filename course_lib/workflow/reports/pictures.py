"""The pictures in a student's questions and answers, to be embedded in their feedback."""

import base64
import mimetypes
from collections.abc import Callable
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.results import TaskResult
from course_lib.workflow.html.markdown import FindPicture
from course_lib.workflow.notebook.cells import Cell, grade_id, is_answer
from course_lib.workflow.notebook.files import read_notebook

MOST_EMBEDDED = 10_000_000  # characters on one page


class Pictures:
    """Found in the graded copy of the work, which is opened only if a text shows a picture."""

    def __init__(self, graded: Path) -> None:
        self._folder = graded
        self._room = MOST_EMBEDDED
        self._cells = cache(self._read_cells)

    def of_answer(self, task: TaskResult) -> FindPicture:
        def attached(address: str) -> list[Cell]:
            return [cell for cell in self._cells(task.notebook) if grade_id(cell) == task.name]

        return partial(self._find, attached)

    def of_question(self, task: TaskResult, text: str) -> FindPicture:
        @cache
        def attached(address: str) -> list[Cell]:
            """A cell for each use, since several cells can each have their own `image.png`."""
            cells = self._cells(task.notebook)
            above = list(takewhile(lambda cell: grade_id(cell) != task.name, cells))
            uses = [
                cell
                for cell in cells[: len(above) + 1]  # A task cell holds its own question.
                if not is_answer(cell) and cell["source"].strip().rpartition("\n")[2] in text
                for _ in range(unquote(cell["source"]).count(address))
            ]
            return uses[-unquote(text).count(address) :]

        return partial(self._find, attached)

    def _find(self, attached: Callable[[str], list[Cell]], address: str) -> str | None:
        if not address.startswith("attachment:"):
            found = self._file(address)
        elif cells := attached(address):
            found = _attachment(cells.pop(0), address.removeprefix("attachment:"))
        else:
            return None
        if not found or len(found) > self._room:
            return None
        self._room -= len(found)
        return found

    def _file(self, address: str) -> str | None:
        kind = mimetypes.guess_type(address)[0] or ""
        try:
            path = (self._folder / address).resolve()
            is_own_picture = kind.startswith("image/") and self._folder.resolve() in path.parents
            if is_own_picture and path.stat().st_size * 4 / 3 < self._room:
                return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
        except (OSError, ValueError):  # It was not handed in, or no file can have such a name.
            pass
        return None

    def _read_cells(self, notebook: str) -> list[Cell]:
        path = self._folder / f"{notebook}.ipynb"
        try:
            return list(read_notebook(path)["cells"])
        except CourseError:  # Missing, or grown past a limit. The page is still written.
            return []


def _attachment(cell: Cell, name: str) -> str | None:
    for kind, data in cell.get("attachments", {}).get(name, {}).items():
        if kind.startswith("image/"):
            return f"data:{kind};base64,{''.join(data)}"
    return None
