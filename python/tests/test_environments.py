import copy
import multiprocessing
import os
import pickle
import random
import secrets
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


def assert_same(one, other):
    """Equal to the last key, type and element."""
    assert type(one) is type(other)
    if isinstance(one, dict):
        assert one.keys() == other.keys()
        for key in one:
            assert_same(one[key], other[key])
    elif isinstance(one, tuple | list) or getattr(one, "dtype", None) == np.dtype(object):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    elif isinstance(one, np.ndarray):
        assert one.dtype.type == other.dtype.type and np.array_equal(one, other)
    else:
        assert one == other


def with_our_differences(info):
    """The info of a `SyncVectorEnv`, changed as the docs say that ours differs."""
    results = info.get("final_info", info)
    for key in results.keys() & {"outcome", "ending"}:
        results[key] = np.array([word or "" for word in results[key]])
    if "final_info" in info:
        for key in info.keys() & {"illegal", "rewards"}:
            info[key] += results[key]
    elif "outcome" in info:
        info["action_mask"][info["_outcome"]] = 1
    return info


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("self_play", [False, True])
def test_a_seed_for_each_gives_what_gymnasiums_own_vector_gives(case, mode, self_play):
    name, setup = case
    options = {"opponent": None if self_play else opponent_in(name), **setup}
    ours = arena.make_vec(name, 3, autoreset_mode=mode, threads=2, **options)
    theirs = SyncVectorEnv([lambda: arena.make(name, **options)] * 3, autoreset_mode=mode)
    for seeds in [[7, 2, 7], [None, 3, None], None]:
        assert_same(ours.reset(seed=seeds), theirs.reset(seed=seeds))
        assert ours.np_random_seed == theirs.np_random_seed

        for turn in range(20):
            actions = ours.sample()
            actions[0] *= turn % 5 > 0  # which is often illegal
            observations, rewards, *ends, info = ours.step(actions)
            expected = theirs.step(actions)
            assert_same((observations, rewards.astype(float), *ends), expected[:-1])

            assert_same(info, with_our_differences(expected[-1]))
            assert_same(ours.action_masks(), info["action_mask"].astype(bool))


def test_a_vectors_info_can_be_made_a_list():
    envs = DictInfoToList(arena.make_vec("tictactoe", 2, autoreset_mode="SameStep"))
    envs.reset(seed=1)
    envs.step([0, 0])
    goes_on, ended = envs.step([1, 0])[-1]
    assert "final_info" not in goes_on and "final_obs" not in goes_on
    assert ended["run"] == 3 and ended["final_obs"].sum() == 1
    assert ended["final_info"]["run"] == 1 and ended["final_info"]["illegal"]
    assert (ended["final_info"]["outcome"], ended["final_info"]["score"]) == ("loss", 0)


def test_the_reported_seed_deals_the_same_games():
    for env in [arena.make("gomoku"), arena.make_vec("gomoku", 2)]:
        first = env.reset()
        np.testing.assert_equal(env.reset(seed=env.np_random_seed), first)

    for seed in [[1, None], np.array([4, 5]), 3]:
        first = env.reset(seed=seed)
        np.testing.assert_equal(env.reset(seed=env.np_random_seed), first)
    np.testing.assert_equal(first, arena.make_vec("gomoku", 2).reset(seed=3))


def go_on(env, steps):
    """All that any kind of environment shows in some random steps, through the ends of games."""
    seen = []
    for _ in range(steps):
        if isinstance(env, arena.envs.VectorEnv):
            seen += [env.action_masks(), env.step(env.sample())]
        elif isinstance(env, gymnasium.Env):
            mask = env.unwrapped.action_masks().astype(np.int8)
            seen.append(env.step(env.action_space.sample(mask)) if mask.any() else env.reset())
        elif env.agents:
            seen.append(env.last())
            shown, _, *ends, _ = seen[-1]
            space = env.action_space(env.agent_selection)
            env.step(None if any(ends) else space.sample(shown["action_mask"]))
        else:
            env.reset()
    return seen


def seeded(env, seed=4):
    env.reset(seed=seed)
    for space in getattr(env, "action_spaces", {}).values() or [env.action_space]:
        space.seed(1)
    return env


