//! Temporal-difference learning by self-play, as 035uros/Tic-Tac-Toe-Reinforcement-Learning
//! defines it: each side values the boards after its own moves (afterstates), chooses ε-greedily,
//! and learns once a game is over.

mod odds;
mod policy;

use arena_agents::learn::reward_params;
use arena_core::model::{
    Fault, Param, Params, Preparation, Problem, Rng, Seat, Statistic, Trained, TrainingSummary,
};
use arena_core::text::words;
use arrayvec::ArrayVec;
pub(super) use odds::{Odds, Opponent};
pub(super) use policy::Policy;
use serde::Serialize;

use super::rules::{Board, MARKS};

/// The named amounts of training.
const LEVELS: [&str; 3] = ["easy", "medium", "hard"];
const LEVEL_EPISODES: [i64; 3] = [5_000, 10_000, 50_000];

/// Episodes between reports of progress: a few milliseconds.
const EPISODES_PER_REPORT: u64 = 1 << 14;

/// Learns a policy for `arena train`.
pub(super) fn train(params: &Params, preparation: &Preparation) -> Result<Trained, Fault> {
    let training = Training::new(params);
    let mut learner = Learner::new(training);
    if let Some(saved) = preparation.resumed()? {
        (learner.episodes, learner.rng, learner.policy) = saved;
    }

    let total = training.episodes;
    while learner.episodes < total {
        let state = || (learner.episodes, &learner.rng, &learner.policy);
        preparation.checkpoint(learner.episodes, total, state)?;
        learner.train_to(total.min(learner.episodes + EPISODES_PER_REPORT), |_| Ok(()))?;
    }

    let policy = learner.policy;
    let summary = exact_chances(&policy, training.episodes);
    Ok(Trained { file: policy.to_text(&training), summary: Some(summary) })
}

/// A policy's chances in each seat, against random and against perfect play.
fn exact_chances(policy: &Policy, episodes: u64) -> TrainingSummary {
    let mut rows = Vec::new();
    for (seat, mark) in MARKS.iter().enumerate() {
        for opponent in [Opponent::Random, Opponent::Perfect] {
            let odds = policy.odds(seat, opponent);
            rows.push(vec![
                Statistic::Label(mark.to_string()),
                Statistic::Label(opponent.name().to_owned()),
                Statistic::Chance(odds.win),
                Statistic::Chance(odds.draw),
                Statistic::Chance(odds.loss),
                Statistic::Flag(policy.is_beatable(seat)),
            ]);
        }
    }

    TrainingSummary {
        title: format!("Exact chances after {}", words::counted(episodes, "episode")),
        columns: vec!["seat", "opponent", "win_rate", "draw_rate", "loss_rate", "beatable"],
        rows,
        notes: vec!["beatable: whether any line of play beats the policy in that seat.".to_owned()],
    }
}

/// What a board's value is moved towards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Target {
    /// The value of the side's next board in the game.
    Played,
    /// The value of the best board that it could have made next.
    Best,
}

/// How a policy is learned. The same settings always give the same policy.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Training {
    pub episodes: u64,
    learning_rate: f64,
    exploration: f64,
    discount: f64,
    training_seed: u64,
    target: Target,
    win_reward: f64,
    draw_reward: f64,
    loss_reward: f64,
}

impl Training {
    /// Declares the settings.
    pub fn params() -> [Param; 10] {
        let [win, draw, loss] = reward_params([1.0, 0.5, 0.0]);
        [
            Param::int("episodes", 0..=100_000_000_000, "Games of self-play to learn from")
                .default(50_000),
            Param::choice("level", &LEVELS, "Stands for 5,000, 10,000 or 50,000 episodes"),
            Param::float("learning_rate", 0.0..=1.0, "How far a value moves towards its target")
                .default(0.2),
            Param::float("exploration", 0.0..=1.0, "The chance of a random move in training")
                .default(0.3),
            Param::float("discount", 0.0..=1.0, "What the next value counts for").default(0.9),
            Param::int("training_seed", 0..=i64::MAX, "Seeds the training games").default(1),
            Param::choice("target", &["played", "best"], "Which next move's value is learned from")
                .default("played"),
            win,
            draw,
            loss,
        ]
    }

    /// Turns `level` into `episodes`.
    pub fn resolve(params: &mut Params) -> Result<(), Problem> {
        let Some(level) = params.optional_text("level") else { return Ok(()) };
        let episodes = LEVEL_EPISODES[LEVELS.iter().position(|name| *name == level).unwrap_or(0)];
        if params.is_given("episodes") && params.int("episodes") != episodes {
            let message = format!(
                "the level `{level}` means {episodes} episodes; keep `level` or `episodes`"
            );
            return Err(Problem::new("episodes", message));
        }

        params.set("episodes", episodes);
        Ok(())
    }

