//! The user's measures in a run, of which some are known only from its games.

use arena_core::model::Team;

use super::Results;
use crate::spec::{AgentConfig, Figure, FigureSource, MeasurePlace, ReportedNames};
use crate::stats::Ratio;

impl Results {
    /// Every figure of the run, in the order of their columns.
    pub fn figures(&self) -> Vec<Figure> {
        self.plan.figures_with(&self.reported_names())
    }

    /// Those of them that are means of the user's measures.
    pub fn measure_figures(&self) -> Vec<Figure> {
        self.plan.measure_figures(&self.reported_names())
    }

    /// A cell's sums for the mean of a measure, of the outcome or of the user's.
    pub fn ratio(&self, cell: usize, figure: &Figure) -> Ratio {
        if let FigureSource::UserMeasure(name) = &figure.source
            && self.measure_place(cell, figure.team(), name).is_none()
        {
            return Ratio::default();
        }
        self.cells[cell].tally.ratio_of(figure, &self.plan, &self.plan.cells[cell])
    }

    /// Where the records of a cell hold a team's measure. They hold none that the team's program
    /// has reported in no game of the run.
    pub fn measure_place<'a>(
        &self,
        cell: usize,
        team: Team,
        name: &'a str,
    ) -> Option<MeasurePlace<'a>> {
        let own = &self.plan.cells[cell];
        let agent = own.agent_of(team)?;
        let place = self.plan.measure_place(own, name);
        let is_held = matches!(place, MeasurePlace::Position(_))
            || self.cells[cell].tally.has_reported(team, name)
            || self.has_reported(agent, name);
        is_held.then_some(place)
    }

    /// Whether any agent has reported a measure.
    pub fn is_reported(&self, name: &str) -> bool {
        self.reported_names().iter().any(|names| names.contains(name))
    }

    /// Whether an agent's program has reported a measure in any cell.
    fn has_reported(&self, program: &AgentConfig, name: &str) -> bool {
        self.plan.cells.iter().zip(&self.cells).any(|(cell, progress)| {
            let mut agents = cell.agents().zip(Team::BOTH);
            agents.any(|(agent, team)| {
                progress.tally.has_reported(team, name) && agent.is_same_program(program)
            })
        })
    }

    /// In a round robin, every agent is on both teams.
    fn reported_names(&self) -> ReportedNames<'_> {
        Team::BOTH.map(|team| {
            let teams = Team::BOTH.into_iter().filter(|&own| own == team || self.plan.round_robin);
            let names = |team| self.cells.iter().flat_map(move |it| it.tally.reported_names(team));
            teams.flat_map(names).collect()
        })
    }
}
