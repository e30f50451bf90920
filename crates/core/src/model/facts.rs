//! What a game declares about itself: its name, who plays it, and what is counted.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{Ending, Outcome};

/// What a game declares about itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Facts {
    /// The name in specs, in lower case.
    pub name: String,
    /// One line for `arena list`.
    pub summary: String,
    /// Raised when a correction changes results, so that saved games are played anew.
    pub revision: u32,
    /// Who plays, and what is counted.
    pub scoring: Scoring,
    /// For a game in Python, what another process loads it from.
    pub python_code: Option<String>,
}

/// What the scores of a match add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScoreSum {
    /// There are two seats, whose results mirror each other, and whose scores come to this.
    Constant(i64),
    /// One seat's result does not tell another's, so agents have no ratings.
    General,
}

/// Who plays a game, and for what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contest {
    /// One agent against the world.
    Solo,
    /// Two sides, scoring 1 for a win and ½ for a draw.
    Points,
    /// Two sides, of which the loser pays a stake.
    Stakes,
}

impl Contest {
    /// Whether two sides play each other.
    #[inline]
    pub fn is_match(self) -> bool {
        self != Self::Solo
    }
}

/// What a game counts. A run saves it, so that its results can be reported without the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scoring {
    /// The names of the ways to end, indexed by [`Ending`].
    pub endings: Vec<String>,
    /// What the two roles of a match are called in columns, such as `first` and `second`.
    pub roles: Option<[String; 2]>,
    /// Whether it is a match for points.
    pub points: bool,
    /// See [`Scoring::in_fractions`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    denominator: Option<NonZeroU32>,
    /// Set for a match in which each seat has a score of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sum: Option<ScoreSum>,
    /// See [`Scoring::without_goal`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lacks_goal: bool,
}

impl Scoring {
    /// One agent against the world. The `endings` are success, then the ordinary way to lose, then
    /// any others.
    pub fn solo(endings: &[&str]) -> Self {
        let allowed = 2..=usize::from(u16::MAX);
        assert!(allowed.contains(&endings.len()), "a solo game has 2 to 65,535 endings");
        let endings = endings.iter().map(|&name| name.to_owned()).collect();
        Self {
            endings,
            roles: None,
            points: false,
            denominator: None,
            sum: None,
            lacks_goal: false,
        }
    }

    /// One agent against the world, which it cannot beat: only its score counts.
    pub fn without_goal() -> Self {
        Self { lacks_goal: true, ..Self::solo(&["ended", "forfeited"]) }
    }

    /// A match in which each seat has a score of its own.
    pub fn for_own_scores() -> Self {
        Self { sum: Some(ScoreSum::General), ..Self::for_stakes(["first", "second"]) }
    }

    /// Two sides in these roles, scoring 1 for a win and ½ for a draw.
    pub fn for_points(roles: [&str; 2]) -> Self {
        Self { points: true, ..Self::for_stakes(roles) }
    }

    /// Two sides in these roles, of which the loser pays a stake.
    pub fn for_stakes(roles: [&str; 2]) -> Self {
        Self { roles: Some(roles.map(str::to_owned)), ..Self::solo(&["win", "loss", "draw"]) }
    }

    /// Counts [`Outcome::score`] in fractions of a point: with 100, a score of 125 is shown as 1.25.
    /// Scores stay whole numbers, so that no sum depends on the order of the games.
    pub fn in_fractions(self, denominator: u32) -> Self {
        assert!(!self.points, "a match for points is counted in halves");
        let denominator = NonZeroU32::new(denominator).expect("a denominator is at least 1");
        Self { denominator: Some(denominator), ..self }
    }

    /// Who plays, and for what.
    pub fn contest(&self) -> Contest {
        match self.roles {
            None => Contest::Solo,
            Some(_) if self.points => Contest::Points,
            Some(_) => Contest::Stakes,
        }
    }

    /// Whether two sides play each other.
    #[inline]
    pub fn is_match(&self) -> bool {
        self.roles.is_some()
    }

    /// Whether a game can be won or completed.
    pub fn has_goal(&self) -> bool {
        !self.lacks_goal
    }

    /// Whether it is a match of two sides whose results mirror each other, as ratings need.
    pub fn is_rated(&self) -> bool {
        self.is_match() && self.sum != Some(ScoreSum::General)
    }

    /// A game of such a match, as the other side would report it.
    #[inline]
    pub fn mirror(&self, outcome: Outcome) -> Outcome {
        let mirrored = outcome.mirrored(self.points);
        match self.sum {
            Some(ScoreSum::Constant(sum)) => Outcome { score: sum - outcome.score, ..mirrored },
            _ => mirrored,
        }
    }

    /// How many units of [`Outcome::score`] make a point.
    #[inline]
    pub fn denominator(&self) -> u32 {
        if self.points { 2 } else { self.denominator.map_or(1, NonZeroU32::get) }
    }

    /// What one unit of [`Outcome::score`] is worth.
    #[inline]
    pub fn score_unit(&self) -> f64 {
        1.0 / f64::from(self.denominator())
    }

    /// An outcome's score, as the tables have it.
    #[inline]
    pub fn score(&self, outcome: Outcome) -> f64 {
        outcome.score as f64 / f64::from(self.denominator())
    }

    /// The game's own word for an ending, such as `starved`.
    pub fn ending_name(&self, ending: Ending) -> &str {
        &self.endings[usize::from(ending.0)]
    }

    /// `win`, `loss` or `draw`. A solo game that is not completed is a loss, and one without a
    /// goal has just `ended`.
    pub fn verdict(&self, outcome: Outcome) -> &'static str {
        match outcome.ending {
            Ending::WIN if self.lacks_goal => "ended",
            Ending::WIN => "win",
            Ending::DRAW if self.is_match() => "draw",
            _ => "loss",
        }
    }
}
