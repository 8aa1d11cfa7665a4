"""Which edition of an assignment a notebook is. It is named in the text, which editors keep."""

import re
from collections.abc import Iterable

from course_lib.workflow.notebook.cells import Notebook

_LABEL = re.compile(r"\bPrivate edition ([0-9a-f]{6})\b")


def edition_label(edition: str) -> str:
    return f"Private edition {edition}"


def edition_in(texts: Iterable[str]) -> str | None:
    """The private edition that the cells name. The public edition names none.

    >>> edition_in(["x = 1", "# " + edition_label("03fa9c")]), edition_in(["x = 1"])
    ('03fa9c', None)
    """
    return next((found[1] for text in texts if (found := _LABEL.search(text))), None)


def edition_of(notebook: Notebook) -> str | None:
    return edition_in(cell["source"] for cell in notebook["cells"])
