//! What a column is. Sorting, filtering, charts and exporters all ask this, and never parse a name.

use arena_core::model::Team;
use serde::{Deserialize, Serialize};

/// `agent` or `opponent`, which is also the column of a team's name.
pub fn team_noun(team: Team) -> &'static str {
    match team {
        Team::Agent => "agent",
        Team::Opponent => "opponent",
    }
}

/// The name of a team's column for `key`.
pub fn prefixed(team: Team, key: &str) -> String {
    format!("{}{key}", prefix(team))
}

fn prefix(team: Team) -> &'static str {
    match team {
        Team::Agent => "",
        Team::Opponent => "opponent_",
    }
}

/// What sort of number a figure is, which decides how it is estimated and shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FigureKind {
    /// A share of games.
    Rate,
    /// A mean of 1, ½ and 0.
    Points,
    /// A mean score.
    Score,
    /// A mean length of games.
    Steps,
    /// A difference of Elo ratings.
    Elo,
    /// The mean of one of the user's own measures.
    Measure,
    /// The mean of a counter that an agent's type declares, such as nodes.
    Work,
    /// Milliseconds or nodes a move.
    Cost,
    /// A number of games.
    Count,
}

impl FigureKind {
    /// Whether such a figure has a confidence interval.
    pub fn has_interval(self) -> bool {
        !matches!(self, Self::Work | Self::Cost | Self::Count)
    }

    /// Whether it lies between 0 and 1.
    pub fn is_share(self) -> bool {
        matches!(self, Self::Rate | Self::Points)
    }
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColumnKind {
    /// The name of an agent or a spec, which stands for many parameters.
    Name,
    /// A parameter, or anything else that says what a row is.
    Label,
    /// A number that is shown in full.
    Number,
    /// A figure that was measured over games.
    Figure(FigureKind),
    /// One end of a figure's interval.
    Bound(FigureKind),
    /// A whole interval, as text for people.
    Interval,
    /// True or false.
    Flag,
    /// How far a row was played. Anything but `done` is bad news.
    Status,
    /// Whether a published figure holds. Anything but `agrees` is bad news.
    Verdict,
    /// Any text.
    Text,
    /// A position or a move.
    Json,
}

/// Which way a figure is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    /// As a score is.
    Higher,
    /// As a loss rate is.
    Lower,
}

/// One column of a [`Table`](super::Table).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    /// What programs and flags call it.
    pub name: String,
    /// What people read above it.
    pub heading: String,
    /// Whether the user chose the heading.
    pub has_own_heading: bool,
    /// Whom it describes, if that is one of the teams.
    pub team: Option<Team>,
    /// What it holds.
    pub kind: ColumnKind,
    /// Which way it is better, if either is.
    pub better: Option<Better>,
}

impl Column {
    /// A column that is headed by its name.
    pub fn new(name: impl Into<String>, kind: ColumnKind) -> Self {
        let name = name.into();
        Self { heading: name.clone(), has_own_heading: false, name, team: None, kind, better: None }
    }

    /// A column that says what a row is.
    pub fn label(name: impl Into<String>) -> Self {
        Self::new(name, ColumnKind::Label)
    }

    /// A column of numbers that are shown in full.
    pub fn number(name: impl Into<String>) -> Self {
        Self::new(name, ColumnKind::Number)
    }

    /// A column of a measured figure.
    pub fn figure(name: impl Into<String>, kind: FigureKind) -> Self {
        Self::new(name, ColumnKind::Figure(kind))
    }

    /// A column of true and false.
    pub fn flag(name: impl Into<String>) -> Self {
        Self::new(name, ColumnKind::Flag)
    }

    /// A column of text.
    pub fn text(name: impl Into<String>) -> Self {
        Self::new(name, ColumnKind::Text)
    }

    /// A column of positions or moves.
    pub fn json(name: impl Into<String>) -> Self {
        Self::new(name, ColumnKind::Json)
    }

    /// The column that follows a figure in a table for people.
    pub fn interval() -> Self {
        Self::new("interval", ColumnKind::Interval).headed("95% CI")
    }

    /// The column with the name of the agent, or of the opponent.
    pub fn name_of(team: Team) -> Self {
        Self { team: Some(team), ..Self::new(team_noun(team), ColumnKind::Name) }
    }

