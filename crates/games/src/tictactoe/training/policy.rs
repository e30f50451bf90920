//! A table of board values, the greedy play that follows from it, and its file.

use std::collections::BTreeMap;

use arena_agents::learn::check_version;
use arena_core::model::{InputError, Json, Seat};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Odds, Opponent, Training};
use crate::tictactoe::rules::{Board, Cells, INDICES, Square};

const FORMAT: &str = "arena-tictactoe-policy";

/// Raised when the file's meaning changes. Every earlier version must still open.
const VERSION: u64 = 1;

/// What each board is worth to the side that has just moved. X and O never make the same board,
/// so one table holds the values of both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Policy {
    values: Vec<f64>,
}

impl Policy {
    pub(crate) fn untrained() -> Self {
        Self { values: vec![0.0; INDICES] }
    }

    #[inline]
    pub(crate) fn value_mut(&mut self, board: Board) -> &mut f64 {
        &mut self.values[board.index()]
    }

    /// The move of the highest value, and that value. A tie goes to the last square.
    #[inline]
    pub(crate) fn best(&self, board: Board) -> (Square, f64) {
        let valued = board.free().map(|square| (square, self.values[board.after(square).index()]));
        valued.fold((0, f64::MIN), |best, next| if next.1 >= best.1 { next } else { best })
    }

    /// The exact chances of greedy play.
    pub fn odds(&self, seat: Seat, opponent: Opponent) -> Odds {
        Odds::of(|board| Cells::only(self.best(board).0), seat, opponent)
    }

    /// Whether any line of play beats it. The random player tries them all.
    pub fn is_beatable(&self, seat: Seat) -> bool {
        self.odds(seat, Opponent::Random).loss > 0.0
    }

    /// The text of a policy file. Boards that are worth 0 are left out.
    pub fn to_text(&self, training: &Training) -> String {
        let valued = Board::all().into_iter().map(|board| (board, self.values[board.index()]));
        let values: serde_json::Map<_, _> = valued
            .filter(|(_, value)| *value != 0.0)
            .map(|(board, value)| (board.to_string(), value.into()))
            .collect();
        let file =
            json!({ "format": FORMAT, "version": VERSION, "training": training, "values": values });
        format!("{file:#}\n")
    }

    /// Reads a policy file. An error gives the place, the cause and the fix.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Self::read(text).map_err(|cause| {
            format!("{cause}. `arena train tictactoe -o FILE` writes a policy that can be used")
                .into()
        })
    }

    fn read(text: &str) -> Result<Self, InputError> {
        // Several times the largest policy. Parsing takes up to a hundred times as much.
        const MAX_BYTES: usize = 4 << 20;
        if text.len() > MAX_BYTES {
            return Err(
                format!("it is over the limit of {} MiB for a policy", MAX_BYTES >> 20).into()
            );
        }

        let file: Json = serde_json::from_str(text)
            .map_err(|error| format!("it is damaged or is not a policy: {error}"))?;
        if file["format"] != FORMAT {
            return Err(format!("it is not a policy, as its `format` is not \"{FORMAT}\"").into());
        }

        check_version(&file["version"], VERSION)?;

        let values = file["values"].as_object().ok_or("it has no table of `values`")?;
        let boards: BTreeMap<_, _> =
            Board::all().into_iter().map(|board| (board.to_string(), board)).collect();

        let mut policy = Self::untrained();
        for (key, value) in values {
            let board = boards.get(&key.trim().to_ascii_uppercase()).ok_or_else(|| {
                let key: String = key.chars().take(40).collect();
                format!("{key:?} in `values` is not a board that a game reaches, like X...O....")
            })?;
            *policy.value_mut(*board) =
                value.as_f64().ok_or_else(|| format!("the value of {board} is not a number"))?;
        }

        Ok(policy)
    }
}

#[cfg(test)]
mod tests {
    use arena_core::model::{Params, Rng};

    use super::*;

    fn trained(episodes: i64) -> (Policy, String) {
        let settings = Params::defaults(&Training::params()).with("episodes", episodes);
        let training = Training::new(&settings);
        let policy = training.run(|_| Ok(())).unwrap();
        let text = policy.to_text(&training);
        (policy, text)
    }

    #[test]
    fn a_file_holds_every_value_exactly() {
        let (policy, text) = trained(20_000);
        assert_eq!(Policy::parse(&text).unwrap(), policy);
    }

    #[test]
    fn each_fault_is_named() {
        let text = trained(0).1;
        for (from, to, cause) in [
            ("\"version\": 1", "\"version\": 2", "update arena"),
            ("\"version\": 1", "\"version\": \"one\"", "`version`"),
            (FORMAT, "other", "`format`"),
            ("{}", "[]", "`values`"),
            ("{}", "{\"XXX......\": 1}", "\"XXX......\""),
            ("{}", "{\"x........\": null}", "X........ is not a number"),
            ("{}", "{\"X........\": 1e999}", "line 15"),
        ] {
            let error = Policy::parse(&text.replace(from, to)).unwrap_err().to_string();
            assert!(error.contains(cause) && error.contains("arena train"), "{error}");
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_plays_legally() {
        let text = trained(5).1;
        let mut rng = Rng::from_seed(1);
        for _ in 0..300 {
            let mut bytes = text.clone().into_bytes();
            let place = rng.below(bytes.len() as u32) as usize;
            if rng.below(4) == 0 {
                assert!(Policy::parse(&text[..place.min(text.len() - 2)]).is_err());
            }
            bytes[place] = rng.pick(b"XO.-e9\"{}[]:,\0\xff");
            if let Ok(policy) = Policy::parse(&String::from_utf8_lossy(&bytes)) {
                let odds = policy.odds(0, Opponent::Random);
                assert!((odds.win + odds.draw + odds.loss - 1.0).abs() < 1e-9);
            }
        }
    }
}
