//! Gomoku: five in a row, under the freestyle, standard and renju rules.
//!
//! Seat 0 is black. Every free point is legal: in renju, black may play a forbidden point, and
//! loses by it. A game starts from a few random stones, or from a line of an openings file.

mod agents;
mod drawing;
mod encoding;
mod engine;
mod learning;
mod notation;
mod openings;
mod rules;
mod scorer;
mod terms;
#[cfg(test)]
mod tests;
mod training;

use arena_core::model::{
    Defined, Definition, Game, Json, Outcome, Param, Params, Problem, Rng, Scoring, Seat, Side,
    position,
};
use arena_core::text::names;
use openings::Openings;
pub use openings::balanced;
pub use rules::{Board, Colour, MAX_SIZE, MIN_SIZE, Point, Rule};
use rules::{MAX_POINTS, playout};
pub use training::settings as training_settings;

/// The rules on one board, with the way in which its games open.
pub struct Gomoku {
    empty: Board,
    openings: Openings,
}

impl Defined for Gomoku {
    fn definition() -> Definition<Self> {
        let summary = "Five in a row, under the freestyle, standard or renju rule";
        Definition::new("gomoku", summary, Scoring::for_points(["first", "second"]), Self::new)
            .setup(board_params())
            .setup(openings::params())
            .resolve(openings::resolve)
            .agents(agents::all())
            .with_drawing()
            .with_notation()
            .with_encoding()
            .with_terms()
            .deal_cycle(|game| game.openings.deal_cycle(game.size()))
            .random_outcome(Self::random_outcome)
    }
}

fn board_params() -> [Param; 2] {
    [
        Param::int("size", MIN_SIZE as i64..=MAX_SIZE as i64, "Points along a side").default(15),
        Param::choice("rule", Rule::NAMES, "What counts as a win").default("freestyle"),
    ]
}

impl Gomoku {
    fn new(setup: &Params) -> Result<Self, Problem> {
        let size = setup.int("size") as usize;
        let rule_name = setup.text("rule");
        let Some(rule) = Rule::ALL.into_iter().find(|rule| rule.name() == rule_name) else {
            return Err(Problem::new("rule", names::advice(rule_name, Rule::NAMES)));
        };
        Ok(Self { empty: Board::new(size, rule), openings: Openings::new(size, rule, setup)? })
    }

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

    /// A point's number in saved games, pictures and observations.
    #[inline]
    fn row_major_index(&self, point: Point) -> usize {
        point.y() * self.size() + point.x()
    }

    #[inline]
    fn random_outcome(&self, board: &Board, rng: &mut Rng) -> Option<Outcome> {
        if board.rule() != Rule::Freestyle
            || board.first_colour() != Colour::Black
            || board.is_over()
        {
            return None;
        }
        let (winner, stones) = playout::ending(board, rng);
        Some(outcome(winner, stones))
    }
}

#[inline]
fn outcome(winner: Option<Colour>, stones: usize) -> Outcome {
    Outcome::duel(winner.map(|colour| Side::of(colour as Seat)), stones as u32)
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
        self.openings.start(&self.empty, deal, world)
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
        self.row_major_index(point) as u64
    }

    fn move_json(&self, point: Point) -> Json {
        notation::moves::point_json(point)
    }

    #[inline]
    fn read_move(&self, _board: &Board, json: &Json) -> Option<Point> {
        let (x, y) = position::pair(json)?;
        Point::on_board(x, y, self.size())
    }

    fn view_json(&self, board: &Board) -> Json {
        notation::position::write(board)
    }
}
