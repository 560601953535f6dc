"""Each physical model, written once: motion, ranges, currents and drift.

Where only NumPy runs, a point is a complex number, east + i north, in metres from the frame's
origin. `clock_s` counts seconds from the start of the mission.
"""
