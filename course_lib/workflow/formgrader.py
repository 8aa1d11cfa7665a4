"""What nbgrader shows to markers and to students. Course folders' configurations name these."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode, from_dict
from traitlets.config import Config

from course_lib.workflow.course.folder import SECRET_FILE, TIMESTAMP_FILE, CourseFolder
from course_lib.workflow.files import write_atomically
from course_lib.workflow.gradebook.record_files import RecordStore
from course_lib.workflow.notebook.cells import grade_id, is_answer
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.for_markers import concealed, revealed
from course_lib.workflow.notebook.questions import Question, questions_in
from course_lib.workflow.notebook.regions import as_shown
from course_lib.workflow.reports.feedback import rewrite_feedback

Resources = dict[str, Any]


class MarkersView(Preprocessor):
    """Adds the hidden tests, model answers and rubrics to a submission's page in formgrader."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        if "submission_id" not in resources:  # The page is not formgrader's.
            return nb, resources
        name = resources["notebook_id"]
        source = _course(self.config).source(resources["assignment_id"]) / f"{name}.ipynb"
        questions = questions_in({name: read_notebook(source)} if source.exists() else {})
        guides = {each.name: _guide(each) for each in questions if each.by_hand}
        cells = []
        for cell in nb.cells:
            cells.append(revealed(cell))
            if guide := guides.get(grade_id(cell) or ""):
                cells.append(
                    {
                        "cell_type": "markdown",
                        "id": f"guide-{len(cells)}",
                        "metadata": {},
                        "source": guide,
                    }
                )
        return from_dict({**nb, "cells": cells}), resources


class SafeFeedback(HTMLExporter):
    """Makes Generate Feedback give the course's own page or, for work that `nbgrader autograde`
    graded, nbgrader's page without the hidden tests."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._written: dict[str, dict[Path, dict[str, bytes]]] = {}  # By assignment and folder.

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: Any = None, **options: Any
    ) -> tuple[str, Resources]:
        cells = [_without_hidden_tests(cell) for cell in nb.cells]
        page, resources = super().from_notebook_node(
            from_dict({**nb, "cells": cells}), resources, **options
        )
        course, about = _course(self.config), resources["nbgrader"]
        if RecordStore(course, about["assignment"]).get(about["student"]) is None:
            return page, resources
        files = self._restore(course, about["assignment"], about["student"])
        return files[f"{about['notebook']}.html"].decode(), resources

    def _restore(self, course: CourseFolder, assignment: str, student: str) -> dict[str, bytes]:
        """The class's pages are written once, but nbgrader empties each folder as it gets to it."""
        if assignment not in self._written:
            pages = (each.feedback for each in rewrite_feedback(course, assignment).students)
            self._written[assignment] = {
                page.parent: {
                    path.name: path.read_bytes()
                    for path in page.parent.iterdir()
                    if path.suffix == ".html" or path.name in (TIMESTAMP_FILE, SECRET_FILE)
                }
                for page in filter(None, pages)
            }
        folder = course.feedback(student, assignment)
        for name, content in self._written[assignment][folder].items():
            write_atomically(folder / name, content)
        return self._written[assignment][folder]


def _course(config: Config) -> CourseFolder:
    root = Path(config.CourseDirectory.get("root", "")).resolve()
    return CourseFolder(root, config, home=root)


def _guide(question: Question) -> str:
    answer = question.model_answer
    if answer and question.answered_in_code:
        answer = f"````python\n{answer}\n````"
    parts = (("Model answer", answer), ("Rubric", question.rubric))
    guide = "\n\n".join(f"**{title}, for markers only**\n\n{text}" for title, text in parts if text)
    return "\n".join(f"> {line}" for line in guide.splitlines())


def _without_hidden_tests(cell: NotebookNode) -> dict[str, Any]:
    shown = as_shown(cell.source)
    return cell if is_answer(cell) or shown == cell.source else concealed(cell, shown)
