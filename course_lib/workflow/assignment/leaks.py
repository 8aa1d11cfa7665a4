"""Finding what a hand-out would show that its source means to hide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.fuzz import ratio

from course_lib.workflow.assignment.model import Assignment, Slot
from course_lib.workflow.notebook.regions import Region

_LIKE_A_REGION, _LIKE_AN_EDGE = 85, 65  # Percent.
_SHORTEST_SECRET = 25  # Characters. Anything shorter turns up by chance.
_LONGEST_LINE = 2_000  # Longer ones are data.
_OUR_RUBRIC = re.compile(r"\*\*(Rubric|Model answer)\.\*\*")
_ANY_RUBRIC = re.compile(r"[#*_ ]*(Rubric|Model answer) *([.:*_]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class _Text:
    """A cell of the hand-out, or a file beside it."""

    place: str
    content: str
    slot: Slot | None = None

    def lines(self) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(self.content.splitlines(), start=1):
            if len(line) <= _LONGEST_LINE:
                yield number, line.strip()


def find_leaks(assignment: Assignment) -> Iterator[str]:
    """Slips in the source, which nobody makes on purpose."""
    for text in _handed_out(assignment):
        slot = text.slot
        is_rubric = _ANY_RUBRIC.match if slot and slot.is_answer else _OUR_RUBRIC.search
        for number, line in text.lines():
            if slot and line not in slot.solution:  # It is from the course's own stub.
                continue
            where = f"{text.place}, line {number},"
            if _looks_like_a_marker(line):
                yield f"{where} is “{line}”. Is it a misspelt marker, or outside a notebook?"
            elif slot and slot.kind != "code" and (found := is_rubric(line)):
                yield (
                    f"{where} shows the {found[1].lower()}: “{line[:80]}”. Move it above "
                    "END SOLUTION in the answer's cell, or retitle it if it is for students."
                )
    for slot in assignment.slots():
        if "@task.hidden" in slot.handed_out:
            yield f"The hidden check of “{slot.name}” is not within ### BEGIN HIDDEN TESTS."
        pictures = slot.cell.get("attachments", {}) if slot.solution != slot.handed_out else ()
        if any(f"attachment:{picture}" not in slot.handed_out for picture in pictures):
            yield f"The cell “{slot.name}” keeps a picture from its solution as an attachment."


def find_repeats(assignment: Assignment) -> Iterator[str]:
    """Cells of which every hidden line can be read somewhere in the hand-out."""
    secrets = [(slot, _secret_lines(slot)) for slot in assignment.slots()]
    wanted = {_squeezed(line) for _, lines in secrets for line in lines}
    places: dict[str, str] = {}
    visible_code: set[str] = set()
    for text in _handed_out(assignment):
        for number, line in text.lines():
            for shown in wanted.intersection(map(_squeezed, _readings(line))):
                places.setdefault(shown, f"{text.place}, line {number},")
                if text.slot and text.slot.kind == "code":
                    visible_code.add(shown)
    for slot, lines in secrets:
        if slot.kind == "code" and not slot.is_answer:  # A hidden test may repeat a visible one.
            lines = [line for line in lines if _squeezed(line) not in visible_code]
        is_shown = all(_squeezed(line) in places for line in lines)
        if is_shown and sum(map(len, lines)) >= _SHORTEST_SECRET:
            line = max(lines, key=len)
            place = places[_squeezed(line)]
            yield f"{place} repeats what is hidden in the cell “{slot.name}”: {line}"


def _handed_out(assignment: Assignment) -> Iterator[_Text]:
    for sheet in assignment.worksheets:
        for number, slot in enumerate(sheet.slots, start=1):
            name = f" (“{slot.name}”)" if slot.name else ""
            yield _Text(f"{sheet.file_name}, cell {number}{name}", slot.handed_out, slot)
    for name, content in assignment.files.items():
        yield _Text(name, content.decode(errors="ignore"))


def _readings(line: str) -> list[str]:
    """
    >>> _readings("# Try `a = 1`.")
    ['# Try `a = 1`.', 'Try `a = 1`.', 'a = 1']
    """
    return [line, line.lstrip("#>. "), *line.split("`")[1::2]]


def _squeezed(line: str) -> str:
    return "".join(line.split())


def _secret_lines(slot: Slot) -> list[str]:
    shown = {line.strip() for line in slot.handed_out.splitlines()}
    lines = {line.strip() for line in f"{slot.solution}\n{slot.cell['source']}".splitlines()}
    removed = (line for line in lines - shown if line and not _looks_like_a_marker(line))
    return sorted(line for line in removed if not line.startswith(("#", "import ", "from ")))


def _looks_like_a_marker(line: str) -> bool:
    """
    >>> [*map(_looks_like_a_marker, ["# Begn hiden test", "# Hidden tests", "# 2nd solution"])]
    [True, False, False]
    """
    if len(line) > 50 or not line.startswith(("#", "=")):
        return False
    words = re.sub("[^A-Z0-9]", "", line.upper())
    return any(
        ratio(words[:cut], edge) >= _LIKE_AN_EDGE
        and words[0] == edge[0]
        and ratio(words[cut:], _squeezed(region.value)) >= _LIKE_A_REGION
        for edge in ("BEGIN", "END")
        for cut in (len(edge) - 1, len(edge))
        for region in Region
    )
