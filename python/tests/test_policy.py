"""`Policy` makes the moves of the training environment. `pytest -m torch` tests real models."""

import copy
import gc
import threading
import zlib
from types import SimpleNamespace

import cloudpickle
import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers

import arena

SNAKE = {"size": 5, "max_hungry_steps": 30}
SEED = 5
GAMES = 4


def snake():
    return arena.make("snake", **SNAKE)


def hashed(observation, mask):
    """A legal action that depends on all of the observation."""
    parts = observation.values() if isinstance(observation, dict) else [observation]
    digest = zlib.crc32(b"".join(np.asarray(part).tobytes() for part in parts))
    legal = np.flatnonzero(mask)
    return legal[digest % len(legal)]


class Log(gymnasium.Wrapper):
    """Notes the actions that reach the game, for each game."""

    def __init__(self, env, games):
        super().__init__(env)
        self.games = games

    def reset(self, **options):
        self.games.append([])
        return self.env.reset(**options)

    def step(self, action):
        self.games[-1].append(int(action))
        return self.env.step(action)


def actions_in_training(wrap, act=hashed, make=snake):
    games = []
    env = wrap(Log(make(), games))
    for run in range(GAMES):
        observation, _ = env.reset(seed=None if run else SEED)
        ends = []
        while not any(ends):
            mask = env.get_wrapper_attr("action_masks")()
            observation, _, *ends, _ = env.step(act(observation, mask))
    return games


def actions_in_a_run(policy, game="snake", setup=SNAKE, opponent=None):
    agent = {"type": policy, "recheck": False, "start_timeout": 300, "move_timeout": 60}
    spec = {"game": game, "setup": setup, "agents": [agent], "opponents": opponent and [opponent]}
    results = arena.run(spec, runs=GAMES, seed=SEED, threads=1)
    results.check()
    data = results.arrays()
    is_own = data["seat"] == (data["run"] % 2 if opponent else 0)
    return [data["action"][is_own & (data["run"] == run)].tolist() for run in range(GAMES)]


def actions_in_states(policy):
    """Plays the games in this process, which is quicker than a run."""
    games = []
    for run in range(GAMES):
        state = arena.Game("snake", **SNAKE).new(SEED, run)
        games.append([])
        while state.seat is not None:
            move = policy.choose(state)
            games[-1].append(state.to_action(move))
            state.play(move)
    return games


class Reversed(gymnasium.ActionWrapper):
    def action(self, action):
        return 3 - action

    def action_masks(self):
        return self.env.get_wrapper_attr("action_masks")()[::-1]


class RepeatsIfLegal(gymnasium.Wrapper):
    def step(self, action):
        observation, reward, *ends, info = self.env.step(action)
        if any(ends) or not info["action_mask"][action]:
            return observation, reward, *ends, info
        return self.env.step(action)


class ShowsItsPast(gymnasium.Wrapper):
    def reset(self, **options):
        self.total = 0
        return self.env.reset(**options)

    def step(self, action):
        self.total += int(action)
        observation, reward, *rest = self.env.step(action)
        self.total += 10 * reward
        return observation + np.float32(self.total), reward, *rest


def with_state(env):
    def observe(board):
        return {"board": board, "score": env.unwrapped.copy_state().score()}

    space = spaces.Dict(board=env.observation_space, score=spaces.Box(0, 99, ()))
    return wrappers.TransformObservation(env, observe, space)


def stacked(env):
    return wrappers.FrameStackObservation(wrappers.FlattenObservation(env), 3)


CHAINS = {
    "flat": wrappers.FlattenObservation,
    "stack": stacked,
    "time": lambda env: wrappers.TimeAwareObservation(wrappers.TimeLimit(env, 999)),
    "closure": with_state,
    "actions": Reversed,
    "repeat": RepeatsIfLegal,
    "past": ShowsItsPast,
    "all": lambda env: Reversed(wrappers.RecordEpisodeStatistics(stacked(RepeatsIfLegal(env)))),
}


