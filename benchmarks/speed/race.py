"""Time one job in course_lib and in its peers, in turn, and confirm that the answers agree."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from speed.markdown import duration, table, times

Clock = Callable[[], float]

SECONDS_PER_JOB = 1.0
SECONDS_PER_TURN = 0.02  # a quick call is repeated, as in an experiment
FEWEST_ROUNDS = 3
SLOW_SECONDS = 1.5  # a call this long is timed once


@dataclass(frozen=True)
class Entrant:
    """`run` is timed. `answer`, which is not, turns its result into numbers to compare."""

    run: Callable[[], Any]
    answer: Callable[[Any], Any] = np.asarray


@dataclass(frozen=True)
class Job:
    name: str
    ours: Entrant
    peers: dict[str, Entrant]
    tolerance: float = 1e-6


@dataclass(frozen=True)
class Finish:
    """Our time, the fastest peer's, and the largest relative gap to any peer's answer."""

    seconds: float
    peer: str
    peer_seconds: float
    gap: float

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds

    def cells(self) -> list[str]:
        gap = f"{self.gap:.0e}" if self.gap else "0"
        return [
            duration(self.seconds),
            self.peer,
            duration(self.peer_seconds),
            gap,
            times(self.ratio),
        ]


HEADER = ["Job", "course_lib", "Fastest peer", "Its time", "Answers differ by", "Speed-up"]


def race(job: Job, clock: Clock) -> Finish:
    entrants = [job.ours, *job.peers.values()]
    (seconds, *peer_seconds), results = best_times([each.run for each in entrants], clock)
    ours, *theirs = (each.answer(result) for each, result in zip(entrants, results, strict=True))
    gaps = [float(np.abs(answer - ours).max() / np.abs(ours).max()) for answer in theirs]
    for peer, gap in zip(job.peers, gaps, strict=True):
        if not gap <= job.tolerance:
            raise SystemExit(f"{job.name}: the answer differs from that of {peer} by {gap:.1e}.")
    fastest = int(np.argmin(peer_seconds))
    return Finish(seconds, list(job.peers)[fastest], peer_seconds[fastest], max(gaps))


def best_times(runs: Sequence[Callable[[], Any]], clock: Clock) -> tuple[list[float], list[Any]]:
    """Each run's shortest time, and its result. They take turns, so noise falls on all alike."""
    best, results = [np.inf] * len(runs), [None] * len(runs)
    rounds, deadline = 0, perf_counter() + SECONDS_PER_JOB
    while rounds < FEWEST_ROUNDS or perf_counter() < deadline:
        for index, run in enumerate(runs):
            if rounds and best[index] > SLOW_SECONDS:
                continue
            for _ in range(1 + int(SECONDS_PER_TURN / max(best[index], 1e-5))):
                started = clock()
                results[index] = run()
                best[index] = min(best[index], clock() - started)
        rounds += 1
    return best, results


def comparison_table(jobs: Iterable[Job], clock: Clock) -> str:
    rows = []
    for job in jobs:
        finish = race(job, clock)
        rows.append([job.name, *finish.cells()])
        rows[-1][-1] += " **slower**" * (finish.ratio < 1)
    return table(HEADER, rows)
