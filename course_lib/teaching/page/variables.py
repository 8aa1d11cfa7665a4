"""Carrying a lesson's variables from the Python that builds the site to the one in the browser.

The two differ in version, so data is pickled and the lesson's own functions go as source.
"""

import ast
import importlib
import io
import linecache
import pickle
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from course_lib.teaching.page import ABSENT

LARGEST = 1_000_000  # bytes for one variable, since a phone downloads them all
# Each variable's pickle or, as text, why it stays behind.
Packed = dict[str, bytes | str]
_PORTABLE = {"numpy", "course_lib", "__main__", *sys.stdlib_module_names}


class _StaysBehind(Exception):
    """Its message completes "because …"."""


def pack(namespace: Mapping[str, Any]) -> Packed:
    packed: Packed = {}
    for name, value in namespace.items():
        file = _SmallFile()
        try:
            _Packer(file, protocol=4).dump(value)
            packed[name] = file.getvalue()
        except _StaysBehind as reason:
            packed[name] = str(reason)
        except (pickle.PicklingError, AttributeError, TypeError):
            packed[name] = "it cannot be copied"
    return packed


def unpack(packed: Packed, namespace: dict[str, Any]) -> dict[str, str]:
    """Put fresh copies in `namespace`, and say why each of the others is missing."""
    missing = {}
    for name, content in packed.items():
        if isinstance(content, str):
            missing[name] = content
            continue
        try:
            namespace[name] = _Unpacker(content, namespace).load()
        except Exception:  # A definition can need anything, and must cost only its own name.
            missing[name] = "it cannot be copied"
    return missing


def to_file(by_exercise: Mapping[str, Packed]) -> bytes:
    """Most variables are the same at every exercise, and a pickle holds one object once."""
    once: dict[bytes | str, bytes | str] = {}
    return pickle.dumps(
        {
            exercise: {name: once.setdefault(content, content) for name, content in packed.items()}
            for exercise, packed in by_exercise.items()
        },
        protocol=4,
    )


@cache
def from_file(path: str) -> dict[str, Packed]:
    return dict(pickle.loads(Path(path).read_bytes()))


class _SmallFile(io.BytesIO):
    def write(self, content: Any) -> int:
        if self.tell() + len(content) > LARGEST:
            raise _StaysBehind("it is too large")
        return super().write(content)


class _Packer(pickle.Pickler):
    def persistent_id(self, value: Any) -> tuple[str, Any] | None:
        if isinstance(value, ModuleType):
            _insist_on_portable(value.__name__)
            return "module", value.__name__
        module = getattr(value, "__module__", None) or type(value).__module__
        if isinstance(value, FunctionType | type) and module == "__main__":
            return "source", _source_of(value)
        if module.startswith("pandas") and hasattr(value, "to_numpy") and not callable(value):
            return "value", _without_pandas(value)
        _insist_on_portable(module)
        return None


class _Unpacker(pickle.Unpickler):
    def __init__(self, content: bytes, namespace: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(content))
        self._namespace = namespace

    def persistent_load(self, kept: tuple[str, Any]) -> Any:
        kind, content = kept
        if kind == "source":
            defined: dict[str, Any] = {}
            exec(content, self._namespace, defined)
            return defined.popitem()[1]
        return importlib.import_module(content) if kind == "module" else content


def _insist_on_portable(module: str) -> None:
    if (library := module.partition(".")[0]) not in _PORTABLE:
        raise _StaysBehind(f"it needs {ABSENT.get(library, library)}")


def _without_pandas(table: Any) -> Any:
    """A record array picks columns and rows as a DataFrame does."""
    if hasattr(table, "columns"):
        return table.to_records(index=False)
    return np.array(table.to_numpy())


def _source_of(definition: Any) -> str:
    """A statement that defines this function, lambda or class again."""
    members = vars(definition).values() if isinstance(definition, type) else [definition]
    code = next((each.__code__ for each in members if isinstance(each, FunctionType)), None)
    if code is None or getattr(definition, "__closure__", None):
        raise _StaysBehind("it cannot be copied")
    # The place of its last instruction tells two lambdas on one line apart.
    places = [(line, column) for line, _, column, end in code.co_positions() if line and end]
    nodes = [
        node
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda)
        if getattr(node, "name", "<lambda>") == definition.__name__
        if (node.lineno, node.col_offset) <= max(places) <= (node.end_lineno, node.end_col_offset)
    ]
    if not nodes:
        raise _StaysBehind("it cannot be copied")
    return ("it = " if isinstance(nodes[0], ast.Lambda) else "") + ast.unparse(nodes[0])
