"""Number the groups or strata that rows belong to."""

from collections import defaultdict
from itertools import count

import numpy as np

from course_lib.stats.categories import check_spellings
from course_lib.stats.inputs import Data, Rows, as_array, as_target, is_missing


def label_numbers(labels: Data, name: str) -> Rows:
    """0, 1, 2, ... for each distinct label. Several columns together make one label.

    >>> label_numbers(["b", "a", "b"], "groups").tolist()
    [0, 1, 0]
    """
    table = np.asarray(labels, dtype=None if hasattr(labels, "shape") else object)
    numbers = np.zeros(len(table), dtype=np.intp)
    for column in table.reshape(len(table), -1).T:
        if column.dtype == object:
            seen: dict[object, int] = defaultdict(count().__next__)
            codes = np.fromiter(map(seen.__getitem__, column.tolist()), np.intp, len(column))
            distinct = list(seen)
            missing = set(map(type, seen)) != {str} and any(map(is_missing, seen))
        else:
            values, codes = np.unique(column, return_inverse=True)
            distinct = values.tolist() if column.dtype.kind in "UT" else []
            missing = is_missing(values[-1])  # NaN and NaT sort last
        if missing:
            raise ValueError(f"{name} has a missing value. Give every row a label, or drop it.")
        check_spellings(distinct, name)
        combined = numbers * len(table) + codes
        numbers = np.unique(combined, return_inverse=True)[1] if numbers.any() else codes
    return numbers


def similar_values(y: Data, size: int) -> Rows:
    """Strata of about `size` rows with neighbouring values. Equal values share one.

    Each word is a stratum of its own.
    """
    if isinstance(as_array(y, "y").flat[0], str):
        return label_numbers(y, "y")
    _, which, counts = np.unique(as_target(y), return_inverse=True, return_counts=True)
    middle_rank = counts.cumsum() - (counts + 1) // 2
    return np.asarray(middle_rank[which] // size, dtype=np.intp)
