//! Gomoku: five in a row, under the freestyle, standard and renju rules.
//!
//! Seat 0 is black. Every free point is legal: in renju, black may play a forbidden point, and
//! loses by it. A game starts from a few random stones, or from a line of an openings file.

mod agents;
pub mod balanced;
mod board;
mod encoding;
mod engine;
mod notation;
mod openings;
mod playout;
mod point;
mod position;
mod records;
mod renju;
mod scorer;
mod show;
mod stones;
#[cfg(test)]
mod tests;
mod training;

use arena_core::model::{
    Analysis, Controls, DealCycle, Defined, Definition, Drawable, Frame, Game, Gesture, InputError,
    Json, Legend, Notation, Outcome, Param, Params, Position, Problem, Rng, Scoring, Seat, Side,
    Value,
};
use arena_core::text::names;
use board::Status;
pub use board::{Board, Rule};

use point::MAX_POINTS;
pub use point::{MAX_SIZE, Point};
use serde_json::json;
pub use stones::Colour;
pub use training::Training;

/// The shortest side of a board.
pub const MIN_SIZE: usize = 5;
/// The side of the central square in which random openings lie.
const OPENING_SIDE: usize = 7;

/// The rules on one board, with the way in which its games open.
pub struct Gomoku {
    empty: Board,
    openings: Openings,
}

enum Openings {
    Random { stones: usize },
    Listed(Vec<Vec<Point>>),
}

impl Gomoku {
    /// Games that start from an empty board, with a side from [`MIN_SIZE`] to [`MAX_SIZE`].
    pub fn plain(size: usize, rule: Rule) -> Self {
        Self { empty: Board::new(size, rule), openings: Openings::Random { stones: 0 } }
    }

    /// The number of points along a side.
    pub fn size(&self) -> usize {
        self.empty.size()
    }

    /// What counts as a win.
    pub fn rule(&self) -> Rule {
        self.empty.rule()
    }

    /// Plays random stones near the centre, and starts again if they end the game.
    fn open_at_random(&self, board: &mut Board, stones: usize, world: &mut Rng) {
        let side = self.size().min(OPENING_SIDE);
        let corner = (self.size() / 2).saturating_sub(OPENING_SIDE / 2);
        while board.moves().len() < stones {
            let drawn = world.below((side * side) as u32) as usize;
            let point = Point::new(corner + drawn % side, corner + drawn / side);
            if board.is_free(point) {
                board.play(point);
            }
            if board.is_over() {
                board.clone_from(&self.empty);
            }
        }
    }
}

#[inline]
fn outcome(winner: Option<Colour>, stones: usize) -> Outcome {
    Outcome::duel(winner.map(|colour| Side::of(colour as Seat)), stones as u32)
}

impl Defined for Gomoku {
    fn definition() -> Definition<Self> {
        let summary = "Five in a row, under the freestyle, standard or renju rule";
        Definition::new("gomoku", summary, Scoring::for_points(["first", "second"]), Self::new)
            .setup(Self::setup_params())
            .resolve(openings::resolve)
            .agents(agents::all())
            .with_drawing()
            .with_notation()
            .with_encoding()
            .deal_cycle(Self::deal_cycle)
            .random_outcome(Self::random_outcome)
    }
}

impl Gomoku {
    fn setup_params() -> Vec<Param> {
        let mut params = vec![
            Param::int("size", MIN_SIZE as i64..=MAX_SIZE as i64, "Points along a side")
                .default(15),
            Param::choice("rule", Rule::NAMES, "What counts as a win").default("freestyle"),
            Param::int("opening_stones", 0..=24, "Random stones in the central 7x7 to start from")
                .default(4),
        ];
        params.extend(openings::params());
        params
    }

    fn new(setup: &Params) -> Result<Self, Problem> {
        let size = setup.int("size") as usize;
        let rule = Rule::ALL.into_iter().find(|rule| rule.name() == setup.text("rule"));
        let unknown = || Problem::new("rule", names::advice(setup.text("rule"), Rule::NAMES));
        let rule = rule.ok_or_else(unknown)?;
        let openings = if let Some(file) = setup.attachment("openings") {
            let unreadable = |cause| Problem::new("openings", format!("{}: {cause}", file.name()));
            let reader = openings::Reader::new(size, rule, setup);
            Openings::Listed(reader.read(file.text()).map_err(unreadable)?)
        } else {
            let stones = setup.int("opening_stones") as usize;
            let most = size * size / 2;
            if stones > most {
                let message = format!("a {size}x{size} board takes at most {most} opening stones");
                return Err(Problem::new("opening_stones", message));
            }
            Openings::Random { stones }
        };

        Ok(Self { openings, ..Self::plain(size, rule) })
    }

    fn deal_cycle(&self) -> Option<DealCycle> {
        match &self.openings {
            Openings::Listed(openings) => Some(DealCycle {
                length: openings.len() as u64,
                first_alike: openings::first_alike(openings),
            }),
            Openings::Random { stones } => (*stones == 0).then_some(DealCycle::SINGLE),
        }
    }

    #[inline]
    fn random_outcome(&self, board: &Board, rng: &mut Rng) -> Option<Outcome> {
        (board.rule() == Rule::Freestyle && !board.is_over()).then(|| {
            let (winner, stones) = playout::ending(board, rng);
            outcome(winner, stones)
        })
    }
}

