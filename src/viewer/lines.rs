//! Playing without a terminal: plain frames out, and one move a line in.

use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use arena_core::catalogue::{Actor, Session};
use arena_core::model::{Arrow, Controls, Error, Gesture};
use arena_core::text::names;
use arena_report::replay::text as export;

use super::opponent_failed;
use super::screen::POLL;

/// No move takes more bytes to write.
pub(super) const MAX_LINE: usize = 200;

/// How many legal moves `?` lists.
const MAX_CHOICES: usize = 40;

/// Plays one game, or as much of it as stdin has moves for.
pub(crate) fn play_by_lines(
    game: &mut Session,
    title: &str,
    interrupt: &AtomicBool,
) -> Result<(), Error> {
    let check = |result: Result<(), _>| {
        if interrupt.load(Ordering::Relaxed) {
            Err(Error::Interrupted)
        } else {
            result.map_err(|fault| opponent_failed(&fault))
        }
    };
    let lines = read_lines();
    let out = &mut io::stdout();
    writeln!(out, "{title}")?;
    export::key(&game.legend().key(&[]), out)?;
    check(game.deal(interrupt))?;

    loop {
        writeln!(out)?;
        export::frame(&game.frame(), game.controls(), out)?;
        match game.actor() {
            None => return Ok(writeln!(out, "{}", game.verdict())?),
            Some(Actor::Agent) => check(game.advance(interrupt))?,
            Some(Actor::Person) if take_move(game, &lines, interrupt)? => {}
            Some(Actor::Person) => return Ok(writeln!(out, "The game is left unfinished.")?),
        }
    }
}

/// Asks until a line holds a legal move. Returns false at `quit` or the end of the input.
fn take_move(
    game: &mut Session,
    lines: &Receiver<String>,
    interrupt: &AtomicBool,
) -> Result<bool, Error> {
    let form = match game.controls() {
        Controls::Arrows => "up, down, left or right",
        Controls::Cursor => "column and row",
        _ => "? lists them",
    };
    loop {
        writeln!(io::stdout(), "Your move ({form}):")?;
        let line = loop {
            match lines.recv_timeout(POLL) {
                _ if interrupt.load(Ordering::Relaxed) => return Err(Error::Interrupted),
                Ok(line) => break line,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(false),
            }
        };

        let answer = match line.trim_start_matches('\u{feff}').trim() {
            "?" => choices(game),
            line if names::fold(line) == "quit" => return Ok(false),
            line => match game.act(gesture(line, game.controls())) {
                Ok(()) => return Ok(true),
                Err(why) => why,
            }
            .to_string(),
        };
        writeln!(io::stdout(), "{answer}")?;
    }
}

/// Stdin's lines, from a thread of their own so that waiting for one can be interrupted.
fn read_lines() -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || -> io::Result<()> {
        let mut input = io::stdin().lock();
        loop {
            let mut line = Vec::new();
            if input.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            if line.len() == MAX_LINE && !line.ends_with(b"\n") {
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
fn gesture(line: &str, controls: Controls) -> Gesture<'_> {
    let words = line.split(|c: char| c.is_whitespace() || ",[]()".contains(c));
    let numbers: Result<Vec<_>, _> =
        words.filter(|word| !word.is_empty()).map(str::parse).collect();
    match (controls, &*names::fold(line), numbers.as_deref()) {
        (Controls::Arrows, "up", _) => Gesture::Arrow(Arrow::Up),
        (Controls::Arrows, "down", _) => Gesture::Arrow(Arrow::Down),
        (Controls::Arrows, "left", _) => Gesture::Arrow(Arrow::Left),
        (Controls::Arrows, "right", _) => Gesture::Arrow(Arrow::Right),
        (Controls::Arrows | Controls::Cursor, _, Ok(&[x, y])) => Gesture::Point { x, y },
        _ => Gesture::Text(line),
    }
}

/// The person's legal moves, on one line.
pub(super) fn choices(game: &Session) -> String {
    let mut moves = game.legal_moves();
    if moves.len() > MAX_CHOICES {
        let others = moves.split_off(MAX_CHOICES).len();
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
            assert_eq!(gesture(line, Controls::Cursor), Gesture::Point { x: 1, y: 2 });
        }

        for line in ["-1 2", "1 2 3", "h8", "1 99999999999999999999999", ""] {
            assert_eq!(gesture(line, Controls::Cursor), Gesture::Text(line));
        }

        assert_eq!(gesture("LEFT", Controls::Arrows), Gesture::Arrow(Arrow::Left));
        assert_eq!(gesture("3 3", Controls::Typed), Gesture::Text("3 3"));
    }
}
