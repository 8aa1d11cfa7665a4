"""Each student's own variant of an assignment's data: module `a3` serves assignment a3."""

import hashlib
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

ID_NAME = "STUDENT_ID"
PLACEHOLDER_ID = "your-id"
LONGEST_ID = 200
MOST_DRAWS = 1_000

Data = TypeVar("Data")


def normalise_id(student_id: Any) -> str:
    """One spelling for an ID, however it was typed.

    >>> normalise_id(" S-1042 "), normalise_id(1042), normalise_id("")
    ('s-1042', '1042', 'your-id')
    """
    typed = "" if student_id is None else str(student_id)
    return unicodedata.normalize("NFKC", typed).strip().casefold() or PLACEHOLDER_ID


def student_id_in(namespace: Mapping[str, Any]) -> str:
    """The ID that a running notebook draws its data with, whatever its type."""
    return normalise_id(namespace.get(ID_NAME))


def variant_rng(student_id: Any, purpose: str) -> np.random.Generator:
    """The same random numbers for the same student and purpose, on every machine."""
    digest = hashlib.sha256(f"{purpose}/{normalise_id(student_id)}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))


def redrawn(
    draw: Callable[[str], Data], student_id: Any, is_telling: Callable[[Data], Any]
) -> Data:
    """The student's first draw on which a wrong method cannot land on the right answer.

    The first to be tried is `draw(student_id)`, so data that are telling already stay as they are.

    >>> redrawn(lambda key: variant_rng(key, "die").integers(1, 7), "s1", lambda n: n == 6).item()
    6
    """
    return draw(_telling_key(draw, normalise_id(student_id), is_telling))


@lru_cache(maxsize=1024)  # Several checks draw one student's data, and each may alter its copy.
def _telling_key(draw: Callable[[str], Any], student: str, is_telling: Callable[[Any], Any]) -> str:
    for attempt in range(MOST_DRAWS):
        key = f"draw {attempt}/{student}" if attempt else student
        if is_telling(draw(key)):
            return key
    raise RuntimeError(f"None of {MOST_DRAWS:,} draws of the data meets the condition.")
