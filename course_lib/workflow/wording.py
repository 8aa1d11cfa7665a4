"""Numbers, lists and labels, as the instructor's messages give them."""

from collections.abc import Iterable


def number_text(value: float, places: int = 2) -> str:
    """
    >>> number_text(100.0), number_text(200 / 3)
    ('100', '66.67')
    """
    return f"{value:.{places}f}".rstrip("0").rstrip(".")


def some(names: Iterable[object], most: int = 10) -> str:
    """
    >>> some("abcde", most=3)
    'a, b, c and 2 more'
    """
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more


def task_label(notebook: str, name: str, several_notebooks: bool) -> str:
    return f"{notebook}/{name}" if several_notebooks else name


def printable(line: str) -> str:
    """A student's file name must not send commands to the instructor's terminal.

    >>> printable("a\\x1b[2Jb")
    'a?[2Jb'
    """
    return "".join(character if character.isprintable() else "?" for character in line)
