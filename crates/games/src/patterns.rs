//! Patterns along a line of a board, such as `OXXX.`, for Gomoku and tic-tac-toe.

use arena_core::text::{InputError, words};

/// The points around a stone that Gomoku's scorer looks at.
const MAX_LENGTH: usize = 13;

const LEGEND: &str = "X is an own stone, . a free point, and O an enemy stone or the edge";

/// What a pattern asks of one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    /// An enemy stone, or a place off the board.
    Blocked,
    Free,
    Own,
}

/// A row of signs, of which at least one is an own stone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern(Vec<Sign>);

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let shown = words::excerpt(text);
        let sign = |typed: char| match typed.to_ascii_uppercase() {
            'X' => Ok(Sign::Own),
            '.' => Ok(Sign::Free),
            'O' => Ok(Sign::Blocked),
            _ => Err(format!(
                "the pattern {shown} cannot hold {}: {LEGEND}{}",
                words::excerpt(&typed.to_string()),
                suggestion(text)
            )),
        };
        let signs: Vec<_> = text.chars().map(sign).collect::<Result<_, _>>()?;

        if signs.len() > MAX_LENGTH {
            let fix = format!("shorten it to {MAX_LENGTH} signs");
            return Err(format!("the pattern {shown} is too long; {fix}").into());
        }
        if !signs.contains(&Sign::Own) {
            let fix = suggestion(&text.replace(['O', 'o'], "X"));
            return Err(format!("the pattern {shown} has no X: {LEGEND}{fix}").into());
        }
        Ok(Self(signs))
    }

    pub fn signs(&self) -> &[Sign] {
        &self.0
    }

    /// The pattern read backwards, unless that is the same.
    pub fn mirror(&self) -> Option<Self> {
        let mirror = Self(self.0.iter().rev().copied().collect());
        (mirror != *self).then_some(mirror)
    }

    /// How often it lies forwards on lines with these bits for own stones and free points.
    #[inline(always)]
    pub fn count<const LINES: usize>(&self, own: &[u32; LINES], free: &[u32; LINES]) -> u32 {
        // A match is marked at its first stone, which is on the board even if its ends are not.
        let first_stone = self.0.iter().position(|&sign| sign == Sign::Own).unwrap_or(0);
        let mut matches = *own;
        for (place, &sign) in self.0.iter().enumerate().filter(|&(place, _)| place != first_stone) {
            // A shift brings in zeros, which are places off the board.
            let left = first_stone.saturating_sub(place);
            let right = place.saturating_sub(first_stone);
            let lines = matches.iter_mut().zip(own.iter().zip(free));
            match sign {
                Sign::Own => lines.for_each(|(bits, (own, _))| *bits &= own << left >> right),
                Sign::Free => lines.for_each(|(bits, (_, free))| *bits &= free << left >> right),
                Sign::Blocked => {
                    lines.for_each(|(bits, (own, free))| *bits &= !((own | free) << left >> right));
                }
            }
        }
        matches.iter().map(|bits| bits.count_ones()).sum()
    }
}

/// The pattern that `text` is in the signs of other programs, if it is one.
fn suggestion(text: &str) -> String {
    let has_digits = text.contains('1');
    let translate = |typed: char| match typed.to_ascii_uppercase() {
        'X' | '1' | '*' | '×' | '●' | 'Ｘ' => Some('X'),
        '0' if has_digits => Some('.'),
        '.' | '_' | '-' | '+' | '·' | '．' | '。' => Some('.'),
        'O' | '0' | '2' | '#' | '|' | '○' | 'Ｏ' => Some('O'),
        _ => None,
    };
    let meant: String = text.chars().filter_map(translate).collect();
    if meant.contains('X') && meant.len() <= MAX_LENGTH {
        format!("; did you mean `{meant}`?")
    } else {
        "; write one such as `.XXX.`".to_owned()
    }
}
