"""Which of the sheets' marks and comments go into the gradebook, and which rows are refused.

A sheet's cell counts when it differs from what that sheet said last time. So a marker can correct
a mark or empty a comment, and an old sheet never undoes what was done in formgrader since.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from course_lib.data.tables.cells import as_text
from course_lib.workflow.marking.answers import Answer, slot_of
from course_lib.workflow.marking.sheets import SheetRow

Value = float | str
Marking = dict[str, Value]  # Has "mark", "comment", both or neither.
Memory = dict[str, dict[str, Marking]]  # By sheet, then by code: what was last read.


@dataclass
class MergeResult:
    changes: dict[str, Marking] = field(default_factory=lambda: defaultdict(dict))  # By code.
    refusals: list[str] = field(default_factory=list)
    outdated: list[SheetRow] = field(default_factory=list)
    memory: Memory = field(default_factory=lambda: defaultdict(dict))


def merge(
    rows: list[SheetRow],
    answers: list[Answer],
    gradebook: Mapping[str, Marking],
    memory: Memory,
    sheet_name: Callable[[Path], str],
    overwrite: bool = False,
) -> MergeResult:
    result = MergeResult()
    by_slot = {slot_of(answer.code): answer for answer in answers}
    first_rows: dict[tuple[str, str], tuple[SheetRow, Value]] = {}

    def consider(row: SheetRow, kind: str, value: Value, last_read: Value | None) -> None:
        current = gradebook[row.code].get(kind)
        if value == last_read and not overwrite:
            return
        if value == "" and current != last_read:
            return  # The comment that was emptied is no longer the one in the gradebook.
        other, other_value = first_rows.setdefault((row.code, kind), (row, value))
        if value != other_value:
            raise _conflict(kind, value, other_value, str(other))
        if current not in (None, last_read, value) and not overwrite:
            raise _conflict(kind, value, current, "the gradebook (--overwrite replaces it)")
        if value != current:
            result.changes[row.code][kind] = value

    for row in rows:
        sheet = sheet_name(row.file)
        last_read = memory.get(sheet, {}).get(row.code, {})
        try:
            if last_read and _says(row, last_read) and not (overwrite and row.code in gradebook):
                continue  # Even if the submission has gone since, or the maximum is lower.
            marking = _marking(row, by_slot, last_read)
            if row.code in gradebook:
                for kind, value in marking.items():
                    consider(row, kind, value, last_read.get(kind))
            elif marking and marking != last_read:
                result.outdated.append(row)
        except ValueError as cause:
            result.refusals.append(f"{row}: {cause}.")
        else:
            if marking:
                result.memory[sheet].setdefault(row.code, dict(last_read)).update(marking)
    return result


def _says(row: SheetRow, last_read: Marking) -> bool:
    same_mark = row.points() in (None, last_read.get("mark"))
    return same_mark and _comment(row) in (None, last_read.get("comment", ""))


def _comment(row: SheetRow) -> str | None:
    # Excel stores a line break's carriage return as _x000D_.
    return row.comment and re.sub(r"(\r|_x000D_)\n?", "\n", row.comment)


def _marking(row: SheetRow, by_slot: Mapping[str, Answer], last_read: Marking) -> Marking:
    comment = _comment(row)
    is_emptied = comment == "" and bool(last_read.get("comment"))
    if not as_text(row.mark) and not comment and not is_emptied:
        return {}
    if not row.code:
        raise ValueError("the row has no code")
    answer = by_slot.get(slot_of(row.code))
    if answer is None or len(row.code) != len(answer.code):
        since = "; its work has gone, or the seed has changed" if last_read else ""
        raise ValueError(
            f"no graded answer to this assignment has the code {row.code[:30]!r}{since}"
        )
    points = row.points(answer.question.max_points)
    marking: Marking = {} if points is None else {"mark": points}
    return marking | ({"comment": comment or ""} if comment or is_emptied else {})


def _conflict(kind: str, value: Value, other: Value | None, place: str) -> ValueError:
    first, second = (repr(v[:40]) if isinstance(v, str) else f"{v:g}" for v in (value, other))
    return ValueError(f"the {kind} {first} conflicts with {second} in {place}")
