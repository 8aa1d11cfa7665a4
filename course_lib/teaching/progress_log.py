"""The record of a learner's checks, kept in their workspace."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from course_lib.teaching.judging import Outcome

# Append-only, so that two open lessons never overwrite each other's progress.
LOG_NAME = ".progress.jsonl"
FORMAT = 1


@dataclass(frozen=True)
class SavedScore:
    points: float
    out_of: float
    answers: str  # A digest of the answers that earned it.


def find_workspace(start: Path) -> Path | None:
    start = start.resolve()
    return next(
        (folder for folder in (start, *start.parents) if (folder / LOG_NAME).exists()), None
    )


def record(lesson: int, exercise: str, outcome: Outcome) -> None:
    _append(Path(), {"lesson": lesson, "exercise": exercise, "outcome": outcome})


def record_score(folder: Path, assignment: str, score: SavedScore) -> None:
    _append(folder, {"assignment": assignment, **asdict(score)})


def best_outcomes(workspace: Path) -> dict[tuple[int, str], Outcome]:
    """The outcome of each exercise tried. Once right, it stays right."""
    outcomes: dict[tuple[int, str], Outcome] = {}
    for entry in _entries(workspace):
        with suppress(ValueError, LookupError, TypeError):
            key = (entry["lesson"], entry["exercise"])
            if outcomes.get(key) is not Outcome.RIGHT:
                outcomes[key] = Outcome(entry["outcome"])
    return outcomes


def saved_scores(workspace: Path, assignment: str) -> list[SavedScore]:
    """Oldest first."""
    scores = []
    for entry in _entries(workspace):
        with suppress(ValueError, LookupError, TypeError):
            if entry["assignment"] == assignment:
                points, out_of = float(entry["points"]), float(entry["out_of"])
                scores.append(SavedScore(points, out_of, entry["answers"]))
    return scores


def _append(folder: Path, entry: dict[str, Any]) -> None:
    # A read-only disk must not stand between a learner and their check.
    with suppress(OSError):
        if workspace := find_workspace(folder):
            with (workspace / LOG_NAME).open("a", encoding="utf-8") as log:
                log.write(f"\n{json.dumps({'format': FORMAT, **entry})}")


def _entries(workspace: Path) -> Iterator[Any]:
    for line in (workspace / LOG_NAME).read_text("utf-8", errors="replace").splitlines():
        # A line cut short by a crash costs that one check, not the record.
        with suppress(ValueError):
            yield json.loads(line)
