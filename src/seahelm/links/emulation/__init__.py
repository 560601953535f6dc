"""A simulated boat and modem, served over their real protocols."""
