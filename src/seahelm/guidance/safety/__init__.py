"""The safety layer: between any pilot and the vehicle, it keeps the track in open water."""

from seahelm.guidance.safety._layer import KeepOut, SafetyLayer, Situation

__all__ = ["KeepOut", "SafetyLayer", "Situation"]
