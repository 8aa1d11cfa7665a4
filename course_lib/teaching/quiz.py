"""A quiz's questions, as plain data."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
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


def dealt(questions: Sequence[Question]) -> list[list[tuple[str, str, bool]]]:
    """Each question's options as shown, with the right ones spread evenly over the places."""
    used: Counter[int] = Counter()
    shown = []
    for question in questions:
        wrong = [option for option in question.options() if not option[2]]
        # The last place counts twice: as its number, and as -1.
        places = [*([at] for at in range(len(wrong))), [len(wrong), -1]]
        random.Random(question.right[0]).shuffle(places)
        place = min(places, key=lambda names: max(used[name] for name in names))
        used.update(place)
        wrong.insert(place[0], (*question.right, True))
        shown.append(wrong)
    return shown
