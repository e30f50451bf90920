//! Plays the games of a training, and turns them into examples by Q(λ) over each seat's own turns.

use arena_core::model::{Context, Rng};

use crate::doudizhu::engine::determinisation::Determinisation;
use crate::doudizhu::engine::evaluator::{EvaluatedPlay, Evaluator, Goal};
use crate::doudizhu::engine::opponents::HeuristicOpponents;
use crate::doudizhu::rules::{Deal, MAX_PLAYERS, Play, State};

/// What the rest of the game counts for against the estimate at the seat's next turn.
const LAMBDA: f32 = 0.35;
/// The most log-odds that are added to a play at random, and the chance of any play at all.
const NOISE: f32 = 0.4;
const EPSILON: f64 = 0.02;
/// The share of games in which one side is a heuristic agent.
const HEURISTIC_GAMES: f64 = 0.375;
/// With one deck, the shares of games for two players and for the stake.
const TWO_PLAYER_GAMES: f64 = 0.03;
const STAKE_GAMES: f64 = 0.2;

/// What a seat expects of a game, or got from it.
#[derive(Clone, Copy)]
pub(super) struct Returns {
    pub win_chance: f32,
    pub winnings: f32,
}

/// One turn, with what the network should have predicted.
pub(super) struct Example {
    pub game: Determinisation,
    pub play: Play,
    pub target: Returns,
    /// The network's estimates for the play made, and for the best plays.
    played: Returns,
    best: Returns,
}

pub(super) struct SelfPlay {
    players: usize,
    pub evaluator: Evaluator,
    opponents: HeuristicOpponents,
    pub examples: Vec<Example>,
}

impl SelfPlay {
    pub fn new(players: usize, evaluator: Evaluator) -> Self {
        Self {
            players,
            evaluator,
            opponents: HeuristicOpponents::new(players),
            examples: Vec::new(),
        }
    }

    /// Plays one game, adds its examples, and returns its start and its plays.
    pub fn play_game(&mut self, context: &mut Context) -> (Determinisation, Vec<Play>) {
        let rng = context.rng();
        let one_deck = self.players == 3;
        let players = if one_deck && rng.unit() < TWO_PLAYER_GAMES { 2 } else { self.players };
        let goal = if one_deck && rng.unit() < STAKE_GAMES { Goal::Stake } else { Goal::Win };
        let opponent = (rng.unit() < HEURISTIC_GAMES).then(|| HeuristicOpponents::pick(rng));
        let opponent_is_landlord = rng.below(2) == 0;

        let (hands, kitty) = Deal::Full.hands(players, rng);
        let mut state = State::new(players, hands, kitty, 0);
        let start = Determinisation::new(state.table, kitty);
        let first = self.examples.len();
        let mut game = start;
        let mut plays = Vec::new();
        while game.table.winner().is_none() {
            let is_opponents_turn = (game.table.turn() == 0) == opponent_is_landlord;
            let play = if game.table.choices().must_pass() {
                Play::PASS
            } else if is_opponents_turn && let Some(agent) = opponent {
                self.opponents.play(agent, &state, context)
            } else {
                self.explore_and_record(&game, goal, context.rng())
            };
            game.play(play);
            state.play(play);
            plays.push(play);
        }

        set_targets(&mut self.examples[first..], &game);
        (start, plays)
    }

    fn explore_and_record(&mut self, game: &Determinisation, goal: Goal, rng: &mut Rng) -> Play {
        let best = self.evaluator.evaluate(game, goal);
        if best.play.cards == game.table.choices().hand {
            return best.play;
        }

        let evaluated = explore(&self.evaluator.evaluated, goal, rng);
        let played = Returns { win_chance: evaluated.win_chance(), winnings: evaluated.winnings() };
        let best = Returns {
            win_chance: self.evaluator.best(Goal::Win).win_chance(),
            winnings: self.evaluator.best(Goal::Stake).winnings(),
        };
        if evaluated.play.cards != game.table.choices().hand {
            self.examples.push(Example {
                game: *game,
                play: evaluated.play,
                target: played,
                played,
                best,
            });
        }
        evaluated.play
    }
}

/// Mostly a play that is near the best, and now and then any play.
fn explore(evaluated: &[EvaluatedPlay], goal: Goal, rng: &mut Rng) -> EvaluatedPlay {
    if rng.unit() < EPSILON {
        return rng.pick(evaluated);
    }

    let noise = NOISE * goal.score_scale(1.0) / u32::MAX as f32;
    let noisy = evaluated
        .iter()
        .map(|evaluated| (evaluated.score(goal) + noise * rng.next_u32() as f32, evaluated));
    *noisy.max_by(|a, b| a.0.total_cmp(&b.0)).expect("the seat to move has a play").1
}

/// Computes the λ-returns, from the end of the game backwards.
fn set_targets(examples: &mut [Example], end: &Determinisation) {
    let mut returns: [Returns; MAX_PLAYERS] = std::array::from_fn(|seat| {
        let win_chance = f32::from(end.table.allied(seat, end.table.holder()));
        Returns { win_chance, winnings: end.stake * (2.0 * win_chance - 1.0) }
    });

    for Example { game, target, played, best, .. } in examples.iter_mut().rev() {
        let later = &mut returns[game.table.turn()];
        *target = Returns { win_chance: later.win_chance.clamp(0.0, 1.0), ..*later };
        // What exploring cost is not held against the seat's earlier plays.
        later.win_chance = best.win_chance + LAMBDA * (later.win_chance - played.win_chance);
        later.winnings = best.winnings + LAMBDA * (later.winnings - played.winnings);
    }
}
