"""The safety layer: between any pilot and the vehicle, it keeps the track in open water.

Inside this package a point is a complex number, east + i north, so that a turn is a product and a
fan of predicted tracks is one array.
"""

from seahelm.guidance.safety._layer import KeepOut, SafetyLayer, Situation

__all__ = ["KeepOut", "SafetyLayer", "Situation"]
