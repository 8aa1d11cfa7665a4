"""The real data sets that ship with the course. Credits and columns are in docs/data.md."""

from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

NAMES = ("auto", "bikes", "concrete", "penguins", "sunspots", "co2", "nile", "macro", "visits")
_DATE_COLUMNS = {"co2.csv": ["date"]}


def data_path(name: str) -> Path:
    """Where a bundled data set's CSV file is.

    >>> data_path("auto").name
    'auto.csv'
    """
    wanted = str(name).strip().lower()
    if wanted not in NAMES:
        nearest = get_close_matches(wanted, NAMES, n=1, cutoff=0.5)
        suggestion = f" Did you mean {nearest[0]!r}?" if nearest else ""
        raise ValueError(
            f"There is no data set called {name!r}.{suggestion} The data sets are "
            f"{', '.join(NAMES)}. For a file of your own, use read_table(path)."
        )
    return Path(__file__).parent / "files" / f"{wanted}.csv"


def load(name: str) -> "pd.DataFrame":
    """A fresh copy of auto, bikes, concrete, penguins, sunspots, co2, nile, macro or visits.

    >>> load("auto").shape
    (392, 9)
    """
    import pandas as pd

    path = data_path(name)
    return pd.read_csv(path, parse_dates=_DATE_COLUMNS.get(path.name, False))
