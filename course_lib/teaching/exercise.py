"""An exercise, defined once: its reference, its probe, its hints and its known mistakes."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from course_lib.teaching.probing import Probe, Trial

TOLERANCE = 1e-6
# The known mistake, in each task of a private edition, of answering the public edition's task.
PUBLIC_SOLUTION = "public_solution"


@dataclass(frozen=True)
class Mistake:
    """A wrong implementation, written like the reference, and what to tell whoever made it."""

    implementation: Callable[..., Any]
    message: str
    section: str = ""  # the exercise's own section unless given
    credit: float = 0.0  # the least share of the points that this mistake keeps

    @property
    def name(self) -> str:
        return self.implementation.__name__

    @property
    def praises(self) -> bool:
        """Whether the message vouches for the rest of the answer, and so needs all to match."""
        return bool(re.search(r"\b(right|correct(ly)?|nearly)\b", self.message, re.IGNORECASE))


def mistake(message: str, section: str = "", **named: Callable[..., Any]) -> Mistake:
    """A mistake that is short enough to stand beside its message, as `its_name=lambda ...`."""
    ((name, implementation),) = named.items()
    implementation.__name__ = name
    return Mistake(implementation, message, section)


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """What a learner must define under `name`, and how to tell whether it is right.

    With a `probe`, the answer is a function like `reference`, and `probe(answer, rng)` calls it
    and returns plain data. Without one, the answer is a value, and `reference()` computes it.

    A result that is a dict has one labelled part per key, and each right part earns its share.
    Where several answers are right, `properties` reduces a result to what they have in common.
    `forbids` names the functions and classes of course_lib and scikit-learn that would do
    the learner's work. `clues` has, for a part's label, what to say whenever that part is wrong
    in a way that no known mistake explains; the label "" stands for any part, or the whole.
    `examples` has the arguments of small calls, as code, to show before any that are made up.
    For a value, `working()` gives labelled steps on the way to it, to show beside an unexplained
    wrong one. `exact` says that code works it out, so that only rounding is forgiven.
    A probe that tests behaviour may return a key of `findings`, which has what to say of it.
    """

    name: str
    reference: Callable[..., Any]
    section: str
    probe: Probe | None = None
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    clues: Mapping[str, str] = field(default_factory=dict)
    examples: Sequence[str] = ()
    findings: Mapping[str, str] = field(default_factory=dict)
    properties: Callable[[Any], Any] | None = None
    forbids: Sequence[str] = ()
    tolerance: float = TOLERANCE
    working: Callable[[], Mapping[str, Any]] | None = None
    exact: bool = False

    def clue_for(self, label: str) -> str:
        return self.clues.get(label, self.clues.get("", ""))

    def answer_from(self, implementation: Callable[..., Any]) -> Any:
        """What a learner who thinks like the reference, or like a mistake, would hand in."""
        return implementation if self.probe else implementation()

    def trial(self, seed: int | str = 0) -> Trial:
        """The part that runs beside the answer. It holds no reference, and hides `seed`."""
        return Trial(self.name, self.probe, derived_seed(seed, self.name), tuple(self.forbids))


def derived_seed(seed: int | str, purpose: str) -> int:
    """A seed for one purpose, from which neither `seed` nor another purpose's can be found."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{purpose}".encode()).digest()[:8])
