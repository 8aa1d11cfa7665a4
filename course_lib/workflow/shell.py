"""An IPython shell that keeps a cell's outputs as a notebook would, with no kernel around it."""

import base64
import io
import subprocess
import sys
import traceback
from contextlib import AbstractContextManager, nullcontext, redirect_stderr, redirect_stdout
from typing import Any, Self

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from course_lib.teaching.problems import message_of

MOST_OUTPUTS = 200
# Jupyter's kernel adds these to IPython's. They act only on the window around a notebook.
_FRONT_END_MAGICS = (
    "autosave", "clear", "connect_info", "edit", "less", "man", "more", "qtconsole", "subshell"
)  # fmt: skip


class Outputs:
    """One cell's outputs, cut short when there is too much."""

    def __init__(self, most_text: int, most_displayed: int) -> None:
        self.items: list[dict[str, Any]] = []
        self._text_left = most_text
        self._display_left = most_displayed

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

    def __init__(self, shell: "Shell", name: str, descriptor: int) -> None:
        self._shell, self.name, self._descriptor = shell, name, descriptor

    def write(self, text: str) -> int:
        self._shell.print_to(self.name, text)
        return len(text)

    def fileno(self) -> int:
        """As in Jupyter, what is written there goes past the cell."""
        return self._descriptor

    def writable(self) -> bool:
        return True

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
    most_text = most_displayed = sys.maxsize  # characters that are kept of each cell
    outputs = Outputs(0, 0)
    source = ""
    keeps_history = False  # Whether cells are numbered, and kept in `In` and `Out`.
    streams: tuple[Any, Any]  # What the next cell finds as sys.stdout and sys.stderr…
    streams_left: tuple[Any, Any]  # …and what the last one left there.

    @classmethod
    def create(cls, **options: Any) -> Self:
        """The process's one shell."""
        config = Config({"HistoryManager": {"enabled": False}})
        shell: Self = cls.instance(
            config=config, displayhook_class=_Result, display_pub_class=_Display, **options
        )
        # They last, because logging handlers hold on to the stream that they first saw.
        shell.streams = _Stream(shell, "stdout", 1), _Stream(shell, "stderr", 2)
        for name in _FRONT_END_MAGICS:
            shell.register_magic_function(lambda line: None, magic_name=name)
        shell.run_line_magic("load_ext", "storemagic")
        return shell

    def execute(self, source: str) -> ExecutionResult:
        """Run a cell, and leave what it showed in `outputs`."""
        self.outputs, self.source = Outputs(self.most_text, self.most_displayed), source
        with redirect_stdout(self.streams[0]), redirect_stderr(self.streams[1]):
            result: ExecutionResult = self.run_cell(source, store_history=self.keeps_history)
            self.streams_left = sys.stdout, sys.stderr
        return result

    def print_to(self, stream: str, text: str) -> None:
        self.outputs.write(stream, text)

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Python's own format: IPython's takes longer than the rest of a notebook."""
        if error := sys.exception():
            from_the_cell = error.__traceback__ and error.__traceback__.tb_next
            lines = traceback.format_exception(type(error), error, from_the_cell, limit=-8)
            text = "".join(lines)[-self.most_text :]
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

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """IPython 9 would format its own traceback after all, for the history."""
        return {}

    def _tee(self, channel: Any) -> AbstractContextManager[None]:  # type: ignore[override]
        """IPython 9 would keep all that is printed, without limit."""
        return nullcontext()
