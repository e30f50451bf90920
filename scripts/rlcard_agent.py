"""Seats RLCard's Dou Dizhu rule agent as a `command` agent. It needs `pip install rlcard`.

[[opponents]]
type = "command"
command = "python3 rlcard_agent.py"
"""

from __future__ import annotations

import importlib
import json
import sys
import types
from typing import Any

RANKS = "3456789TJQKA2BR"


def observation(state: dict[str, Any], legal: list[str]) -> dict[str, Any]:
    """A state in the form that the rule agent reads."""
    return {
        "raw_obs": {
            "current_hand": state["hand"],
            "self": state["seat"],
            "landlord": state["landlord"],
            "trace": [(turn["seat"], turn["move"]) for turn in state["history"]],
            # Among equal plays it takes the first, so low kickers come first.
            "actions": sorted(legal, key=lambda play: [RANKS.find(card) for card in play]),
        }
    }


def check(start: dict[str, Any]) -> None:
    setup = start["setup"]
    if start["game"] != "doudizhu" or setup["players"] != 3 or setup["bidding"]:
        sys.exit("RLCard's rule agent plays only Dou Dizhu with 3 players and no bidding")


def main() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    # The rule agent needs none of RLCard's learners, whose package runs pip and imports distutils,
    # which Python 3.12 removed.
    learners = sys.modules["rlcard.agents"] = types.ModuleType("rlcard.agents")
    vars(learners)["CFRAgent"] = None
    try:
        numpy = importlib.import_module("numpy")
        rules = importlib.import_module("rlcard.models.doudizhu_rule_models")
    except ImportError as error:
        sys.exit(f"{error}; run `{sys.executable} -m pip install rlcard`")
    agent = rules.DouDizhuRuleAgentV1()
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "start":
            check(message)
            numpy.random.seed(message["seed"])  # the agent draws from the global generator
            answer: dict[str, Any] = {"ready": True}
        elif message["type"] == "move":
            answer = {"move": str(agent.step(observation(message["state"], message["legal"])))}
        else:
            continue
        answers.write(json.dumps(answer) + "\n")
        answers.flush()


if __name__ == "__main__":
    main()
