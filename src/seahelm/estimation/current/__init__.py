"""The current, estimated from how far vehicles are set off their course.

Three estimates cover three scales: `local` the last few minutes, `tide` the hours to come, and
`correction` other places. `nowcast` joins them with the forecast into a vehicle's one answer.
"""
