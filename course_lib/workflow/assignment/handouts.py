"""How the questions of an earlier hand-out differ from today's."""

from dataclasses import replace

from course_lib.workflow.assignment.model import Assignment, Handout, Slot, shown
from course_lib.workflow.notebook.cells import comparable
from course_lib.workflow.notebook.questions import questions_in

TaskKey = tuple[str, str]  # Notebook and cell.


class Differences:
    def __init__(self, earlier: Handout, current: Assignment) -> None:
        self.earlier, self._current = earlier, current
        self._then, self._now = _lead_ups(earlier), _lead_ups(current.handout)
        self.in_set_up = _set_up(earlier) != _set_up(current.handout)
        questions = questions_in({sheet.name: sheet.handout for sheet in earlier.worksheets})
        self.wording = {(each.notebook, each.name): each.in_full for each in questions}

    def is_new(self, task: TaskKey) -> bool:
        """Whether it asks for work that the earlier version did not. One more test does not."""
        sheets = (sheet for sheet in self.earlier.worksheets if sheet.name == task[0])
        had = {slot.name for sheet in sheets for slot in sheet.slots}
        asked = (slot for slot in self._now[task] if slot.is_answer or slot.by_hand)
        return task not in self._then and any(slot.name not in had for slot in asked)

    def is_changed(self, task: TaskKey) -> bool:
        now = self._now[task]
        if task in self._then:
            then = self._then[task]
            if now[-1].is_test and not _test_asks_otherwise(then, now):
                then, now = then[:-1], now[:-1]
            return shown(then) != shown(now)
        return shown(now[:-1]) not in ([], *(shown(each[:-1]) for each in self._then.values()))

    def as_answered(self) -> Assignment:
        """The earlier version, with today's checks for the questions that have not changed."""
        kept = {task: slots[-1] for task, slots in self._now.items() if not self.is_changed(task)}
        names = {sheet.name: sheet.students_names for sheet in self._current.worksheets}

        def checked_as_today(notebook: str, slot: Slot) -> Slot:
            return replace(kept.get((notebook, str(slot.name)), slot), handed_out=slot.handed_out)

        worksheets = tuple(
            replace(
                sheet,
                slots=tuple(checked_as_today(sheet.name, slot) for slot in sheet.slots),
                students_names=sheet.students_names | names.get(sheet.name, frozenset()),
            )
            for sheet in self.earlier.worksheets
        )
        files = self._current.files | self.earlier.files
        return replace(self._current, worksheets=worksheets, files=files)


def _lead_ups(handout: Handout) -> dict[TaskKey, tuple[Slot, ...]]:
    """For each cell with points, the cells that set its question, and last itself."""
    found = {}
    for sheet in handout.worksheets:
        lead_up: list[Slot] = []
        follows_points = False
        for slot in sheet.slots:
            if follows_points and not slot.is_test:  # Tests in a row share their question.
                lead_up = []
            if follows_points := slot.has_points:
                found[sheet.name, str(slot.name)] = (*lead_up, slot)
            if not slot.is_test:
                lead_up.append(slot)
    return found


def _test_asks_otherwise(then: tuple[Slot, ...], now: tuple[Slot, ...]) -> bool:
    """An edited test is a better check of the same question, unless the solution went with it."""
    solved = (slot for slot in then if slot.is_answer and slot.solution != slot.handed_out)
    solutions = {comparable(slot.solution) for slot in now}
    is_solved_otherwise = any(comparable(slot.solution) not in solutions for slot in solved)
    return is_solved_otherwise and not _lines(then[-1]) <= _lines(now[-1])


def _lines(slot: Slot) -> set[str]:
    return set(comparable(slot.handed_out).splitlines())


def _set_up(handout: Handout) -> list[list[str]]:
    code = (slot for sheet in handout.worksheets for slot in sheet.slots if slot.kind == "code")
    return shown(slot for slot in code if not (slot.is_answer or slot.has_points))
