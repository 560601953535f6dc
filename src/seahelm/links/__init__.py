"""Vehicles and modems: translation to and from events, and nothing else."""
