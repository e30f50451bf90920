"""The PettingZoo environment. `arena.make_aec` makes one."""

from __future__ import annotations

from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces

from ._arena import State
from ._base_env import BaseEnv
from ._stepper import METADATA, Info, Rendering, Stepper


class AECEnv(BaseEnv, pettingzoo.AECEnv):  # type: ignore[misc]
    """A game in which seat `n` is the agent `player_n`. An illegal action loses the game.

    An observation is a dict of `observation` and `action_mask`, as in PettingZoo's classic games.
    """

    def __init__(self, game: str | type, *, render_mode: str | None = None, **setup: Any) -> None:
        super().__init__()
        self._stepper = Stepper(game, setup, render_mode)
        self.game = self._stepper.game
        self.render_mode = render_mode
        self.metadata = {**METADATA, "name": f"{self.game.name}_v0", "is_parallelizable": False}

        self.possible_agents = [f"player_{seat}" for seat in range(self.game.seats)]
        self.agents: list[str] = []
        actions = self.game.num_actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._stepper.observation_space(),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        """The space of an agent's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[Any]:
        """The space of an agent's actions."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals run 0 of `seed`, or without a seed the next run."""
        _, reward, terminated, truncated, info = self._stepper.native.reset_one(seed)
        self.agents = self.possible_agents.copy()
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._record(reward, terminated, truncated, info)

    def step(self, action: Any) -> None:
        """Makes the move of `agent_selection`. Once the game is over, each agent steps with None."""
        if not self.agents:
            raise ValueError("there is no game in play; call `reset`")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return

        _, reward, terminated, truncated, info = self._stepper.native.step_one(action)
        self._cumulative_rewards[agent] = 0.0
        self._record(reward, terminated, truncated, info)
        self.infos[agent]["illegal"] = info["illegal"]

    def observe(self, agent: str) -> dict[str, Any]:
        """What an agent may see. Only the agent to move has legal actions."""
        if agent not in self.possible_agents:
            raise ValueError(f"there is no agent {agent!r}; they are {self.possible_agents}")
        state = self.copy_state()
        seat = self.possible_agents.index(agent)
        mask = (self._stepper.native.masks()[0] & (seat == state.seat)).astype(np.int8)
        return {"observation": state.observation(seat), "action_mask": mask}

    def copy_state(self) -> State:
        """A copy of the game in play, with all that is hidden and the chance to come."""
        return self._stepper.state()

    def render(self) -> Rendering:
        """Text under "ansi", pixels under "rgb_array". "human" prints."""
        return self._stepper.render()

    def close(self) -> None:
        """There is nothing to release."""

    def _record(self, reward: float, terminated: bool, truncated: bool, info: Info) -> None:
        rewards = info["rewards"].tolist() if "rewards" in info else [reward]
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._accumulate_rewards()

        self.agent_selection: str = self.possible_agents[info["seat"]]
        self._stepper.show()
