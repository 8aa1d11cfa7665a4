"""Each lesson's data: module `l03` holds `EXERCISES`, `VOTES` and `QUIZ` for lesson 03."""

import importlib
import pkgutil
from types import ModuleType


def numbers() -> list[int]:
    return sorted(int(module.name[1:]) for module in pkgutil.iter_modules(__path__))


def content(number: int) -> ModuleType:
    if number not in numbers():
        raise ValueError(f"There is no lesson {number!r}. They run from 0 to {numbers()[-1]}.")
    return importlib.import_module(f"{__name__}.l{number:02d}")
