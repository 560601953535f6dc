"""NMEA 0183: position and heading in, steering out."""
