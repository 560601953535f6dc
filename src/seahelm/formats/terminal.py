"""Text from a vehicle, an operator or a file, on its way to a terminal."""


def printable(text: str) -> str:
    """Control characters are spelled out, so that none can move the cursor or start a line."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
