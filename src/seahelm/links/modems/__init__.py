"""Acoustic modems: for each make a dialect and an emulator, and one driver for all that ping."""
