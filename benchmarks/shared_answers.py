"""The class report's search for shared answers: false alarms, copies found, and CPU time.

    python -m benchmarks.shared_answers [--seed 200]

Each synthetic class answers one written and two code tasks of a3. It is searched as it is, and
again after ten pairs have shared a lightly reworded answer and three pairs unusual code, renamed.
"""

import argparse
import time
from collections import Counter

from tests.workflow.reports.synthetic_answers import add_copies, honest_class, pairs_shown

CLASSES = {30: 10, 300: 5, 3000: 1}  # How many of each size.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=200)
    first = parser.parse_args().seed
    print("| Classes | Honest pairs shown | Written copies found | Code copies found | CPU time |")
    print("|---|---|---|---|---|")
    for size, classes in CLASSES.items():
        false_alarms, seconds, made, found = 0, 0.0, Counter(), Counter()
        for seed in range(first, first + classes):
            answers = honest_class(size, seed)
            started = time.process_time()
            false_alarms += len(pairs_shown(answers))
            seconds += time.process_time() - started
            copies = add_copies(answers, seed)
            made.update(task for task, *_ in copies)
            found.update(task for task, *_ in copies & pairs_shown(answers))
        shares = " | ".join(f"{found[task]} of {made[task]}" for task in sorted(made))
        print(f"| {classes} of {size:,} | {false_alarms} | {shares} | {seconds / classes:.2f} s |")


if __name__ == "__main__":
    main()
