"""Figures and tables as docs/speed.md shows them."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def rounded(value: float) -> str:
    """Two significant figures, which is all that a timing can bear."""
    return f"{float(f'{value:.2g}'):,.10g}"


def duration(seconds: float) -> str:
    return f"{rounded(seconds)} s" if seconds >= 0.995 else f"{rounded(1000 * seconds)} ms"


def times(ratio: float) -> str:
    # Rounding must not make a slower job look level.
    if ratio < 10:
        return f"{int(ratio * 100) / 100:.2f}×"
    return f"{int(ratio) if ratio < 1000 else rounded(ratio)}×"
