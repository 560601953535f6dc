"""The current, estimated from how far vehicles are set off their course."""
