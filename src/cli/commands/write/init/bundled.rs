//! The project's experiments, example agents and adapters, as texts by name.

/// A file that `arena init` prints.
pub(super) struct Bundled {
    pub name: &'static str,
    /// What the list of starters says of it.
    pub summary: &'static str,
    pub text: &'static str,
}

macro_rules! experiments {
    ($($name:literal: $summary:literal),* $(,)?) => {
        &[$(Bundled {
            name: $name,
            summary: $summary,
            text: include_str!(concat!("../../../../../experiments/", $name, ".toml")),
        }),*]
    };
}

/// The files of `experiments/`, without those that need an adapter beside them. Each name starts
/// with that of its game.
pub(super) const EXPERIMENTS: &[Bundled] = experiments![
    "doudizhu_expert": "The expert against the state machine, with three and four players",
    "doudizhu_formula": "To tune: a formula that beats the best heuristic agent",
    "doudizhu_four_players": "Four players with two decks: each agent against every other",
    "doudizhu_middle_card": "With three singles, is the middle one the best lead?",
    "doudizhu_round_robin": "Three players: each agent against every other",
    "gomoku_depth": "What each depth of alpha-beta adds to the pattern scores",
    "gomoku_expert": "The expert against the published scorer",
    "gomoku_formula": "To tune: pattern scores that beat the published ones",
    "gomoku_rapfi": "The expert against the engine Rapfi, which you install",
    "gomoku_round_robin": "Each agent against every other",
    "gomoku_wine": "The expert against the engine Wine, which you install",
    "pacman_across_mazes": "Agents on twelve mazes, counted as a sample",
    "pacman_depth": "What each depth of alpha-beta is worth",
    "pacman_expectimax": "Minimax against expectimax, where the ghosts could force a loss",
    "pacman_expert_contest": "The expert on contestClassic",
    "pacman_expert_medium": "The expert on mediumClassic",
    "pacman_expert_small": "The expert on smallClassic, beside a good search",
    "pacman_features": "Q-learning with features of your own",
    "pacman_hunter": "To tune: an evaluation that hunts scared ghosts",
    "pacman_layouts": "Alpha-beta over mazes, depths and numbers of ghosts",
    "pacman_learning_curve": "How many games a table of Q-values needs",
    "pacman_optimum": "How far agents are from perfect play on a small maze",
    "pacman_published": "A published alpha-beta table, played again",
    "pacman_reflex": "The reflex agent in an open field",
    "pacman_reflex_weights": "When the reflex agent should flee, and how hard",
    "snake_10x10": "Published solvers on 10×10, played again",
    "snake_9x9": "The same on 9×9, which has no Hamiltonian cycle",
    "snake_expert_10x10": "The expert on 10×10, beside a fixed cycle",
    "snake_expert_30x30": "The expert on 30×30, beside a fixed cycle",
    "snake_expert_9x9": "The expert on 9×9",
    "snake_learning_curve": "How Q-learning improves with training",
    "snake_sizes": "How the agents fare as the board grows",
    "tictactoe_learning_curve": "How the self-play learner improves with training",
    "tictactoe_levels": "The learner's three levels against random and perfect play",
    "tictactoe_random": "Random against random, beside the exact figures",
    "tictactoe_rewards": "To tune: rewards that teach the learner more",
];

/// The experiments that need RLCard's adapter.
pub(super) const RLCARD_EXPERIMENTS: &[Bundled] = experiments![
    "doudizhu_rlcard": "The state machine against RLCard's rule agent",
    "doudizhu_expert_rlcard": "The expert against RLCard's rule agent",
];

pub(super) const RLCARD_ADAPTER: &str = include_str!("../../../../../scripts/rlcard_agent.py");

/// Programs to start an agent from, and adapters.
pub(super) const PROGRAMS: &[Bundled] = &[
    Bundled {
        name: "python-agent",
        summary: "An agent for any game",
        text: include_str!("../../../../../examples/python_agent.py"),
    },
    Bundled {
        name: "learning-agent",
        summary: "Q-learning with a table, for any game",
        text: include_str!("../../../../../examples/python_learner.py"),
    },
    Bundled {
        name: "llm-agent",
        summary: "A language model as an agent",
        text: include_str!("../../../../../examples/llm_agent.py"),
    },
    Bundled {
        name: "cs188-agent",
        summary: "Just the adapter for CS188 homework",
        text: crate::CS188_ADAPTER,
    },
    Bundled {
        name: "rlcard-agent",
        summary: "Just the adapter for RLCard's agent",
        text: RLCARD_ADAPTER,
    },
];

/// A game to start one's own from, and its spec.
pub(super) const PYTHON_GAME: &[(&str, &str)] = &[
    ("connect4.py", include_str!("../../../../../examples/connect4.py")),
    ("connect4.toml", include_str!("../../../../../examples/connect4.toml")),
];