    /// The column that tells the rows of several specs apart.
    pub fn spec() -> Self {
        Self::new("spec", ColumnKind::Name)
    }

    /// The column with a cell's number.
    pub fn cell() -> Self {
        Self::label("cell")
    }

    /// The column with the game's name.
    pub fn game() -> Self {
        Self::label("game")
    }

    /// The column of a table that has a row for each of several figures.
    pub fn figure_names() -> Self {
        Self::label("figure")
    }

    /// With another heading.
    pub fn headed(self, heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), ..self }
    }

    /// Headed by its name again, for a table that shows people the raw data.
    pub fn headed_by_name(self) -> Self {
        Self { heading: self.name.clone(), ..self }
    }

    /// With the way in which it is better.
    pub fn better(self, better: Better) -> Self {
        Self { better: Some(better), ..self }
    }

    /// As a team's column. The opponent's says so in its name and its heading.
    pub fn of_team(self, team: Team) -> Self {
        let heading = match team {
            Team::Agent => self.heading,
            Team::Opponent => format!("opp. {}", self.heading),
        };
        Self { name: prefixed(team, &self.name), heading, team: Some(team), ..self }
    }

    /// Its name without the prefix of its team.
    pub fn key(&self) -> &str {
        self.team.and_then(|team| self.name.strip_prefix(prefix(team))).unwrap_or(&self.name)
    }

    /// Its name as a sentence has it, such as `win rate`.
    pub fn name_in_words(&self) -> String {
        super::text::in_words(&self.name)
    }

    /// Whether it holds the name of an agent or a spec.
    pub fn is_name(&self) -> bool {
        self.kind == ColumnKind::Name
    }

    /// Whether it describes the opponent.
    pub fn is_of_opponent(&self) -> bool {
        self.team == Some(Team::Opponent)
    }

    /// The kind of the figure that it holds, or of which it holds a bound.
    pub fn figure_kind(&self) -> Option<FigureKind> {
        match self.kind {
            ColumnKind::Figure(kind) | ColumnKind::Bound(kind) => Some(kind),
            _ => None,
        }
    }

    /// The columns of the lower and the upper end of its interval, if it has one.
    pub fn bounds(&self) -> Option<[Self; 2]> {
        let ColumnKind::Figure(kind) = self.kind else { return None };
        let bound = |suffix| Self {
            team: self.team,
            better: self.better,
            ..Self::new(format!("{}_{suffix}", self.name), ColumnKind::Bound(kind))
        };
        kind.has_interval().then(|| [bound("lo"), bound("hi")])
    }

    /// Itself, then any bounds.
    pub fn with_bounds(&self) -> Vec<Self> {
        let mut columns = vec![self.clone()];
        columns.extend(self.bounds().into_iter().flatten());
        columns
    }

    /// Whether sorting puts high values first. Figures start with the best, counts of games with
    /// the largest, and all else ascends.
    pub fn sorts_descending(&self) -> bool {
        match self.figure_kind() {
            None => false,
            Some(FigureKind::Count) => true,
            Some(_) => self.better != Some(Better::Lower),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_team_decides_whose_a_column_is() {
        let theirs = Column::label("depth").of_team(Team::Opponent);
        assert_eq!(theirs.name, "opponent_depth");
        assert_eq!(theirs.heading, "opp. depth");
        assert_eq!(theirs.key(), "depth");

        let ours = Column::label("opponent_weight").of_team(Team::Agent);
        assert_eq!(ours.heading, "opponent_weight");
        assert_eq!(ours.key(), "opponent_weight");
    }

    #[test]
    fn bounds_sort_as_their_figure_does() {
        let steps = Column::figure("avg_steps", FigureKind::Steps).better(Better::Lower);
        let [lo, hi] = steps.bounds().unwrap();
        assert_eq!([&lo.name, &hi.name], ["avg_steps_lo", "avg_steps_hi"]);
        assert!(!lo.sorts_descending());
        assert!(Column::figure("win_rate", FigureKind::Rate).sorts_descending());
        assert_eq!(Column::figure("died", FigureKind::Count).bounds(), None);
    }
}
