"""A student's data never change, or their stored answers would turn wrong.

NumPy does not promise that a Generator's stream stays the same. If a digest fails, mend the
function, never the digest. New data get a new function.
"""

import dataclasses
import hashlib
import importlib
import json

import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.data.variants import a7, variant_rng

# Several, since a function may choose between conditions; and odd spellings.
IDS = [*(f"synthetic-{n:03}" for n in range(1, 9)), "your-id", "", " S-1042 ", 1042, "Ｓtraße"]
DIGESTS = {
    "a1.flats": "a59ae9b979d2ce48",
    "a1.telling_flats": "a59ae9b979d2ce48",
    "a2.clay_trial": "e7338864889f381c",
    "a2.telling_clay_trial": "2e41a9a3bdcb7d0b",
    "a2.old_kiln": "9bca4e1e45cb8eec",
    "a3.van_log": "f7d922183c753e8c",
    "a3.fold_report": "21c48a8c994c4674",
    "a3.telling_van_log": "6eab85389c74969e",
    "a4.oven_trial": "f6cd38e5dbd85031",
    "a4.telling_oven_trial": "b207f429ac57a22e",
    "a4.measurement_days": "9b11c30a2f0fbe80",
    "a4.life_log": "746c009be537a4f3",
    "a4.telling_life_log": "48d257f2c7ef80d8",
    "a4.vendor_trial": "7f80a0fd6715b83b",
    "a4.telling_vendor_trial": "b9f32655d3ef6bfd",
    "a5.town_demand": "c11e225a4b82fa2a",
    "a5.town_use": "22629905e4ba73b3",
    "a5.supply_prices": "bcd44cc734057214",
    "a5.district_flow": "7ad1a8ca8a48b164",
    "a6.trips": "3aa8791fd3cccd5b",
    "a6.charges": "c91004a7e2c13744",
    "a6.fleet_charges": "d261b0596db563bd",
    "a7.visit_log": "dd0f0d34e42428f0",
    "a7.city_log": "c3374f632d1e2ae7",
    "a8.parcel_log": "a67c1bba2dcad097",
    "a8.pilot": "da7ef8ffb43a34b4",
    "a8.round_times": "f280f8d3c05b9f7d",
}


def plain(value):
    """Numbers keep six decimals, since their last bits differ from machine to machine."""
    if isinstance(value, cl.Population):
        return plain([value.truth(value.grid(20)), value.sample(5, seed=0)])
    if dataclasses.is_dataclass(value):
        return plain(dataclasses.asdict(value))
    if isinstance(value, dict | pd.DataFrame):
        return [[key, plain(part)] for key, part in value.items()]
    if isinstance(value, list | tuple | np.ndarray | pd.Series):
        return [plain(part) for part in value]
    if pd.isna(value):
        return None
    return f"{value:z.6f}" if isinstance(value, float) else str(value)


def digest(draw):
    drawn = json.dumps([plain(draw(student)) for student in IDS])
    return hashlib.sha256(drawn.encode()).hexdigest()[:16]


def another_city(student):
    """As a7's hidden checks draw theirs."""
    rng = variant_rng(student, "another city")
    city = a7.City.draw(rng)
    visits = city.visits(rng, 20, prefix="N")
    return city, visits, a7.with_gaps(visits, rng), a7.as_logged(visits, rng)


def own_numbers(student):
    """As an instructor's own assignment may draw them."""
    rng = variant_rng(student, "purpose")
    return rng.normal(size=3), rng.uniform(size=3), rng.integers(9, size=3), rng.permutation(9)


@pytest.mark.parametrize("name", DIGESTS)
def test_each_id_draws_the_data_that_it_always_drew(name):
    module, function = name.split(".")
    draw = getattr(importlib.import_module(f"course_lib.data.variants.{module}"), function)
    assert digest(draw) == DIGESTS[name]


def test_hidden_checks_draw_the_cities_that_they_always_drew():
    assert digest(another_city) == "56c8a092347d8d6b"


def test_an_instructors_own_variants_stay_the_same():
    assert digest(own_numbers) == "67f97268cdcbedcf"
