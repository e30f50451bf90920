//! Tic-tac-toe. X holds seat 0 and moves first; three marks in a line win. It has no set-up.

mod agents;
mod board;
mod encoding;
mod learner;
mod odds;
mod policy;
mod read_view;
mod solution;
#[cfg(test)]
mod tests;

use arena_core::model::{
    Analysis, Controls, DealCycle, Defined, Definition, Drawable, Frame, Game, Gesture, Ink,
    InputError, Json, Legend, Notation, Outcome, Picture, Position, Rng, Scoring, Seat, Shape,
    Side, Tile, position,
};
pub use board::{Board, Cells, MARKS, Square};
pub use learner::Training;
pub use odds::{Odds, Rival};
pub use policy::Policy;
use serde_json::json;

/// The rules.
pub struct TicTacToe;

/// The marks of seats 0 and 1.
const TILES: [Tile; 2] =
    [Tile::new(MARKS[0], Shape::Cross, Ink::Red), Tile::new(MARKS[1], Shape::Ring, Ink::Blue)];

impl Defined for TicTacToe {
    fn definition() -> Definition<Self> {
        let scoring = Scoring::for_points(["first", "second"]);
        Definition::new("tictactoe", "Three in a row on a 3x3 board", scoring, |_| Ok(Self))
            .agents(agents::all())
            .with_drawing()
            .with_notation()
            .with_encoding()
            .deal_cycle(|_| Some(DealCycle::SINGLE))
            .random_outcome(|game, board, rng| Some(game.outcome(&board.random_end(rng))))
    }
}

impl Game for TicTacToe {
    type State = Board;
    type View<'a> = &'a Board;
    type Move = Square;

    fn seats(&self) -> usize {
        2
    }

    #[inline]
    fn start(&self, _deal: u64, _world: &mut Rng) -> Board {
        Board::default()
    }

    #[inline]
    fn turn(&self, board: &Board) -> Option<Seat> {
        (!board.is_over()).then_some(board.mover())
    }

    #[inline]
    fn view<'a>(&'a self, board: &'a Board, _seat: Seat) -> &'a Board {
        board
    }

    fn legal_moves(&self, board: &Board, moves: &mut Vec<Square>) {
        if !board.is_over() {
            moves.extend(board.free());
        }
    }

    #[inline]
    fn is_legal(&self, board: &Board, cell: Square) -> bool {
        !board.is_over() && board.free().contains(cell)
    }

    #[inline]
    fn random_move(&self, board: &Board, rng: &mut Rng) -> Square {
        board.random_cell(rng)
    }

    #[inline]
    fn play(&self, board: &mut Board, cell: Square, _world: &mut Rng) {
        *board = board.after(cell);
    }

    #[inline]
    fn outcome(&self, board: &Board) -> Outcome {
        Outcome::duel(board.winner().map(Side::of), board.steps())
    }

    fn move_code(&self, cell: Square) -> u64 {
        cell.into()
    }

    fn move_json(&self, cell: Square) -> Json {
        json!([cell % 3, cell / 3])
    }

    #[inline]
    fn read_move(&self, _board: &Board, json: &Json) -> Option<Square> {
        let (x, y) = position::pair(json)?;
        ((0..3).contains(&x) && (0..3).contains(&y)).then(|| (3 * y + x) as Square)
    }

    fn view_json(&self, board: &Board) -> Json {
        let cells = board.to_string();
        json!({ "board": [cells[..3], cells[3..6], cells[6..]], "to_move": MARKS[board.mover()] })
    }
}

impl Drawable for TicTacToe {
    const CONTROLS: Controls = Controls::Cursor;

    const LEGEND: Legend =
        Legend { seats: &[(TILES[0], "first"), (TILES[1], "second")], ..Legend::NONE };

    fn frame(&self, board: &Board, _viewer: Option<Seat>) -> Frame {
        let tile = |cell| match board.owner(cell) {
            Some(seat) => TILES[seat],
            None => Tile::new('.', Shape::Square, Ink::Grey),
        };
        let caption = match board.winner() {
            Some(seat) => format!("{} wins", MARKS[seat]),
            None if board.is_over() => "Draw".to_owned(),
            None => format!("{} to move", MARKS[board.mover()]),
        };
        Frame { caption, picture: Picture::Grid { width: 3, tiles: (0..9).map(tile).collect() } }
    }

    fn place_of_move(&self, _board: &Board, square: Square) -> Option<usize> {
        Some(square.into())
    }

    fn read_gesture(&self, board: &Board, gesture: Gesture) -> Result<Square, InputError> {
        match gesture {
            Gesture::Point { x, y } => {
                free_cell(*board, x as i64, y as i64).map_err(arena_core::model::InputError::from)
            }
            _ => Err("name a square by its column and row, from 0 0 to 2 2".to_owned().into()),
        }
    }
}

impl Notation for TicTacToe {
    fn analyze(&self, position: &Position) -> Result<Analysis<Board>, InputError> {
        let board = match position::field(position, "moves") {
            None if position::field(position, "board").is_some() => read_view::read(position)?,
            moves => read_moves(moves)?,
        };
        let result = match board.winner() {
            Some(seat) => ["x", "o"][seat],
            None if board.is_over() => "draw",
            None => "unfinished",
        };

        let legal = board.free().filter(|&cell| self.is_legal(&board, cell));
        let mut answer = Position::new();
        answer.insert("result".to_owned(), result.into());
        answer.insert("legal".to_owned(), legal.map(|cell| self.move_json(cell)).collect());
        Ok(Analysis { answer, state: Ok(board) })
    }
}

fn read_moves(moves: Option<&Json>) -> Result<Board, String> {
    let moves = moves.and_then(Json::as_array).ok_or(
        "`moves` must be a list of [x, y] squares, such as {\"moves\": [[1, 1], [0, 2]]}, or [] for \
         the empty board",
    )?;
    moves.iter().zip(1..).try_fold(Board::default(), |board, (mv, number)| {
        let cell = match position::pair(mv) {
            _ if board.is_over() => Err("the game is already over; remove it".to_owned()),
            Some((x, y)) => free_cell(board, x, y),
            None => Err("write it as [x, y], with whole numbers from 0 to 2".to_owned()),
        };
        cell.map(|cell| board.after(cell)).map_err(|why| format!("`moves`, move {number}: {why}"))
    })
}

fn free_cell(board: Board, x: i64, y: i64) -> Result<Square, String> {
    if !(0..3).contains(&x) || !(0..3).contains(&y) {
        return Err(format!("[{x}, {y}] is off the board; x and y run from 0 to 2"));
    }

    let cell = (3 * y + x) as Square;
    match board.owner(cell) {
        Some(seat) => Err(format!("[{x}, {y}] is taken by {}; choose a free square", MARKS[seat])),
        None => Ok(cell),
    }
}
