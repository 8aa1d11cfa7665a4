"""Reading a learner's file, with errors that speak of the lesson's settings."""

import ast
import inspect
import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from course_lib.data.tables.reader import read_table
from course_lib.data.tables.source import TableError
from course_lib.teaching.own_data.settings import SettingsError

_OPTIONS = list(inspect.signature(read_table).parameters)[1:]
_ADDED_TO = ("skip_lines", "missing", "text", "dates", "numbers")
_STRING = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_VALUE = rf"{_STRING}|\[(?:{_STRING}|[-\d., ])*\]|True|\d+|\.\.\."
# A quoted cell is matched first, so that an option's name inside it stays as the file has it.
_ADVICE = re.compile(
    rf"(?<!\w){_STRING}|\b(?P<verb>[Pp]ass )?(?P<option>{'|'.join(_OPTIONS)})=(?P<value>{_VALUE})"
)


def read(file: str | PathLike[str], reading: Mapping[str, Any]) -> pd.DataFrame:
    """The table in `file`, read with these options. Its `.attrs["file"]` names it for a report."""
    if not isinstance(file, str | PathLike):
        raise SettingsError('FILE takes a file\'s name in quotes, such as "houses.xlsx".')
    if not isinstance(reading, Mapping):
        raise SettingsError('READING takes names and values in braces, as in {"sheet": "2024"}.')
    for name in reading:
        if name not in _OPTIONS:
            nearest = get_close_matches(str(name).lower(), _OPTIONS, n=1)
            guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
            raise SettingsError(f"READING has no option {name!r}.{guess} It takes {_OPTIONS}.")
    try:
        table = read_table(file, **reading)
    except TableError as error:
        message = _ADVICE.sub(lambda advice: _as_setting(advice, reading), str(error))
        raise SettingsError(message) from None
    sheet = f" (sheet {reading['sheet']})" if reading.get("sheet") else ""
    table.attrs["file"] = Path(file).name + sheet
    return table


def _as_setting(advice: re.Match[str], reading: Mapping[str, Any]) -> str:
    """The whole line for the settings cell, so that following it loses no earlier option."""
    option = advice["option"]
    if not option:
        return advice[0]
    value = ast.literal_eval(advice["value"])
    if option in _ADDED_TO and option in reading:
        value = _listed(reading[option]) + _listed(value)
    entries = (f'"{name}": {_code(each)}' for name, each in {**reading, option: value}.items())
    verb = {"Pass ": "Set ", "pass ": "set "}.get(advice["verb"], "")
    return f"{verb}READING = {{{', '.join(entries)}}}"


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | set | range) else [value]


def _code(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_code, value))}]"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return "..." if value is ... else repr(value)
