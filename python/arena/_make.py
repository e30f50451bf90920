"""Making environments, whose libraries are optional."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ._registration import register_with_gymnasium

if TYPE_CHECKING:
    from .aec import AECEnv
    from .envs import Env, VectorEnv

register_with_gymnasium()


def make(
    game: str | type, *, opponent: Any = None, render_mode: str | None = None, **setup: Any
) -> Env:
    """A Gymnasium environment. The other keywords are those of a spec's `[setup]`.

    `opponent` is an entry of a spec's `opponents`, such as "pattern" or {"type": "expert",
    "budget": 1000}. Without one, the caller plays every seat.
    """
    _require("gymnasium")
    from .envs import Env

    return Env(game, opponent=opponent, render_mode=render_mode, **setup)


def make_vec(
    game: str | type,
    num_envs: int = 1,
    *,
    opponent: Any = None,
    threads: int = 1,
    autoreset_mode: Any = "NextStep",
    render_mode: str | None = None,
    **setup: Any,
) -> VectorEnv:
    """`num_envs` environments like `make`'s, as one Gymnasium vector environment.

    `threads` step them, and never change a result. `autoreset_mode` is Gymnasium's: "NextStep" or
    "SameStep".
    """
    _require("gymnasium")
    from .envs import VectorEnv

    return VectorEnv(
        game,
        num_envs,
        opponent=opponent,
        threads=threads,
        autoreset_mode=autoreset_mode,
        render_mode=render_mode,
        **setup,
    )


def make_aec(game: str | type, *, render_mode: str | None = None, **setup: Any) -> AECEnv:
    """A PettingZoo environment, in which `player_0`, `player_1` and so on take turns."""
    _require("pettingzoo")
    from .aec import AECEnv

    return AECEnv(game, render_mode=render_mode, **setup)


def _require(package: str) -> None:
    if find_spec(package) is None:
        raise ImportError(f"this environment needs {package}; install it: pip install {package}")
