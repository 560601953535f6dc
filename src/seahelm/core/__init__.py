"""Frames, physics and messages that every other layer builds on."""
