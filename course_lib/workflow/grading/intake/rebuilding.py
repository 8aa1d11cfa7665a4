"""The instructor's notebook with the student's work in it, and the repairs that this took."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from course_lib.workflow.assignment.author import Author
from course_lib.workflow.assignment.model import Slot
from course_lib.workflow.grading.intake.matching_cells import Matching, expected_names
from course_lib.workflow.grading.intake.reading import StudentCell
from course_lib.workflow.notebook.cells import Cell, comparable


@dataclass(frozen=True)
class RebuiltCell:
    slot: Slot | None  # None for a cell that the student added.
    kind: str
    source: str
    attempted: bool = False
    runs: bool = True
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def author(self) -> Author:
        return self.slot.author if self.slot else Author.STUDENT

    def written(self, position: int, outputs: list[dict[str, Any]]) -> Cell:
        given = self.slot.cell if self.slot else {}
        written: Cell = {
            "cell_type": self.kind,
            "id": given.get("id", f"rebuilt-{position}"),
            "metadata": given.get("metadata", {}),
            "source": self.source,
        }
        if self.kind == "code":
            return {**written, "execution_count": position + 1, "outputs": outputs}
        attachments = {**given.get("attachments", {}), **self.attachments}
        return {**written, "attachments": attachments} if attachments else written


def rebuild(matching: Matching) -> tuple[list[RebuiltCell], list[str]]:
    builder = _Builder(matching)
    return builder.build(), builder.repairs


class _Builder:
    def __init__(self, matching: Matching) -> None:
        self.repairs: list[str] = []
        self._matching, self._slots, self._cells = matching, matching.slots, matching.cells
        self._position: dict[int, int] = {}  # Of the student's cell that counts, by slot.
        self._added = set(range(len(self._cells))) - matching.taken

    def build(self) -> list[RebuiltCell]:
        given = [
            self._answer(s) if slot.is_answer else self._given(s)
            for s, slot in enumerate(self._slots)
        ]
        self._drop_withdrawn_tests()
        self._note_lost_labels()
        self._note_order()
        added_before = self._place_added_cells()
        rebuilt = []
        for s, cell in enumerate(given):
            rebuilt += [*added_before[s], cell]
        return rebuilt + added_before[len(given)]

    def _answer(self, s: int) -> RebuiltCell:
        slot, found = self._slots[s], self._matching.found[s]
        attempts = self._matching.attempts(s)
        if not found and not any(cell.grade_id == slot.name for cell in self._cells):
            self._repair(s, "was missing; it counts as blank")
        elif s in self._matching.adopted and attempts:
            self._repair(s, "was written in another cell; that cell counts")
        elif len(found) > 1:
            self._repair(s, f"was there {len(found)} times; the last attempt counts")
        if found:
            self._position[s] = (attempts or found)[-1]
        if not attempts:
            return RebuiltCell(slot, slot.kind, slot.handed_out, runs=not self._done_elsewhere(s))

        *earlier, last = (self._cells[c] for c in attempts)
        if last.kind != slot.kind:
            self._repair(s, f"had become a {last.kind} cell; it is a {slot.kind} cell again")
        source, attachments = last.source, dict(last.attachments)
        for c, cell in reversed(list(zip(attempts, earlier, strict=False))):
            if slot.kind == "code":
                # Splitting a cell leaves two with one ID, and the second needs the first.
                self._added |= {c} if cell.defines - last.defines or _imports(cell) else set()
            elif s in self._matching.adopted:
                source = f"{cell.source}\n\n{source}"
                attachments |= cell.attachments
            elif cell.text not in last.text:
                self._added.add(c)  # The marker can still see it in formgrader.
        return RebuiltCell(slot, slot.kind, source, attempted=True, attachments=attachments)

    def _done_elsewhere(self, s: int) -> bool:
        """Whether running this blank answer would overwrite the student's work in another cell."""
        names = expected_names(self._slots[s])
        own = set(self._added)
        for other, slot in enumerate(self._slots):
            own |= set(self._matching.attempts(other) if slot.is_answer else ())
        defined = {n for c in own if self._cells[c].kind == "code" for n in self._cells[c].defines}
        return bool(names) and names <= defined

    def _given(self, s: int) -> RebuiltCell:
        slot, found = self._slots[s], self._matching.found[s]
        original = RebuiltCell(slot, slot.kind, slot.cell["source"])
        if not found:
            if comparable(slot.handed_out):
                self._repair(s, "was missing; it was put back")
            return original
        if len(found) > 1:
            self._repair(s, f"was there {len(found)} times; it counts once")
        edited = [c for c in found if not self._matching.is_unchanged(s, self._cells[c])]
        if slot.author is Author.EITHER and edited:
            self._position[s] = edited[-1]
            cell = self._cells[edited[-1]]
            if cell.kind != slot.kind and cell.text == comparable(slot.handed_out):
                self._repair(s, f"had become a {cell.kind} cell; it is a {slot.kind} cell again")
                return original
            return RebuiltCell(slot, cell.kind, cell.source, attachments=cell.attachments)
        self._position[s] = found[0]
        if edited:
            self._repair(s, "had been changed; the instructor's version was used")
        return original

    def _drop_withdrawn_tests(self) -> None:
        """They are from an earlier release, and are not the student's work."""
        names = {slot.name for slot in self._slots}
        tests = {c for c in self._added if self._cells[c].was_a_test}
        if withdrawn := {c for c in tests if self._cells[c].grade_id not in names}:
            self._added -= withdrawn
            self.repairs.append("A test that is not in the assignment was left out.")

    def _place_added_cells(self) -> defaultdict[int, list[RebuiltCell]]:
        """Each stays after the cell that it followed, or goes along with an answer that moved."""
        slot_at = {c: s for s, c in self._position.items()}
        added_before: defaultdict[int, list[RebuiltCell]] = defaultdict(list)
        previous, waiting = -1, []
        for c, cell in enumerate(self._cells):
            if c in self._added and cell.text:
                waiting.append(
                    RebuiltCell(None, cell.kind, cell.source, attachments=cell.attachments)
                )
            elif (s := slot_at.get(c)) is not None:
                moved_down = s < previous and self._slots[s].is_answer
                added_before[s if moved_down else self._place_after(previous)] += waiting
                previous, waiting = s, []
        added_before[self._place_after(previous)] += waiting
        return added_before

    def _place_after(self, s: int) -> int:
        """Past any deleted set-up cell, which would overwrite what the student wrote instead."""
        s += 1
        while (
            s < len(self._slots)
            and s not in self._position
            and self._slots[s].author is Author.EITHER
        ):
            s += 1
        return s

    def _note_lost_labels(self) -> None:
        known = self._matching.labelled | self._matching.adopted
        if lost := [s for s in self._position if self._slots[s].name and s not in known]:
            self.repairs.append(
                f"nbgrader's metadata was gone from {len(lost)} of the cells; they were "
                "recognised by ID, content or position."
            )

    def _note_order(self) -> None:
        positions = [c for s, c in self._position.items() if s not in self._matching.adopted]
        if positions != sorted(positions):
            self.repairs.append("Cells had been moved; they were put back in the original order.")

    def _repair(self, s: int, what_happened: str) -> None:
        slot = self._slots[s]
        kind = "answer" if slot.is_answer else "test" if slot.is_test else "cell"
        name = f"The {kind} “{slot.name}”" if slot.name else f"Cell {s + 1} of the hand-out"
        self.repairs.append(f"{name} {what_happened}.")


def _imports(cell: StudentCell) -> bool:
    """Whether it does nothing but import."""
    lines = cell.text.splitlines()
    return all(line.startswith(("import ", "from ", "#")) for line in lines)
