"""Ways round land, passage times, and routes that collect drifting debris.

`waterway`, `roadmap` and `passage` run on the bare install. Routes start from `search.plan`.
"""
