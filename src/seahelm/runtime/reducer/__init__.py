"""The one reading of a run's entries, behind every display, report and export.

It runs no guidance, so it is quick, needs no extra, and survives entries that it never saw.
`RunState` is how things stand now, and `RunHistory` adds how they came about.
"""
