"""Seeded synthetic data."""

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats

WORLD = cl.Population(lambda x: np.sin(3 * x), noise_sd=0.3, x_range=(-1, 1))


def linear_table(rows: int, columns: int) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    return X, X @ rng.normal(size=columns) + rng.normal(size=rows)


def friedman(rows: int, columns: int = 10, steps: int = 2**20) -> tuple[Floats, Floats]:
    """Friedman's first problem, with x on a grid that the peers' 32-bit floats hold exactly."""
    rng = np.random.default_rng(0)
    X = (rng.integers(steps + 1, size=(rows, columns)) / steps).astype(np.float32).astype(float)
    a, b, c, d, e = X.T[:5]
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return X, y + rng.normal(size=rows)


def series(length: int) -> Floats:
    noise = np.random.default_rng(0).normal(size=length)
    return np.convolve(noise, 0.8 ** np.arange(50))[:length]


def unforeseen(right):
    """A wrong version of a function, which is no known mistake and no simple slip."""
    import numpy as np  # Its source is also pasted into submissions.

    def spoilt(value):
        if isinstance(value, tuple):
            return tuple(map(spoilt, value))
        return (
            value + np.sin(np.multiply(7, value)) if np.asarray(value).dtype.kind == "f" else value
        )

    return lambda *given: spoilt(right(*given))