def assert_copies_go_on_alike(env, steps):
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = go_on(env, steps)
    for twin in twins:
        assert_same(go_on(twin, steps), expected)


@pytest.mark.filterwarnings("error")
def test_copies_and_pickles_go_on_alike(case):
    name, setup = case
    opponent = opponent_in(name)
    for env in [
        seeded(arena.make(name, opponent=opponent, **setup)),
        seeded(gymnasium.make(f"arena/{name}-v0", **setup)),
        seeded(arena.make_aec(name, **setup)),
        seeded(arena.make_vec(name, 3, opponent=opponent, threads=2, **setup)),
        seeded(arena.make_vec(name, 2, autoreset_mode="SameStep", **setup), [8, 9]),
    ]:
        for steps in [3, 30, 10]:
            assert_copies_go_on_alike(env, steps)


class Counting:
    """An opponent whose moves depend on its memory, and on Python's generator."""

    def __init__(self, stride):
        self.stride = stride
        self.count = 0

    def choose(self, state):
        self.count += self.stride + random.randrange(3)
        return state.legal()[self.count % len(state.legal())]


@pytest.mark.parametrize(
    "name, opponent",
    [
        ("gomoku", {"type": "mcts", "simulations": 20}),
        ("gomoku", {"type": "expert", "budget": 200}),
        ("doudizhu", {"type": "expert", "budget": 20}),
        ("gomoku", Counting(2)),
        ("gomoku", lambda state: random.choice(state.legal())),
    ],
)
def test_a_copys_opponent_remembers_the_game(name, opponent):
    env = seeded(arena.make(name, opponent=opponent))
    go_on(env, 3)
    assert_copies_go_on_alike(env, 8)


def test_a_pickle_has_the_opponent_as_it_was_when_the_environment_was_made():
    opponent = Counting(2)
    env = seeded(arena.make("gomoku", opponent=opponent))
    opponent.stride = 5
    assert_copies_go_on_alike(env, 3)


def test_a_copy_keeps_the_moves_of_an_opponent_that_does_not_repeat_itself():
    env = seeded(arena.make("gomoku", opponent=lambda state: secrets.choice(state.legal())))
    go_on(env, 3)
    twin = copy.deepcopy(env)
    assert twin.copy_state() == env.copy_state()
    go_on(twin, 1)
    assert twin.copy_state().steps == env.copy_state().steps + 2


def test_an_environment_copies_before_its_first_game_after_a_forfeit_and_when_closed():
    env = arena.make("tictactoe", opponent="random")
    for duplicate in [copy.copy, lambda env: pickle.loads(pickle.dumps(env))]:
        twin = duplicate(env)
        assert_same(twin.reset(), env.reset())
        env.step(first := env.action_masks().argmax())
        assert env.step(first)[-1]["illegal"] and twin.action_masks().any()
        with pytest.raises(ValueError, match="the game is over"):
            duplicate(env).step(8)

        twin.close()
        with pytest.raises(ValueError, match="closed"):
            duplicate(twin).reset()


@pytest.mark.parametrize(
    "name, key, before, after",
    [
        ("pacman", "layout", "%%%%%\n%P..%\n%%%%%\n", "%%%%%\n%P.%%\n%%%%%\n"),
        ("gomoku", "openings", "0,0, 1,1\n", "0,0, 2,1\n"),
    ],
)
def test_a_changed_file_is_not_taken_for_the_saved_one(name, key, before, after):
    Path("setup.txt").write_text(before)
    env = seeded(arena.make(name, opponent=opponent_in(name), **{key: "setup.txt"}))
    stored = pickle.dumps(env)
    Path("setup.txt").write_text(after)
    assert copy.deepcopy(env).copy_state() == env.copy_state()
    with pytest.raises(ValueError, match="do not fit this set-up"):
        pickle.loads(stored)


