"""Connect Four, as a game for arena. Change it into your own.

A game needs `seat` and four methods: `__init__`, `legal`, `play` and `score`. The rest is optional.
"""

from random import Random

EMPTY = -1
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]


class ConnectFour:
    """Two players drop discs into columns. The first with four in a line wins."""

    seats = 2

    def __init__(self, rng: Random, width: int = 7, height: int = 6) -> None:
        """Sets up one game. The keywords are the keys of a spec's [setup]."""
        self.width = width
        self.height = height
        self.columns: list[list[int]] = [[] for _ in range(width)]  # the seats, from the bottom
        self.winner: int | None = None
        self.seat: int | None = 0  # who is to move; None once the game is over

    def legal(self) -> list[int]:
        """The moves of the seat to move: here, the columns that have room."""
        return [x for x, column in enumerate(self.columns) if len(column) < self.height]

    def play(self, move: int, rng: Random) -> None:
        """Makes a legal move. A game with dice or cards takes all its chance from `rng`."""
        assert self.seat is not None
        column = self.columns[move]
        column.append(self.seat)

        if self.longest_line(move, len(column) - 1) >= 4:
            self.winner = self.seat
            self.seat = None
        elif self.legal():
            self.seat = 1 - self.seat
        else:
            self.seat = None

    def score(self, seat: int) -> float:
        """What a finished game is worth to a seat. The higher score wins."""
        if self.winner is None:
            return 0.5
        return 1 if self.winner == seat else 0

    def terms(self, seat: int) -> dict[str, float]:
        """Optional: numbers that a spec's formulas can name."""
        middle = self.columns[self.width // 2]
        return {"centre": middle.count(seat) - middle.count(1 - seat)}

    def __str__(self) -> str:
        """Optional: the picture in replays."""
        letters = {EMPTY: ".", 0: "X", 1: "O"}
        rows = [[letters[self.disc(x, y)] for x in range(self.width)] for y in range(self.height)]
        return "\n".join(" ".join(row) for row in reversed(rows))

    def disc(self, x: int, y: int) -> int:
        """The seat whose disc lies at a place, or EMPTY."""
        if 0 <= x < self.width and 0 <= y < len(self.columns[x]):
            return self.columns[x][y]
        return EMPTY

    def longest_line(self, x: int, y: int) -> int:
        """How many discs of its colour the one at a place has in a line, itself included."""
        return max(1 + self.run(x, y, dx, dy) + self.run(x, y, -dx, -dy) for dx, dy in DIRECTIONS)

    def run(self, x: int, y: int, dx: int, dy: int) -> int:
        """How many discs of its colour follow the one at a place, in one direction."""
        seat = self.columns[x][y]
        length = 0
        while self.disc(x + (length + 1) * dx, y + (length + 1) * dy) == seat:
            length += 1
        return length
