"""What carries a run: the loop, its journal, and what is read from that."""
