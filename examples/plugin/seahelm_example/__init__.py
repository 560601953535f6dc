"""Each part has a module of its own, so that a vehicle imports none that needs JAX."""
