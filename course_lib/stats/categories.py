"""Which labels are one category, and which text is no category at all."""

import re
import unicodedata
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np

MOST_NUMBERED_LABELS = 12  # more labels than this that read as numbers are probably measurements
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+"
_SIGNS = r"(?:[^\w#]|USD|EUR|GBP|CHF|kr)*"
_UNIT = r"[^\w\s]\w?|(?<=\s)(?:\D{1,5}|[a-z]+)|[a-z]{1,3}|[KMGT][GBMW]|Z"
# A number, perhaps with a sign, a currency or a unit; or a date or time.
_NUMBERED = re.compile(rf"{_SIGNS}(?:{_MONTH}\W+)?\d(?:[-+\d.,:/'eET\s]|{_MONTH})*(?:{_UNIT})?")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


class LabelError(ValueError):
    """Text that cannot be taken as categories. A lesson may offer its own remedy for the cause."""

    @property
    def cause(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return " ".join(self.args)


def spelling_key(label: Any) -> Any:
    """What is left of a category without its case, spacing, letter forms, full stop and type.

    >>> [spelling_key(label) for label in (" OSLO", "Oslo.", 1.0, "1")]
    ['oslo', 'oslo', '1', '1']
    """
    if isinstance(label, str):
        if not label.isascii():
            label = unicodedata.normalize("NFKC", label.translate(_INVISIBLE)).replace("。", ".")
        return " ".join(label.casefold().split()).removesuffix(".") or label.strip()
    if isinstance(label, bool | np.bool_):
        return str(label).lower()
    return str(label).removesuffix(".0") if isinstance(label, Real) else label


def check_spellings(distinct: Collection[Any], name: str) -> None:
    """Refuse labels that may be one category or two: only their owner knows which."""
    if set(map(type, distinct)) == {str}:
        # On many labels it is quicker to treat them as one text, and there is seldom a clash.
        rough = spelling_key("\0".join(distinct)).replace(" ", "").replace(".", "").split("\0")
        if len(set(rough)) == len(rough):
            return
    seen: dict[Any, Any] = {}
    for label in distinct:
        if (other := seen.setdefault(spelling_key(label), label)) is not label:
            raise LabelError(
                f"{name} has both {_plain(other)!r} and {_plain(label)!r}, which differ only in "
                "case, spacing, letter forms, a full stop or type.",
                "If they are one, spell them alike, as with "
                ".astype(str).str.strip().str.lower(). If they are two, rename one.",
            )


def _plain(label: Any) -> Any:
    return label.item() if isinstance(label, np.generic) else label


def check_not_numbers(distinct: list[Any], name: str, X: Any) -> None:
    """Refuse a text column of `X` that mostly holds measurements or dates."""
    # NumPy turns a table's numbers into text if any other column is text.
    is_all_text = isinstance(X, np.ndarray) and X.dtype.kind == "U" and X.size > len(X)
    numbered = [text for text in map(str, distinct) if _NUMBERED.fullmatch(text.strip())]
    if len(numbered) <= max(0 if is_all_text else MOST_NUMBERED_LABELS, len(distinct) / 2):
        return
    if not any(re.fullmatch(r"0\d+", text) for text in numbered):  # codes, such as postcodes
        raise LabelError(
            f"{name} has numbers stored as text, such as {min(numbered)!r}.",
            'In a DataFrame, convert it with pd.to_numeric(..., errors="coerce") or pd.to_datetime '
            'or, for labels, with .astype("category").',
        )
