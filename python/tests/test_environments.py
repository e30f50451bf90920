import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList
from pettingzoo.test import api_test, render_test, seed_test

import arena


def opponent_in(name):
    return None if name in ("snake", "pacman") else "random"


def last_action(observation, mask):
    legal = np.flatnonzero(mask)
    return legal[int(observation.sum()) % len(legal)]


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it(case):
    name, setup = case
    for opponent in {None, opponent_in(name)}:
        check_env(arena.make(name, opponent=opponent, **setup))


# PettingZoo warns of every observation that is a dict, other than those of its own games.
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_it(case):
    name, setup = case
    api_test(arena.make_aec(name, **setup), num_cycles=60)
    seed_test(lambda: arena.make_aec(name, **setup), num_cycles=20)
    render_test(lambda render_mode: arena.make_aec(name, render_mode=render_mode, **setup))


def test_an_environment_plays_the_games_of_a_run(case):
    name, setup = case
    opponent = opponent_in(name)
    spec = {
        "game": name,
        "runs": 6,
        "seed": 9,
        "setup": setup,
        "agents": [arena.Policy(last_action)],
    }
    results = arena.run({**spec, "opponents": opponent and [opponent]})
    results.check()
    rows = {row["run"]: row for row in results.games()}

    env = arena.make(name, opponent=opponent, **setup)
    observation, info = env.reset(seed=9)
    while info["run"] in rows:
        start, total, ended = env.copy_state().score(), 0, False
        while not ended:
            observation, reward, *ends, info = env.step(
                last_action(observation, info["action_mask"])
            )
            assert env.observation_space.contains(observation)
            total, ended = total + reward, any(ends)

        row = rows.pop(info["run"])
        assert (info["score"], info["steps"]) == (row["score"], row["steps"])
        assert total == (
            2 * row["score"] - 1 if name in ("gomoku", "tictactoe") else row["score"] - start
        )
        observation, info = env.reset()
    assert len(rows) <= 1


def play(envs, steps=150):
    seen = [envs.reset(seed=3)]
    for _ in range(steps):
        actions = envs.sample()
        assert seen[-1][-1]["action_mask"][range(envs.num_envs), actions].all()
        *arrays, info = envs.step(actions)
        if "final_obs" in info:
            info["final_obs"] = list(info["final_obs"])  # numpy cannot compare an array of arrays
        seen.append((actions, *arrays, info))
    return seen


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vector_is_its_single_games_at_any_thread_count(case, mode):
    name, setup = case
    options = {"opponent": opponent_in(name), "autoreset_mode": mode, **setup}
    seen = play(arena.make_vec(name, 5, **options))
    np.testing.assert_equal(play(arena.make_vec(name, 5, threads=3, **options)), seen)

    env = arena.make(name, opponent=opponent_in(name), **setup)
    observation, _ = env.reset(seed=3)
    assert np.array_equal(observation, seen[0][0][0])
    for actions, observations, rewards, terminated, truncated, infos in seen[1:]:
        observation, *rest, _ = env.step(actions[0])
        assert rest == [rewards[0], terminated[0], truncated[0]]
        is_replaced = mode == "SameStep" and any(rest[1:])
        assert np.array_equal(observation, (infos["final_obs"] if is_replaced else observations)[0])
        if any(rest[1:]):
            break


def test_self_play_shows_the_seat_to_move_and_pays_the_mover():
    envs = arena.make_vec("tictactoe", 2)
    envs.reset(seed=1)
    for turn, action in enumerate([0, 3, 1, 4]):
        observations, rewards, *_, info = envs.step([action, action])
        assert info["seat"].tolist() == [1 - turn % 2] * 2 and not rewards.any()
        assert observations[0, 1].flat[action] == 1

    _, rewards, terminated, truncated, info = envs.step([2, 0])
    assert rewards.tolist() == [1, -1] and info["rewards"].tolist() == [[1, -1], [-1, 1]]
    assert terminated.all() and not truncated.any() and info["illegal"].tolist() == [False, True]

    observations, rewards, terminated, _, info = envs.step([0, 0])
    assert not (observations.any() or rewards.any() or terminated.any())
    assert info["run"].tolist() == [2, 3]


