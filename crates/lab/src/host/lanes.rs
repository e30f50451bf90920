//! Following a host's open games from its events, and timing the calls of their agents.

use std::time::Duration;

use arena_agents::process::TimeLimit;
use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Measures, Seat, Team};
use arena_core::play::Seating;

use super::job::Limits;
use super::messages::{Event, GameEnd, Lane, Stage};

/// An event loop that has not ticked for so long is held up by one of its games.
const MAX_TICK_GAP: Duration = Duration::from_millis(100);
/// After so long, it is no longer expected to end a call by itself.
const MAX_HOLD_UP: Duration = Duration::from_secs(1);

/// A game in play, or the last one of its lane.
#[derive(Default)]
pub(super) struct LaneGame {
    pub run: u64,
    pub moves: MoveCodes,
    pub call: Option<Call>,
    /// How many calls the lane has had.
    pub calls: u64,
    /// By seat, the time that its moves have taken.
    spent: Vec<Duration>,
    /// How it was played, while its agents hear their results and report their measures.
    end: Option<Box<GameEnd>>,
}

/// A game's number, its moves and its end.
pub(super) type EndedGame = (u64, MoveCodes, Box<GameEnd>);

impl LaneGame {
    fn measures(&mut self) -> Option<&mut Measures> {
        let GameEnd::Played { record, .. } = self.end.as_deref_mut()? else { return None };
        Some(&mut record.measures)
    }

    fn close(&mut self) -> Option<EndedGame> {
        self.end.take().map(|end| (self.run, self.moves.clone(), end))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub seat: Seat,
    pub stage: Stage,
    /// The time since it was first seen. It is never more than the call has really taken.
    taken: Option<Duration>,
    /// Whether the host has been told to end it.
    is_overdue: bool,
}

pub(super) struct Lanes {
    games: Vec<LaneGame>,
    seating: Seating,
    limits: [Option<Limits>; 2],
    /// The lane whose agent has run last, unless arena's own code has run since.
    running: Option<Lane>,
    /// The time since the event loop was free, which is endless for a host without one.
    since_tick: Duration,
}

/// A call that has taken too long.
pub(super) struct Overrun {
    pub lane: Lane,
    pub limit: TimeLimit,
    /// Whether only killing the process can end it.
    pub is_blocking: bool,
}

impl Lanes {
    pub fn new(seating: Seating, limits: [Option<Limits>; 2]) -> Self {
        Self { games: Vec::new(), seating, limits, running: None, since_tick: Duration::MAX }
    }

    /// Forgets the games of a host that has ended.
    pub fn clear(&mut self) {
        self.games.clear();
        self.running = None;
    }

    pub fn game(&mut self, lane: Lane) -> &mut LaneGame {
        if lane >= self.games.len() {
            self.games.resize_with(lane + 1, LaneGame::default);
        }
        &mut self.games[lane]
    }

    /// Takes in an event. It returns a game of which no more will be heard.
    #[inline]
    pub fn follow(&mut self, event: Event) -> Option<EndedGame> {
        match event {
            Event::Deal { lane, run } => {
                let game = self.end_call(lane);
                game.run = run;
                game.moves.clear();
                game.spent.clear();
            }
            Event::Call { lane, seat, stage } => {
                let game = self.game(lane);
                game.call = Some(Call { seat, stage, taken: None, is_overdue: false });
                game.calls += 1;
                self.running = Some(lane);
            }
            Event::Resume { lane } => self.running = Some(lane),
            Event::Return { lane } => {
                self.end_call(lane);
            }
            Event::Move { lane, code } => self.end_call(lane).moves.push(code),
            Event::Tick(idle) => {
                for lane in 0..self.games.len() {
                    self.add_time(lane, idle);
                }
                self.since_tick = Duration::ZERO;
                // Should the loop stop now, some open call has to answer for it.
                self.running = self.culprit().or_else(|| self.first_open_call());
            }
            Event::End { lane, end } => {
                let game = self.end_call(lane);
                game.end = Some(end);
                if game.measures().is_none() {
                    return game.close();
                }
            }
            Event::Report { lane, measures } => self.take_report(lane, measures.as_deref()),
            Event::Close { lane } => return self.game(lane).close(),
            Event::Loaded(_) | Event::BrokenRules(_) | Event::Done => {}
        }
        None
    }

