"""A terminal display for the helm of a crewed boat."""

from seahelm.report.advisory.display import Advisory

__all__ = ["Advisory"]
