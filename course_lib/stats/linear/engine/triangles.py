"""Upper triangles R with RᵀR = AᵀA, which stand in for a table A in least squares.

Cholesky's method finds R from the products AᵀA several times faster than QR does from A, but
it squares the condition number. It is used only where it proves to be accurate.
"""

import numpy as np

from course_lib.stats.inputs import Floats

WELL_CONDITIONED = 100  # squaring a condition number this small still leaves 12 digits
BLOCK_CELLS = 2**16
SMALL = 48  # larger triangles are worked by halves, several times faster than NumPy's routines


def blocks(start: int, stop: int, cells_each: int) -> list[slice]:
    """Pieces of a range that are small enough to stay in the processor's cache."""
    step = max(BLOCK_CELLS // max(cells_each, 1), 1)
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)]


def triangle_of(table: Floats) -> Floats:
    if len(table) > max(500, table.shape[1]) and (factors := cholesky(products_of(table))):
        return factors[0]
    return np.asarray(np.linalg.qr(table, mode="r"))


def products_of(table: Floats) -> Floats:
    """AᵀA. An overflow here is no fault, because `cholesky` declines the result."""
    with np.errstate(all="ignore"):
        return table.T @ table


def in_safe_range(products: Floats) -> bool:
    """Whether no product can have overflowed, or lost digits by being too near zero."""
    return bool(1e-200 < products.diagonal().min() <= products.diagonal().max() < 1e200)


def cholesky(products: Floats, condition: float = WELL_CONDITIONED) -> tuple[Floats, Floats] | None:
    """R and its inverse, or None if the columns are more nearly dependent than `condition`."""
    if not in_safe_range(products):
        return None
    triangle, inverse = np.zeros((2, *products.shape))
    try:
        _factor(products, triangle, inverse)
    except np.linalg.LinAlgError:
        return None
    inflation = np.vecdot(inverse, inverse) * products.diagonal()
    return (triangle, inverse) if inflation.max() < condition**2 else None


def _factor(products: Floats, triangle: Floats, inverse: Floats) -> None:
    if len(products) <= SMALL:
        triangle[:] = np.linalg.cholesky(products, upper=True)
        inverse[:] = np.linalg.inv(triangle)
        return
    top, bottom = _halves(products)
    _factor(products[top, top], triangle[top, top], inverse[top, top])
    corner = np.matmul(inverse[top, top].T, products[top, bottom], out=triangle[top, bottom])
    rest = products[bottom, bottom] - corner.T @ corner
    _factor(rest, triangle[bottom, bottom], inverse[bottom, bottom])
    _join_halves(triangle, inverse)


def inverse_of(triangle: Floats) -> Floats:
    if len(triangle) <= SMALL:
        return np.asarray(np.linalg.inv(triangle))
    inverse = np.zeros(triangle.shape)
    for half in _halves(triangle):
        inverse[half, half] = inverse_of(triangle[half, half])
    _join_halves(triangle, inverse)
    return inverse


def _halves(square: Floats) -> tuple[slice, slice]:
    return slice(len(square) // 2), slice(len(square) // 2, None)


def _join_halves(triangle: Floats, inverse: Floats) -> None:
    """Fill in the corner of an inverse whose two diagonal blocks are known."""
    top, bottom = _halves(triangle)
    inverse[top, bottom] = -inverse[top, top] @ triangle[top, bottom] @ inverse[bottom, bottom]
