"""Measures the Python package's environments and states beside their peers, in CPU time.

    pip install '.[gymnasium]' jumanji dm-tree pgx open-spiel
    python scripts/benchmarks/environments.py

Every step makes a uniform legal action, and gives observations and masks; finished games start
again. Each side's best batch size is found first, and then the two are measured anew, in turn.
Everything runs on one core.
"""

from __future__ import annotations

import os
import random
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import timing

import arena

# Plays some steps, and returns how many.
Work = Callable[[], int]

BATCHES = [2**power for power in range(5, 14)]
ROUNDS = 9


def fastest(make: Callable[[int], Work], batches: list[int], seconds: float) -> int:
    """The batch size with the most steps a CPU second."""

    def rate(batch: int) -> float:
        return timing.medians(3, partial(timing.rate, make(batch), seconds))[0]

    return max(batches, key=rate)


def ours(game: str, setup: dict[str, Any], batch: int) -> Work:
    envs = arena.make_vec(game, batch, **setup)
    envs.reset(seed=1)

    def work() -> int:
        # The step after a game's end only deals the next one, so it does not count.
        _, _, terminated, truncated, _ = envs.step(envs.sample())
        return batch - (terminated | truncated).nonzero()[0].size

    return work


def compiled(batch: int, reset: Any, step: Any, mask: Any) -> Work:
    """One compiled call a step, with the draw of the actions inside it."""
    import jax

    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        key, draw, chance = jax.random.split(key, 3)
        actions = jax.random.categorical(draw, jax.numpy.where(mask(state), 0.0, -1e9))
        return jax.vmap(step)(state, actions, jax.random.split(chance, batch)), key

    jitted, key = jax.jit(advance), jax.random.PRNGKey(1)
    carried = [jax.jit(jax.vmap(reset))(jax.random.split(key, batch)), key]

    def work() -> int:
        carried[:] = jax.block_until_ready(jitted(*carried))
        return batch

    return work


def jumanji_env(name: str, options: dict[str, Any], batch: int) -> Work:
    import jumanji
    from jumanji.wrappers import AutoResetWrapper

    env = AutoResetWrapper(jumanji.make(name, **options))
    return compiled(
        batch,
        env.reset,
        lambda state, action, _: env.step(state[0], action),
        lambda state: state[1].observation.action_mask,
    )


def pgx_env(name: str, batch: int) -> Work:
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(name)
    return compiled(
        batch, env.init, auto_reset(env.step, env.init), lambda state: state.legal_action_mask
    )


def open_spiel_env(name: str, _batch: int) -> Work:
    from open_spiel.python import rl_environment

    env = rl_environment.Environment(name)

    def work() -> int:
        step, steps = env.reset(), 0
        while not step.last():
            legal = step.observations["legal_actions"][step.observations["current_player"]]
            step, steps = env.step([random.choice(legal)]), steps + 1
        return steps

    return work


CASES: list[tuple[str, dict[str, Any], str, Callable[[int], Work], list[int]]] = [
    (
        "snake",
        {"size": 10},
        "Jumanji",
        partial(jumanji_env, "Snake-v1", {"num_rows": 10, "num_cols": 10}),
        BATCHES,
    ),
    (
        "pacman",
        {"layout": "citadel"},
        "Jumanji",
        partial(jumanji_env, "PacMan-v1", {}),
        BATCHES,
    ),
    ("tictactoe", {}, "Pgx", partial(pgx_env, "tic_tac_toe"), BATCHES),
    ("gomoku", {"size": 15}, "OpenSpiel", partial(open_spiel_env, "gomoku"), [1]),
    ("doudizhu", {"bidding": True}, "OpenSpiel", partial(open_spiel_env, "dou_dizhu"), [1]),
]


def copy_and_play(game: str, setup: dict[str, Any]) -> float:
    """Microseconds for a copy of an agent's state and a move on it."""
    state = arena.Game(game, **setup).new(1).imagine()
    names = {"state": state, "move": state.legal()[0]}
    timer = timeit.Timer("state.copy().play(move)", timer=time.process_time, globals=names)
    return timing.medians(3, partial(timer.timeit, 100_000))[0] * 10


def main() -> None:
    parser = timing.parser(__doc__)
    parser.add_argument("games", nargs="*", help="by default, all five")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each sample")
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    print(
        "| Game | Steps a second | Batch | Peer | Its steps | Batch | Ratio | `copy` and `play` |"
    )
    print("|---|--:|--:|---|--:|--:|--:|--:|")
    for game, setup, peer, make_peer, batches in CASES:
        if options.games and game not in options.games:
            continue
        make_own = partial(ours, game, setup)
        own_batch = fastest(make_own, BATCHES, options.seconds)
        peer_batch = fastest(make_peer, batches, options.seconds)
        sides = [make_own(own_batch), make_peer(peer_batch)]
        measures = [partial(timing.rate, work, options.seconds) for work in sides]
        own, other = timing.medians(ROUNDS, *measures)
        print(
            f"| {game} | {own:,.0f} | {own_batch} | {peer} | {other:,.0f} | {peer_batch}",
            f"| {own / other:.1f}× | {copy_and_play(game, setup):.2f} µs |",
            flush=True,
        )


if __name__ == "__main__":
    main()