@pytest.mark.parametrize("wrap", CHAINS.values(), ids=CHAINS)
def test_it_plays_through_gymnasiums_wrappers(wrap):
    expected = actions_in_training(wrap)
    assert expected != actions_in_training(lambda env: env) or wrap is CHAINS["flat"]

    policy = arena.Policy(hashed, env=wrap(gymnasium.make("arena/snake-v0", **SNAKE)))
    assert actions_in_states(policy) == expected
    assert actions_in_a_run(policy) == expected


@pytest.mark.parametrize(
    ("game", "setup", "opponent"),
    [("pacman", {"layout": "pantry"}, None), ("gomoku", {"size": 9}, "random")],
)
def test_wrappers_remember_one_seats_turns_in_other_games(game, setup, opponent):
    def make():
        return arena.make(game, opponent=opponent, **setup)

    def wrap(env):
        return stacked(ShowsItsPast(env)) if opponent is None else stacked(env)

    policy = arena.Policy(hashed, env=wrap(make()))
    assert actions_in_a_run(policy, game, setup, opponent) == actions_in_training(wrap, make=make)


def test_running_statistics_are_those_at_the_time_and_stay_so():
    trained = wrappers.NormalizeObservation(snake())
    for seed in range(20):
        trained.reset(seed=seed)
    statistics = copy.deepcopy(trained.obs_rms)
    policy = arena.Policy(hashed, env=trained)
    trained.reset()

    def frozen(env):
        env = wrappers.NormalizeObservation(env)
        env.obs_rms = statistics
        env.update_running_mean = False
        return env

    assert actions_in_states(policy) == actions_in_training(frozen)
    assert trained.update_running_mean


class Counter:
    """A recurrent model without torch."""

    def predict(self, observation, state=None, action_masks=None, deterministic=True):
        state = (state or 0) + 1
        return hashed(np.array(state), action_masks), state


