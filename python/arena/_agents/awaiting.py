"""Playing many games at once in one event loop, for agents that await their moves."""

from __future__ import annotations

import asyncio
import inspect
import json
import os
import selectors
import sys
import time
import traceback
import types
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, BinaryIO, NamedTuple

from .._arena import Lane
from .hosted import HostedCell, HostedSeat, report_crash
from .measures import reported
from .seat import Retry

_TICK_SECONDS = 0.02

_caller: ContextVar[tuple[Lane, HostedSeat]] = ContextVar("caller")
"""Whose code a task runs. The tasks that an agent starts inherit it."""


def serve_concurrently(cell: HostedCell, concurrency: int, requests: BinaryIO) -> bytes:
    """Serves a cell's requests. Returns the request to load the next one, if there is any."""
    selector = _Selector()
    loop = asyncio.SelectorEventLoop(selector)
    loop.set_task_factory(_make_task)
    # An agent may wait in `asyncio.to_thread`, and a call that has timed out keeps its thread.
    loop.set_default_executor(ThreadPoolExecutor(sys.maxsize))
    line = loop.run_until_complete(_Server(cell, concurrency, selector).serve(requests))

    for task in asyncio.all_tasks(loop):
        task.cancel()
    loop.run_until_complete(asyncio.sleep(0))
    loop.close()
    return line


class _Selector(selectors.DefaultSelector):
    """Adds up the time in which every game waits, which is what counts against their limits."""

    idle_seconds = 0.0

    def select(self, timeout: float | None = None) -> Any:
        start = time.monotonic()
        ready = super().select(timeout)
        # Any more was a suspension of the process.
        self.idle_seconds += min(time.monotonic() - start, 2 * _TICK_SECONDS)
        return ready


class _Result(NamedTuple):
    value: Any = None
    error: BaseException | None = None


class _TimedOut(Exception):
    """The runner has ended a call."""


