//! Why a cell cannot be played, and who is to blame.

use arena_core::model::Team;
use serde::{Deserialize, Serialize};

use crate::spec::Cell;

/// Why a cell cannot be played. It is saved in the run's manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// Who is to blame. Nobody is for a failure of the game.
    pub team: Option<Team>,
    /// What went wrong.
    pub kind: FailureKind,
    /// The cause, without the name of the culprit.
    pub message: String,
}

/// The ways in which a cell can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// An agent cannot be started, trained or used with this game.
    Unusable,
    /// An agent ran out of time in every game so far.
    GivenUp,
    /// The rules cannot be built or report an invalid outcome, or the games panic.
    Game,
}

impl Failure {
    pub(crate) fn of_team(team: Team, kind: FailureKind, message: String) -> Self {
        Self { team: Some(team), kind, message }
    }

    pub(crate) fn of_game(message: String) -> Self {
        Self { team: None, kind: FailureKind::Game, message }
    }

    /// Whether it is this team's fault.
    pub fn blames(&self, team: Team) -> bool {
        self.team == Some(team)
    }

    /// The cause as a sentence that names the culprit among the agents of `cell`.
    pub fn describe(&self, cell: &Cell) -> String {
        let culprit = self.team.and_then(|team| cell.agent_of(team));
        match culprit {
            Some(agent) => format!("{} cannot play: {}", agent.label, self.message),
            None => self.message.clone(),
        }
    }
}