    fn take_report(&mut self, lane: Lane, reported: Option<&str>) {
        let team = self.calling_team(lane);
        let (Some(team), Some(measures)) = (team, self.end_call(lane).measures()) else { return };
        match reported.and_then(|text| serde_json::from_str(text).ok()) {
            Some(reported) => measures.add_reported(team, &reported),
            None => measures.report_mut(team).is_lost = true,
        }
    }

    fn calling_team(&self, lane: Lane) -> Option<Team> {
        let game = self.games.get(lane)?;
        Some(self.seating.lineup(game.run).team(game.call?.seat))
    }

    /// The played games of a host that has ended while their agents were still reporting.
    pub fn close_all(&mut self) -> Vec<EndedGame> {
        let mut ended = Vec::new();
        for lane in 0..self.games.len() {
            let interrupted = self.calling_team(lane);
            let Some(measures) = self.games[lane].measures() else { continue };
            for team in Team::BOTH.into_iter().filter(|team| self.limits[team.index()].is_some()) {
                let report = measures.report_mut(team);
                report.is_lost |= report.amounts.is_empty() || interrupted == Some(team);
            }
            ended.extend(self.games[lane].close());
        }
        ended
    }

    #[inline]
    fn end_call(&mut self, lane: Lane) -> &mut LaneGame {
        self.running = None;
        let game = self.game(lane);
        game.call = None;
        game
    }

    fn first_open_call(&self) -> Option<Lane> {
        self.games.iter().position(|game| game.call.is_some())
    }

    /// The lane whose agent is to blame if the host ends or hangs now.
    pub fn culprit(&self) -> Option<Lane> {
        self.running.filter(|&lane| self.games.get(lane).is_some_and(|game| game.call.is_some()))
    }

    /// Charges the time since the last look to the call that holds up the process, if one does, and
    /// returns the calls that are over their limits. So no call pays for another game's work.
    pub fn charge(&mut self, time: Duration) -> Vec<Overrun> {
        if let Some(lane) = self.culprit().filter(|_| self.since_tick > MAX_TICK_GAP) {
            self.add_time(lane, time);
        }
        let blocking = self.culprit().filter(|_| self.since_tick > MAX_HOLD_UP);
        self.since_tick = self.since_tick.saturating_add(time);

        let mut overruns = Vec::new();
        for lane in 0..self.games.len() {
            let is_blocking = blocking == Some(lane);
            if let Some(limit) = self.passed_limit(lane)
                && let Some(call) = &mut self.games[lane].call
                && (is_blocking || !call.is_overdue)
            {
                call.is_overdue = true;
                overruns.push(Overrun { lane, limit, is_blocking });
            }
        }
        overruns
    }

    fn add_time(&mut self, lane: Lane, time: Duration) {
        let LaneGame { call: Some(call), spent, .. } = &mut self.games[lane] else { return };
        call.taken = Some(call.taken.map_or(Duration::ZERO, |taken| taken + time));
        // Many short moves are timed by sampling.
        if call.stage == Stage::Move {
            spent.resize(spent.len().max(call.seat + 1), Duration::ZERO);
            spent[call.seat] += time;
        }
    }

    fn passed_limit(&self, lane: Lane) -> Option<TimeLimit> {
        let LaneGame { run, call, spent, .. } = &self.games[lane];
        let Call { seat, stage, taken, .. } = (*call)?;
        let taken = taken?;
        let limits = self.limits[self.seating.lineup(*run).team(seat).index()]?;
        if stage != Stage::Move {
            return (taken > limits.start.value).then_some(limits.start);
        }

        let over_budget = limits.per_game.filter(|limit| spent[seat] > limit.value);
        over_budget.or((taken > limits.per_move.value).then_some(limits.per_move))
    }
}
