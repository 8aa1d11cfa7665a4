"""`read_table` beside pandas, which makes none of its checks."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import course_lib as cl
from course_lib.stats.inputs import Floats
from speed.race import Entrant, Job
from speed.samples import linear_table


def bikes(copies: int) -> pd.DataFrame:
    return pd.concat([cl.load("bikes")] * copies)


def orders(rows: int) -> pd.DataFrame:
    cents = np.random.default_rng(0).integers(10**7, size=rows)
    return pd.DataFrame(
        {
            "id": [f"order-{row}" for row in range(rows)],
            "time": pd.date_range("2024-01-01", periods=rows, freq="min"),
            "price": [f"${amount / 100:,.2f}" for amount in cents],
            "items": cents % 7,
        }
    )


def jobs() -> Iterator[Job]:
    tables = {
        "`bikes`": bikes(1),
        "`bikes` 72 times over": bikes(72),
        "Numbers of 17 digits": pd.DataFrame(linear_table(100_000, 10)[0]).add_prefix("x"),
    }
    with TemporaryDirectory() as folder:
        for name, table in tables.items():
            yield job(name, table, Path(folder, "table.csv"))
        for rows in (60_000, 600_000):
            name = "Orders, whose times and prices pandas leaves as text"
            yield job(name, orders(rows), Path(folder, "table.csv"))
        for rows in (20_000, 200_000):
            yield job("Orders in a workbook", orders(rows), Path(folder, "table.xlsx"))


def job(name: str, table: pd.DataFrame, path: Path) -> Job:
    read: Callable[[], object]
    if path.suffix == ".csv":
        table.to_csv(path, index=False)
        peer, read = "`read_csv`", partial(pd.read_csv, path)
    else:
        table.to_excel(path, index=False, engine="openpyxl")
        peer, read = "`read_excel` with openpyxl", partial(pd.read_excel, path, engine="openpyxl")
    answer = partial(numbers_in, list(table.select_dtypes("number").columns))
    return Job(
        f"{name}, {len(table):,} × {table.shape[1]}",
        Entrant(partial(cl.read_table, path), answer),
        {peer: Entrant(read, answer)},
    )


def numbers_in(columns: list[str], table: pd.DataFrame) -> Floats:
    return table[columns].to_numpy(float)
