use arena::games::gomoku::{Board, Colour, Gomoku, Point, Rule};
use arena::model::{Agent, AgentType, Context, Fault};

/// Extends the longest row, its own before an equal one of the other side's.
struct Longest;

impl Agent<Gomoku> for Longest {
    fn choose(&mut self, _: &Gomoku, board: &Board, _: &mut Context) -> Result<Point, Fault> {
        let own = board.to_move();
        let longest = |point, colour| board.rows(point, colour).into_iter().max().unwrap();
        let worth = |&point: &Point| {
            let row = (2 * longest(point, own) + 1).max(2 * longest(point, own.other()));
            (!board.is_forbidden(point), board.makes_five(point, own), row)
        };
        Ok(board.free_points().iter().copied().max_by_key(worth).unwrap())
    }
}

#[test]
fn an_own_agent_beats_random_under_every_rule() {
    let agent = AgentType::new("own", "", |_, _| Longest);
    let spec = "runs = 40\nsetup.rule = ['freestyle', 'standard', 'renju']\n\
                agents = ['own']\nopponents = ['random']";
    assert!(crate::figures(agent, spec, "win_rate").iter().all(|&rate| rate > 0.9));
}

#[test]
fn a_board_tells_its_stones() {
    let moves = [(4, 4), (0, 0), (5, 4), (0, 1), (3, 3)].map(|(x, y)| Point::new(x, y));
    let board = Board::from_moves(9, Rule::Freestyle, &moves).unwrap();

    let stones = [(5, 4), (0, 1), (1, 1), (21, 21)].map(|(x, y)| board.stone(Point::new(x, y)));
    assert_eq!(stones, [Some(Colour::Black), Some(Colour::White), None, None]);
    assert_eq!(board.rows(Point::new(5, 5), Colour::Black), [1, 2, 3, 1]);
}
