//! The ghosts' transition model: every outcome of a round, for each ghost configuration and each
//! square that Pac-Man may have stepped onto.

use std::collections::HashMap;
use std::ops::Range;

use arrayvec::ArrayVec;

use super::floor::Floor;
use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Direction, Point, SquareSet};
use crate::pacman::rules::{Ghost, SCARED_MOVES, State};

/// The most ghosts in a configuration.
pub const MAX_GHOSTS: usize = 4;

/// The position, heading and timer of each ghost.
pub type GhostConfig = ArrayVec<Ghost, MAX_GHOSTS>;

/// A sparse transition matrix between ghost configurations.
///
/// Configurations are numbered in depth-first postorder, so that each comes after its successors as
/// far as cycles allow. One sweep then carries a value along a whole corridor, not just one step.
pub struct GhostModel {
    pub floor: Floor,
    pub configs: Vec<GhostConfig>,
    indices: HashMap<u128, u32>,
    has_capsules: bool,
    /// By configuration.
    pub(super) spans: Vec<Span>,
    /// By transition, the configuration that it leads to.
    pub(super) successors: Vec<u32>,
    /// A row for each transition: its probability, by Pac-Man's square.
    pub(super) probabilities: Vec<f32>,
    pub(super) collisions: Vec<Collision>,
}

/// The transitions and collisions that belong to one configuration.
pub(super) struct Span {
    pub transitions: Range<usize>,
    pub collisions: Range<usize>,
}

/// The expected result of touching ghosts, in a round in which Pac-Man steps onto `square`.
#[derive(Clone, Copy, Default)]
pub(super) struct Collision {
    pub square: u16,
    pub points: f32,
    pub death_probability: f32,
}

impl GhostModel {
    /// Finds the configurations reachable from `initial`. Gives up once the matrix has more than
    /// `max_entries` probabilities.
    pub fn new(
        game: &Pacman,
        floor: Floor,
        initial: impl IntoIterator<Item = GhostConfig>,
        has_capsules: bool,
        max_entries: usize,
    ) -> Option<Self> {
        let mut model = Self {
            floor,
            configs: Vec::new(),
            indices: HashMap::new(),
            has_capsules,
            spans: Vec::new(),
            successors: Vec::new(),
            probabilities: Vec::new(),
            collisions: Vec::new(),
        };
        for config in initial {
            model.add_config(&config);
        }

        let mut round = RoundOutcomes::new(game);
        while let Some(config) = model.configs.get(model.spans.len()).cloned() {
            model.add_transitions(&config, &mut round);
            if has_capsules {
                model.add_config(&scared(&config));
            }
            if model.probabilities.len() > max_entries {
                return None;
            }
        }

        model.renumber(&model.postorder());
        Some(model)
    }

