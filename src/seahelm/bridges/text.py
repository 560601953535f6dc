"""The one guard between others' text and a terminal. It is here so that bridges can use it."""


def printable(text: str) -> str:
    """Control characters are spelled out, so that none can move the cursor or start a line."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
