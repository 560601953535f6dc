"""The one error that users are meant to see."""


class InputError(ValueError):
    """A file, flag or event cannot be used. The text names the place and the cause."""
