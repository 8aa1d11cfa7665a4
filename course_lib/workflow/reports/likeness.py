"""Finding answers that share more than a class's answers to one question naturally do.

Overlap alone proves nothing, since short right answers are alike. So each shared token is weighed
by how surprising it is after the tokens before it, judging by the rest of the class. Whatever the
course itself has written weighs nothing.
"""

import builtins
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from math import log2

Run = tuple[str, ...]  # Consecutive tokens.

LEAST_OVERLAP = 0.5  # Of the shorter answer's runs.
FEW = 5  # A short answer that more authors give is the natural one.
_LOOK_UPS = 200  # For each answer, which keeps the time linear in the size of the class.
_PARTNERS = 8  # The likeliest of an answer's, which alone are compared with it.
_FIXED_NAMES = {*keyword.kwlist, *dir(builtins)}


@dataclass(frozen=True)
class Reading:
    """One way to cut an answer into tokens, and what it takes to stand out when so read."""

    token: re.Pattern[str]
    spell: Callable[[list[str]], list[str]]
    run: int
    unseen_bits: float  # For a token whose context nobody else has.
    least_bits: float  # Besides those that the number of pairs accounts for.
    long: int  # The shared runs that it takes when more than `FEW` authors have them.

    def tokens(self, text: str) -> Run:
        return tuple(self.spell(self.token.findall(text)))

    def runs(self, text: str) -> Iterator[Run]:
        return _runs(self.tokens(text), self.run)

    def pieces(self, text: str, shared: set[Run]) -> list[tuple[str, bool]]:
        """The whole text, cut where it enters and leaves the shared runs."""
        places, spans = [found.span() for found in self.token.finditer(text)], [[0, 0]]
        for start, run in enumerate(self.runs(text)):
            if run in shared:
                first, last = places[start][0], places[start + self.run - 1][1]
                if first > spans[-1][1] + 1:
                    spans.append([first, last])
                spans[-1][1] = last
        cuts = [0, *chain.from_iterable(spans), len(text)]
        parts = enumerate(pairwise(cuts))
        return [(text[start:end], bool(i % 2)) for i, (start, end) in parts if start < end]


def _lowered(tokens: list[str]) -> list[str]:
    return [token.casefold() for token in tokens]


def _unnamed(tokens: list[str]) -> list[str]:
    """
    >>> " ".join(_unnamed(["for", "a", "in", "b", ".", "c", "(", "d", ")"]))
    'for _ in _ . c ( _ )'
    """
    return [
        "_" if token.isidentifier() and before != "." and token not in _FIXED_NAMES else token
        for before, token in zip(["", *tokens], tokens, strict=False)
    ]


# Chinese and Japanese have no spaces, so each of their characters counts as a word.
PROSE = Reading(re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+"), _lowered, 3, 1.0, 12, 25)
CODE_AS_TYPED = Reading(re.compile(r"\w+|[^\w\s]"), _lowered, 4, 0.5, 40, 150)
CODE_RENAMED = Reading(re.compile(r"#.*|\w+|[^\w\s]"), _unnamed, 6, 0.5, 20, 150)


def alike(
    answers: Mapping[str, str], reading: Reading, given: set[Run], teams: Mapping[str, str]
) -> Iterator[set[str]]:
    """Sets of students, which may overlap. `given` holds the course's own runs."""
    writers = defaultdict(list)
    for student, answer in answers.items():
        writers[reading.tokens(answer)].append(student)
    texts, students = list(writers), list(writers.values())
    authors = [{(teams.get(s), None if s in teams else s) for s in each} for each in students]
    own = [set(_runs(text, reading.run)) - given for text in texts]
    usage = _Usage(texts, list(map(len, authors)), reading)
    needed = reading.least_bits + 2 * log2(max(len(answers), 2))
    for index, partners in enumerate(_partners(texts, 2 * reading.run)):
        close = [other for other in partners if _overlap(own[index], own[other]) >= LEAST_OVERLAP]
        circle = [index, *close]
        sharers = len(set().union(*(authors[i] for i in circle)))
        least = reading.long if sharers > FEW else 0
        if sharers < 2 or len(own[index]) < least:
            continue
        inside = _Usage([texts[i] for i in circle], [len(authors[i]) for i in circle], reading)
        for other in circle:
            shared = own[index] & own[other]
            is_pair = len(authors[index] | authors[other]) > 1
            if is_pair and len(shared) >= least and usage.bits(shared, inside) >= needed:
                yield {*students[index], *students[other]}


class _Usage:
    """How many authors use each run, and each run but for its last token."""

    def __init__(self, texts: Sequence[Run], authors: Sequence[int], reading: Reading) -> None:
        self._unseen_bits = reading.unseen_bits
        self.users: Counter[Run] = Counter()
        for text, number in zip(texts, authors, strict=True):
            used = {*_runs(text, reading.run), *_runs(text, reading.run - 1)}
            self.users.update(used if number == 1 else dict.fromkeys(used, number))

    def bits(self, runs: Iterable[Run], but_for: "_Usage") -> float:
        """The surprise of these runs to the rest of the class."""
        total, prior = 0.0, 2**-self._unseen_bits
        for run in runs:
            went_on, came = (self.users[part] - but_for.users[part] for part in (run, run[:-1]))
            total -= log2((went_on + prior) / (came + 1))
        return total


def _partners(texts: Sequence[Run], length: int) -> Iterator[list[int]]:
    """For each text, those that have the most of its rarest long runs."""
    holders = defaultdict(list)
    for index, text in enumerate(texts):
        for run in dict.fromkeys(_runs(text, length)):
            holders[run].append(index)
    for index, text in enumerate(texts):
        rarest = sorted((h for run in _runs(text, length) if len(h := holders[run]) > 1), key=len)
        met = Counter(islice(chain.from_iterable(rarest), _LOOK_UPS))
        del met[index]
        yield [other for other, _ in met.most_common(_PARTNERS)]


def _overlap(first: set[Run], second: set[Run]) -> float:
    return len(first & second) / max(min(len(first), len(second)), 1)


def _runs(tokens: Run, length: int) -> Iterator[Run]:
    return zip(*(tokens[start:] for start in range(length)), strict=False)
