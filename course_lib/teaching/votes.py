"""The predictions that a lesson asks for before it shows a result, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Choice:
    """A vote among `options`, which are shown in this order. `answer` is the one that happens."""

    name: str
    question: str
    options: Sequence[str]
    answer: str
    why: str

    def __post_init__(self) -> None:
        if self.answer not in self.options:
            raise ValueError(f"The answer of the vote {self.name!r} is not one of its options.")


@dataclass(frozen=True)
class Guess:
    """A vote for a number. A guess from `close[0]` to `close[1]` is called close."""

    name: str
    question: str
    answer: float
    close: tuple[float, float]
    why: str
    unit: str = ""

    def __post_init__(self) -> None:
        if not self.close[0] <= self.answer <= self.close[1]:
            raise ValueError(f"The answer of the vote {self.name!r} is outside its close range.")


Vote = Choice | Guess