impl Game for Gomoku {
    type State = Board;
    type View<'a> = &'a Board;
    type Move = Point;

    fn seats(&self) -> usize {
        2
    }

    #[inline]
    fn start(&self, deal: u64, world: &mut Rng) -> Board {
        let mut board = self.empty.clone();
        match &self.openings {
            Openings::Random { stones } => self.open_at_random(&mut board, *stones, world),
            Openings::Listed(openings) => {
                // Several openings are a sample, so the cell must not count as exact.
                world.below(openings.len() as u32);
                board.set_up(&openings[(deal % openings.len() as u64) as usize]);
            }
        }

        board
    }

    #[inline]
    fn turn(&self, board: &Board) -> Option<Seat> {
        (!board.is_over()).then(|| board.to_move() as Seat)
    }

    #[inline]
    fn view<'a>(&'a self, board: &'a Board, _seat: Seat) -> &'a Board {
        board
    }

    fn legal_moves(&self, board: &Board, moves: &mut Vec<Point>) {
        moves.extend(Point::all(board.size()).filter(|&point| board.is_free(point)));
    }

    #[inline]
    fn is_legal(&self, board: &Board, point: Point) -> bool {
        board.is_free(point)
    }

    #[inline]
    fn random_move(&self, board: &Board, rng: &mut Rng) -> Point {
        rng.pick(board.free_points())
    }

    #[inline(always)]
    fn play(&self, board: &mut Board, point: Point, _world: &mut Rng) {
        board.play(point);
    }

    #[inline]
    fn outcome(&self, board: &Board) -> Outcome {
        outcome(board.winner(), board.moves().len())
    }

    fn move_code(&self, point: Point) -> u64 {
        (point.y() * self.size() + point.x()) as u64
    }

    fn move_json(&self, point: Point) -> Json {
        json!([point.x(), point.y()])
    }

    #[inline]
    fn read_move(&self, _board: &Board, json: &Json) -> Option<Point> {
        let (x, y) = arena_core::model::position::pair(json)?;
        Point::on_board(x, y, self.size())
    }

    fn view_json(&self, board: &Board) -> Json {
        let glyph = |x, y| match board.stones().at(Point::new(x, y)) {
            Some(Colour::Black) => 'x',
            Some(Colour::White) => 'o',
            None => '.',
        };
        let row = |y| (0..board.size()).map(|x| glyph(x, y)).collect::<String>();

        json!({
            "size": board.size(),
            "rule": board.rule().name(),
            "to_move": board.to_move().name(),
            "moves": Json::from_iter(board.moves().iter().map(|&point| self.move_json(point))),
            "board": Json::from_iter((0..board.size()).map(row)),
            "forbidden": Json::from_iter(board.forbidden().map(|point| self.move_json(point))),
        })
    }
}

impl Drawable for Gomoku {
    const CONTROLS: Controls = Controls::Cursor;

    const LEGEND: Legend = show::LEGEND;

    fn frame(&self, board: &Board, _viewer: Option<Seat>) -> Frame {
        show::frame(board)
    }

    fn place_of_move(&self, board: &Board, point: Point) -> Option<usize> {
        Some(point.y() * board.size() + point.x())
    }

    fn read_gesture(&self, board: &Board, gesture: Gesture) -> Result<Point, InputError> {
        let size = board.size();
        let point = match gesture {
            Gesture::Point { x, y } => Point::on_board(x as i64, y as i64, size),
            Gesture::Text(text) => match notation::read_moves(text, size, 0).as_deref() {
                Ok(&[point]) => Some(point),
                _ => None,
            },
            Gesture::Arrow(_) => None,
        };

        let point = point.ok_or_else(|| format!("give a point as x,y from 0 to {}", size - 1))?;
        if !board.is_free(point) {
            return Err(format!("{point} is taken").into());
        }

        // A person is spared the loss for as long as there is another move.
        if board.is_forbidden(point) && board.forbidden().count() < board.free_points().len() {
            return Err(format!("{point} is forbidden to black").into());
        }

        Ok(point)
    }
}

impl Notation for Gomoku {
    const POSITION_KEYS: &[&str] = &["moves"];

    fn analyze(&self, position: &Position) -> Result<Analysis<Board>, InputError> {
        let board = position::read(self, position)?;
        let unwon = if board.is_over() { "draw" } else { "unfinished" };
        let forbidden = board.forbidden().map(|point| self.move_json(point)).collect();
        let answer = Position::from_iter([
            ("result".to_owned(), board.winner().map_or(unwon, Colour::name).into()),
            ("forbidden".to_owned(), forbidden),
        ]);
        Ok(Analysis { answer, state: Ok(board) })
    }

    fn implied_setup(position: &Position) -> Vec<(&'static str, Value)> {
        position::implied_setup(position)
    }

    fn read_records(file: &[u8]) -> Option<Result<Vec<Position>, InputError>> {
        let text = arena_core::text::input::decode_loosely(file).ok()?;
        Some(position::of_records(&text)?.map_err(InputError::from))
    }

    fn sgf(&self, board: &Board, names: [&str; 2]) -> Option<String> {
        Some(show::sgf(board, names))
    }
}
