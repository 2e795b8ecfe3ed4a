"""The paper's 30 context windows: direction x size x word order (TTR 2.4.1)."""

from dataclasses import dataclass

MAX_SIZE = 5


@dataclass(frozen=True)
class Window:
    direction: str
    size: int
    ordered: bool

    @property
    def name(self) -> str:
        return f"{self.direction}-{self.size}{'-ordered' * self.ordered}"

    @property
    def offsets(self) -> list[int]:
        """Places counted from the term's edge: -1 is the word before it, 1 the word after."""
        left = range(-self.size, 0) if self.direction != "right" else ()
        right = range(1, self.size + 1) if self.direction != "left" else ()
        return [*left, *right]


WINDOWS = {
    window.name: window
    for window in (
        Window(direction, size, ordered)
        for direction in ("left", "right", "around")
        for size in range(1, MAX_SIZE + 1)
        for ordered in (False, True)
    )
}


def offset_column(offset: int) -> str:
    """The column of `mentions` that holds the context element at an offset."""
    return f"left_{-offset}" if offset < 0 else f"right_{offset}"
