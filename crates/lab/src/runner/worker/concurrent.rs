//! Playing many claims at once, for agents that spend their time waiting for a server.
//!
//! Each claim is one deal. Games end in any order, and each is saved at once, as it may have been
//! paid for.

use std::sync::atomic::Ordering::Relaxed;

use arena_agents::process;

use super::recorder::Recorder;
use super::seat::Players;
use super::{Seated, Worker};
use crate::host::HostedPlayers;
use crate::runner::schedule::{Claim, ClaimResult};
use crate::runner::{Batch, Incident, lock};

impl Worker<'_> {
    /// Plays the cell of `first` until it has no more claims, with `concurrency` games open.
    pub(super) fn serve_concurrently(&mut self, first: Claim, concurrency: u64) {
        let cell = first.cell;
        if self.hosted(cell).is_none() {
            return self.serve(first);
        }

        let mut open = vec![first];
        while !open.is_empty() && !self.status.cancel.load(Relaxed) {
            let (is_hosted, warnings) =
                process::collect_warnings(|| self.play_on(cell, &mut open, concurrency));
            self.pass_on(cell, warnings);
            if is_hosted.is_none() {
                break;
            }

            for claim in std::mem::take(&mut open) {
                open.extend(self.settle_if_ended(claim));
            }
        }

        for Claim { games, half_deal, .. } in open {
            let result = ClaimResult { unplayed: games, half_deal, ..ClaimResult::default() };
            self.hand_back(cell, result, Vec::new(), Ok(()));
        }
    }

    fn hosted(&mut self, cell: usize) -> Option<&mut HostedPlayers> {
        match &mut self.seated {
            Some(Seated { cell: seated, players: Players::Hosted(hosted) }) if *seated == cell => {
                Some(hosted)
            }
            _ => None,
        }
    }

    /// Gives the host its fill of games, and waits a moment for it.
    fn play_on(&mut self, cell: usize, open: &mut Vec<Claim>, concurrency: u64) -> Option<()> {
        let Self { round, status, index, .. } = *self;
        let hosted = self.hosted(cell)?;
        // After a crash, the games of the claims in hand are asked for again.
        let mut asked = 0;
        loop {
            for run in open[asked..].iter().flat_map(unplayed_runs) {
                hosted.request(run, &status.cancel);
            }
            asked = open.len();
            if hosted.open_games() >= concurrency || asked as u64 >= MAX_CLAIMS * concurrency {
                break;
            }
            let Some(claim) = lock(&round.schedule).claim_from(index, cell) else { break };
            open.push(claim);
        }

        hosted.poll(&status.cancel);
        if hosted.open_games() == 0 {
            hosted.finish(&status.cancel);
        }
        Some(())
    }

    fn pass_on(&self, cell: usize, warnings: Vec<String>) {
        let incidents = warnings.into_iter().map(|warning| (cell, Incident::Warning(warning)));
        lock(&self.round.schedule).incidents.extend(incidents);
    }

    /// Saves what has ended of a claim, and returns the claim if it is still open.
    fn settle_if_ended(&mut self, mut claim: Claim) -> Option<Claim> {
        let Some(hosted) = self.hosted(claim.cell) else { return Some(claim) };
        let (played, others): (Vec<_>, Vec<_>) =
            unplayed_runs(&claim).partition(|&run| hosted.has_played(run));
        let has_ended = others.iter().all(|&run| hosted.has_ended(run));

        if !others.is_empty() {
            let saved = played.iter().filter_map(|&run| self.save_half_deal(claim.cell, run));
            claim.half_deal.extend(saved);
        }
        if others.is_empty() || has_ended && !self.status.cancel.load(Relaxed) {
            self.serve(claim);
            return None;
        }
        Some(claim)
    }

    /// Saves a game that the host has played, while others of its deal go on.
    fn save_half_deal(&mut self, cell: usize, run: u64) -> Option<Batch> {
        let recorder = Recorder::new(self.round, self.status, &self.round.plan.cells[cell]);
        let mut game = Batch { start: run, ..Batch::default() };
        recorder.play(self.hosted(cell)?, &mut game).ok()?;

        self.batch.restart(run);
        if let Err(error) = self.save(cell, Some(&game)) {
            lock(&self.round.schedule).halt_for(error);
        }
        Some(game)
    }
}

/// The most claims in hand for each open game. It bounds them when every request fails at once.
const MAX_CLAIMS: u64 = 2;

fn unplayed_runs(claim: &Claim) -> impl Iterator<Item = u64> + use<> {
    let played: Vec<_> = claim.half_deal.iter().map(|game| game.start).collect();
    claim.games.clone().filter(move |run| !played.contains(run))
}
