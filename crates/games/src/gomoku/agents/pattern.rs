//! `pattern`: the published scorer, which attacks or defends without a search.

use std::sync::Arc;

use arena_core::model::{Agent, AgentType, Context, Fault, Param};

use crate::gomoku::scorer::{self, PatternScores, Scorer};
use crate::gomoku::{Board, Gomoku, Point};

pub(super) fn agent_type() -> AgentType<Gomoku> {
    let help = "Attacks or defends on the point with the best pattern score";
    let literal = Param::flag("literal", "Reads the source to the letter, with its blunders");
    AgentType::prepared("pattern", help, |_, params, _| {
        let literal = params.flag("literal");
        let table = Arc::new(PatternScores::of(params, literal)?);
        Ok(move |game: &Gomoku| Pattern { scorer: Scorer::new(game, table.clone()), literal })
    })
    .params([literal.default(false)])
    .params(scorer::params())
    .resolve(|_, params, _| scorer::resolve(params, params.flag("literal")))
}

struct Pattern {
    scorer: Scorer,
    literal: bool,
}

impl Agent<Gomoku> for Pattern {
    fn choose(&mut self, _: &Gomoku, board: &Board, context: &mut Context) -> Result<Point, Fault> {
        let scorer = &mut self.scorer;
        scorer.sync_with(board);
        let mut points = scorer.candidates();
        if !self.literal {
            scorer.keep_urgent(&mut points);
        }

        let own = board.to_move();
        let enemy = board.to_move().other();
        let top = |colour| points.iter().map(|&point| scorer.score(point, colour)).max();
        // It attacks if its best point scores higher than the enemy's, and otherwise defends.
        let order = if top(own) > top(enemy) { [own, enemy] } else { [enemy, own] };
        let rank = |point: Point| order.map(|colour| scorer.score(point, colour));
        let best = points.iter().map(|&point| rank(point)).max();
        points.retain(|point| Some(rank(*point)) == best);
        Ok(context.rng().pick(&points))
    }
}
