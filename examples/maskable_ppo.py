"""Trains sb3-contrib's MaskablePPO on 6x6 Snake, and then measures it beside two built-in agents.

It needs the package and `pip install sb3-contrib`, and takes a few minutes on one core.
"""

import argparse

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import arena

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=500_000)
steps = parser.parse_args().steps

torch.set_num_threads(1)  # more only slow so small a network down
setup = {"size": 6, "max_hungry_steps": 200}
envs = make_vec_env("arena/snake-v0", n_envs=64, seed=1, env_kwargs=setup)
settings = {"n_steps": 64, "batch_size": 512, "n_epochs": 4, "learning_rate": 2e-3, "gamma": 0.9}
network = {"net_arch": [128, 128], "activation_fn": torch.nn.ReLU}
model = MaskablePPO("MlpPolicy", envs, policy_kwargs=network, seed=1, **settings).learn(steps)

# Training has used the seeds 1 to 64.
agents = [{"type": arena.Policy(model), "name": "ppo"}, "random", "greedy"]
print(
    arena.run({"game": "snake", "runs": 100, "seed": 1000, "setup": {"size": 6}, "agents": agents})
)
