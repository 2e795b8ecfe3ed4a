"""The one error that users are meant to see."""


class TtrError(Exception):
    """A problem that the user can fix. The message says what, where and what to do."""
