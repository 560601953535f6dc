"""Compiled, batched environments for training and comparing pilots."""
