//! The agent that takes games over, and its review of one game.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arena_core::catalogue::{AnyGame, Playback, PreparedAgent, TrialConditions};
use arena_core::model::{Ending, Error, Fault, Team};
use arena_core::play::Lineup;

use super::features::Evidence;
use super::search::{Decision, Effort, Finding, Search};
use super::{ReviewOptions, ReviewedGame, Verdict};
use crate::playback::{CellReplayer, SavedGame};
use crate::spec::{self, AgentConfig};
use crate::store::Results;
use crate::tasks::TaskContext;

/// A judge that cannot win holds out if its game is this many moves longer than the real one.
const HOLD_OUT_MOVES: usize = 8;

/// The default judge of a game in Python, which has no expert.
const GENERAL_JUDGE: &str = "mcts";

/// A reviewed game, and if it turned on a mistake, what that was like.
pub(super) type Judged = (ReviewedGame, Option<Evidence>);

/// The judge and its opponent, ready on any thread.
pub(super) struct Judge<'a> {
    /// The judge, and then its opponent.
    agents: [PreparedAgent; 2],
    /// The judge's type.
    pub kind: String,
    /// Whether both play optimally.
    is_optimal: bool,
    replayer: &'a CellReplayer,
    /// Whether a draw is better than a loss.
    is_for_points: bool,
    options: &'a ReviewOptions,
    pub cancel: &'a AtomicBool,
}

impl<'a> Judge<'a> {
    pub fn prepare<'c: 'a>(
        results: &Results,
        replayer: &'a CellReplayer,
        options: &'a ReviewOptions,
        context: &mut TaskContext<'c>,
    ) -> Result<Self, Error> {
        let plan = results.playable_plan()?;
        let game = plan.find_game(context.catalogue)?;
        if !plan.scoring.has_goal() {
            let message = format!("{} has no `outcome(seat)`, so no game of it is lost", plan.game);
            return Err(Error::Usage(message + "; write that method to review it"));
        }
        if options.opponent.is_some() && !plan.scoring.is_match() {
            return Err(Error::Usage(format!("{} has no opponent; remove --opponent", plan.game)));
        }

        let rules = &*replayer.rules;
        let lacks_expert =
            options.judge == ReviewOptions::JUDGE && game.info().agent(&options.judge).is_err();
        let kind = if lacks_expert && plan.in_python { GENERAL_JUDGE } else { &options.judge };
        let judge = spec::resolve_agent(&*game, rules, kind, &options.judge_overrides)?;
        let is_judge = |kind| game.info().agent(kind).is_ok_and(|info| info.name == judge.kind);
        // Without an opponent, the judge plays both sides.
        let opponent = match (&options.opponent, &plan.cells[replayer.index].opponent) {
            (Some(kind), _) if is_judge(kind) => None,
            (Some(kind), _) => Some(spec::resolve_agent(&*game, rules, kind, &[])?),
            (None, _) if is_optimal(&*game, &judge) => None,
            // A saved run may come from anywhere, so its programs are never started.
            (None, Some(own)) if own.outside => {
                context.listener.note(&format!(
                    "{} is an outside program, so the judge plays its side too; --opponent names \
                     another",
                    own.label
                ));
                None
            }
            (None, own) => own.clone(),
        };

        let prepared_judge = prepare_agent(replayer, &judge, context.cancel)?;
        let prepared_opponent = match &opponent {
            Some(opponent) => prepare_agent(replayer, opponent, context.cancel)?,
            None => prepared_judge.clone(),
        };
        Ok(Self {
            agents: [prepared_judge, prepared_opponent],
            kind: kind.to_owned(),
            is_optimal: std::iter::once(&judge).chain(&opponent).all(|it| is_optimal(&*game, it)),
            replayer,
            is_for_points: plan.scoring.points || plan.scoring.sum.is_some(),
            options,
            cancel: context.cancel,
        })
    }

    pub fn review(&self, game: &SavedGame) -> Result<Judged, Error> {
        let playback = self.replayer.playback(&mut None, game, self.cancel)?;
        let conditions = self.replayer.conditions;
        let escape = self.escape_moves(game);
        let extra_moves = self.options.survive.or(escape).unwrap_or(usize::MAX);
        let conditions = TrialConditions {
            lineup: conditions.seating.lineup(game.run),
            seed: conditions.agents_stream(game.run).next_u64(),
            last_step: playback.move_count().saturating_add(extra_moves),
            uses_proofs: escape.is_some() && self.options.judge == ReviewOptions::JUDGE,
            cancel: self.cancel,
        };

        let reviewed = if game.record.forfeit.is_some() {
            self.review_forfeit(game, &*playback, conditions).map(|reviewed| (reviewed, None))
        } else if let Some(step) = playback.stalled_since() {
            let stalled =
                ReviewedGame { step: Some(step), ..ReviewedGame::new(game, Verdict::Stalled) };
            Ok((stalled, None))
        } else {
            let decisions = decisions(&*playback, conditions.lineup)?;
            let effort = if escape.is_some() { Effort::DEATH } else { self.usual_effort() };
            self.find_turning_point(game, &*playback, conditions, &decisions, effort)
        };
        if self.cancel.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        reviewed
            .map_err(|fault| Error::Failed(format!("run {}: a trial failed: {fault}", game.run)))
    }