def test_with_bidding_each_seat_is_paid_its_own_stake():
    envs = arena.make_vec("doudizhu", 32, bidding=True)
    paid = np.concatenate([info["rewards"][ended] for *_, ended, _, info in play(envs)[1:]])
    assert len(paid) > 32 and not paid.sum(axis=1).any()
    assert set(np.abs(paid).argmax(axis=1)) == {0, 1, 2}


def test_a_limit_truncates():
    env = arena.make("pacman", ghosts=0, max_steps=2)
    env.reset()
    stop = env.copy_state().to_action("Stop")
    assert env.step(stop)[1:4] == (-1, False, False)
    *_, terminated, truncated, info = env.step(stop)
    assert (terminated, truncated, info["ending"]) == (False, True, "capped")
    with pytest.raises(ValueError, match="call `reset`"):
        env.step(stop)


def test_gymnasiums_wrappers_and_registry_work():
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(
        arena.make_vec("tictactoe", 4, opponent="perfect")
    )
    envs.reset(seed=1)
    infos = [envs.step(envs.unwrapped.sample())[-1] for _ in range(30)]
    returns = [info["episode"]["r"][info["_episode"]] for info in infos if "episode" in info]
    assert set(np.concatenate(returns)) <= {-1, 0}

    env = gymnasium.make(arena.make("snake", size=4, render_mode="rgb_array").spec)
    env.reset()
    assert env.render().shape[2] == 3 and env.get_wrapper_attr("action_masks")().dtype == bool


@pytest.mark.parametrize("imports", ["arena, gymnasium", "gymnasium, arena"])
def test_the_ids_are_registered_in_either_order_of_imports(imports):
    code = (
        f"import {imports}; assert gymnasium.make('arena/snake-v0', size=6).reset()[0].size == 144"
    )
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


@pytest.mark.filterwarnings("error")
def test_an_id_makes_an_environment_or_a_native_vector(case):
    name, setup = case
    env = arena.make(name, **setup)
    registered = gymnasium.make(env.spec.id, **setup)
    np.testing.assert_equal(registered.reset(seed=1), env.reset(seed=1))

    envs = gymnasium.make_vec(env.spec.id, 3, **setup)
    assert isinstance(envs, arena.envs.VectorEnv)
    np.testing.assert_equal(play(envs, 5), play(arena.make_vec(name, 3, **setup), 5))


def without_results(info):
    """A vector's info without the keys that only a single environment has."""
    return {
        key: without_results(value) if isinstance(value, dict) else value
        for key, value in info.items()
        if key.lstrip("_") not in ("outcome", "ending", "score", "steps")
    }


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_seed_for_each_gives_what_gymnasiums_own_vector_gives(case, mode):
    name, setup = case
    options = {"opponent": opponent_in(name), **setup}
    ours = arena.make_vec(name, 3, autoreset_mode=mode, **options)
    theirs = SyncVectorEnv([lambda: arena.make(name, **options)] * 3, autoreset_mode=mode)
    np.testing.assert_equal(ours.reset(seed=[7, 2, 7]), theirs.reset(seed=[7, 2, 7]))

    for _ in range(40):
        actions = ours.sample()
        *arrays, info = ours.step(actions)
        *expected_arrays, expected = theirs.step(actions)
        np.testing.assert_equal(arrays, expected_arrays)

        expected = without_results(expected)
        assert info.keys() == expected.keys()
        np.testing.assert_equal(info.get("final_info"), expected.get("final_info"))
        np.testing.assert_equal([*info.get("final_obs", [])], [*expected.get("final_obs", [])])
        np.testing.assert_equal([info["run"], info["seat"]], [expected["run"], expected["seat"]])


