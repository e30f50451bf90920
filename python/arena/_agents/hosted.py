"""A cell in a worker that plays whole games: its Python agents, and their seats."""

from __future__ import annotations

import json
import sys
import traceback
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from .._arena import Cell, Lane
from .._game import quiet_game
from .globals import Globals
from .loading import load_agent
from .measures import FinalFunction
from .seat import Message, Seat, is_async, is_batched, seed_libraries, without_surrogates

if TYPE_CHECKING:
    from .pickled import Measure, UserCode


class Copy(NamedTuple):
    """An agent that has been loaded with globals of its own."""

    agent: Any
    globals: Globals


class HostedSeat(Seat):
    """A seat with its own globals."""

    def __init__(self, copy: Copy, start_message: Message) -> None:
        super().__init__(copy.agent)
        self.enter = copy.globals.for_a_seat().enter
        self.is_async = is_async(copy.agent)
        self.start_message = start_message

    def prepare(self, seed: int) -> None:
        """Makes a new player, under seeded generators."""
        self.enter()
        seed_libraries(seed)
        self.renew(self.start_message["params"])

    def start(self, lane: Lane, seat: int, seed: int) -> Any:
        """Calls the player's `start`, if it has one."""
        hook = self.hook("start")
        if hook is None:
            return None

        self.enter()
        own = {key: dict(self.start_message[key]) for key in ("setup", "params")}
        return hook(
            {**self.start_message, **own, "seat": seat, "seed": seed, "game_id": lane.game_id}
        )

    def end(self, lane: Lane, message: Message) -> Any:
        """Calls the player's `end`, which it must have."""
        self.enter()
        return self.player.end({**message, "game_id": lane.game_id})


class HostedCell:
    """What a request to load describes."""

    def __init__(self, line: bytes, answers: BinaryIO) -> None:
        description = json.loads(line)["cell"]
        functions: list[UserCode] = [
            _load_measure(*item) for item in description["functions"].items()
        ]
        self.native = Cell(line.decode(), functions)
        self.answers = answers
        self.is_timed: bool = description["conditions"]["timed"]
        teams = description["teams"]
        self.guests = {team: it["guest"] for team, it in enumerate(teams) if it["guest"]}

        self._copies: dict[tuple[int, int, int], Copy] = {}
        self._seats: dict[tuple[int, int, int], HostedSeat] = {}
        self._lanes: list[Lane] = []
        self.agents = {team: self._copy(team, 0, 0).agent for team in self.guests}
        setup = description["setup"]["params"]["values"]
        self.game = quiet_game(description["game"], {**setup, "seat": None})

    def concurrency(self, default: int) -> int:
        """How many games may be open at once."""
        given = (guest["concurrency"] for guest in self.guests.values())
        return min(filter(None, given), default=default)

    def lane(self, number: int) -> Lane:
        """Where one of the open games is played."""
        while len(self._lanes) <= number:
            self._lanes.append(self.native.lane(len(self._lanes), self.game))
        return self._lanes[number]

    def seat(self, team: int, copy: int, lane: int = 0) -> HostedSeat:
        """One of the copies of a team's agent, of which it has one for each seat that it holds."""
        key = (team, copy, lane)
        if key not in self._seats:
            self._seats[key] = HostedSeat(self._copy(*key), self.guests[team]["start_message"])
        return self._seats[key]

    def _copy(self, team: int, copy: int, lane: int) -> Copy:
        # Only an agent that is written for many games at once can share its globals between them.
        if lane and (is_batched(self.agents[team]) or is_async(self.agents[team])):
            lane = 0

        key = (team, copy, lane)
        if key not in self._copies:
            own = Globals({})
            own.enter()
            self._copies[key] = Copy(load_agent(self.guests[team]["arguments"]), own)
        return self._copies[key]

    def done(self) -> None:
        """Tells the runner that a request is finished."""
        self.native.done()
        self.answers.write(b"done\n")
        self.answers.flush()


def _load_measure(version: str, path: str) -> Measure:
    # It imports the pickler, which few workers need.
    from .pickled import Measure

    Globals({}).enter()
    return Measure(FinalFunction(load_agent([path])), path, version)


def report_crash(lane: Lane, error: BaseException) -> None:
    """Ends the lane's call with an exception of its agent's."""
    text = "".join(traceback.format_exception(error))
    print(text, end="", file=sys.stderr, flush=True)
    lane.crash(without_surrogates(text))
