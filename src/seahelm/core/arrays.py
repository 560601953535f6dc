"""Conventions for code that runs under both NumPy and JAX.

Such code is pure and fixed in shape, and takes its functions from `namespace(...)`. Any batch
axes come last, so a function written for one vehicle broadcasts over thousands, and XLA vectorises
along the batch rather than along a 2-vector. Small matrix products are spelled as sums for the same
reason, which also keeps a GPU from multiplying them in reduced precision.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from operator import add
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np

# NumPy and JAX arrays share no static type, so annotations document the axes instead.
Array: TypeAlias = Any
Scalar: TypeAlias = Annotated[Array, "*batch"]
Mask: TypeAlias = Annotated[Array, "bool *batch"]
Vector: TypeAlias = Annotated[Array, "east_north *batch"]
Matrix: TypeAlias = Annotated[Array, "row column *batch"]
Points: TypeAlias = Annotated[Array, "complex *batch"]
"""East + i north, for geometry that only NumPy runs."""

Record = TypeVar("Record")

TINY = 1e-24
"""Keeps logarithms and quotients finite, in float32 too."""
_NUMPY_TYPES = np.ndarray, np.float64  # asking one for its namespace takes as long as a sum


def namespace(array: Array) -> Any:
    """`numpy` or `jax.numpy`, whichever made the array."""
    return np if type(array) in _NUMPY_TYPES else array.__array_namespace__()


def column(values: Sequence[Any] | Array, like: Array) -> Array:
    """Constants along new leading axes, shaped to broadcast in front of `like`'s axes."""
    xp = namespace(like)
    constants = xp.asarray(values, dtype=like.dtype)
    return xp.reshape(constants, constants.shape + (1,) * like.ndim)


def table(values: tuple[Any, ...], like: Array) -> Array:
    """A `column` of fixed values, made only once. It is NumPy's, which JAX takes as a constant."""
    return _table(values, like.dtype, like.ndim)


@cache
def _table(values: tuple[Any, ...], dtype: Any, ndim: int) -> Array:
    constants = column(values, np.zeros((1,) * ndim, dtype))
    constants.flags.writeable = False
    return constants


def choose(mask: Mask, chosen: Record, otherwise: Record) -> Record:
    """`where` over arrays, or over nested named tuples of them."""
    return mapped(partial(namespace(mask).where, mask), chosen, otherwise)


def mapped(function: Callable[..., Array], *records: Record) -> Record:
    """A function of arrays, over the matching fields of nested named tuples."""
    if (first := records[0]) is None:
        return first
    if isinstance(first, tuple):
        fields = zip(*records, strict=True)
        return type(first)(*(mapped(function, *each) for each in fields))
    result: Record = function(*records)
    return result


def outer(left: Array, right: Array) -> Matrix:
    """The outer product over the first axis."""
    return left[:, None] * right[None, :]


def clamp(value: Array, lowest: Array, highest: Array) -> Array:
    """`clip`, at a third of its cost for NumPy's small arrays."""
    xp = namespace(value)
    return xp.minimum(xp.maximum(value, lowest), highest)


def unrolled_sum(terms: Array, axis: int) -> Array:
    """A sum as additions, for terms too intricate for XLA to vectorise a `sum` of them."""
    if isinstance(terms, np.ndarray):
        return terms.sum(axis=axis)
    return reduce(add, namespace(terms).unstack(terms, axis=axis))
