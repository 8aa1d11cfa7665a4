"""A quiz's questions, as plain data."""

import random
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    """`right` is the right option and why; `wrong` maps each other option to why not."""

    text: str
    right: tuple[str, str]
    wrong: Mapping[str, str]

    def options(self) -> list[tuple[str, str, bool]]:
        """(option, explanation, is right), in an order that is fixed but tells nothing."""
        options = [(*self.right, True), *((*option, False) for option in self.wrong.items())]
        random.Random(self.text).shuffle(options)
        return options
