"""The shell as a student's code meets it: bounded, with nobody to answer, and lenient."""

import ast
import traceback
from typing import Any

from IPython.core.interactiveshell import ExecutionResult

from course_lib.workflow.assignment.author import Author
from course_lib.workflow.assignment.bindings import FUNCTIONS, bound
from course_lib.workflow.files import MEGABYTE
from course_lib.workflow.grading.sandbox.complaints import Complaints
from course_lib.workflow.grading.sandbox.figures import as_png
from course_lib.workflow.shell import Shell

MOST_INPUTS = 20
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.ClassDef, *FUNCTIONS)


class StudentShell(Shell):
    most_text = 20_000
    most_displayed = 2 * MEGABYTE
    complaints = Complaints()
    _definitions_only = False
    _author = Author.INSTRUCTOR
    _inputs = 0

    def execute(
        self, source: str, definitions_only: bool = False, author: Author = Author.INSTRUCTOR
    ) -> ExecutionResult:
        """In a cell that a student may edit, imports and new definitions run below an error."""
        self._definitions_only, self._author, self._inputs = definitions_only, author, 0
        result = super().execute(source)
        if author is Author.INSTRUCTOR:  # One may capture what the next cell, an answer, prints.
            self.streams = self.streams_left
        elif author is Author.EITHER:  # But a student must not silence the tests.
            self.streams = self.streams_left[0], self.streams[1]
        return result

    def init_history(self) -> None:
        """The instructor's cells are blank in it, or `%history` would print hidden tests."""
        super().init_history()
        history: Any = self.history_manager
        store = history.store_inputs
        history.store_inputs = lambda number, *texts: store(
            number, *(("", "") if self._author is Author.INSTRUCTOR else texts)
        )

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        chosen = super().enable_matplotlib(gui)
        self.draw_figures_once()
        return chosen

    def draw_figures_once(self) -> None:
        """Leave alone any other format, or setting for one, that the notebook has asked for."""
        from matplotlib.figure import Figure

        formatter: Any = self.display_formatter
        printers = formatter.formatters["image/png"].type_printers
        usual = {"fmt": "png", "base64": True, "bbox_inches": "tight"}
        if getattr(printers.get(Figure), "keywords", None) == usual:
            printers[Figure] = as_png

    def print_to(self, stream: str, text: str) -> None:
        if stream == "stderr":
            self.complaints.hear(text)
        super().print_to(stream, text)

    def answer_input(self, prompt: object = "") -> str:
        """Stand in for `input`, as someone who only presses Enter and soon gives up."""
        self._inputs += 1
        if self._inputs > MOST_INPUTS:
            raise EOFError("nobody is there to answer input() during grading")
        return ""

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one statement. If it fails for want of real input, the cell goes on."""
        inputs = self._inputs
        failed = await super().run_code(code_obj, result, async_=async_)
        return bool(failed) and self._inputs == inputs

    async def run_ast_nodes(self, nodelist: Any, cell_name: str, *args: Any, **kwargs: Any) -> Any:
        self.complaints.note_code(cell_name, self._author)
        failed = await super().run_ast_nodes(nodelist, cell_name, *args, **kwargs)
        error = None if self._author is Author.INSTRUCTOR else kwargs["result"].error_in_exec
        # The hand-out's own `raise NotImplementedError()` means that there is no answer.
        if failed and error and not isinstance(error, NotImplementedError):
            steps = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in steps if frame.f_code.co_filename == cell_name]
            for node in (node for node in nodelist if lines and node.lineno > lines[0]):
                is_new = bound(ast.Module([node], [])).isdisjoint(self.user_ns)
                if is_new and isinstance(node, _DEFINITIONS):
                    await super().run_ast_nodes(
                        [node], cell_name, *args, **kwargs | {"result": None}
                    )
        return failed

    def transform_ast(self, node: Any) -> Any:
        if self._definitions_only:
            node.body = [step for step in node.body if isinstance(step, _DEFINITIONS)]
        return super().transform_ast(node)
