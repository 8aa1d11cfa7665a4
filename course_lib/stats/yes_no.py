"""A target that is yes or no, as 1 and 0."""

import numpy as np

from course_lib.stats.categories import spelling_key
from course_lib.stats.inputs import Data, Floats, as_array, as_target, is_missing

WORDS = dict.fromkeys(["yes", "y", "true", "1"], 1) | dict.fromkeys(["no", "n", "false", "0"], 0)


def as_yes_no(y: Data, name: str = "y") -> Floats:
    """From 1 and 0, True and False, or the words for them however they are typed.

    >>> as_yes_no(["Yes", "no.", True, 0])
    array([1., 0., 1., 0.])
    """
    cells = as_array(y, name)
    if cells.dtype == object:
        cells = np.frompyfunc(lambda cell: WORDS.get(spelling_key(cell), cell), 1, 1)(cells)
    for cell in dict.fromkeys(cells.flat) if cells.dtype == object else np.unique(cells):
        if not is_missing(cell) and cell not in (0, 1):
            shown = cell.item() if isinstance(cell, np.generic) else cell
            raise ValueError(
                f"{name} must be yes or no, 1 or 0, or True or False, but it holds {shown!r}. "
                f"Say which value means yes, as in {name} == {shown!r}."
            )
    return as_target(cells, name)
