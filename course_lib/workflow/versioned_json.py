"""Small versioned JSON files in a course folder."""

import json
from pathlib import Path
from typing import Any

from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically


def load(path: Path, version: int) -> dict[str, Any]:
    """What `save` wrote, or nothing if there is no file yet."""
    if not path.exists():
        return {}
    try:
        content = dict(json.loads(path.read_bytes()))
        is_newer = content.pop("version") > version
    except (ValueError, TypeError, KeyError):
        raise CourseError(f"{path} is damaged. Restore it from your backup.") from None
    if is_newer:
        raise CourseError(f"{path} was written by a later release of `course`. Upgrade to use it.")
    return content


def save(path: Path, version: int, content: dict[str, Any]) -> None:
    text = json.dumps({"version": version, **content}, indent=1, ensure_ascii=False)
    write_atomically(path, text.encode())
