"""One vehicle, under every mission."""
