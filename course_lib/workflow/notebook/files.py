"""Finding, reading and writing notebooks, asking as little of a file as possible."""

import json
from pathlib import Path
from typing import Any, Literal

from course_lib.workflow.errors import CourseError
from course_lib.workflow.notebook.cells import Cell, Notebook

MOST_MEGABYTES = 200
MOST_CELLS = 2_000
MOST_CHARACTERS = 5_000_000
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"<": "a web page",
    b"{\\rtf": "a rich-text document",
}

Fault = Literal["empty_file", "truncated", "not_a_notebook", "too_large"]


class BadNotebook(CourseError):
    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


def notebooks_in(folder: Path) -> list[Path]:
    """Hidden files are left out: macOS and editors put `._x.ipynb` and the like beside them."""
    return sorted(filter(Path.is_file, folder.glob("[!.]*.ipynb")))


def read_notebook(path: Path) -> Notebook:
    if path.is_dir():
        raise CourseError(f"{path} is a folder. Name the .ipynb file inside it.")
    if not path.exists():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise CourseError(f"{path} is over {MOST_MEGABYTES} MB. Clear its outputs and save it.")
    try:
        return parse_notebook(str(path), path.read_bytes())
    except BadNotebook as problem:
        remedy = "Save it again from JupyterLab, or go back to an earlier copy."
        raise CourseError(f"{problem} {remedy}") from None


def parse_notebook(name: str, content: bytes) -> Notebook:
    """Each cell comes with a known type, its source as one text, and a dict of metadata."""
    start = content.removeprefix(b"\xef\xbb\xbf").lstrip(b" \t\r\n\0")[:8]
    if not start:
        raise BadNotebook("empty_file", f"{name} is empty.")
    for signature, description in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise BadNotebook("not_a_notebook", f"{name} is {description}, not a notebook.")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        if start.startswith(b"{"):
            raise BadNotebook("truncated", f"{name} is cut short or damaged.") from None
        notebook = None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        message = f"{name} is not a Jupyter notebook (of format 4), despite its name."
        raise BadNotebook("not_a_notebook", message)
    if len(notebook["cells"]) > MOST_CELLS:
        raise BadNotebook("too_large", f"{name} has more than {MOST_CELLS:,} cells.")
    cells = [_tidied(cell) for cell in notebook["cells"] if isinstance(cell, dict)]
    if sum(len(cell["source"]) for cell in cells) > MOST_CHARACTERS:
        message = f"{name} has more than {MOST_CHARACTERS:,} characters of code and text."
        raise BadNotebook("too_large", message)
    return {**notebook, "cells": cells}


def notebook_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode(errors="replace") + b"\n"


def joined(text: Any) -> str:
    """A notebook may store any text as a list of its lines."""
    lines = text if isinstance(text, list) else [text]
    return "".join(line for line in lines if isinstance(line, str))


def _tidied(cell: Cell) -> Cell:
    kind, metadata = cell.get("cell_type"), cell.get("metadata")
    if not isinstance(metadata, dict):
        metadata = {}
    if not isinstance(metadata.get("nbgrader", {}), dict):
        del metadata["nbgrader"]
    source = joined(cell.get("source")).replace("\r\n", "\n")
    return cell | {
        "cell_type": kind if kind in ("code", "markdown") else "raw",
        "metadata": metadata,
        "source": source.encode(errors="replace").decode(),
    }
