//! Whether a comparison has seen enough of each source of luck to say how large it is.

use arena_core::catalogue::GameInfo;
use arena_core::model::{Params, Team};
use itertools::Itertools;

use super::{Comparison, Contender};
use crate::analysis::pool::Member;
use crate::spec::{AgentConfig, Plan, Repetition, SAMPLE_SIZE};

/// The columns of a plan's starts, such as its mazes, if there are enough for a sample.
pub(crate) fn sampled_starts(plan: &Plan, game: &GameInfo) -> Vec<String> {
    let keys = plan.start_keys(game);
    if plan.start_count(&keys) >= SAMPLE_SIZE { keys } else { Vec::new() }
}

/// An agent that was trained with just one seed, unless the two sides share that training.
pub(super) fn trained_once<'a>(sides: &Comparison<'a>) -> Option<&'a AgentConfig> {
    Team::BOTH.into_iter().find_map(|team| {
        let first = trainings(&sides[0], team);
        let second = trainings(&sides[1], team);
        let is_shared = first.len() == second.len()
            && first.iter().zip(&second).all(|(a, b)| a.gives_same_policy(b));
        let single = [first, second].into_iter().find(|trainings| has_one_seed(trainings))?;
        (!is_shared).then(|| single[0].learner)
    })
}

/// Whether chance plays no part within the cells, so that only a sample of them shows any luck.
pub(super) fn is_deterministic(sides: &Comparison) -> bool {
    sides.iter().all(|side| {
        let is_sampled = !side.group.splits.is_empty();
        side.group.members.iter().all(|member| {
            let has_one_game = member.cycle(side.results).is_some_and(|cycle| cycle.starts == 1);
            member.tally(side.results).is_exact() || is_sampled && has_one_game
        })
    })
}

/// How a cell's starts come round again, if the deals from one start are to be one observation.
/// That is so for games that repeat, and for any games from one opening of a list.
pub(super) fn repetition(side: &Contender, member: Member) -> Option<Repetition> {
    let cell = member.cell(side.results);
    if cell.has_opening_list() { cell.repetition() } else { member.cycle(side.results).cloned() }
}

/// A learner, and the set-up in which it is trained.
struct Training<'a> {
    learner: &'a AgentConfig,
    setup: &'a Params,
}

impl Training<'_> {
    fn gives_same_policy(&self, other: &Self) -> bool {
        let learner = self.learner;
        let is_trained_already = learner.learner_seed().is_none();
        // A program trains against the other team, and so need not learn the same twice.
        let learns_alike = !learner.outside && self.setup.values == other.setup.values;
        learner.kind == other.learner.kind
            && learner.params.values == other.learner.params.values
            && (learns_alike || is_trained_already && learner.params == other.learner.params)
    }
}

/// The trainings of one of a row's teams, in the cells that have games.
fn trainings<'a>(side: &Contender<'a>, team: Team) -> Vec<Training<'a>> {
    let mut trainings = Vec::new();
    for member in side.group.members.iter().filter(|member| member.games(side.results) > 0) {
        if let Some(learner) = member.agent(side.results, team).filter(|agent| agent.is_trained()) {
            trainings.push(Training { learner, setup: &member.cell(side.results).setup });
        }
    }
    trainings
}

fn has_one_seed(trainings: &[Training]) -> bool {
    let learners = trainings.iter().map(|training| training.learner);
    let mut seeds = learners.map(|learner| (learner.learner_seed(), learner.labelled_seed()));
    seeds.all_equal_value().is_ok()
}
