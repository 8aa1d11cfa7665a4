"""Describing a learner's table, accounting for its rows, and dividing them by group or time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from course_lib.stats.groups import label_numbers
from course_lib.stats.inputs import Rows
from course_lib.stats.prepared import MAX_CATEGORIES
from course_lib.stats.splits import Split

# The lesson runs in reasonable time on this many numbers, once its table is prepared.
_MOST_NUMBERS = 600_000
_ROWS_IF_WIDE, _ROWS_IF_NARROW = 2_000, 20_000
_GROUP_FOLDS = 5
_STRETCHES_FOR_SPLITS, _STRETCHES_FOR_BLOCKS = 6, 8


def summarise(table: pd.DataFrame, predictors: Sequence[str]) -> pd.DataFrame:
    """One line for each column: how it was read, its gaps and variety, and whether it is used."""
    return pd.DataFrame(
        {
            "read as": [_read_as(column) for _, column in table.items()],
            "missing": table.isna().sum(),
            "different values": table.nunique(),
            "predictor": table.columns.isin(predictors),
        }
    )


def _read_as(column: pd.Series) -> str:
    return {"O": "labels", "M": "dates"}.get(column.dtype.kind, "numbers")


def cut_to_size(table: pd.DataFrame, predictors: Sequence[str]) -> pd.DataFrame:
    """The table or, if it is very large, a random part of it. The rows keep their order."""
    width = sum(_prepared_width(table[name]) for name in predictors)
    most_rows = int(np.clip(_MOST_NUMBERS / max(width, 1), _ROWS_IF_WIDE, _ROWS_IF_NARROW))
    return table.sample(min(len(table), most_rows), random_state=0).sort_index()


def _prepared_width(column: pd.Series) -> int:
    return min(column.nunique(), MAX_CATEGORIES) if _read_as(column) == "labels" else 1


def account_for(rows: pd.DataFrame, table: pd.DataFrame, needed: list[str]) -> str:
    """Say what became of the table's rows, of which `rows` are left. Each has all of `needed`."""
    complete, repeats = len(table.dropna(subset=needed)), rows.duplicated().sum()
    account = f"Used {len(rows):,} of {len(table):,} rows."
    account += f" Dropped {len(table) - complete:,} with no {' or '.join(needed)}."
    if len(rows) < complete:
        account += f" Left out {complete - len(rows):,} at random, for speed."
    if repeats:
        account += f" Kept {repeats:,} that repeat an earlier row exactly."
    return account


def splits_by_group(groups: pd.Series) -> list[Split]:
    """Up to five folds of whole groups, dealt without regard to their size.

    `GroupKFold` evens out its folds by dealing the largest groups first. That suits a score pooled
    over all the folds, but leaves any one of them unlike the table.
    """
    numbers = label_numbers(groups, "GROUP")
    fold = (np.random.default_rng(0).permutation(numbers.max() + 1) % _GROUP_FOLDS)[numbers]
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]


def splits_in_time(times: pd.Series) -> list[Split]:
    """Up to six stretches of time, each but the first predicted from all that came before it.

    >>> splits_in_time(pd.Series([2021, 2020, 2022, 2021]))
    [(array([1]), array([0, 3])), (array([0, 1, 3]), array([2]))]
    """
    order = times.rank(method="dense").to_numpy() - 1
    stretch = _STRETCHES_FOR_SPLITS * order // (order.max() + 1)
    return [
        (np.flatnonzero(stretch < later), np.flatnonzero(stretch == later))
        for later in np.unique(stretch)[1:]
    ]


def split_in_words(group: str | None, time: str | None) -> str:
    if group:
        return f"whole groups by {group}"
    return f"the latest by {time}" if time else "random rows"


def blocks_of(rows: pd.DataFrame, group: str | None = None, time: str | None = None) -> Rows:
    """Number the rows so that those of one group, or of one stretch of time, share a number."""
    if group:
        return pd.factorize(rows[group])[0]
    if time:
        # Rows with the same time share a rank, and so share a block.
        earlier_rows = rows[time].rank(method="min").to_numpy() - 1
        return np.asarray(_STRETCHES_FOR_BLOCKS * earlier_rows // len(rows), dtype=int)
    return np.arange(len(rows))
