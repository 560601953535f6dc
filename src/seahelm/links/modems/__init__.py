"""Acoustic modems: one dialect a make, and one keeper of the ping that is in the water."""
