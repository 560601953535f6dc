"""The functions behind the commands. They return results, print nothing and never exit."""
