"""Rows pair up by position and follow one another in order. Refuse labels that say otherwise."""

import re
import warnings
from itertools import combinations
from typing import Any

import numpy as np

_FIRST_YEAR, _LAST_YEAR = 1500, 2200
_AS_THEY_STAND = "If the rows are right as they stand, drop the labels with .to_numpy()."


def check_labels_agree(**named: Any) -> None:
    """Refuse pandas objects whose indexes would pair the rows otherwise than their positions do."""
    labelled = [(name, values.index) for name, values in named.items() if hasattr(values, "iloc")]
    for (name, index), (other_name, other) in combinations(labelled, 2):
        if len(index) == len(other) and not index.equals(other) and _contradict(index, other):
            row, (label, other_label) = next(
                (row, pair)
                for row, pair in enumerate(zip(index, other, strict=True))
                if pair[0] != pair[1]
            )
            raise ValueError(
                f"The index labels of {name} and {other_name} disagree with their positions: row "
                f"{row} is labelled {label!r} in {name} and {other_label!r} in {other_name}. Was "
                "only one of them sorted, shuffled or filtered? Take both from the same table, or "
                f"use {other_name}.loc[{name}.index]. {_AS_THEY_STAND}"
            )


def _contradict(index: Any, other: Any) -> bool:
    """Two indexes that differ say nothing if they are unrelated, or one is the other, lagged."""
    index, other = index.to_flat_index(), other.to_flat_index()
    shared, other_shared = index.isin(other), other.isin(index)
    if shared.all() and other_shared.all():
        return True
    if not shared.any() or _is_fresh(index) or _is_fresh(other):
        return False
    lag = int(max(shared.argmax(), other_shared.argmax()))
    return not lag or not (index[lag:].equals(other[:-lag]) or other[lag:].equals(index[:-lag]))


def _is_fresh(index: Any) -> bool:
    """Whether this is the 0, 1, 2, ... that pandas gives to rows with no labels."""
    return type(index).__name__ == "RangeIndex" and (index.start, index.step) == (0, 1)


def times_of(values: Any) -> Any:
    """A pandas object's index as an array, if it holds dates or years, or named numbers."""
    if not hasattr(values, "iloc"):
        return None
    index = values.index
    if index.nlevels > 1:  # such as shop and day
        levels = map(index.get_level_values, range(index.nlevels))
        index = next((level for level in levels if level.dtype.kind == "M"), index)
    if hasattr(index, "to_timestamp"):
        index = index.to_timestamp()
    if index.dtype.kind in "mM":
        return np.asarray(index.values)
    if index.dtype.kind in "iuf":
        are_years = index.min() >= _FIRST_YEAR and index.max() <= _LAST_YEAR
        return np.asarray(index.values) if are_years or index.name is not None else None
    if index.inferred_type in ("string", "date", "datetime"):
        try:
            return np.array(index.tolist(), dtype="datetime64")
        except ValueError:
            return _written_dates(index)
    return None


def _written_dates(index: Any) -> Any:
    """Dates such as 31/01/2020 or Jan 2020, read in the way that jumps least. None for names."""
    import pandas as pd  # loaded already, since this is its index

    if not re.search(r"\b\d{4}\b", str(index[0])):
        return None
    with warnings.catch_warnings(action="ignore"):
        readings = [pd.to_datetime(index, errors="coerce", dayfirst=day) for day in (False, True)]
    whole = [np.asarray(dates.values) for dates in readings if not dates.hasnans]
    return min(whole, key=lambda times: np.ptp(np.diff(times, prepend=times[0])), default=None)


def check_time_order(values: Any, name: str) -> None:
    times = times_of(values)
    if times is None and hasattr(values, "select_dtypes"):
        _check_date_columns(values.select_dtypes(["datetime", "datetimetz"]), name)
    if times is not None and not (in_order := times[1:] >= times[:-1]).all():
        earlier, later = values.index[in_order.argmin() :][:2]
        raise ValueError(
            f"The index of {name} is not in time order: {earlier} comes before {later}. Put the "
            f"oldest row first with .sort_index(). {_AS_THEY_STAND}"
        )


def _check_date_columns(dates: Any, name: str) -> None:
    """Dates in no order may be birthdays. Dates that only fall are a table written newest first."""
    varying = [column.dropna() for _, column in dates.items() if column.nunique() > 2]
    if not any(column.is_monotonic_increasing for column in varying):
        for column in varying:
            if column.is_monotonic_decreasing:
                raise ValueError(
                    f"{name} is not in time order: {column.name!r} runs from newest to oldest. "
                    f"Sort the whole table with .sort_values({column.name!r})."
                )


def check_even_steps(series: Any) -> None:
    """Refuse a dated series in which "one row earlier" has more than one meaning."""
    check_time_order(series, "the series")
    times = times_of(series)
    if times is None or len(times) < 3 or getattr(series.index, "freq", None) is not None:
        return
    steps = np.diff(times).astype(float)
    # Months and years vary a little in length. Working days are a calendar that pandas knows.
    if steps.max() >= 1.5 * steps.min() and not getattr(series.index, "inferred_freq", None):
        row = np.abs(steps - np.median(steps)).argmax()
        earlier, later = series.index[row:][:2]
        raise ValueError(
            f"The series is not evenly spaced in time: {earlier} is followed by {later}. Give it "
            f"one row per step, for example with .resample(...).mean().ffill(). {_AS_THEY_STAND}"
        )


def check_carries_on(fitted: Any, series: Any) -> None:
    """Refuse labelled rows that do not start one step after the `fitted` ones."""
    known, times = times_of(fitted), times_of(series)
    if _numbered_before_the_end(fitted, series):
        raise ValueError(
            f"Row {series.index[0]} comes before the end of the fitted series, so its forecast "
            f"would use the future. Split with cl.RollingOrigin(). {_AS_THEY_STAND}"
        )
    if known is None or times is None or len(known) < 2 or known.dtype.kind != times.dtype.kind:
        return
    step, longest = times[0] - known[-1], np.diff(known).max()
    if times[0] <= known[-1] or 2 * step >= 3 * longest:
        raise ValueError(
            f"These rows start at {series.index[0]}, so they do not carry on from the fitted "
            "series. Pass the rows that come straight after it, or use .forecast(steps)."
        )


def _numbered_before_the_end(fitted: Any, series: Any) -> bool:
    """Whether these are rows held out of the start or middle of one table, as by K-fold."""
    if not (hasattr(fitted, "iloc") and hasattr(series, "iloc")):
        return False
    old, new = fitted.index, series.index
    if not all(each.dtype.kind == "i" and each.is_monotonic_increasing for each in (old, new)):
        return False
    return bool(new[0] < old[-1] and not _is_fresh(new) and not new.isin(old).any())