def test_a_vectors_info_can_be_made_a_list():
    envs = DictInfoToList(arena.make_vec("tictactoe", 2, autoreset_mode="SameStep"))
    envs.reset(seed=1)
    envs.step([0, 0])
    goes_on, ended = envs.step([1, 0])[-1]
    assert "final_info" not in goes_on and "final_obs" not in goes_on
    assert ended["run"] == 3 and ended["final_obs"].sum() == 1
    assert ended["final_info"]["run"] == 1 and ended["final_info"]["illegal"]


def test_the_reported_seed_deals_the_same_games():
    for env in [arena.make("gomoku"), arena.make_vec("gomoku", 2)]:
        first = env.reset()
        np.testing.assert_equal(env.reset(seed=env.np_random_seed), first)

    for seed in [[1, None], np.array([4, 5]), 3]:
        first = env.reset(seed=seed)
        np.testing.assert_equal(env.reset(seed=env.np_random_seed), first)
    np.testing.assert_equal(first, arena.make_vec("gomoku", 2).reset(seed=3))


def test_closing_ends_the_opponents():
    def opponent(state):
        Path(f"{os.getpid()}.pid").touch()
        return state.legal()[0]

    envs = arena.make_vec("tictactoe", num_envs=2, seat="second", opponent=opponent)
    envs.reset()
    envs.close()

    pids = [int(path.stem) for path in Path().glob("*.pid")]
    assert len(pids) == 2
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_an_illegal_bid_costs_only_the_bidder():
    env = arena.make_aec("doudizhu", bidding=True)
    env.reset(seed=1)
    offender = env.agent_selection
    env.step(int(np.argmin(env.observe(offender)["action_mask"])))
    assert [agent for agent, reward in env.rewards.items() if reward != 0] == [offender]
    assert env.rewards[offender] < 0


def test_ctrl_c_stops_an_agent_that_thinks():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    game, endless = arena.Game("gomoku"), {"budget": 10**11}
    env = arena.make("gomoku", seat="second", opponent={"type": "expert", **endless})
    agent = game.agent("expert", **endless)

    for think in [lambda: env.reset(seed=1), lambda: agent.choose(game.new(seed=1))]:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            think()


def test_a_python_agent_can_be_the_opponent():
    env = arena.make("tictactoe", seat="second", opponent=lambda state: state.legal()[-1])
    observation, _ = env.reset()
    assert observation[1].flatten().tolist() == [0] * 8 + [1]


@pytest.mark.parametrize(
    "call",
    [
        lambda: arena.make("snake", opponent="greedy"),
        lambda: arena.make("gomoku", opponent="nobody"),
        lambda: arena.make("gomoku", opponent=3),
        lambda: arena.make("gomoku", opponent={"depth": 1}),
        lambda: arena.make("snake", render_mode="film"),
        lambda: arena.make("snake").step(0),
        lambda: arena.make("snake").reset(seed=-1),
        lambda: arena.make("doudizhu", deal="3 4", opponent="random", seat="second").reset(),
        lambda: arena.make_vec("snake", 0),
        lambda: arena.make_vec("snake", 10**12),
        lambda: arena.make_vec("snake", 2, threads=0),
        lambda: arena.make_vec("snake", 2, autoreset_mode="Disabled"),
        lambda: arena.make_vec("snake", 2).reset(seed=[1]),
        lambda: arena.make_vec("snake", 2).reset(seed=[1, -1]),
        lambda: arena.make_aec("snake").step(0),
    ],
)
def test_bad_arguments_raise_ordinary_exceptions(call):
    with pytest.raises((ValueError, TypeError)):
        call()


@pytest.mark.parametrize("seed", [1, [1, 2]])
def test_bad_actions_change_nothing(seed):
    envs = arena.make_vec("snake", 2)
    envs.reset(seed=seed)
    before = envs.copy_state(0)
    for actions in ([0], [0, 4], [0, -1], [0, 0.5], [[0, 0]], None, ["a", "b"], [0, 2**64 - 1]):
        with pytest.raises((ValueError, TypeError)):
            envs.step(actions)
    assert envs.copy_state(0) == before
