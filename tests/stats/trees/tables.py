"""What the property tests of trees draw."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@st.composite
def tied_tables(draw):
    """Small whole numbers, so that values and gains often tie."""
    n, p = draw(st.integers(1, 16)), draw(st.integers(1, 3))
    cells = st.integers(0, 4)
    X = draw(arrays(int, (n, p), elements=cells, fill=st.nothing()))
    y = draw(arrays(int, n, elements=cells, fill=st.nothing()))
    return X.astype(float), y.astype(float)
