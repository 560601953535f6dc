"""Filters and fits: for targets, surveys, the current and debris."""
