//! Wins by threats alone: by fours (VCF), and by fours and threes (VCT).
//!
//! The attacker's moves are chosen and the defender's are all tried, so every win is proved.

use super::moves::{self, Moves};
use super::network::BIT;
use super::threat::Threat;
use super::transpositions::Bound;
use super::{PROVEN, Search};
use crate::gomoku::Point;

/// Keeps the table's notes of failed attacks apart from the main search's entries.
const FAILED_ATTACK: u64 = 0x5bd1_e995_9e37_79b9;

impl Search<'_> {
    /// The value for the side to move, if the threats on the board settle it.
    #[inline]
    pub(super) fn verdict(&self) -> Option<i32> {
        let field = &self.field;
        let own = self.field.to_move();
        let has = |threat| field.count(own, threat) > 0;
        match field.count(own.other(), Threat::Five) {
            _ if has(Threat::Five) => Some(self.win_in(1)),
            2.. => Some(-self.win_in(2)),
            1 => None,
            0 if has(Threat::Winning) => Some(self.win_in(3)),
            0 if (has(Threat::FourThree) || has(Threat::DoubleThree))
                && !field.has_four(own.other()) =>
            {
                Some(self.win_in(5))
            }
            0 => field.is_full().then_some(0),
        }
    }

    /// The point on which the mover must block a four.
    #[inline]
    pub(super) fn forced_block(&self) -> Option<Point> {
        self.field.find(self.field.to_move().other(), Threat::Five)
    }

    /// A win by fours, with its first move, when neither side can make five. After a four on
    /// `previous`, only fours that may build on that stone are tried.
    pub(super) fn win_by_fours(&mut self, previous: Option<Point>) -> Option<(i32, Point)> {
        let own = self.field.to_move();
        let has = |threat| self.field.count(own, threat) > 0;
        if !has(Threat::FourPlus) && !has(Threat::FourThree) {
            return None;
        }

        let fours = *self.field.fours(own);
        for wanted in [Threat::FourThree, Threat::FourPlus] {
            if self.field.count(own, wanted) == 0 {
                continue;
            }
            for point in fours.iter() {
                let builds = wanted == Threat::FourThree
                    || previous.is_none_or(|previous| previous.shares_five_with(point));
                if self.field.threat(point, own) != wanted || !builds {
                    continue;
                }
                if self.stopped {
                    return None;
                }
                if !self.field.is_forbidden(point)
                    && let Some(value) = self.after(point, |search| search.block_four(point))
                {
                    return Some((value, point));
                }
            }
        }

        None
    }

    /// The attacker's value, if its four on `point` goes on to win by fours.
    fn block_four(&mut self, point: Point) -> Option<i32> {
        if let Some(value) = self.verdict() {
            return (value < 0).then_some(-value);
        }
        let block = self.forced_block()?;
        if self.field.is_forbidden(block) {
            return Some(self.win_in(2));
        }

        self.after(block, |search| match (search.verdict(), search.forced_block()) {
            (Some(value), _) => (value > 0).then_some(value),
            (None, None) => Some(search.win_by_fours(Some(point))?.0),
            // The block made a four, so the attack goes on only if blocking that makes one too.
            (None, Some(reply)) => {
                let field = &search.field;
                if field.threat(reply, field.to_move()) < Threat::Four || field.is_forbidden(reply)
                {
                    return None;
                }
                search.after(reply, |search| search.block_four(reply))
            }
        })
    }

    /// A win by fours and threes, with its first move, when neither side can make five. Each
    /// threat uses up some of `depth`, and the more so the less the policy expects it.
    pub(super) fn win_by_threats(&mut self, depth: i32) -> Option<(i32, Point)> {
        let own = self.field.to_move();
        let hash = self.field.hash();
        if let Some(entry) = self.table.get(hash)
            && entry.bound != Bound::AtMost
            && i32::from(entry.value) >= PROVEN
            && let Some(best) = entry.best()
        {
            return Some((entry.value.into(), best));
        }

        let failed = self.table.get(hash ^ FAILED_ATTACK);
        if self.stopped || failed.is_some_and(|entry| i32::from(entry.depth) >= depth) {
            return None;
        }

        let mut win = if failed.is_none() { self.win_by_fours(None) } else { None };
        let mut moves = Moves::default();
        if win.is_none() && depth >= BIT {
            self.rate_moves(&mut moves);
        }

        while win.is_none()
            && !self.stopped
            && let Some((point, surprise)) = moves.next()
            && let left @ 0.. = depth - BIT - surprise / 2
        {
            if self.field.threat(point, own) >= Threat::Three && !self.field.is_forbidden(point) {
                win = self.after(point, |search| search.defend(left)).map(|value| (value, point));
            }
        }

        match win {
            Some((value, point)) => self.table.put(hash, 0, value, Bound::AtLeast, Some(point)),
            None if self.stopped => {}
            None => self.table.put(hash ^ FAILED_ATTACK, depth, 0, Bound::AtMost, None),
        }
        win
    }

    /// The attacker's value, if it has the move and wins.
    fn attack(&mut self, depth: i32) -> Option<i32> {
        match (self.verdict(), self.forced_block()) {
            (Some(value), _) => (value > 0).then_some(value),
            (None, Some(block)) if self.field.is_forbidden(block) => None,
            (None, Some(block)) => self.after(block, |search| search.defend(depth)),
            (None, None) => Some(self.win_by_threats(depth)?.0),
        }
    }

    /// The attacker's value, if the defender is under threat and loses after every reply.
    fn defend(&mut self, depth: i32) -> Option<i32> {
        if let Some(value) = self.verdict() {
            return (value < 0).then_some(-value);
        }

        match self.forced_block() {
            Some(block) if self.field.is_forbidden(block) => return Some(self.win_in(2)),
            Some(block) => return self.after(block, |search| search.attack(depth)),
            None if !moves::faces_three(self.field) || self.stopped => return None,
            None => {}
        }

        let mut moves = Moves::default();
        self.rate_moves(&mut moves);
        let mut slowest = self.win_in(4);
        while let Some((point, _)) = moves.next() {
            if !self.field.is_forbidden(point) {
                slowest = slowest.min(self.after(point, |search| search.attack(depth))?);
            }
        }

        Some(slowest)
    }
}