def test_stored_pickles_go_on_as_they_did():
    folder = Path(__file__).parent
    samples = pickle.loads((folder / "environments_v1.pickle").read_bytes())
    assert len(samples) == 5
    for env, actions, expected in samples:
        for action in actions:
            env.step(action)
        state = env.copy_state(1) if hasattr(env, "num_envs") else env.copy_state()
        assert state.view() == expected

    # These have no version, and hold no game.
    single, aec = pickle.loads((folder / "environments_v0.pickle").read_bytes())
    assert single.reset()[0].shape == (4, 4, 4) and aec.game.setup["size"] == 7


def test_a_pickle_of_a_later_version_is_refused():
    state = arena.make("snake").__getstate__()
    games = state["stepper"]["games"].replace('"format":1', '"format":2')
    for change in [{"format": 2}, {"stepper": {**state["stepper"], "games": games}}]:
        with pytest.raises(ValueError, match="later version"):
            object.__new__(arena.envs.Env).__setstate__({**state, **change})


def in_a_fork(function):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(function()))
    child.start()
    sender.close()
    try:
        assert receiver.poll(60), "it hangs"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


@needs_fork
@pytest.mark.parametrize("opponent", [None, "random", Counting(1)])
def test_a_fork_and_its_parent_both_go_on(opponent):
    envs = seeded(arena.make_vec("gomoku", 2, threads=2, opponent=opponent))
    go_on(envs, 3)
    expected = in_a_fork(lambda: (go_on(envs, 3), envs.close()))[0]
    dealt = in_a_fork(lambda: envs.reset(seed=2))
    in_a_fork(envs.close)
    assert_same(go_on(envs, 3), expected)
    assert_same(envs.reset(seed=2), dealt)


@needs_fork
def test_a_fork_can_run_and_make_environments():
    def work():
        spec = {"game": "tictactoe", "runs": 8, "agents": [Counting(1)], "opponents": ["random"]}
        scores = [row["score"] for row in arena.run(spec, threads=2).games()]
        return scores, go_on(seeded(arena.make_vec("snake", 4, threads=2)), 3)

    expected = work()
    assert_same(in_a_fork(work), expected)


@pytest.mark.torch
@pytest.mark.parametrize(
    "name, options", [("pacman", {"max_steps": 6}), ("tictactoe", {"opponent": "random"})]
)
def test_sb3s_vector_gives_what_its_own_gives(name, options):
    from stable_baselines3.common.env_util import make_vec_env

    options = {"render_mode": "rgb_array", **options}
    ours = arena.make_vec(name, 3, **options).to_sb3()
    theirs = make_vec_env(f"arena/{name}-v0", 3, seed=5, env_kwargs=options)
    ours.seed(5)
    for _ in range(2):
        assert_same(ours.reset(), theirs.reset())
        for _ in range(20):
            masks = ours.env_method("action_masks")
            assert_same(masks, theirs.env_method("action_masks"))
            steps = [envs.step(np.argmax(masks, axis=1)) for envs in (ours, theirs)]
            for info in steps[0][-1] + steps[1][-1]:
                if "episode" in info:
                    info["episode"] = float(info["episode"]["r"]), int(info["episode"]["l"])
            assert_same(*steps)
    assert_same(ours.render(), theirs.render())
    assert ours.env_method("copy_state", indices=1) == theirs.env_method("copy_state", indices=1)


@pytest.mark.torch
def test_sb3_trains_on_a_vector():
    from sb3_contrib import MaskablePPO
    from stable_baselines3 import DQN

    envs = arena.make_vec("snake", 8, size=4, max_hungry_steps=5).to_sb3()
    model = MaskablePPO("MlpPolicy", envs, n_steps=32, seed=1).learn(256)
    assert model.ep_info_buffer
    assert DQN("MlpPolicy", envs, buffer_size=500, seed=1).learn(200).ep_info_buffer

    policy = arena.Policy(model)
    arena.run({"game": "snake", "runs": 2, "setup": {"size": 4}, "agents": [policy]}).check()


@pytest.mark.torch
def test_an_id_with_its_module_works_in_sb3s_processes():
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.vec_env import SubprocVecEnv

    envs = make_vec_env("arena:arena/snake-v0", 1, seed=2, vec_env_cls=SubprocVecEnv)
    assert_same(envs.reset()[0], arena.make("snake").reset(seed=2)[0])
    envs.close()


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
