"""The parts of a source cell between nbgrader's BEGIN and END lines, which students never see."""

from enum import Enum


class Region(Enum):
    SOLUTION = "SOLUTION"
    HIDDEN_TESTS = "HIDDEN TESTS"
    MARK_SCHEME = "MARK SCHEME"

    @property
    def markers(self) -> tuple[str, str]:
        return f"BEGIN {self.value}", f"END {self.value}"

    def is_in(self, text: str) -> bool:
        return self.markers[0] in text

    def split(self, text: str, stub: str = "") -> tuple[str, str]:
        """The text with `stub` in place of each such region, and the text that was inside them.

        >>> Region.SOLUTION.split("if a:\\n  # BEGIN SOLUTION\\n  b\\n  # END SOLUTION", "pass")
        ('if a:\\n  pass', '  b')
        """
        begin, end = self.markers
        outside: list[str] = []
        inside: list[str] = []
        current = outside
        for line in text.split("\n"):
            if begin in line:
                indent = line[: len(line) - len(line.lstrip())]
                outside += [indent + stub_line for stub_line in stub.splitlines()]
                current = inside
            elif end in line:
                current = outside
            else:
                current.append(line)
        return "\n".join(outside), "\n".join(inside)


MARKERS = tuple(marker for region in Region for marker in region.markers)


def as_shown(text: str, stub: str = "") -> str:
    """What students see of the text, with `stub` in place of each solution."""
    for region in Region:
        text, _ = region.split(text, stub if region is Region.SOLUTION else "")
    return text


def without_markers(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not any(m in line for m in MARKERS))
