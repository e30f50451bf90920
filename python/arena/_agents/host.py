"""A worker that plays whole games, of one cell after another. `arena_lab::host` is the other end."""

from __future__ import annotations

import gc
import json
import os
import sys
import time
from typing import BinaryIO

from .._arena import Batch, Lane, advance, report_broken_rules
from .._policy.libraries import has_own_observations
from .globals import Globals
from .hosted import HostedCell, HostedSeat, report_crash
from .measures import reported
from .seat import Retry, is_async, is_batched

_BATCH = 256
_CONCURRENCY = 16

Seats = dict[int, HostedSeat]


def host(answers: BinaryIO) -> None:
    """Serves requests until stdin ends."""
    requests = _take_stdin()
    folder = os.getcwd()
    environment = dict(os.environ)
    recursion_limit = sys.getrecursionlimit()

    line = requests.readline()
    while line:
        line = _serve_cell(line, requests, answers)
        if line:
            Globals({}).enter()
            gc.collect()
            os.chdir(folder)
            os.environ.clear()
            os.environ.update(environment)
            sys.setrecursionlimit(recursion_limit)


def _take_stdin() -> BinaryIO:
    """An agent that reads stdin must not take a request."""
    requests = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return requests


def _serve_cell(line: bytes, requests: BinaryIO, answers: BinaryIO) -> bytes:
    """Loads a cell and plays it. Returns the request to load the next one, if there is any."""
    if (tag := json.loads(line)["tag"]) is not None:
        sys.audit("arena.next_cell", tag)
    cell = HostedCell(line, answers)

    if any(map(is_async, cell.agents.values())):
        from .awaiting import serve_concurrently

        # A move's time would include the work of the other open games.
        default = 1 if cell.is_timed else _CONCURRENCY
        return serve_concurrently(cell, cell.concurrency(default), requests)
    if cell.agents and all(map(is_batched, cell.agents.values())):
        cell.native.play_in_batches(cell.concurrency(_BATCH))
    else:
        cell.native.play_one_by_one()
    cell.done()

    while line := requests.readline():
        request = json.loads(line)
        if request["type"] == "load":
            return line
        runs = range(request["runs"]["start"], request["runs"]["end"])
        if not cell.agents:
            _play_without_guests(cell, runs)
        elif request["together"]:
            _play_together(cell, runs)
        else:
            _play_one_by_one(cell, runs)
        cell.done()
    return b""


def _play_without_guests(cell: HostedCell, runs: range) -> None:
    """Only the game is in Python here, so whatever draws from a global generator is the game."""
    from .._games.generators import ADVICE, Generators

    generators = Generators([])
    before = generators.state()
    lane = cell.lane(0)
    for run in runs:
        lane.deal(run)
        lane.play({})
        lane.close()
    if generators.have_moved(before):
        report_broken_rules(f"in one of runs {runs[0]} to {runs[-1]} {ADVICE}")


def _play_one_by_one(cell: HostedCell, runs: range) -> None:
    """Stops after a game that goes wrong, and the runner decides what follows."""
    lane = cell.lane(0)
    for run in runs:
        seats: Seats = {}
        for number, team, copy, seed in lane.deal(run):
            lane.start(number)
            try:
                seat = seats[number] = cell.seat(team, copy)
                seat.prepare(seed)
                seat.start(lane, number, seed)
            except BaseException as error:  # noqa: BLE001, as even an exit is the agent's fault
                return report_crash(lane, error)

        while (raised := lane.play(seats)) is not None:
            if isinstance(raised, Retry):
                time.sleep(lane.put_off(raised))
            else:
                report_crash(lane, raised)

        _tell_results(lane, seats)
        if not lane.has_ended_well:
            return None
    return None


def _tell_results(lane: Lane, seats: Seats) -> None:
    for number, seat in seats.items():
        if seat.hook("end") is not None and (message := lane.end(number)) is not None:
            lane.report(reported(seat.end(lane, message)))
    lane.close()


def _play_together(cell: HostedCell, runs: range) -> None:
    """An exception ends the process, and the runner then has the games played one by one."""
    games: dict[Lane, Seats] = {}
    prepared: set[HostedSeat] = set()
    free = [cell.lane(number) for number in range(min(cell.concurrency(_BATCH), len(runs)))]
    waiting = iter(runs)
    while True:
        for lane, run in zip(free, waiting, strict=False):
            games[lane] = _start_in_batch(cell, lane, run, prepared)
        if not games:
            return

        free, batches = advance(list(games))
        for lane in free:
            _tell_results(lane, games.pop(lane))
        for batch in batches:
            try:
                _ask(cell, batch)
            except Retry as retry:
                time.sleep(max(lane.put_off(retry) for lane in batch.lanes))


def _start_in_batch(cell: HostedCell, lane: Lane, run: int, prepared: set[HostedSeat]) -> Seats:
    """All the games of a block share their players, which are made for the first."""
    seats = {}
    for number, team, copy, seed in lane.deal(run):
        lane.start(number)
        seat = seats[number] = cell.seat(team, copy)
        if seat not in prepared:
            prepared.add(seat)
            seat.prepare(seed)
        seat.start(lane, number, seed)
    lane.end_call()
    return seats


def _ask(cell: HostedCell, batch: Batch) -> None:
    seat = cell.seat(batch.team, batch.copy)
    seat.enter()
    # A `Policy` that needs only the arrays is spared the states.
    if (act := seat.hook("_act_on_arrays")) is not None and not has_own_observations(cell.game):
        batch.take_actions(act(*batch.arrays()), seat.player)
    else:
        batch.take_moves(seat.choose_many(batch.states()), seat.player)
