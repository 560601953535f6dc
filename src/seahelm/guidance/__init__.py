"""The pure step from events to replies, and the safety layer over every pilot."""
