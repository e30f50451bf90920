//! The figures that a run reports. Each is declared here once: its column, its words, what it is
//! computed from, and its place in the table for people.

use std::collections::BTreeSet;

use arena_core::model::{Ending, FaultKind, Team};
use itertools::Itertools;

use super::{DeclaredMeasure, FORFEIT_KINDS, ForfeitKind, Plan, Scoring};
use crate::table::text::in_words;
use crate::table::{Better, Column, FigureKind, team_noun};

/// By team, the names of the measures that its agents have reported in a run.
pub type ReportedNames<'a> = [BTreeSet<&'a str>; 2];

/// Something in a game's outcome that is averaged over games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Whether it ended in this way.
    Rate(Ending),
    /// The agent's score.
    Score,
    /// 2 for a win, 1 for a draw and 0 for a loss, whatever the score.
    Points,
    /// Its length.
    Steps,
    /// Its length, if the agent won it.
    StepsIfWon,
    /// Whether the agent won, if it played this role.
    RoleWins(usize),
    /// The agent's score, if it played this role.
    RoleScore(usize),
}

impl Measure {
    /// What sort of number its mean is.
    pub fn kind(self, scoring: &Scoring) -> FigureKind {
        match self {
            Self::Rate(_) | Self::RoleWins(_) => FigureKind::Rate,
            Self::Points => FigureKind::Points,
            Self::Score if scoring.points => FigureKind::Points,
            Self::Score | Self::RoleScore(_) => FigureKind::Score,
            Self::Steps | Self::StepsIfWon => FigureKind::Steps,
        }
    }

    /// Which way its mean is better. Draws count as gains, and steps as costs.
    pub fn better(self) -> Better {
        match self {
            Self::Rate(Ending::LOSS) | Self::Steps | Self::StepsIfWon => Better::Lower,
            _ => Better::Higher,
        }
    }
}

/// What `--cost` tells of a team's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveCost {
    /// Their mean time.
    MeanTime,
    /// The time of the slowest.
    MaxTime,
    /// The mean number of nodes searched.
    MeanNodes,
}

/// What a figure is computed from. The last five are of the team that its column names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FigureSource {
    /// The mean of a measure of the outcome.
    Outcome(Measure),
    /// The rating difference that the points imply.
    Elo,
    /// The games that ended in this way, without forfeits.
    Endings(Ending),
    /// The mean of the user's measure of this name.
    UserMeasure(String),
    /// The mean of the counter that an agent's type declares under this name.
    Counter(String),
    /// The games that were lost through this fault.
    Faults(FaultKind),
    /// The illegal moves that were asked for again.
    Retried,
    /// The cost of a move.
    Cost(MoveCost),
}

/// A figure's place in the table for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prominence {
    /// In front, with its interval.
    Headline,
    /// In front.
    Main,
    /// In front, unless it is 0 in every row.
    MainUnlessZero,
    /// Further back, if some row played both roles.
    ByRole,
    /// Further back, unless it is 0 in every row.
    Detail,
    /// Left out, as other columns already tell it.
    Redundant,
}

/// Something that a run reports for each of its rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// Its name, heading and team, and which way is better.
    pub column: Column,
    /// What an axis calls it.
    pub description: String,
    /// What it is computed from.
    pub source: FigureSource,
    /// Its place in the table for people.
    pub prominence: Prominence,
}

impl Figure {
    /// The figure of a chart, a grid or a search that is given no other.
    pub const DEFAULT: &str = "avg_score";
    /// The same for a ranking.
    pub const ELO: &str = "elo";

    /// The means of the outcome's measures, in the order of their columns.
    pub fn measured(scoring: &Scoring) -> Vec<Self> {
        match &scoring.roles {
            None if scoring.has_goal() => solo_figures(scoring),
            None => figures_without_goal(scoring),
            Some(roles) => match_figures(scoring, roles),
        }
    }

    /// The name of its column.
    pub fn name(&self) -> &str {
        &self.column.name
    }

    /// What sort of number it is.
    pub fn kind(&self) -> FigureKind {
        self.column.figure_kind().expect("a figure's column holds a figure")
    }

    /// Whom it describes.
    pub fn team(&self) -> Team {
        self.column.team.unwrap_or(Team::Agent)
    }

    /// The measure of the outcome whose mean it is, if it is one.
    pub fn measure(&self) -> Option<Measure> {
        match self.source {
            FigureSource::Outcome(measure) => Some(measure),
            _ => None,
        }
    }

    /// The mean of one of the user's measures for a team. More is better, unless `better` differs.
    pub fn of_measure(team: Team, name: &str, better: Option<Better>) -> Self {
        let source = FigureSource::UserMeasure(name.to_owned());
        let better = better.unwrap_or(Better::Higher);
        Self::new(&format!("avg_{name}"), FigureKind::Measure, better, source)
            .described(&format!("average {}", in_words(name)))
            .of_team(team)
    }