    /// If the player died, by how many moves the judge must outlive it, unless the user says.
    fn escape_moves(&self, game: &SavedGame) -> Option<usize> {
        let applies = game.record.outcome.ending == Ending::LOSS && self.options.survive.is_none();
        self.replayer.rules.survival_moves().filter(|_| applies)
    }

    fn usual_effort(&self) -> Effort {
        if self.replayer.rules.has_hidden_information() {
            Effort::HIDDEN_GAME
        } else {
            Effort::OPEN_GAME
        }
    }

    /// A forfeited game turned at the move that was never made.
    fn review_forfeit(
        &self,
        game: &SavedGame,
        playback: &dyn Playback,
        conditions: TrialConditions,
    ) -> Result<ReviewedGame, Fault> {
        let step = playback.move_count();
        let mut reviewed = ReviewedGame::new(game, Verdict::Fault);
        reviewed.step = Some(step);
        if playback.turn(step).is_some_and(|seat| conditions.lineup.team(seat) == Team::Agent) {
            let advice = playback.takeover(&self.agents, conditions).advise(step)?;
            reviewed.better = playback.state(step).show_move(advice);
        }
        Ok(reviewed)
    }

    fn find_turning_point(
        &self,
        game: &SavedGame,
        playback: &dyn Playback,
        conditions: TrialConditions,
        decisions: &[Decision],
        effort: Effort,
    ) -> Result<Judged, Fault> {
        let accepts_draw = self.is_for_points && game.record.outcome.ending == Ending::LOSS;
        let takeover = &mut *playback.takeover(&self.agents, conditions);
        let mut search =
            Search { takeover, decisions, accepts_draw, effort, budget: self.options.budget };
        let mut finding =
            if self.is_optimal { search.first_error()? } else { search.last_chance()? };

        // Against its equal the judge may find no win at all, and yet a move can lose on the spot.
        let is_unexplained = matches!(finding.verdict, Verdict::Unlucky | Verdict::NeverWinnable);
        if is_unexplained && accepts_draw && !self.is_optimal && self.options.survive.is_none() {
            let conditions =
                TrialConditions { last_step: playback.move_count() + HOLD_OUT_MOVES, ..conditions };
            let takeover = &mut *playback.takeover(&self.agents, conditions);
            let mut search = Search { takeover, ..search };
            let holding_out = search.last_chance()?;
            if holding_out.verdict == Verdict::Mistake {
                finding = Finding { verdict: Verdict::LostSooner, ..holding_out };
            }
        }

        // A proof of survival draws nothing, though chance may still come after it.
        if finding.verdict == Verdict::Unlucky && finding.is_certain() && !conditions.uses_proofs {
            finding.verdict = Verdict::Undecided;
        }

        let mut reviewed = ReviewedGame::new(game, finding.verdict);
        let Some(point) = finding.turning_point else { return Ok((reviewed, None)) };
        let Decision { step, played } = decisions[point.index];
        let state = playback.state(step);
        reviewed.step = Some(step);
        reviewed.played = state.show_move(played);
        reviewed.better = state.show_move(point.advice).filter(|_| point.advice != played);
        reviewed.played_trials = point.played;
        reviewed.better_trials = point.advised;

        let evidence = || Evidence::new(playback, decisions, point.index, point.advice);
        Ok((reviewed, finding.verdict.is_mistake().then(evidence)))
    }
}

fn prepare_agent(
    replayer: &CellReplayer,
    agent: &AgentConfig,
    cancel: &AtomicBool,
) -> Result<PreparedAgent, Error> {
    let mut prepare = replayer.rules.clone().preparer(&agent.kind, &agent.params);
    prepare(None, cancel, &mut ()).map_err(|fault| {
        if cancel.load(Relaxed) {
            Error::Interrupted
        } else {
            Error::Failed(format!("{} cannot play: {fault}", agent.label))
        }
    })
}

fn is_optimal(game: &dyn AnyGame, agent: &AgentConfig) -> bool {
    game.info().agent(&agent.kind).is_ok_and(|info| info.optimal)
}

/// The agent's moves that were not forced. Of its seats, those that won are left out.
fn decisions(playback: &dyn Playback, lineup: Lineup) -> Result<Vec<Decision>, Error> {
    let is_reviewed = |seat| {
        lineup.team(seat) == Team::Agent && playback.seat_outcome(seat).ending != Ending::WIN
    };
    let mut decisions = Vec::new();
    playback.for_each_moment(&mut |moment| {
        if moment.seat().is_some_and(is_reviewed) && moment.has_choice() {
            let step = moment.step();
            decisions.push(Decision { step, played: playback.move_code(step) });
        }
        Ok(())
    })?;
    Ok(decisions)
}
