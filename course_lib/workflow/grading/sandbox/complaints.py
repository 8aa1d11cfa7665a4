"""Telling a test's report of a failure on stderr from the noise of the code that it tests.

nbgrader fails a test for anything on stderr. Here the call stack says who is speaking.
"""

import re
import sys
import threading
import traceback
import warnings
from collections.abc import Iterable
from pathlib import Path

from course_lib.workflow.assignment.author import Author

LONGEST_COMPLAINT = 20_000
_WRITES_A_FILE = re.compile(r"\s*%%(?:write)?file +(?:-\S+ +)*(\S+)")


class Complaints:
    def __init__(self) -> None:
        self.text = ""  # What the instructor's code has written to stderr in this cell.
        self._authors: dict[str, Author] = {}  # By the file name in a frame.

    def note_code(self, file_name: str, author: Author) -> None:
        self._authors[file_name] = author

    def note_files(self, paths: Iterable[Path], author: Author) -> None:
        self._authors |= dict.fromkeys(map(str, paths), author)

    def start_cell(self, source: str, author: Author, folder: Path) -> None:
        self.text = ""
        if written := _WRITES_A_FILE.match(source):
            self.note_files([folder / written[1]], author)

    def hear(self, text: str) -> None:
        if len(self.text) < LONGEST_COMPLAINT and self._instructor_is_speaking():
            self.text += text[:LONGEST_COMPLAINT]

    def _instructor_is_speaking(self) -> bool:
        """The innermost code that is either side's decides; a library speaks for its caller."""
        # A thread, such as the one that relays %%bash, speaks for the cell that waits for it.
        stacks = sys._getframe(), sys._current_frames()[threading.main_thread().ident or 0]
        in_a_warning = False
        for frame, _ in (step for stack in stacks for step in traceback.walk_stack(stack)):
            author = self._authors.get(frame.f_code.co_filename)
            if frame.f_globals is vars(warnings):
                in_a_warning = True
            elif in_a_warning:  # It is a complaint only if the test itself asked for it.
                return author is Author.INSTRUCTOR and "warn" in frame.f_code.co_names
            elif author in (Author.INSTRUCTOR, Author.STUDENT):
                return author is Author.INSTRUCTOR
        return False
