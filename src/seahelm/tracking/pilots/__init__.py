"""Ways to steer, behind one interface."""
