//! `minimax`, `alphabeta` and `expectimax`: Pac-Man's tree for the shared searches.

use arena_agents::search::{Algorithm, Ties, TranspositionTable, Tree, Turn};
use arena_core::model::{Agent, AgentType, Context, Fault, Param, Params, Position, number_json};

use super::evaluation::{self, Evaluation};
use super::scratch::{Checkpoint, ScratchState};
use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Direction, Directions};
use crate::pacman::rules::State;

/// Expectimax's table grows fourfold with each round of depth, up to 24 MiB.
const MAX_TABLE_BITS: u32 = 20;

pub(super) fn agent_type(algorithm: Algorithm) -> AgentType<Pacman> {
    let help = match algorithm {
        Algorithm::Minimax => "Searches every move, and expects the worst of the ghosts",
        Algorithm::AlphaBeta => "Plays as minimax does, but skips what cannot matter",
        Algorithm::Expectimax => "Searches every move, and expects random ghosts",
    };

    let presets = "Defaults: `write-up` has random ties, no stop at the root and the double move";
    let skip_help =
        "Whether it leaves out ghosts too far to matter; false gives the textbook's nodes";
    let skip_far_ghosts = Param::flag("skip_far_ghosts", skip_help).default(true);
    AgentType::prepared(algorithm.name(), help, move |_, params, _| {
        let evaluation = Evaluation::new(params)?;
        let params = params.clone();
        Ok(move |_: &Pacman| SearchAgent::new(algorithm, &params, evaluation.clone()))
    })
    .params([
        Param::int("depth", 1..=32, "Rounds to look ahead: Pac-Man's move and every ghost's")
            .default(2),
        Param::choice("preset", &["course", "write-up"], presets).default("course"),
        Ties::First.param(),
        Param::flag("root_stop", "Whether he may choose to stop").default(true),
        Param::flag("double_move", "Whether the tree begins with an extra move of his")
            .default(false),
    ])
    .params((algorithm == Algorithm::AlphaBeta).then_some(skip_far_ghosts))
    .params(evaluation::params())
    .resolve(|_, params, lookup| {
        if params.text("preset") == "write-up" {
            params.set_default("ties", "random");
            params.set_default("root_stop", false);
            params.set_default("double_move", true);
        }
        evaluation::resolve(params, lookup)
    })
    .counters(&["nodes"])
}

struct SearchAgent {
    algorithm: Algorithm,
    ties: Ties,
    options: TreeOptions,
    evaluation: Evaluation,
    scratch: ScratchState,
    transpositions: TranspositionTable,
    value: f64,
}

/// The parameters that shape the tree.
#[derive(Clone, Copy)]
struct TreeOptions {
    depth: u8,
    root_stop: bool,
    double_move: bool,
    /// Whether a ghost that cannot meet Pac-Man before the leaves is left where it stands. It
    /// cannot change the score, so no value changes if the score is all that counts.
    skips_far_ghosts: bool,
    depends_on_heading: bool,
}

impl SearchAgent {
    fn new(algorithm: Algorithm, params: &Params, evaluation: Evaluation) -> Self {
        let options = TreeOptions {
            depth: params.int("depth") as u8,
            root_stop: params.flag("root_stop"),
            double_move: params.flag("double_move"),
            skips_far_ghosts: algorithm == Algorithm::AlphaBeta
                && params.flag("skip_far_ghosts")
                && matches!(evaluation, Evaluation::Score),
            depends_on_heading: evaluation.depends_on_heading(),
        };
        let transpositions = match algorithm {
            Algorithm::Expectimax => {
                TranspositionTable::new(MAX_TABLE_BITS.min(2 * u32::from(options.depth) + 4))
            }
            _ => TranspositionTable::default(),
        };

        let ties = Ties::of(params);
        let scratch = ScratchState::default();
        Self { algorithm, ties, options, evaluation, scratch, transpositions, value: 0.0 }
    }
}

impl Agent<Pacman> for SearchAgent {
    fn choose(
        &mut self,
        game: &Pacman,
        state: &State,
        context: &mut Context,
    ) -> Result<Direction, Fault> {
        self.scratch.load(state);
        let mover = if self.options.double_move { Mover::PacmanAlone } else { Mover::Pacman };
        let root = Node { mover, rounds: self.options.depth, parent: self.scratch.checkpoint() };
        let evaluation = &mut self.evaluation;
        let scratch = &mut self.scratch;
        let mut tree = GameTree { game, options: self.options, root: state, evaluation, scratch };
        let decision = self.algorithm.search_with(
            &mut self.transpositions,
            &mut tree,
            &root,
            self.ties,
            context,
        )?;
        self.evaluation.check()?;

        context.count(0, decision.nodes);
        self.value = decision.value;
        Ok(decision.mv)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), number_json(self.value));
    }
}

