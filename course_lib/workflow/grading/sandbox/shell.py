"""An IPython shell that keeps a cell's outputs as a notebook would, with no kernel around it."""

import ast
import base64
import io
import subprocess
import sys
import traceback
from contextlib import AbstractContextManager, nullcontext, redirect_stderr, redirect_stdout
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from course_lib.workflow.assignment.bindings import FUNCTIONS, bound
from course_lib.workflow.files import MEGABYTE

MOST_TEXT = 20_000
MOST_DISPLAYED = 2 * MEGABYTE
MOST_OUTPUTS = 200
MOST_INPUTS = 20
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.ClassDef, *FUNCTIONS)


class Outputs:
    """One cell's outputs, cut short when there is too much."""

    def __init__(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.stderr_writers: set[str] = set()  # The files of the code that wrote there.
        self._text_left = MOST_TEXT
        self._display_left = MOST_DISPLAYED

    def write(self, stream: str, text: str) -> None:
        if self._text_left <= 0 or not text:
            return
        kept = text[: self._text_left]
        self._text_left -= len(kept)
        if self._text_left <= 0:
            kept += "\n[The rest of this cell's text is left out.]\n"
        if self.items and self.items[-1].get("name") == stream:
            self.items[-1]["text"] += kept
        elif len(self.items) < MOST_OUTPUTS:
            self.items.append({"output_type": "stream", "name": stream, "text": kept})

    def display(self, data: dict[str, Any]) -> None:
        as_text = {
            kind: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for kind, value in data.items()
            if isinstance(value, bytes | str)
        }
        size = sum(map(len, as_text.values()))
        if size > self._display_left or len(self.items) >= MOST_OUTPUTS:
            self.write("stdout", "[An output is left out: there is too much to keep.]\n")
        else:
            self._display_left -= size
            self.items.append({"output_type": "display_data", "data": as_text})


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self._shell, self._name = shell, name

    def write(self, text: str) -> int:
        if self._name == "stderr":
            self._shell.outputs.stderr_writers.add(sys._getframe(1).f_code.co_filename)
        self._shell.outputs.write(self._name, text)
        return len(text)

    def close(self) -> None:
        """Stay open: the next cell needs it."""


class _Result(DisplayHook):
    shell: "Shell"

    def quiet(self) -> bool:
        return bool(self.semicolon_at_end_of_expression(self.shell.source))

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        self.shell.outputs.display(format_dict)

    def write_output_prompt(self) -> None:
        """A notebook has no "Out[1]:" in its text."""


class _Display(DisplayPublisher):
    shell: "Shell"

    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        self.shell.outputs.display(data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.items.clear()


class Shell(InteractiveShell):
    outputs = Outputs()
    source = ""
    _definitions_only = False
    _forgiving = False
    _inputs = 0
    _streams: tuple[_Stream, _Stream]

    @classmethod
    def create(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell: Shell = cls.instance(
            config=config, displayhook_class=_Result, display_pub_class=_Display
        )
        # They last, because logging handlers hold on to the stream that they first saw.
        shell._streams = _Stream(shell, "stdout"), _Stream(shell, "stderr")
        return shell

    def execute(
        self, source: str, definitions_only: bool = False, forgiving: bool = False
    ) -> ExecutionResult:
        """If `forgiving`, imports and definitions of new names run even below an error."""
        self.outputs, self.source, self._inputs = Outputs(), source, 0
        self._definitions_only, self._forgiving = definitions_only, forgiving
        with redirect_stdout(self._streams[0]), redirect_stderr(self._streams[1]):
            result: ExecutionResult = self.run_cell(source)
        return result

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
        failed = await super().run_ast_nodes(nodelist, cell_name, *args, **kwargs)
        error = kwargs["result"].error_in_exec if self._forgiving else None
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

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Python's own format: IPython's takes longer than the rest of a notebook."""
        if error := sys.exception():
            from_the_cell = error.__traceback__ and error.__traceback__.tb_next
            lines = traceback.format_exception(type(error), error, from_the_cell, limit=-8)
            text = "".join(lines)[-MOST_TEXT:]
            name, message = type(error).__name__, message_of(error)
            self.outputs.items.append(
                {"output_type": "error", "ename": name, "evalue": message, "traceback": text}
            )

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str) -> None:
        """Run `!cmd` through a pipe, since there is no terminal to be had."""
        with subprocess.Popen(
            self.var_expand(cmd, depth=1),
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            while process.stdout and (text := process.stdout.read(4096)):
                print(text, end="")
        self.user_ns["_exit_code"] = process.returncode

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window to open."""

    def ask_exit(self) -> None:
        """`exit()` ends nothing: later cells still have to be graded."""

    def _tee(self, channel: Any) -> AbstractContextManager[None]:  # type: ignore[override]
        """IPython 9 would keep all that is printed, without limit."""
        return nullcontext()


def message_of(error: BaseException) -> str:
    last_line = traceback.format_exception_only(error)[-1]
    return last_line.partition(": ")[2].strip()[:300]
