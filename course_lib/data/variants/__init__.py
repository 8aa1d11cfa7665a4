"""Each student's own variant of an assignment's data: module `a3` serves assignment a3."""

import hashlib
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np

ID_NAME = "STUDENT_ID"
PLACEHOLDER_ID = "your-id"
LONGEST_ID = 200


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
