"""A practice question, and the two ways to build one that has options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, NamedTuple

from numpy.random import Generator

from course_lib.teaching.practice.writing import num, pick

NO_FLAW = "None of these: they are all correct."


@dataclass(frozen=True)
class PracticeQuestion:
    """All text is plain, and is shown in the order `story`, `table`, `ask`, `options`.

    `table` maps each line's heading to its cells. Without `options`, the answer is a number.
    `slips` pairs each known wrong answer with what went wrong.
    """

    story: str
    ask: str
    answer: float | str
    slips: Sequence[tuple[float | str, str]]
    working: Sequence[str]
    table: Mapping[str, Any] = field(default_factory=dict)
    options: Sequence[str] = ()

    def lines(self) -> list[list[str]]:
        """The table as text. The first line, and the first cell of each, are headings."""
        return [
            [heading, *(cell if isinstance(cell, str) else num(cell) for cell in cells)]
            for heading, cells in self.table.items()
        ]

    def lettered(self) -> dict[str, str]:
        return dict(zip(ascii_uppercase, self.options, strict=False))

    def label(self, answer: float | str) -> str:
        """An answer as a key gives it: the option's letter, or the rounded number."""
        if isinstance(answer, str):
            return ascii_uppercase[self.options.index(answer)]
        return num(answer)

    def text(self) -> str:
        table = "\n".join(" | ".join(line) for line in self.lines())
        options = "\n".join(f"{letter}. {option}" for letter, option in self.lettered().items())
        return "\n\n".join(filter(None, [self.story, table, self.ask, options]))


# A family returns None for a draw that it cannot use, such as one with a tie.
Family = Callable[[Generator], PracticeQuestion | None]


def decision(
    story: str,
    ask: str,
    answer: str,
    why_not: Mapping[str, str],
    working: Sequence[str],
    table: Mapping[str, Any] | None = None,
) -> PracticeQuestion:
    """`why_not` has every option, in order, with what to say whenever it is the wrong one."""
    slips = [(option, why) for option, why in why_not.items() if option != answer]
    return PracticeQuestion(story, ask, answer, slips, working, table or {}, list(why_not))


class Step(NamedTuple):
    """One step of an analysis, done soundly and done wrongly. `rule` is true of both."""

    sound: str
    flawed: str
    rule: str


def find_the_flaw(rng: Generator, story: str, steps: Sequence[Step]) -> PracticeQuestion:
    """Four of the steps, in order, with a flaw in one of them or in none."""
    steps = [steps[int(at)] for at in sorted(rng.permutation(len(steps))[:4])]
    wrong: Step | None = pick(rng, [*steps, None])
    why_not = {
        step.flawed if step is wrong else step.sound: f"This one has no flaw. {step.rule}"
        for step in steps
    }
    why_not[NO_FLAW] = "One of them has a flaw. Check each against the lesson."
    ask = "Which of these has a flaw, if any?"
    if wrong is None:
        return decision(story, ask, NO_FLAW, why_not, [step.rule for step in steps])
    return decision(story, ask, wrong.flawed, why_not, [wrong.rule, f"Corrected: {wrong.sound}"])
