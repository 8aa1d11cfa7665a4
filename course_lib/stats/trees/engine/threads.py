"""Share large jobs among threads. NumPy lets go of the interpreter inside its loops."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

Mapper: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

MOST_THREADS = 4
WORTH_THREADS = 200_000  # cells of X


@contextmanager
def mapper(cells: int) -> Iterator[Mapper]:
    """`map`, or the same on threads if the job has enough cells to repay them."""
    if cells < WORTH_THREADS:
        yield map
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        yield pool.map
