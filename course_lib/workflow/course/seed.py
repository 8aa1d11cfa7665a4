"""The private seed. Hidden inputs and the sheets' codes follow from it, so grading pins it."""

import secrets
from pathlib import Path

from course_lib.workflow import versioned_json
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import digest, write_atomically

_VERSION = 1


def read_seed(path: Path, is_in_use: bool) -> int:
    """A seed is drawn only while no grade depends on one."""
    if not path.exists() and not is_in_use:
        write_atomically(path, f"{secrets.randbits(63)}\n".encode(), mode=0o600)
    try:
        seed = int(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise _refusal(path, "is missing") from None
    except ValueError:
        raise _refusal(path, "should hold one whole number") from None
    if is_in_use and versioned_json.load(_pin(path), _VERSION) not in ({}, _pinned(seed)):
        raise _refusal(path, "has changed since work was graded")
    return seed


def pin_seed(path: Path, seed: int) -> None:
    versioned_json.save(_pin(path), _VERSION, _pinned(seed))


def _pin(path: Path) -> Path:
    return path.parent / "records" / "seed.json"


def _pinned(seed: int) -> dict[str, str]:
    return {"digest": digest(seed, {})}


def _refusal(path: Path, fault: str) -> CourseError:
    return CourseError(
        f"{path} {fault}. Restore it from your backup. With another seed everyone is regraded on "
        "other hidden inputs, and the marking sheets made so far cannot be read. If you want "
        f"that, put any long whole number in the file, and delete {_pin(path)} if it is there."
    )
