//! The project's experiments, example agents and adapters, as texts by name.

macro_rules! experiments {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../../../experiments/", $name, ".toml")))),*]
    };
}

/// The files of `experiments/` by name, without those that need an adapter beside them.
pub(super) const EXPERIMENTS: &[(&str, &str)] = experiments![
    "doudizhu_expert",
    "doudizhu_formula",
    "doudizhu_four_players",
    "doudizhu_middle_card",
    "doudizhu_round_robin",
    "gomoku_depth",
    "gomoku_expert",
    "gomoku_formula",
    "gomoku_rapfi",
    "gomoku_round_robin",
    "gomoku_wine",
    "pacman_across_mazes",
    "pacman_depth",
    "pacman_expectimax",
    "pacman_expert_contest",
    "pacman_expert_medium",
    "pacman_expert_small",
    "pacman_features",
    "pacman_hunter",
    "pacman_layouts",
    "pacman_learning_curve",
    "pacman_optimum",
    "pacman_published",
    "pacman_reflex",
    "pacman_reflex_weights",
    "snake_10x10",
    "snake_9x9",
    "snake_expert_10x10",
    "snake_expert_30x30",
    "snake_expert_9x9",
    "snake_learning_curve",
    "snake_sizes",
    "tictactoe_learning_curve",
    "tictactoe_levels",
    "tictactoe_random",
    "tictactoe_rewards",
];

/// The experiments that need RLCard's adapter.
pub(super) const RLCARD_EXPERIMENTS: &[(&str, &str)] =
    experiments!["doudizhu_rlcard", "doudizhu_expert_rlcard"];

pub(super) const RLCARD_ADAPTER: &str = include_str!("../../../../../scripts/rlcard_agent.py");

/// Programs to start an agent from, and adapters, by name.
pub(super) const PROGRAMS: &[(&str, &str)] = &[
    ("python-agent", include_str!("../../../../../examples/python_agent.py")),
    ("learning-agent", include_str!("../../../../../examples/python_learner.py")),
    ("llm-agent", include_str!("../../../../../examples/llm_agent.py")),
    ("cs188-agent", crate::CS188_ADAPTER),
    ("rlcard-agent", RLCARD_ADAPTER),
];

/// A game to start one's own from, and its spec.
pub(super) const PYTHON_GAME: &[(&str, &str)] = &[
    ("connect4.py", include_str!("../../../../../examples/connect4.py")),
    ("connect4.toml", include_str!("../../../../../examples/connect4.toml")),
];
