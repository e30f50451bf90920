//! Playing without a terminal: plain frames out, and one move a line in.

use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use arena_core::catalogue::{Actor, Session};
use arena_core::model::{Arrow, Controls, Error, Fault, Gesture};
use arena_core::text::names;
use arena_report::frames::text::{TextOptions, write_frame, write_key};

use super::input::POLL_INTERVAL;
use super::opponent_failed;

/// No move takes more bytes to write.
pub(super) const MAX_LINE_BYTES: usize = 200;

/// How many legal moves `?` lists.
const MAX_LISTED_MOVES: usize = 40;

/// What came of asking for a move.
#[derive(PartialEq, Eq)]
enum Answer {
    Moved,
    /// By `quit`, or by the end of the input.
    Quit,
}

/// Plays one game, or as much of it as stdin has moves for.
pub(crate) fn play_by_lines(
    game: &mut Session,
    title: &str,
    interrupt: &AtomicBool,
) -> Result<(), Error> {
    let lines = spawn_line_reader();
    let out = &mut io::stdout();
    writeln!(out, "{title}")?;
    write_key(&game.legend().key(&[], 0), out)?;
    check_agent(game.deal(interrupt), interrupt)?;

    loop {
        writeln!(out)?;
        write_frame(&game.frame(), &[], TextOptions::plain(game.controls()), out)?;
        match game.actor() {
            None => return Ok(writeln!(out, "{}", game.verdict())?),
            Some(Actor::Agent) => check_agent(game.advance(interrupt), interrupt)?,
            Some(Actor::Person) => {
                if ask_for_move(game, &lines, interrupt)? == Answer::Quit {
                    return Ok(writeln!(out, "The game is left unfinished.")?);
                }
            }
        }
    }
}

/// An agent that was interrupted has not failed.
fn check_agent(result: Result<(), Fault>, interrupt: &AtomicBool) -> Result<(), Error> {
    if interrupt.load(Ordering::Relaxed) {
        return Err(Error::Interrupted);
    }
    result.map_err(|fault| opponent_failed(&fault))
}

/// Asks until a line holds a legal move, and makes that move.
fn ask_for_move(
    game: &mut Session,
    lines: &Receiver<String>,
    interrupt: &AtomicBool,
) -> Result<Answer, Error> {
    let hint = match game.controls() {
        Controls::Arrows => "up, down, left or right",
        Controls::Cursor => "column and row",
        Controls::Typed => "? lists them",
    };
    loop {
        writeln!(io::stdout(), "Your move ({hint}):")?;
        let Some(line) = next_line(lines, interrupt)? else { return Ok(Answer::Quit) };
        let reply = match line.trim_start_matches('\u{feff}').trim() {
            "?" => list_legal_moves(game),
            line if names::fold(line) == "quit" => return Ok(Answer::Quit),
            line => match game.act(parse_gesture(line, game.controls())) {
                Ok(()) => return Ok(Answer::Moved),
                Err(refusal) => refusal.to_string(),
            },
        };
        writeln!(io::stdout(), "{reply}")?;
    }
}

/// `None` at the end of the input.
fn next_line(lines: &Receiver<String>, interrupt: &AtomicBool) -> Result<Option<String>, Error> {
    loop {
        let received = lines.recv_timeout(POLL_INTERVAL);
        if interrupt.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        if received != Err(RecvTimeoutError::Timeout) {
            return Ok(received.ok());
        }
    }
}

/// Stdin's lines, from a thread of their own so that waiting for one can be interrupted. A line
/// that is too long is cut.
fn spawn_line_reader() -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || -> io::Result<()> {
        let mut input = io::stdin().lock();
        loop {
            let mut line = Vec::new();
            input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)?;
            if line.is_empty() {
                return Ok(());
            }
            if line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            if sender.send(String::from_utf8_lossy(&line).into_owned()).is_err() {
                return Ok(());
            }
        }
    });
    lines
}

/// What a line means: a direction or a point if the game is played with those, or else itself.
fn parse_gesture(line: &str, controls: Controls) -> Gesture<'_> {
    let gesture = match controls {
        Controls::Arrows => parse_arrow(line).map(Gesture::Arrow).or_else(|| parse_point(line)),
        Controls::Cursor => parse_point(line),
        Controls::Typed => None,
    };
    gesture.unwrap_or(Gesture::Text(line))
}

fn parse_arrow(line: &str) -> Option<Arrow> {
    match &*names::fold(line) {
        "up" => Some(Arrow::Up),
        "down" => Some(Arrow::Down),
        "left" => Some(Arrow::Left),
        "right" => Some(Arrow::Right),
        _ => None,
    }
}

fn parse_point(line: &str) -> Option<Gesture<'static>> {
    let is_separator = |c: char| c.is_whitespace() || ",[]()".contains(c);
    let words: Vec<_> = line.split(is_separator).filter(|word| !word.is_empty()).collect();
    let [x, y] = words[..] else { return None };
    Some(Gesture::Point { x: x.parse().ok()?, y: y.parse().ok()? })
}

/// The person's legal moves, on one line.
pub(super) fn list_legal_moves(game: &Session) -> String {
    let mut moves = game.legal_moves();
    if moves.len() > MAX_LISTED_MOVES {
        let others = moves.len() - MAX_LISTED_MOVES;
        moves.truncate(MAX_LISTED_MOVES);
        moves.push(format!("and {others} more"));
    }
    format!("legal moves: {}", moves.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_as_people_type_them() {
        for line in ["1 2", "1,2", "[1, 2]", "(1,\t2)"] {
            assert_eq!(parse_gesture(line, Controls::Cursor), Gesture::Point { x: 1, y: 2 });
        }

        for line in ["-1 2", "1 2 3", "h8", "1 99999999999999999999999", ""] {
            assert_eq!(parse_gesture(line, Controls::Cursor), Gesture::Text(line));
        }

        assert_eq!(parse_gesture("LEFT", Controls::Arrows), Gesture::Arrow(Arrow::Left));
        assert_eq!(parse_gesture("3 3", Controls::Typed), Gesture::Text("3 3"));
    }
}
