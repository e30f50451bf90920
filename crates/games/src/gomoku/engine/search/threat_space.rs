//! Threat-space search: victory by continuous fours (VCF), and by fours and threes (VCT).
//!
//! The attacker tries only threats, and the defender every reply, so each win found is proven.

use super::transpositions::Bound;
use super::{BestMove, PROVEN_WIN, Search};
use crate::gomoku::Point;
use crate::gomoku::engine::board::Threat;
use crate::gomoku::engine::move_picker::{BIT, MovePicker};

/// Mixed into the hash of a failed attack, to keep it apart from the main search's entries.
const FAILED_ATTACK: u64 = 0x5bd1_e995_9e37_79b9;

impl Search<'_> {
    /// The value for the side to move, if the threats on the board settle it.
    #[inline]
    pub(super) fn decided_value(&self) -> Option<i32> {
        let board = &self.board;
        let mover = board.to_move();
        let has = |threat| board.count(mover, threat) > 0;
        if has(Threat::Five) {
            return Some(self.win_in(1));
        }
        match board.count(mover.other(), Threat::Five) {
            0 => {}
            1 => return None,
            _ => return Some(-self.win_in(2)),
        }

        if has(Threat::Winning) {
            return Some(self.win_in(3));
        }
        let has_double_threat = has(Threat::FourThree) || has(Threat::DoubleThree);
        if has_double_threat && !board.has_four(mover.other()) {
            return Some(self.win_in(5));
        }
        board.is_full().then_some(0)
    }

    /// The point on which the mover must block a four.
    #[inline]
    pub(super) fn forced_block(&self) -> Option<Point> {
        self.board.find(self.board.to_move().other(), Threat::Five)
    }

    /// A win by fours, with its first move, when neither side can make five. After a four on
    /// `previous`, only fours that may build on that stone are tried.
    pub(super) fn find_vcf(&mut self, previous: Option<Point>) -> Option<BestMove> {
        let mover = self.board.to_move();
        let has = |threat| self.board.count(mover, threat) > 0;
        if !has(Threat::FourPlus) && !has(Threat::FourThree) {
            return None;
        }

        let fours = *self.board.fours(mover);
        for wanted in [Threat::FourThree, Threat::FourPlus] {
            if self.board.count(mover, wanted) == 0 {
                continue;
            }
            for point in fours.iter() {
                let builds_on_previous = wanted == Threat::FourThree
                    || previous.is_none_or(|previous| previous.shares_five_with(point));
                if self.board.threat(point, mover) != wanted || !builds_on_previous {
                    continue;
                }
                if self.stopped {
                    return None;
                }
                if !self.board.is_forbidden(point)
                    && let Some(value) = self.with_move(point, |search| search.block_four(point))
                {
                    return Some(BestMove { value, point });
                }
            }
        }

        None
    }

    /// The attacker's value, if its four on `point` goes on to win by fours.
    fn block_four(&mut self, point: Point) -> Option<i32> {
        if let Some(value) = self.decided_value() {
            return (value < 0).then_some(-value);
        }
        let block = self.forced_block()?;
        if self.board.is_forbidden(block) {
            return Some(self.win_in(2));
        }

        self.with_move(block, |search| search.continue_vcf(point))
    }

    /// The attacker's value, if it wins by fours after its four on `previous` has been blocked.
    #[inline]
    fn continue_vcf(&mut self, previous: Point) -> Option<i32> {
        if let Some(value) = self.decided_value() {
            return (value > 0).then_some(value);
        }
        let Some(reply) = self.forced_block() else {
            return self.find_vcf(Some(previous)).map(|win| win.value);
        };

        // The block made a four, so the attack goes on only if blocking that makes one too.
        let makes_four = self.board.threat(reply, self.board.to_move()) >= Threat::Four;
        if !makes_four || self.board.is_forbidden(reply) {
            return None;
        }
        self.with_move(reply, |search| search.block_four(reply))
    }

    /// A win by fours and threes, with its first move, when neither side can make five. Each
    /// threat uses up some of `depth`, and the more so the less the policy expects it.
    pub(super) fn find_vct(&mut self, depth: i32) -> Option<BestMove> {
        let hash = self.board.hash();
        if let Some(entry) = self.table.get(hash)
            && entry.bound != Bound::Upper
            && i32::from(entry.value) >= PROVEN_WIN
            && let Some(best) = entry.best()
        {
            return Some(BestMove { value: entry.value.into(), point: best });
        }

        let failed = self.table.get(hash ^ FAILED_ATTACK);
        if self.stopped || failed.is_some_and(|entry| i32::from(entry.depth) >= depth) {
            return None;
        }

        let mut win = if failed.is_none() { self.find_vcf(None) } else { None };
        if win.is_none() && depth >= BIT {
            win = self.try_threats(depth);
        }

        if let Some(win) = win {
            self.table.put(hash, 0, win.value, Bound::Lower, Some(win.point));
        } else if !self.stopped {
            self.table.put(hash ^ FAILED_ATTACK, depth, 0, Bound::Upper, None);
        }
        win
    }

    /// Tries the mover's threes and fours, likeliest first, until one wins or the depth runs out.
    #[inline]
    fn try_threats(&mut self, depth: i32) -> Option<BestMove> {
        let mover = self.board.to_move();
        let mut moves = MovePicker::default();
        self.score_moves(&mut moves);

        while !self.stopped {
            let (point, surprisal) = moves.next()?;
            let depth_left = depth - BIT - surprisal / 2;
            if depth_left < 0 {
                break;
            }
            if self.board.threat(point, mover) >= Threat::Three
                && !self.board.is_forbidden(point)
                && let Some(value) = self.with_move(point, |search| search.defend(depth_left))
            {
                return Some(BestMove { value, point });
            }
        }
        None
    }

    /// The attacker's value, if it has the move and wins.
    fn attack(&mut self, depth: i32) -> Option<i32> {
        if let Some(value) = self.decided_value() {
            return (value > 0).then_some(value);
        }
        match self.forced_block() {
            Some(block) if self.board.is_forbidden(block) => None,
            Some(block) => self.with_move(block, |search| search.defend(depth)),
            None => self.find_vct(depth).map(|win| win.value),
        }
    }

    /// The attacker's value, if the defender is under threat and loses after every reply.
    fn defend(&mut self, depth: i32) -> Option<i32> {
        if let Some(value) = self.decided_value() {
            return (value < 0).then_some(-value);
        }

        match self.forced_block() {
            Some(block) if self.board.is_forbidden(block) => return Some(self.win_in(2)),
            Some(block) => return self.with_move(block, |search| search.attack(depth)),
            None if !self.board.faces_three() || self.stopped => return None,
            None => {}
        }

        let mut moves = MovePicker::default();
        self.score_moves(&mut moves);
        let mut slowest = self.win_in(4);
        while let Some((point, _)) = moves.next() {
            if !self.board.is_forbidden(point) {
                slowest = slowest.min(self.with_move(point, |search| search.attack(depth))?);
            }
        }

        Some(slowest)
    }
}
