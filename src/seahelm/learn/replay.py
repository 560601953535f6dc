"""Experience replay that lives inside the compiled loop."""

import math
from typing import Generic, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
from jax.random import uniform

from seahelm.core.arrays import Array, Scalar

Record = TypeVar("Record")


class Replay(NamedTuple, Generic[Record]):
    """A ring of the latest records. Each is one row, so that a sample is one gather."""

    rows: Array
    written: Scalar

    @classmethod
    def empty(cls, like: Record, capacity: int) -> "Replay[Record]":
        """Room for at least `capacity` records, to be added in batches shaped as `like`."""
        batch, width = _flatten(like).shape
        return cls(jnp.zeros((math.ceil(capacity / batch) * batch, width)), jnp.zeros((), int))

    def add(self, batch: Record) -> "Replay[Record]":
        fresh, capacity = _flatten(batch), len(self.rows)
        rows = jax.lax.dynamic_update_slice_in_dim(self.rows, fresh, self.written % capacity, 0)
        # The count stays below twice the capacity, so it never overflows.
        written = self.written + len(fresh)
        return Replay(rows, jnp.where(written >= 2 * capacity, written - capacity, written))

    def sample(self, key: jax.Array, size: int, like: Record) -> Record:
        held = jnp.minimum(self.written, len(self.rows))
        rows = self.rows[(uniform(key, (size,)) * held).astype(int)]
        fields, structure = jax.tree.flatten(like)
        samples, start = [], 0
        for field in fields:
            end = start + math.prod(field.shape[1:])
            samples.append(rows[:, start:end].reshape(size, *field.shape[1:]).astype(field.dtype))
            start = end
        record: Record = jax.tree.unflatten(structure, samples)
        return record


def _flatten(batch: object) -> Array:
    columns = [field.reshape(len(field), -1).astype(float) for field in jax.tree.leaves(batch)]
    return jnp.concatenate(columns, axis=1)
