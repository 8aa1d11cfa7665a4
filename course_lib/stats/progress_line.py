"""A line that says how far a long run has got, and disappears when it ends.

It shows only where a person is watching: a terminal, or a notebook run by hand. A notebook run
by a program gets nothing, so its saved outputs never depend on the machine's speed.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

QUIET_SECONDS = 2.0
SECONDS_BETWEEN_UPDATES = 0.25

_already_shown: ContextVar[bool] = ContextVar("already_shown", default=False)


@contextmanager
def progress(total: int, things: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each number of steps done. Runs inside it stay silent."""
    if _already_shown.get():
        yield lambda steps: None
        return
    done, due = 0, monotonic() + QUIET_SECONDS
    show: Callable[[str], None] | None = None

    def advance(steps: int) -> None:
        nonlocal done, due, show
        done += steps
        if monotonic() >= due:
            show = show or _open_line()
            show(f"{done:,} of {total:,} {things} done")
            due = monotonic() + SECONDS_BETWEEN_UPDATES

    token = _already_shown.set(True)
    try:
        yield advance
    finally:
        _already_shown.reset(token)
        if show:
            show("")


def _open_line() -> Callable[[str], None]:
    """A function that replaces the line's text."""
    ipython = sys.modules.get("IPython")
    kernel = getattr(ipython and ipython.get_ipython(), "kernel", None)
    # A front end offers to answer input() only when there is someone at the keyboard.
    if kernel and kernel.get_parent().get("content", {}).get("allow_stdin"):
        line = sys.modules["IPython.display"].display({}, raw=True, display_id=True)
        return lambda text: line.update({"text/plain": text} if text else {}, raw=True)
    if not kernel and sys.stderr.isatty():
        return lambda text: print(f"\r{text:<50}\r", end="", file=sys.stderr, flush=True)
    return lambda text: None