#[derive(Clone, Copy)]
enum Mover {
    /// The extra first move, which the ghosts do not answer.
    PacmanAlone,
    Pacman,
    Ghost(u8),
    Nobody,
}

#[derive(Clone, Copy)]
struct Node {
    mover: Mover,
    /// How many rounds are yet to begin.
    rounds: u8,
    parent: Checkpoint,
}

/// The tree of whole rounds. The scratch state holds the position at the current node.
struct GameTree<'a> {
    game: &'a Pacman,
    options: TreeOptions,
    root: &'a State,
    evaluation: &'a mut Evaluation,
    scratch: &'a mut ScratchState,
}

impl GameTree<'_> {
    /// The next to move, from ghost `first` on, with `rounds` more to come after this one.
    #[inline(always)]
    fn next_mover(&self, first: u8, rounds: u8) -> Mover {
        let state = &self.scratch.state;
        // In half squares: its move in this round, both their moves in the others, and a touch.
        let reach = 2 + 4 * u32::from(rounds) + 1;

        for index in first..state.ghosts.len() as u8 {
            let at = state.ghosts[usize::from(index)].at;
            if !self.options.skips_far_ghosts
                || at.halves_to(state.status.pacman) <= reach
                    && self.game.distances_from(state.status.pacman).halves_to(at) <= reach
            {
                return Mover::Ghost(index);
            }
        }

        if rounds == 0 { Mover::Nobody } else { Mover::Pacman }
    }
}

impl Tree for GameTree<'_> {
    type Node = Node;
    type Move = Direction;
    type Moves = Directions;
    type Value = f64;

    #[inline(always)]
    fn turn(&self, node: &Node) -> Turn {
        match node.mover {
            _ if self.scratch.state.is_over() => Turn::Leaf,
            Mover::PacmanAlone | Mover::Pacman => Turn::Max,
            Mover::Ghost(_) => Turn::Min,
            Mover::Nobody => Turn::Leaf,
        }
    }

    #[inline(always)]
    fn moves(&mut self, node: &Node) -> Directions {
        let state = &self.scratch.state;
        match node.mover {
            Mover::Ghost(index) => state.ghosts[usize::from(index)].moves(&self.game.maze),
            _ => state.pacman_moves(&self.game.maze),
        }
    }

    fn root_moves(&mut self, root: &Node) -> Directions {
        let moves = self.moves(root);
        if self.options.root_stop { moves } else { moves.avoiding(Direction::Stop) }
    }

    #[inline(always)]
    fn enter(&mut self, node: &Node, direction: Direction) -> Node {
        let maze = &self.game.maze;
        let parent = self.scratch.checkpoint();
        let mut rounds = node.rounds;
        let mover = if let Mover::Ghost(index) = node.mover {
            self.scratch.move_ghost(maze, index.into(), direction);
            self.next_mover(index + 1, rounds)
        } else {
            self.scratch.move_pacman(maze, direction);
            if let Mover::PacmanAlone = node.mover {
                Mover::Pacman
            } else {
                rounds -= 1;
                self.next_mover(0, rounds)
            }
        };
        Node { mover, rounds, parent }
    }

    #[inline(always)]
    fn leave(&mut self, child: &Node, _: Direction) {
        self.scratch.rewind(&child.parent);
    }

    /// Many orders of his moves lead to one position, so it is looked up after each of them.
    #[inline(always)]
    fn key(&self, node: &Node) -> Option<u64> {
        let state = &self.scratch.state;
        let has_just_moved = matches!(node.mover, Mover::Ghost(0)) || state.ghosts.is_empty();
        let heading = if self.options.depends_on_heading { state.status.heading as u8 } else { 0 };
        has_just_moved.then(|| self.scratch.hash([node.rounds, heading]))
    }

    #[inline(always)]
    fn value(&mut self, _: &Node) -> f64 {
        self.evaluation.rate(self.game, self.root, &self.scratch.state)
    }
}