    /// Reads resolved settings.
    pub fn new(params: &Params) -> Self {
        Self {
            episodes: params.int("episodes") as u64,
            learning_rate: params.float("learning_rate"),
            exploration: params.float("exploration"),
            discount: params.float("discount"),
            training_seed: params.int("training_seed") as u64,
            target: if params.text("target") == "best" { Target::Best } else { Target::Played },
            win_reward: params.float("win_reward"),
            draw_reward: params.float("draw_reward"),
            loss_reward: params.float("loss_reward"),
        }
    }

    /// Learns a policy. `progress` hears how many episodes are done, and stops it by failing.
    #[cfg(test)]
    pub fn run(&self, progress: impl FnMut(u64) -> Result<(), Fault>) -> Result<Policy, Fault> {
        let mut learner = Learner::new(*self);
        learner.train_to(self.episodes, progress)?;
        Ok(learner.policy)
    }

    /// The boards of one game of self-play, from the one after the first move.
    fn play(&self, policy: &Policy, rng: &mut Rng) -> ArrayVec<Board, 9> {
        let mut game = ArrayVec::new();
        let mut board = Board::default();
        while !board.is_over() {
            let explores = rng.unit() < self.exploration;
            let square = if explores { board.random_square(rng) } else { policy.best(board).0 };
            board = board.after(square);
            game.push(board);
        }

        game
    }

    /// Passes the reward back through one side's boards. The reward is discounted too.
    fn learn(&self, policy: &mut Policy, game: &[Board], seat: Seat) {
        let mut target = match game[game.len() - 1].winner() {
            Some(winner) if winner == seat => self.win_reward,
            Some(_) => self.loss_reward,
            None => self.draw_reward,
        };
        for step in (seat..game.len()).step_by(2).rev() {
            let value = policy.value_mut(game[step]);
            *value += self.learning_rate * (self.discount * target - *value);
            target = match self.target {
                Target::Best if step > 0 => policy.best(game[step - 1]).1,
                _ => *value,
            };
        }
    }
}

/// A training in progress, which can be taken further. It ignores the settings' `episodes`.
pub(super) struct Learner {
    training: Training,
    pub policy: Policy,
    rng: Rng,
    episodes: u64,
}

impl Learner {
    pub fn new(training: Training) -> Self {
        let rng = Rng::from_seed(training.training_seed);
        Self { training, policy: Policy::untrained(), rng, episodes: 0 }
    }

    /// Plays on until there have been `episodes` in all.
    pub fn train_to(
        &mut self,
        episodes: u64,
        mut progress: impl FnMut(u64) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        while self.episodes < episodes {
            if self.episodes.is_multiple_of(EPISODES_PER_REPORT) {
                progress(self.episodes)?;
            }
            let game = self.training.play(&self.policy, &mut self.rng);
            for seat in 0..2 {
                self.training.learn(&mut self.policy, &game, seat);
            }
            self.episodes += 1;
        }

        progress(episodes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trained(settings: impl Fn(Params) -> Params) -> Policy {
        Training::new(&settings(Params::defaults(&Training::params()))).run(|_| Ok(())).unwrap()
    }

    #[test]
    fn one_greedy_game_is_learned_as_the_formula_says() {
        // With ties to the last square, the marks go from 8 down to 2, and X wins on a diagonal.
        let mut policy = trained(|params| params.with("episodes", 1).with("exploration", 0.0));
        let mut board = Board::default();
        for square in (2..=8).rev() {
            board = board.after(square);
            let expected = if square % 2 == 0 { 0.18_f64.powi(i32::from(square) / 2) } else { 0.0 };
            assert!((*policy.value_mut(board) - expected).abs() < 1e-15, "{board}");
        }

        assert_eq!(board.winner(), Some(0));
    }

    #[test]
    fn the_best_target_ignores_an_exploring_move() {
        let settings = Params::defaults(&Training::params()).with("target", "best");
        let game = [0, 3, 1, 4, 8, 5].iter().scan(Board::default(), |board, &square| {
            *board = board.after(square);
            Some(*board)
        });
        let game: Vec<_> = game.collect();
        let mut policy = Policy::untrained();
        *policy.value_mut(game[3].after(2)) = 0.9;
        Training::new(&settings).learn(&mut policy, &game, 0);
        assert_eq!(*policy.value_mut(game[4]), 0.0);
        assert_eq!(*policy.value_mut(game[2]), 0.2 * (0.9 * 0.9));
    }

    #[test]
    fn training_stops_when_asked() {
        let settings = Params::defaults(&Training::params()).with("episodes", 100_000_000_000);
        let stop = |done| if done > 0 { Err(Fault::cancelled()) } else { Ok(()) };
        assert!(Training::new(&settings).run(stop).is_err());
    }
}
