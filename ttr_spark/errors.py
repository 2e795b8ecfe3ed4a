"""The errors that users are meant to see."""


class TtrError(Exception):
    """A problem that the user can fix. The message says what, where and what to do."""


class StageError(RuntimeError):
    """Spark or the storage failed in a stage. The cause is chained, and the finished stages are kept."""
