//! A game in Smart Game Format.

use std::io::Write;

use arena_core::model::{Error, FaultKind, Side, Team};
use arena_lab::playback::ReplayedGame;

pub fn write(game: &ReplayedGame, out: &mut dyn Write) -> Result<(), Error> {
    let cell = &game.plan.cells[game.cell];
    let agent = &*cell.agent.label;
    let opponent = cell.opponent.as_ref().map_or(agent, |opponent| &opponent.label);
    let agent_side = cell.seating().lineup(game.run).side();
    let names = if agent_side == Side::First { [agent, opponent] } else { [opponent, agent] };

    let Some(mut text) = game.playback.sgf(names) else {
        let name = &game.plan.game;
        return Err(Error::Usage(format!("{name} has no SGF form; use --format json or text")));
    };
    // After a forfeit the position shows no winner, so the game has written no result.
    if let Some(forfeit) = game.record.forfeit {
        let winner = if forfeit.team == Team::Opponent { agent_side } else { agent_side.other() };
        let colour = if winner == Side::First { 'B' } else { 'W' };
        let cause = if forfeit.kind == FaultKind::Timeout { 'T' } else { 'F' };
        text = text.replacen("(;", &format!("(;RE[{colour}+{cause}]"), 1);
    }
    Ok(writeln!(out, "{}", text.trim_end())?)
}