def test_recurrent_state_lasts_for_one_seat_of_one_game():
    policy = arena.Policy(Counter())
    for seed in range(2):
        state = arena.Game("tictactoe").new(seed)
        while state.seat is not None:
            move = policy.choose(state)
            turn = np.array(state.steps // 2 + 1)
            assert state.to_action(move) == hashed(turn, state.action_mask())
            state.play(move)
    assert actions_in_a_run(policy) == actions_in_states(policy)


def test_playing_leaves_no_thread_and_no_trace_in_the_pickle():
    threads = set(threading.enumerate())
    policy = arena.Policy(hashed, env=stacked(wrappers.RecordEpisodeStatistics(snake())))
    actions_in_states(policy)
    unused = arena.Policy(hashed, env=stacked(snake()))
    assert cloudpickle.dumps(policy) == cloudpickle.dumps(unused)

    del policy
    gc.collect()
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive()


def test_a_wrappers_error_is_the_agents():
    env = wrappers.TransformObservation(snake(), lambda _: 1 / 0, None)
    with pytest.raises(ZeroDivisionError):
        actions_in_states(arena.Policy(hashed, env=env))


def locked():
    env = Reversed(snake())
    env.lock = threading.Lock()
    return wrappers.FlattenObservation(env)


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (locked, "Reversed"),
        (lambda: RepeatsIfLegal(arena.make("tictactoe")), "RepeatsIfLegal"),
        (lambda: stacked(arena.make("doudizhu", opponent="random")), "FrameStackObservation"),
        (lambda: wrappers.vector.FlattenObservation(arena.make_vec("snake")), "FlattenObservation"),
        (lambda: type("Subclass", (type(snake()),), {})("snake"), "Subclass"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(make, name):
    env = make()
    with pytest.raises(ValueError, match=name):
        arena.Policy(hashed, env=env)


def test_self_play_may_have_wrappers_without_memory():
    policy = arena.Policy(hashed, env=wrappers.FlattenObservation(arena.make("tictactoe")))
    state = arena.Game("tictactoe").new(1)
    while state.seat is not None:
        move = policy.choose(state)
        assert state.to_action(move) == hashed(state.observation(), state.action_mask())
        state.play(move)


@pytest.fixture
def sb3():
    """The libraries' names in one place. They are imported only if such a test is selected."""
    import sb3_contrib
    import stable_baselines3
    import torch
    from stable_baselines3.common import env_util, vec_env

    torch.set_num_threads(1)
    modules = [stable_baselines3, sb3_contrib, env_util, vec_env]
    return SimpleNamespace(**{key: it for module in modules for key, it in vars(module).items()})


def train(sb3, algorithm, envs):
    on_policy = {"n_steps": 16, "batch_size": 16, "n_epochs": 1}
    settings = {"learning_starts": 16, "buffer_size": 99} if algorithm == "DQN" else on_policy
    network = "MlpLstmPolicy" if algorithm == "RecurrentPPO" else "MlpPolicy"
    if isinstance(envs.observation_space, spaces.Dict):
        network = "MultiInputPolicy"
    model = getattr(sb3, algorithm)(network, envs, seed=1, **settings).learn(64)

    # After so little training, its moves would hardly depend on what it sees or remembers.
    for weights in model.policy.parameters():
        weights.data.normal_(std=0.3 if weights.dim() > 1 else 0.01)
    return model


def actions_of_model(sb3, model, wrap, wrap_vector):
    """The loop of `evaluate_policy`, in a new environment with the model's statistics."""
    games = []
    envs = wrap_vector(sb3.DummyVecEnv([lambda: wrap(Log(snake(), games))]))
    if (normalizer := sb3.unwrap_vec_normalize(envs)) is not None:
        sb3.sync_envs_normalization(model.env, envs)
        normalizer.training = False

    envs.seed(SEED)
    observations = envs.reset()
    memory = None
    starts = np.ones(1, bool)
    while len(games) <= GAMES:
        masks = {"action_masks": np.stack(envs.env_method("action_masks"))}
        keywords = masks if isinstance(model, sb3.MaskablePPO) else {}
        actions, memory = model.predict(observations, memory, starts, True, **keywords)
        observations, _, starts, _ = envs.step(actions)
    return games[:GAMES]


class Survives(gymnasium.ActionWrapper):
    """Counts among the legal actions, so that a weak model without masks plays long games."""

    def action(self, action):
        legal = np.flatnonzero(self.unwrapped.action_masks())
        return legal[action % len(legal)]


def as_image(env):
    space = spaces.Box(0, 255, (5, 5, 4), np.uint8)
    return wrappers.TransformObservation(env, lambda board: board.T * 10, space)


def with_flat_part(env):
    space = spaces.Dict(board=env.observation_space, head=spaces.Box(0, 1, (25,), np.uint8))
    return wrappers.TransformObservation(
        env, lambda it: {"board": it, "head": it[0].flat[:]}, space
    )


def bare(env):
    return env


def normalized_stack(sb3, envs):
    return sb3.VecFrameStack(sb3.VecNormalize(sb3.VecCheckNan(envs), clip_obs=2), 3)


MODELS = {
    "bare": ("MaskablePPO", bare, lambda sb3, envs: envs),
    "normalized": ("MaskablePPO", bare, lambda sb3, envs: sb3.VecNormalize(envs)),
    "stack": ("MaskablePPO", lambda env: Reversed(stacked(env)), normalized_stack),
    "image": ("MaskablePPO", as_image, lambda sb3, envs: envs),
    "dict": ("MaskablePPO", with_flat_part, normalized_stack),
    "recurrent": ("RecurrentPPO", Survives, lambda sb3, envs: sb3.VecNormalize(envs)),
    "off-policy": ("DQN", Survives, lambda sb3, envs: sb3.VecNormalize(envs)),
}


@pytest.mark.torch
@pytest.mark.parametrize("name", MODELS)
def test_a_model_makes_the_moves_of_its_training_environment(sb3, name):
    algorithm, wrap, wrap_vector = MODELS[name]
    envs = sb3.make_vec_env("arena/snake-v0", 2, env_kwargs=SNAKE, wrapper_class=wrap)
    model = train(sb3, algorithm, wrap_vector(sb3, envs))
    expected = actions_of_model(sb3, model, wrap, lambda envs: wrap_vector(sb3, envs))

    policy = arena.Policy(model)
    model.learn(64)
    assert actions_in_states(policy) == expected
    if name in ("stack", "recurrent"):
        assert actions_in_a_run(policy) == expected
        forgetful = SimpleNamespace(choose=lambda state: copy.deepcopy(policy).choose(state))
        assert actions_in_states(forgetful) != expected


@pytest.mark.torch
@pytest.mark.parametrize("algorithm", ["PPO", "DQN"])
def test_a_saved_model_needs_its_environment(sb3, algorithm):
    def make():
        return Survives(wrappers.FlattenObservation(snake()))

    model = train(sb3, algorithm, sb3.VecNormalize(sb3.make_vec_env(make, 2)))
    model.save("model.zip")
    model.env.save("statistics.pickle")
    loaded = type(model).load("model.zip")

    for env, fix in [
        (None, "give them as `env`"),
        (make(), "VecNormalize.load"),
        (sb3.VecNormalize(sb3.make_vec_env(make)), "VecNormalize.load"),
    ]:
        with pytest.raises(ValueError, match=fix):
            arena.Policy(loaded, env=env)

    envs = sb3.VecNormalize.load("statistics.pickle", sb3.make_vec_env(make))
    expected = actions_in_states(arena.Policy(model))
    assert actions_in_states(arena.Policy(loaded, env=envs)) == expected
    assert actions_in_states(arena.Policy(type(model).load("model.zip", envs))) == expected


@pytest.mark.torch
def test_a_models_spaces_must_be_the_environments(sb3):
    model = train(sb3, "DQN", Survives(stacked(snake())))
    with pytest.raises(ValueError, match=r"uint8\[3, 100\].*uint8\[4, 5, 5\]"):
        arena.Policy(model, env=snake())
    with pytest.raises(ValueError, match="give them as `env`"):
        arena.Policy(model.policy)
    arena.Policy(model.policy, env=Survives(stacked(snake())))


@pytest.mark.torch
def test_environments_in_other_processes_are_asked_for_their_wrappers(sb3):
    def model_in(wrap):
        options = {"vec_env_cls": sb3.SubprocVecEnv, "vec_env_kwargs": {"start_method": "fork"}}
        envs = sb3.make_vec_env("arena/snake-v0", env_kwargs=SNAKE, wrapper_class=wrap, **options)
        return train(sb3, "MaskablePPO", sb3.VecNormalize(envs))

    model = model_in(bare)
    expected = actions_of_model(sb3, model, bare, sb3.VecNormalize)
    assert actions_in_states(arena.Policy(model)) == expected
    model.env.close()

    model = model_in(Reversed)
    with pytest.raises(ValueError, match="copy Reversed out"):
        arena.Policy(model)
    expected = actions_of_model(sb3, model, Reversed, sb3.VecNormalize)
    assert actions_in_states(arena.Policy(model, env=Reversed(snake()))) == expected
    model.env.close()


@pytest.mark.torch
def test_a_model_that_cannot_be_reproduced_is_refused_by_name(sb3):
    class Clipped(sb3.VecNormalize):
        pass

    with pytest.raises(ValueError, match="Clipped"):
        arena.Policy(train(sb3, "PPO", Clipped(sb3.make_vec_env(snake))))
    with pytest.raises(ValueError, match="LSTM"):
        arena.Policy(train(sb3, "RecurrentPPO", arena.make("tictactoe")))
    with pytest.raises(ValueError, match="Reversed"):
        arena.Policy(train(sb3, "PPO", sb3.DummyVecEnv([snake, lambda: Reversed(snake())])))