    /// The mean of a counter of a team's agents.
    pub fn of_counter(team: Team, measure: &str) -> Self {
        let source = FigureSource::Counter(measure.to_owned());
        Self::new(&format!("avg_{measure}"), FigureKind::Work, Better::Lower, source)
            .described(&format!("average {}", in_words(measure)))
            .of_team(team)
    }

    /// A measure of the outcome that needs no column, as only another figure rests on it.
    pub(crate) fn unlisted(measure: Measure, scoring: &Scoring) -> Self {
        Self::new("", measure.kind(scoring), measure.better(), FigureSource::Outcome(measure))
    }

    /// A detail, which is headed and described by the words of its name.
    fn new(name: &str, kind: FigureKind, better: Better, source: FigureSource) -> Self {
        let words = in_words(name);
        let column = Column::figure(name, kind).headed(&words).better(better);
        Self { column, description: words, source, prominence: Prominence::Detail }
    }

    fn headed(self, heading: &str) -> Self {
        Self { column: self.column.headed(heading), ..self }
    }

    fn described(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }

    fn shown_as(self, prominence: Prominence) -> Self {
        Self { prominence, ..self }
    }

    fn of_team(self, team: Team) -> Self {
        let description = match team {
            Team::Agent => self.description,
            Team::Opponent => format!("{} {}", team_noun(team), self.description),
        };
        Self { column: self.column.of_team(team), description, ..self }
    }
}

impl Plan {
    /// The figures that a spec may stop by, tune for, and give published values for.
    pub fn means(&self) -> Vec<Figure> {
        let mut figures = Figure::measured(&self.scoring);
        figures.extend(self.measure_figures(&Default::default()));
        figures
    }

    /// The one of its [means](Self::means) that has this name.
    pub fn mean(&self, name: &str) -> Option<Figure> {
        self.means().into_iter().find(|figure| figure.name() == name)
    }

    /// The means of the spec's measures, and then of those that each team has `reported`.
    pub fn measure_figures(&self, reported: &ReportedNames) -> Vec<Figure> {
        let mut figures = Vec::new();
        for team in self.teams() {
            let is_expected = |measure: &&DeclaredMeasure| {
                team == Team::Agent || measure.source.is_some() || self.has_outside_opponent()
            };
            let declared = self.measures.iter().filter(is_expected).map(|measure| &*measure.name);
            let names = declared.chain(reported[team.index()].iter().copied());
            figures.extend(names.unique().map(|name| self.measure_figure(team, name)));
        }
        figures
    }

    fn has_outside_opponent(&self) -> bool {
        self.cells.iter().flat_map(|cell| &cell.opponent).any(|opponent| opponent.outside)
    }

    fn measure_figure(&self, team: Team, name: &str) -> Figure {
        let declared = self.measure(name);
        let prominence = match team {
            Team::Agent => Prominence::Headline,
            _ if declared.is_some_and(|measure| measure.source.is_some()) => Prominence::Redundant,
            Team::Opponent => Prominence::Detail,
        };
        let better = declared.and_then(|measure| measure.better);
        Figure::of_measure(team, name, better).shown_as(prominence)
    }

    /// Every figure that its run is known to have, in the order of their columns.
    pub fn figures(&self) -> Vec<Figure> {
        self.figures_with(&Default::default())
    }

    /// The same, once the agents have `reported` measures.
    pub fn figures_with(&self, reported: &ReportedNames) -> Vec<Figure> {
        let mut figures = Figure::measured(&self.scoring);
        if self.scoring.is_rated() {
            figures.push(elo());
        } else if !self.scoring.is_match() && self.scoring.has_goal() {
            figures.extend(ending_counts(&self.scoring));
        }

        figures.extend(self.measure_figures(reported));
        for team in self.teams() {
            figures.extend(self.counter_figures(team));
            figures.extend(fault_counts(team));
            figures.extend(self.retried(team));
        }
        figures.extend(self.cost_figures());
        figures
    }

    /// The figures of `--cost`. A run that is not measured has none.
    pub fn cost_figures(&self) -> Vec<Figure> {
        if !self.cost {
            return Vec::new();
        }
        self.teams().flat_map(move_costs).collect()
    }

    /// The names of the counters of any of a team's agents.
    pub fn counter_names(&self, team: Team) -> impl Iterator<Item = &String> {
        let agents = self.cells.iter().filter_map(move |cell| cell.agent_of(team));
        agents.flat_map(|agent| &agent.counters).unique()
    }

