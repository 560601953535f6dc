"""Learners and their runs."""
