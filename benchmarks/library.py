"""The library's speed, memory and accuracy beside its peers, as Markdown. See docs/speed.md.

    python benchmarks/library.py [--nist FOLDER] [--only SECTION ...] [--cpu]

An answer that differs from a peer's ends the run with an error.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

from speed import (
    accuracy,
    curves,
    ensembles,
    install,
    machine,
    memory,
    models,
    reading,
    trees,
    waits,
)
from speed.race import comparison_table

SECTIONS: dict[str, Callable[[argparse.Namespace], str]] = {
    "curves": lambda given: comparison_table(curves.jobs(), given.clock),
    "models": lambda given: comparison_table(models.jobs(), given.clock),
    "trees": lambda given: comparison_table(trees.jobs(), given.clock),
    "ensembles": lambda given: comparison_table(ensembles.jobs(), time.perf_counter),
    "reading": lambda given: comparison_table(reading.jobs(), given.clock),
    "memory": lambda given: memory.report(),
    "accuracy": lambda given: accuracy.report(given.nist),
    "commands": lambda given: waits.commands(),
    "site": lambda given: waits.site(),
    "install": lambda given: install.report(),
    "lessons": lambda given: waits.lessons(),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--nist", type=Path, metavar="FOLDER", help="holds NIST's .dat files")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    if options.nist and not any(options.nist.glob("*.dat")):
        parser.error(f"There are no .dat files in {options.nist}.")
    options.clock = time.process_time if options.cpu else time.perf_counter

    print(machine.description(), "CPU time." if options.cpu else "Wall time.")
    for name in options.only:
        print(f"\n### {name.capitalize()}\n\n{SECTIONS[name](options)}", flush=True)


if __name__ == "__main__":
    main()
