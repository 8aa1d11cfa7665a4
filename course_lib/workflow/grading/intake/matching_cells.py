"""Finding each of the instructor's cells among a student's: by ID, then content, then position."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from course_lib.workflow.assignment.model import Slot, Worksheet
from course_lib.workflow.grading.intake.reading import StudentCell, defined_names
from course_lib.workflow.notebook.cells import comparable, is_attempt

_EDITED, _BARELY_EDITED = 60, 90  # Percentages of likeness.
_handed_out_text = lru_cache(maxsize=1024)(comparable)


class Matching:
    """`found[s]` lists the positions of the student's cells that stand for slot `s`."""

    def __init__(self, worksheet: Worksheet, cells: list[StudentCell]) -> None:
        self.slots, self.cells = worksheet.slots, cells
        self.found: list[list[int]] = [[] for _ in self.slots]
        self.taken: set[int] = set()
        self.adopted: set[int] = set()  # Slots whose answer was in a cell that the student added.
        self._handed_out = worksheet.handout["cells"]
        self._texts = [_handed_out_text(slot.handed_out) for slot in self.slots]

        self._by_key([slot.name for slot in self.slots], lambda cell: cell.grade_id)
        self.labelled = {s for s, found in enumerate(self.found) if found}
        self._by_key(list(self._texts), lambda cell: cell.text)
        self._by_key([slot.cell.get("id") for slot in self.slots], lambda cell: cell.id)
        self._release_reused_cells()
        self._answers_by_what_they_define()
        self._by_likeness()
        self._answers_by_position()

    def is_attempt(self, s: int, cell: StudentCell) -> bool:
        return is_attempt(cell.source, self._handed_out[s])

    def attempts(self, s: int) -> list[int]:
        return [c for c in self.found[s] if self.is_attempt(s, self.cells[c])]

    def is_unchanged(self, s: int, cell: StudentCell) -> bool:
        return cell.text == self._texts[s] and cell.kind == self.slots[s].kind

    @property
    def answers_attempted(self) -> int:
        return sum(bool(self.attempts(s)) for s in self._answers())

    @property
    def resemblance(self) -> float:
        """From 0 to 1: the share of the instructor's text, or of the answers, that is there."""
        given = [s for s, slot in enumerate(self.slots) if not slot.is_answer and self._texts[s]]
        kept = [any(self._likeness(s, c, _BARELY_EDITED) for c in self.found[s]) for s in given]
        named = [(s, names) for s in self._answers() if (names := expected_names(self.slots[s]))]
        defined = [any(self.cells[c].defines & names for c in self.found[s]) for s, names in named]
        return max(sum(share) / max(len(share), 1) for share in (kept, defined))

    def _take(self, s: int, c: int) -> None:
        self.found[s] = sorted([*self.found[s], c])
        self.taken.add(c)

    def _by_key(self, keys: list[str | None], key_of: Callable[[StudentCell], str | None]) -> None:
        uses = Counter(keys)
        slot_of = {key: s for s, key in enumerate(keys) if key and uses[key] == 1}
        unmatched = {s for s, found in enumerate(self.found) if not found}
        for c in self._free(range(len(self.cells))):
            s = slot_of.get(key_of(self.cells[c]) or "")
            if s is not None and (s in unmatched or self._is_spare_copy(s, self.cells[c])):
                self._take(s, c)

    def _is_spare_copy(self, s: int, cell: StudentCell) -> bool:
        """A second, blank answer would undo the real one if it ran."""
        slot = self.slots[s]
        return (slot.is_answer or slot.is_test) and self.is_unchanged(s, cell)

    def _release_reused_cells(self) -> None:
        """A copy of the instructor's cell that now holds something else is the student's own."""
        for s, slot in enumerate(self.slots):
            if not slot.is_answer and len(self.found[s]) > 1:
                best = max(self.found[s], key=lambda c: self._likeness(s, c, 0))
                reused = {c for c in self.found[s] if c != best and not self._likeness(s, c)}
                self.found[s] = [c for c in self.found[s] if c not in reused]
                self.taken -= reused

    def _answers_by_what_they_define(self) -> None:
        for s in self._blank_answers():
            names = expected_names(self.slots[s])
            others = [slot for slot in self.slots if slot is not self.slots[s]]
            shared = {n for slot in others if slot.kind == "code" for n in _solution_names(slot)}
            gap = self._gap(s)
            scores = {
                c: len(self.cells[c].defines & (names if c in gap else names - shared))
                for c in self._free(range(len(self.cells)))
                if self.cells[c].kind == "code" and self.is_attempt(s, self.cells[c])
            }
            # Several answers may use one name; then the first in the gap is this slot's.
            order = 1 if names - shared else -1
            if any(scores.values()):
                self._adopt(s, max(scores, key=lambda c: (scores[c], order * c)))

    def _by_likeness(self) -> None:
        for s, slot in enumerate(self.slots):
            if not self.found[s] and not slot.is_answer:
                likeness = {c: self._likeness(s, c) for c in self._free(self._gap(s))}
                if any(likeness.values()):
                    self._take(s, max(likeness, key=likeness.__getitem__))

    def _answers_by_position(self) -> None:
        for s in self._blank_answers():
            slot = self.slots[s]
            if self.found[s] and not slot.by_hand:
                continue  # Code added beside a blank answer runs where it is.
            kinds = ("code",) if slot.kind == "code" else ("markdown", "raw")
            nearby = [c for c in self._free(self._gap(s)) if self.cells[c].kind in kinds]
            if s + 1 in self._blank_answers() and self.slots[s + 1].kind == slot.kind:
                nearby = nearby[:1]
            if slot.kind == "code":
                nearby = sorted(nearby, key=lambda c: len(self.cells[c].text))[-1:]
            for c in nearby:
                self._adopt(s, c)

    def _adopt(self, s: int, c: int) -> None:
        if self.found[s] or self.labelled:
            self.adopted.add(s)
        self._take(s, c)

    def _answers(self) -> Iterator[int]:
        return (s for s, slot in enumerate(self.slots) if slot.is_answer)

    def _blank_answers(self) -> list[int]:
        return [s for s in self._answers() if not self.attempts(s)]

    def _free(self, positions: range) -> list[int]:
        return [c for c in positions if c not in self.taken and self.cells[c].text]

    def _gap(self, s: int) -> range:
        """The student's cells between those of the nearest slots that have been found."""
        before = next((found[0] for found in reversed(self.found[:s]) if found), -1)
        after = next((found[0] for found in self.found[s + 1 :] if found), len(self.cells))
        return range(before + 1, after)

    def _likeness(self, s: int, c: int, least: int = _EDITED) -> float:
        return ratio(self._texts[s], self.cells[c].text, score_cutoff=least)


def expected_names(slot: Slot) -> frozenset[str]:
    """The names that an answer to this slot is bound to define."""
    if slot.kind != "code":
        return frozenset()
    return _names_in(slot.handed_out) or _solution_names(slot)


def _solution_names(slot: Slot) -> frozenset[str]:
    return _names_in(slot.solution)


_names_in = lru_cache(maxsize=1024)(defined_names)
