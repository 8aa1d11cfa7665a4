"""Checking a learner's settings against their table, before any analysis runs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

import pandas as pd

from course_lib.stats.categories import LabelError, check_not_numbers, check_spellings, spelling_key
from course_lib.stats.yes_no import WORDS

FEWEST_ROWS, FEWEST_GROUPS, FEWEST_TIMES = 30, 10, 3
_YES_NO_SECTION = '"Optional: a yes-or-no target", near the end of this lesson'
_SETTING = re.compile(
    r"""(?<![\w'"])(FILE|TARGET|IGNORE|GROUP|TIME|CATEGORIES|TOLERANCE|READING)( = |(?![\w'"]))"""
)
# Each of the lesson's later cells starts from one of these.
_RESULTS = ("table", "rows", "working", "test", "X", "y", "scores", "chosen", "predicted")


class SettingsError(ValueError):
    """Settings that do not suit the table. A notebook shows the message and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"Change the settings cell. {self}"]


@contextmanager
def settings_as_arguments() -> Iterator[None]:
    """Inside, an error names each setting as a call would spell it: `reading={...}`."""
    try:
        yield
    except SettingsError as error:
        message = _SETTING.sub(lambda name: name[0].lower().replace(" ", ""), str(error))
        raise SettingsError(message) from None


def forget_results(variables: dict[str, Any]) -> None:
    """Clear the last file's results, so that if the next cannot be read, nothing reports on it."""
    for name in _RESULTS:
        variables.pop(name, None)


def check_settings(
    table: pd.DataFrame,
    target: str,
    ignore: Sequence[str],
    categories: Sequence[str],
    group: str | None,
    time: str | None,
    tolerance: float,
    is_yes_no: bool = False,
) -> None:
    """Stop, naming the cause, if the lesson's analysis cannot be run with these settings."""
    if not isinstance(tolerance, int | float) or not 0 <= tolerance < 1:
        raise SettingsError(f"TOLERANCE is a share, such as 0.05 for 5%, not {tolerance!r}.")
    for setting, names in {"IGNORE": ignore, "CATEGORIES": categories}.items():
        if not isinstance(names, list):
            raise SettingsError(f'{setting} needs square brackets: [] or ["a column", "another"].')
        for name in names:
            _check_column(table, setting, name)
    _check_column(table, "TARGET", target)
    for setting, column in {"GROUP": group, "TIME": time}.items():
        if column is not None:
            _check_column(table, setting, column)
    if target in [*categories, group, time]:
        raise SettingsError(f"{target!r} is the TARGET, so it can have no other role.")
    if group and time:
        raise SettingsError(
            "Give GROUP or TIME, not both. To predict later rows of the groups you have, use TIME. "
            "To predict groups that you have never seen, use GROUP."
        )
    if set(table.columns) <= {target, group, *ignore}:
        raise SettingsError("No column is left to predict from. For a lone series, see lesson 13.")
    usable = table.dropna(subset=[name for name in (target, group, time) if name])
    _check_values(usable[target], is_yes_no)
    for name in table.columns.drop(list({target, *ignore})):
        if table[name].dtype.kind == "O":
            _check_labels(table, name, are_declared=name in [*categories, group])
    if group:
        _check_variety(table.dropna(subset=target)[group], "GROUP", FEWEST_GROUPS)
    if time:
        if table[time].dtype.kind not in "iufM" or time in categories:
            raise SettingsError(f"TIME must hold dates or numbers, and {time!r} holds labels.")
        _check_variety(table.dropna(subset=target)[time], "TIME", FEWEST_TIMES)


def yes_rows(target: pd.Series, yes: Any) -> pd.Series:
    """Which rows of a two-valued target hold `yes`. Yes and no, or 1 and 0, need not be named."""
    answers = target.map(_answer)
    first, second = target[~answers.duplicated()].tolist()
    if yes is None and set(answers) != {0, 1}:
        raise SettingsError(
            f"Say which value of {target.name!r} means yes: yes={first!r} or yes={second!r}."
        )
    is_yes = answers.map(lambda answer: answer == (1 if yes is None else _answer(yes)))
    if not is_yes.any():
        raise SettingsError(
            f"{target.name!r} holds {first!r} and {second!r}, so yes cannot be {yes!r}."
        )
    return is_yes


def _answer(cell: Any) -> Any:
    """The same for every spelling of one answer, such as Y, yes and TRUE."""
    return WORDS.get(spelling_key(cell), spelling_key(cell))


def _check_column(table: pd.DataFrame, setting: str, name: Any) -> None:
    if not isinstance(name, str):
        raise SettingsError(f"{setting} takes a column's name in quotes, not {name!r}.")
    if name not in table.columns:
        by_spelling = {column.casefold(): column for column in table.columns}
        nearest = get_close_matches(name.casefold(), by_spelling, n=1)
        guess = f" Did you mean {by_spelling[nearest[0]]!r}?" if nearest else ""
        raise SettingsError(
            f"{setting} names {name!r}, which is not a column.{guess} "
            f"The columns begin {list(table.columns[:30])}."
        )


def _check_values(target: pd.Series, is_yes_no: bool) -> None:
    if len(target) < FEWEST_ROWS:
        raise SettingsError(
            f"Only {len(target)} rows are usable, and choosing and testing take {FEWEST_ROWS}."
        )
    name, answers = target.name, target.drop_duplicates().map(_answer).drop_duplicates()
    examples = target[answers.index[:5]].tolist()
    if len(answers) == 1:
        raise SettingsError(f"{name!r} is the same in every row, so there is nothing to predict.")
    if is_yes_no and len(answers) > 2:
        raise SettingsError(
            f"A yes-or-no target has two values, and {name!r} has {len(answers):,}, such as "
            f'{examples}. If one means "not known", list it, as in READING = {{"missing": ["?"]}}. '
            "Otherwise make a column of yes and no in the file."
        )
    if not is_yes_no and len(answers) == 2:
        raise SettingsError(
            f"{name!r} has only two values, so it is a yes-or-no label, and a line would predict "
            f"impossible values for it. Go to {_YES_NO_SECTION}, and name your file there."
        )
    if not is_yes_no and target.dtype.kind not in "iuf":
        raise SettingsError(
            f"TARGET must hold numbers, and {name!r} has values such as {examples[0]!r}. "
            f"For a label with two values, go to {_YES_NO_SECTION}."
        )


def _check_labels(table: pd.DataFrame, name: str, are_declared: bool) -> None:
    """What `Prepared` would refuse later, with remedies that need no pandas."""
    labels, remedy = list(table[name].dropna().unique()), "Spell them alike in the file"
    try:
        check_spellings(labels, repr(name))
        remedy = "Leave only numbers in that column of the file, or list it in CATEGORIES"
        if not are_declared:
            check_not_numbers(labels, repr(name), table)
    except LabelError as error:
        raise SettingsError(f"{error.cause} {remedy}, or list it in IGNORE.") from None


def _check_variety(column: pd.Series, setting: str, fewest: int) -> None:
    if column.nunique() < fewest:
        raise SettingsError(
            f"{setting} needs at least {fewest} different values, to choose on some and test on "
            f"others. {column.name!r} has {column.nunique()}."
        )