class _Server:
    def __init__(self, cell: HostedCell, concurrency: int, selector: _Selector) -> None:
        self.cell = cell
        self.selector = selector
        self.concurrency = concurrency
        # The lane that was freed last comes first, so that no more are made than are needed.
        self.free_lanes: asyncio.LifoQueue[int] = asyncio.LifoQueue()
        for number in reversed(range(concurrency)):
            self.free_lanes.put_nowait(number)
        self.results: dict[Lane, asyncio.Future[_Result]] = {}
        self.tasks: set[asyncio.Task[None]] = set()

    async def serve(self, requests: BinaryIO) -> bytes:
        self.spawn(self.tick())
        self.cell.native.play_concurrently(self.concurrency)
        self.cell.done()

        while line := await asyncio.to_thread(requests.readline):
            request = json.loads(line)
            if request["type"] == "load":
                break
            if request["type"] == "play":
                self.spawn(self.play(request["runs"]["start"]))
            else:
                self.time_out(self.cell.lane(request["lane"]), request["call"], request["message"])
        return line

    def spawn(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(_exit_on_error(coroutine))
        # The loop holds its tasks only weakly.
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def tick(self) -> None:
        while True:
            self.cell.native.tick(self.selector.idle_seconds)
            self.selector.idle_seconds = 0
            await asyncio.sleep(_TICK_SECONDS)

    def time_out(self, lane: Lane, call: int, message: str) -> None:
        result = self.results.get(lane)
        if result is not None and not result.done() and lane.calls == call:
            result.set_result(_Result(error=_TimedOut(message)))

    async def play(self, run: int) -> None:
        number = await self.free_lanes.get()
        lane = self.cell.lane(number)
        seats = await self.start(lane, number, run)
        await self.make_moves(lane, seats)

        for seat_number, seat in seats.items():
            if seat.hook("end") is not None and (message := lane.end(seat_number)) is not None:
                result = await self.call(lane, seat, seat.end, lane, message)
                if self.settle(lane, result):
                    lane.report(reported(result.value))
        lane.close()
        self.free_lanes.put_nowait(number)
        self.cell.done()

    async def start(self, lane: Lane, lane_number: int, run: int) -> dict[int, HostedSeat]:
        seats = {}
        for number, team, copy, seed in lane.deal(run):
            lane.start(number)
            seat = seats[number] = self.cell.seat(team, copy, lane_number)
            if not self.settle(lane, await self.call(lane, seat, _start, seat, lane, number, seed)):
                return {}
        return seats

    async def make_moves(self, lane: Lane, seats: dict[int, HostedSeat]) -> None:
        while (state := lane.next()) is not None:
            seat = seats[state.seat or 0]
            result = await self.call(lane, seat, seat.choose, state)
            if isinstance(result.error, Retry):
                await asyncio.sleep(lane.put_off(result.error))
            elif self.settle(lane, result):
                lane.answer(result.value, seat.player)

    async def call(
        self, lane: Lane, seat: HostedSeat, function: Callable[..., Any], *arguments: Any
    ) -> _Result:
        """Runs an agent's code in a task of its own, which is left behind if it takes too long."""
        if not seat.is_async:
            return _call_plainly(seat, function, *arguments)

        result: asyncio.Future[_Result] = asyncio.get_running_loop().create_future()
        self.results[lane] = result

        async def run() -> None:
            try:
                value = function(*arguments)
                ended = _Result(await value if inspect.isawaitable(value) else value)
            except BaseException as error:  # noqa: BLE001, as even an exit is the agent's fault
                ended = _Result(error=error)
            if not result.done():
                result.set_result(ended)

        token = _caller.set((lane, seat))
        task = asyncio.create_task(run())
        _caller.reset(token)
        try:
            return await result
        finally:
            task.cancel()

    def settle(self, lane: Lane, result: _Result) -> bool:
        """Whether a call went well. Otherwise it ends with its fault."""
        if isinstance(result.error, _TimedOut):
            lane.time_out(str(result.error))
        elif result.error is not None:
            report_crash(lane, result.error)
        return result.error is None


def _call_plainly(seat: HostedSeat, function: Callable[..., Any], *arguments: Any) -> _Result:
    """An agent that awaits nothing must not find a running loop, as it may start its own."""
    loop = asyncio.get_running_loop()
    asyncio._set_running_loop(None)
    seat.enter()
    try:
        return _Result(function(*arguments))
    except BaseException as error:  # noqa: BLE001, as even an exit is the agent's fault
        return _Result(error=error)
    finally:
        asyncio._set_running_loop(loop)


def _start(seat: HostedSeat, lane: Lane, number: int, seed: int) -> Any:
    seat.prepare(seed)
    return seat.start(lane, number, seed)


async def _exit_on_error(coroutine: Coroutine[Any, Any, None]) -> None:
    """A task that failed in silence would leave the runner waiting."""
    try:
        await coroutine
    except asyncio.CancelledError:
        raise
    except BaseException:  # noqa: BLE001, as nothing may go on
        traceback.print_exc()
        sys.stderr.flush()
        os._exit(1)


def _make_task(loop: asyncio.AbstractEventLoop, coroutine: Any, **options: Any) -> Any:
    async def followed(lane: Lane, seat: HostedSeat) -> Any:
        return await _step_by_step(coroutine, lane, seat)

    caller = _caller.get(None)
    return asyncio.Task(coroutine if caller is None else followed(*caller), loop=loop, **options)


@types.coroutine
def _step_by_step(coroutine: Any, lane: Lane, seat: HostedSeat) -> Generator[Any, Any, Any]:
    """Awaits an agent's coroutine, which gets its own globals and the blame whenever it runs."""
    resume, value = coroutine.send, None
    while True:
        lane.resume()
        seat.enter()
        try:
            awaited = resume(value)
        except StopIteration as stop:
            return stop.value
        except (SystemExit, KeyboardInterrupt) as error:
            # These would end the loop, with every other game.
            raise RuntimeError(f"a task raised {error!r}") from error

        try:
            resume, value = coroutine.send, (yield awaited)
        except BaseException as error:  # noqa: BLE001, as the coroutine gets it
            resume, value = coroutine.throw, error
