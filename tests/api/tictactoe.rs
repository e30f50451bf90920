use arena::games::tictactoe::{Board, Cells, Square, TicTacToe};
use arena::model::{Agent, AgentType, Context, Fault, Seat};
use arena::search::{Algorithm, Ties, Tree, Turn, mcts};

/// The whole game, as this seat values it.
struct Exact(Seat);

impl Tree for Exact {
    type Node = Board;
    type Move = Square;
    type Moves = Cells;
    type Value = i32;

    fn turn(&self, board: &Board) -> Turn {
        match board.mover() {
            _ if board.is_over() => Turn::Leaf,
            seat if seat == self.0 => Turn::Max,
            _ => Turn::Min,
        }
    }

    fn moves(&mut self, board: &Board) -> Cells {
        board.free()
    }

    fn enter(&mut self, board: &Board, square: Square) -> Board {
        board.after(square)
    }

    fn value(&mut self, board: &Board) -> i32 {
        board.worth(self.0)
    }
}

struct Searcher;

impl Agent<TicTacToe> for Searcher {
    fn choose(&mut self, _: &TicTacToe, board: &Board, at: &mut Context) -> Result<Square, Fault> {
        Ok(Algorithm::AlphaBeta.search(&mut Exact(board.mover()), board, Ties::Random, at)?.mv)
    }
}

#[test]
fn an_own_alpha_beta_never_loses() {
    let agent = AgentType::new("own", "", |_, _| Searcher);
    let spec = "runs = 100\nagents = ['own']\nopponents = ['random', 'perfect']";
    assert_eq!(crate::figures(agent, spec, "loss_rate"), [0.0, 0.0]);
}

#[test]
fn an_own_monte_carlo_search_beats_random() {
    let make = |_: &TicTacToe, params: &_| mcts::Mcts::new(params, mcts::play_out::<TicTacToe>);
    let agent = AgentType::new("own", "", make).params(mcts::params(300, 1.0));
    let spec = "runs = 100\nagents = ['own']\nopponents = ['random']";
    assert!(crate::figures(agent.counters(mcts::COUNTERS), spec, "win_rate")[0] > 0.8);
}
