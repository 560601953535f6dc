"""Learning algorithms, runs and sweeps. They know no task."""