    fn retried(&self, team: Team) -> Option<Figure> {
        let mut agents = self.cells.iter().filter_map(|cell| cell.agent_of(team));
        agents.find(|agent| agent.outside && agent.params.get("illegal_retries").is_some())?;
        let figure =
            Figure::new("retried", FigureKind::Count, Better::Lower, FigureSource::Retried);
        Some(figure.of_team(team))
    }

    fn counter_figures(&self, team: Team) -> impl Iterator<Item = Figure> {
        // In a round robin each opponent has rows of its own.
        let is_repeated = self.round_robin && team == Team::Opponent;
        let prominence = if is_repeated { Prominence::Redundant } else { Prominence::Detail };
        let figure = move |name: &String| Figure::of_counter(team, name).shown_as(prominence);
        self.counter_names(team).map(figure)
    }
}

fn mean(scoring: &Scoring, name: &str, measure: Measure) -> Figure {
    Figure::new(name, measure.kind(scoring), measure.better(), FigureSource::Outcome(measure))
}

fn mean_score(scoring: &Scoring) -> Figure {
    mean(scoring, Figure::DEFAULT, Measure::Score)
        .described("average score")
        .shown_as(Prominence::Headline)
}

fn solo_figures(scoring: &Scoring) -> Vec<Figure> {
    vec![
        mean(scoring, "completion_rate", Measure::Rate(Ending::WIN))
            .headed("completion")
            .shown_as(Prominence::Headline),
        mean_score(scoring),
        mean(scoring, "avg_steps", Measure::StepsIfWon)
            .described("average steps of completed games")
            .shown_as(Prominence::Headline),
        mean(scoring, "avg_steps_all", Measure::Steps)
            .described("average steps of all games")
            .shown_as(Prominence::Redundant),
    ]
}

fn figures_without_goal(scoring: &Scoring) -> Vec<Figure> {
    let steps = mean(scoring, "avg_steps", Measure::Steps).described("average steps");
    vec![mean_score(scoring), steps.shown_as(Prominence::Headline)]
}

fn match_figures(scoring: &Scoring, roles: &[String]) -> Vec<Figure> {
    let rate = |name, ending| mean(scoring, name, Measure::Rate(ending));
    let mut figures = vec![
        rate("win_rate", Ending::WIN).headed("win").shown_as(Prominence::Headline),
        rate("draw_rate", Ending::DRAW).headed("draw").shown_as(Prominence::MainUnlessZero),
        rate("loss_rate", Ending::LOSS).headed("loss").shown_as(Prominence::Main),
        mean_score(scoring),
        mean(scoring, "avg_steps", Measure::Steps).described("average steps"),
    ];

    for (index, role) in roles.iter().enumerate() {
        let wins = mean(scoring, &format!("win_rate_{role}"), Measure::RoleWins(index))
            .headed(&format!("win as {}", in_words(role)))
            .described(&format!("win rate as {}", in_words(role)));
        figures.push(wins.shown_as(Prominence::ByRole));
    }
    if !scoring.points {
        for (index, role) in roles.iter().enumerate() {
            let score = mean(scoring, &format!("avg_score_{role}"), Measure::RoleScore(index))
                .headed(&format!("score as {}", in_words(role)))
                .described(&format!("average score as {}", in_words(role)));
            figures.push(score.shown_as(Prominence::ByRole));
        }
    }
    figures
}

fn ending_counts(scoring: &Scoring) -> Vec<Figure> {
    let count = |(name, ending): (&String, Ending)| {
        let figure =
            |better| Figure::new(name, FigureKind::Count, better, FigureSource::Endings(ending));
        if ending == Ending::WIN {
            figure(Better::Higher).shown_as(Prominence::Redundant)
        } else {
            figure(Better::Lower)
        }
    };
    scoring.endings.iter().zip((0..).map(Ending)).map(count).collect()
}

fn elo() -> Figure {
    Figure::new(Figure::ELO, FigureKind::Elo, Better::Higher, FigureSource::Elo)
        .headed("Elo")
        .described("Elo difference")
        .shown_as(Prominence::Headline)
}

fn fault_counts(team: Team) -> [Figure; 3] {
    FORFEIT_KINDS.map(|ForfeitKind { kind, plural, .. }| {
        Figure::new(plural, FigureKind::Count, Better::Lower, FigureSource::Faults(kind))
            .of_team(team)
    })
}

fn move_costs(team: Team) -> [Figure; 3] {
    let figure = |name, heading, cost| {
        Figure::new(name, FigureKind::Cost, Better::Lower, FigureSource::Cost(cost))
            .headed(heading)
            .of_team(team)
    };
    [
        figure("ms_per_move", "ms/move", MoveCost::MeanTime),
        figure("max_ms_per_move", "max ms", MoveCost::MaxTime),
        figure("nodes_per_move", "nodes/move", MoveCost::MeanNodes),
    ]
}
