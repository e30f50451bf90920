//! What SGF's properties mean for a game of Gomoku.

use arena_core::text::InputError;

use crate::gomoku::notation::record::{Record, StatedRule};
use crate::gomoku::rules::{Colour, Point, Rule, Sequence};

/// Some Gomoku programs give their games the number of Go or of Nine Men's Morris, neither of which
/// is played on boards of these sizes.
const GOMOKU_SIZES: [usize; 2] = [15, 20];
/// How the names of renju and of its opening rules begin.
const RENJU_NAMES: [&str; 7] =
    ["renju", "rif", "sakata", "soosyrv", "taraguchi", "tarannikov", "yamaguchi"];
/// The most characters of a value that a message repeats.
const MAX_SHOWN: usize = 40;

const NOT_GOMOKU: &str = "this is not a game of Gomoku, GM[4]";
const TURNS: &str = "the colours must take turns";

/// The value of `GM`.
#[derive(Clone, Copy, PartialEq)]
enum GameType {
    Gomoku,
    Go,
    Morris,
}

/// A game as far as it has been read.
pub(super) struct RecordBuilder {
    record: Record,
    game_type: GameType,
    /// The stones that are set up before any move.
    black: Vec<Point>,
    white: Vec<Point>,
    /// The side to move, if `PL` has named it since the last move.
    player: Option<Colour>,
    has_moves: bool,
}

impl RecordBuilder {
    pub fn new(line: usize) -> Self {
        Self {
            record: Record::new(line),
            game_type: GameType::Gomoku,
            black: Vec::new(),
            white: Vec::new(),
            player: None,
            has_moves: false,
        }
    }

    /// Takes one value of a property on the main line.
    pub fn apply(&mut self, property: &str, value: &str) -> Result<(), InputError> {
        match property {
            "GM" => self.game_type = read_game_type(value)?,
            "SZ" => self.record.set_size(value, ':')?,
            "RU" => self.record.rule = read_rule(value),
            "PL" => self.player = Some(read_colour(value)?),
            "AB" | "AW" | "AE" if self.has_moves => {
                return Err(
                    format!("{property} changes the board, which no move does; remove it").into()
                );
            }
            "AB" => self.set_up(value, Some(Colour::Black))?,
            "AW" => self.set_up(value, Some(Colour::White))?,
            "AE" => self.set_up(value, None)?,
            "B" => self.play(value, Colour::Black)?,
            "W" => self.play(value, Colour::White)?,
            _ => {}
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Record, InputError> {
        let has_gomoku_size = self.record.size.is_some_and(|size| GOMOKU_SIZES.contains(&size));
        match self.game_type {
            GameType::Go if !has_gomoku_size => {
                return Err("GM[1] marks a game of Go; if it is Gomoku, write GM[4]".into());
            }
            GameType::Morris if !has_gomoku_size => return Err(NOT_GOMOKU.into()),
            _ => {}
        }

        if !self.has_moves {
            self.play_set_up_stones(self.player)?;
        }
        if let Some(player) = self.player
            && player != self.record.sequence.to_move()
        {
            return Err(format!("PL has {} move twice in a row; {TURNS}", player.name()).into());
        }
        Ok(self.record)
    }

    /// Puts stones on a point or on a rectangle such as `aa:cc`, or clears it.
    fn set_up(&mut self, value: &str, stone: Option<Colour>) -> Result<(), InputError> {
        let (first, last) = value.split_once(':').unwrap_or((value, value));
        let first = self.read_point(first)?;
        let last = self.read_point(last)?;
        let columns = first.x().min(last.x())..=first.x().max(last.x());
        let rows = first.y().min(last.y())..=first.y().max(last.y());

        let is_outside =
            |point: &Point| !(columns.contains(&point.x()) && rows.contains(&point.y()));
        self.black.retain(is_outside);
        self.white.retain(is_outside);

        let stones = match stone {
            Some(Colour::Black) => &mut self.black,
            Some(Colour::White) => &mut self.white,
            None => return Ok(()),
        };
        for y in rows {
            stones.extend(columns.clone().map(|x| Point::new(x, y)));
        }
        Ok(())
    }

    fn play(&mut self, value: &str, colour: Colour) -> Result<(), InputError> {
        if !self.has_moves {
            self.play_set_up_stones(Some(colour))?;
            self.has_moves = true;
        }
        self.player = None;

        if self.record.sequence.to_move() != colour {
            let number = self.record.sequence.moves.len() + 1;
            return Err(format!("move {number} is {}'s; {TURNS}", colour.name()).into());
        }
        self.record.push(self.read_point(value)?)
    }

    /// Turns the stones that were set up into moves, after which `to_move` is to move.
    fn play_set_up_stones(&mut self, to_move: Option<Colour>) -> Result<(), InputError> {
        self.record.sequence =
            Sequence::of_stones(&self.black, &self.white, to_move).ok_or_else(|| {
                let order = match to_move {
                    Some(colour) => format!("and {} is to move", colour.name()),
                    None => "black first unless PL says who is to move".to_owned(),
                };
                format!(
                    "it sets up {} black and {} white stones; {TURNS}, {order}",
                    self.black.len(),
                    self.white.len()
                )
            })?;
        Ok(())
    }

    fn read_point(&self, value: &str) -> Result<Point, InputError> {
        let place = |letter: u8| i64::from(letter.to_ascii_lowercase()) - i64::from(b'a');
        let point = match *value.as_bytes() {
            [x, y] => self.record.point(place(x), place(y)),
            _ => None,
        };
        point.ok_or_else(|| {
            let fix = "a point is like [hh], and nobody passes";
            format!("[{value:.MAX_SHOWN$}] is no point of the board; {fix}").into()
        })
    }
}

fn read_game_type(value: &str) -> Result<GameType, InputError> {
    match value {
        "1" => Ok(GameType::Go),
        "4" => Ok(GameType::Gomoku),
        "5" => Ok(GameType::Morris),
        _ => Err(NOT_GOMOKU.into()),
    }
}

/// A rule by its name, or by its number in the Gomocup protocol. An empty value states none.
fn read_rule(value: &str) -> Option<StatedRule> {
    let name = value.to_ascii_lowercase().replace([' ', '-', '_'], "");
    let rule = match name.as_str() {
        "" => return None,
        "0" | "freestyle" | "freestylegomoku" => Rule::Freestyle,
        "1" | "standard" | "standardgomoku" => Rule::Standard,
        "4" => Rule::Renju,
        _ if RENJU_NAMES.iter().any(|start| name.starts_with(start)) => Rule::Renju,
        _ => return Some(StatedRule::Unknown(format!("{value:.MAX_SHOWN$}"))),
    };
    Some(StatedRule::Known(rule))
}

/// FF\[3\] also numbers the colours.
fn read_colour(value: &str) -> Result<Colour, InputError> {
    match value {
        "B" | "b" | "1" => Ok(Colour::Black),
        "W" | "w" | "2" => Ok(Colour::White),
        _ => Err(format!("PL[{value:.MAX_SHOWN$}] names no colour; write PL[B] or PL[W]").into()),
    }
}
