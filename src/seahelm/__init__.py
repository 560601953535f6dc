"""Learned guidance for marine robots."""

__version__ = "0.1.0"
