"""The collecting mission: one pure step for a whole fleet."""
