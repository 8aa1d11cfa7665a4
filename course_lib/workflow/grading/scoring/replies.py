"""What a cell did, sifted from the untrusted reply of a student's process."""

import base64
import builtins
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import nh3

from course_lib.teaching.problems import LONGEST_MESSAGE
from course_lib.workflow.grading.sandbox.messages import Reply, Stop
from course_lib.workflow.html.markdown import markdown

Output = dict[str, Any]
_KEPT_FORMATS = ("text/plain", "text/latex", "image/png", "image/jpeg")
_UNKNOWN_NAME = re.compile(r"name '(\w+)' is not defined")


@dataclass(frozen=True)
class Error:
    name: str
    message: str
    lines: tuple[str, ...]  # Of the notebook, from the running cell inwards.
    missing_module: str | None

    @property
    def is_a_denial(self) -> bool:
        """Whether it is how an attempt on a private file or on the network ends."""
        return self.name in ("PermissionError", "URLError", "ConnectionError", "gaierror")

    def censored(self, own_lines: Collection[str]) -> "Error":
        """Only what cannot spell out a hidden test, which the student's code may have read."""
        name = self.name if self.name.endswith("Error") and self.name in vars(builtins) else ""
        unknown = _UNKNOWN_NAME.match(self.message)
        own_words = re.findall(r"\w+", " ".join(line for line in self.lines if line in own_lines))
        message = unknown[0] if unknown and unknown[1] in own_words else ""
        return Error(name or "an error", message, self.lines, self.missing_module)


@dataclass(frozen=True)
class CellEffects:
    outputs: list[Output] = field(default_factory=list)  # Valid in a notebook.
    error: Error | None = None
    stop: Stop | None = None
    number: float | None = None  # The cell's last value, if that is a number.
    observation: Any = None  # What the trial of a course check reported.
    complaint: str = ""  # What the instructor's code wrote to stderr.

    @classmethod
    def from_reply(cls, reply: Reply) -> "CellEffects":
        content = reply.content
        outputs = [output for raw in _of(list, content, "outputs") if (output := _output(raw))]
        if reply.stop:
            outputs.append(error_output("Stopped", f"The cell {reply.stop}."))
        number = content.get("number")
        return cls(
            outputs=outputs,
            error=error_from(content["error"]) if content.get("error") else None,
            stop=reply.stop,
            number=number if isinstance(number, float) else None,
            complaint=_text(content, "complaint"),
        )


def error_output(name: str, message: str, traceback: str = "") -> Output:
    lines = (traceback or f"{name}: {message}").splitlines()
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}


def text_output(text: str, stream: str = "stdout") -> Output:
    return {"output_type": "stream", "name": stream, "text": text}


def _of(kind: type, container: Any, key: str) -> Any:
    value = container.get(key) if isinstance(container, dict) else None
    return value if isinstance(value, kind) else kind()


def _text(container: Any, key: str) -> str:
    return str(_of(str, container, key).encode(errors="replace").decode())


def error_from(raw: Any) -> Error:
    lines = tuple(line for line in _of(list, raw, "lines")[:4] if isinstance(line, str))
    module = _text(raw, "module").partition(".")[0][:60]
    name, message = _text(raw, "name")[:60], _text(raw, "message")[:LONGEST_MESSAGE]
    return Error(name, message, lines, module if module.isidentifier() else None)


def _output(raw: Any) -> Output | None:
    match _text(raw, "output_type"):
        case "stream":
            stream = "stderr" if _text(raw, "name") == "stderr" else "stdout"
            return text_output(_text(raw, "text"), stream)
        case "error":
            return error_output(_text(raw, "ename"), _text(raw, "evalue"), _text(raw, "traceback"))
        case "display_data":
            shown = _of(dict, raw, "data")
            data = {kind: _text(shown, kind) for kind in _KEPT_FORMATS if kind in shown}
            if html := _harmless_html(shown):
                data["text/html"] = html
            return {"output_type": "display_data", "data": data, "metadata": {}}
    return None


def _harmless_html(shown: Any) -> str:
    """These formats can carry a script, which formgrader would run in the marker's browser."""
    if html := _text(shown, "text/html"):
        return nh3.clean(html)
    if drawing := _text(shown, "image/svg+xml"):
        return (
            f'<img src="data:image/svg+xml;base64,{base64.b64encode(drawing.encode()).decode()}">'
        )
    return str(markdown(_text(shown, "text/markdown")))