    /// The number of states: pairs of a configuration and Pac-Man's square.
    pub fn state_count(&self) -> usize {
        self.configs.len() * self.floor.squares.len()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.probabilities[..]) + size_of_val(&self.collisions[..])
    }

    /// A state's index in a table with a row for each configuration.
    #[inline]
    pub fn state_index(&self, game: &Pacman, ghosts: &[Ghost], pacman: Point) -> Option<usize> {
        let square = self.floor.index(&game.maze, pacman)?;
        Some(self.config_index(ghosts)? * self.floor.squares.len() + square)
    }

    /// The index of a configuration of at most [`MAX_GHOSTS`], if it is reachable.
    #[inline]
    pub(super) fn config_index(&self, ghosts: &[Ghost]) -> Option<usize> {
        self.indices.get(&self.key(ghosts)).map(|&index| index as usize)
    }

    /// The configuration after Pac-Man has eaten a capsule.
    pub(super) fn after_capsule(&self, config: usize) -> usize {
        self.config_index(&scared(&self.configs[config])).expect("the model has capsules")
    }

    /// Ghosts differ only in where they respawn, so those that cannot be eaten are sorted.
    #[inline]
    fn key(&self, ghosts: &[Ghost]) -> u128 {
        let mut codes = [0; MAX_GHOSTS];
        for (code, ghost) in codes.iter_mut().zip(ghosts) {
            *code = ghost.code();
        }

        if !self.has_capsules && !ghosts.iter().any(|ghost| ghost.is_scared()) {
            codes[..ghosts.len()].sort_unstable();
        }
        codes.iter().fold(0, |key, &code| key << 32 | u128::from(code))
    }

    fn add_config(&mut self, config: &GhostConfig) -> u32 {
        *self.indices.entry(self.key(config)).or_insert_with(|| {
            self.configs.push(config.clone());
            self.configs.len() as u32 - 1
        })
    }

    fn add_transitions(&mut self, config: &GhostConfig, round: &mut RoundOutcomes) {
        let width = self.floor.squares.len();
        let first_transition = self.successors.len();
        let first_collision = self.collisions.len();
        let mut known = Vec::new();
        for square in 0..width {
            round.enumerate(config, self.floor.squares[square]);
            if round.collision.points != 0.0 || round.collision.death_probability != 0.0 {
                self.collisions.push(Collision { square: square as u16, ..round.collision });
            }

            for (next, probability) in &round.survivals {
                let offset = known.iter().position(|known| known == next).unwrap_or(known.len());
                if offset == known.len() {
                    let index = self.add_config(next);
                    self.successors.push(index);
                    self.probabilities.resize(self.successors.len() * width, 0.0);
                    known.push(next.clone());
                }
                self.probabilities[(first_transition + offset) * width + square] += probability;
            }
        }

        self.spans.push(Span {
            transitions: first_transition..self.successors.len(),
            collisions: first_collision..self.collisions.len(),
        });
    }

    /// The configurations in the order that a depth-first search finishes them.
    fn postorder(&self) -> Vec<u32> {
        let mut untried: Vec<_> = self.spans.iter().map(|span| span.transitions.clone()).collect();
        let mut is_seen = vec![false; self.configs.len()];
        let mut order = Vec::new();
        let mut stack = Vec::new();
        for root in 0..self.configs.len() {
            if is_seen[root] {
                continue;
            }
            is_seen[root] = true;
            stack.push(root);

            while let Some(&config) = stack.last() {
                let Some(transition) = untried[config].next() else {
                    stack.pop();
                    order.push(config as u32);
                    continue;
                };
                let next = self.successors[transition] as usize;
                if !is_seen[next] {
                    is_seen[next] = true;
                    stack.push(next);
                }
            }
        }

        order
    }

    /// Puts the configurations and their rows in `order`, so that a sweep reads memory
    /// sequentially.
    fn renumber(&mut self, order: &[u32]) {
        let mut new_indices = vec![0; order.len()];
        for (new, &old) in (0..).zip(order) {
            new_indices[old as usize] = new;
        }
        for index in self.indices.values_mut() {
            *index = new_indices[*index as usize];
        }
        self.configs = order.iter().map(|&old| self.configs[old as usize].clone()).collect();

        let width = self.floor.squares.len();
        let mut spans = Vec::with_capacity(order.len());
        let mut successors = Vec::new();
        let mut probabilities = Vec::with_capacity(self.probabilities.len());
        for &old in order {
            let Span { transitions, collisions } = &self.spans[old as usize];
            let first = successors.len();
            let old_successors = &self.successors[transitions.clone()];
            successors.extend(old_successors.iter().map(|&next| new_indices[next as usize]));
            let rows = transitions.start * width..transitions.end * width;
            probabilities.extend_from_slice(&self.probabilities[rows]);
            spans.push(Span {
                transitions: first..successors.len(),
                collisions: collisions.clone(),
            });
        }
        self.spans = spans;
        self.successors = successors;
        self.probabilities = probabilities;
    }
}

fn scared(config: &GhostConfig) -> GhostConfig {
    config.iter().map(|&ghost| Ghost { timer: SCARED_MOVES, ..ghost }).collect()
}

/// Enumerates the outcomes of one round by the game's own rules, in a maze without food.
struct RoundOutcomes<'a> {
    game: &'a Pacman,
    state: State,
    collision: Collision,
    /// The configurations in which Pac-Man survives the round, with their probabilities.
    survivals: Vec<(GhostConfig, f32)>,
}

impl<'a> RoundOutcomes<'a> {
    fn new(game: &'a Pacman) -> Self {
        let empty = SquareSet::empty(game.maze.height);
        let state = State { food: empty.clone(), capsules: empty, ..State::default() };
        Self { game, state, collision: Collision::default(), survivals: Vec::new() }
    }

    fn enumerate(&mut self, config: &GhostConfig, pacman: Point) {
        self.collision = Collision::default();
        self.survivals.clear();

        let state = &mut self.state;
        state.ghosts.clear();
        state.ghosts.extend_from_slice(config);
        state.status.pacman = pacman;
        state.status.ending = None;
        state.status.steps = 0;
        // This cancels the cost of the step, which is no part of a collision.
        state.status.score = 1;
        state.move_pacman(&self.game.maze, Direction::Stop, &mut ());
        self.move_ghosts(0, 1.0);
    }

    /// Tries every move of the ghosts from `index` on.
    fn move_ghosts(&mut self, index: usize, probability: f32) {
        let status = self.state.status;
        let is_dead = status.ending.is_some();
        if is_dead || index == self.state.ghosts.len() {
            self.collision.points += probability * status.score as f32;
            if is_dead {
                self.collision.death_probability += probability;
            } else {
                self.survivals.push((self.state.ghosts.iter().copied().collect(), probability));
            }
            return;
        }

        let maze = &self.game.maze;
        let ghost = self.state.ghosts[index];
        let moves = self.game.ghost_agent.distribution(maze, ghost, status.pacman);
        for direction in moves.legal {
            self.state.move_ghost(maze, index, direction, &mut ());
            self.move_ghosts(index + 1, probability * moves.probability(direction));
            self.state.status = status;
            self.state.ghosts[index] = ghost;
        }
    }
}
