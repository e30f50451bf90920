//! The manager's side of the Gomocup protocol, for one game.

use std::fmt::Write;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arena_agents::process::{Deadline, Process, Program};
use arena_core::model::{Fault, FaultKind};
use arena_core::text::words::excerpt;

use super::limits::Limits;

/// A point as the protocol gives it, which may be off the board.
pub(super) type Xy = (i64, i64);

/// How long an engine may still take to say `OK` after an `ERROR`, which can be a mere warning.
const AFTER_ERROR: Duration = Duration::from_secs(2);
/// How many different lines before `OK` are remembered.
const MAX_GREETING: usize = 64;

/// How the lines that an engine gets end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LineEnd {
    Lf,
    CrLf,
}

impl LineEnd {
    fn apply(self, lines: &str) -> Vec<u8> {
        lines.replace('\n', if self == Self::Lf { "\n" } else { "\r\n" }).into_bytes()
    }
}

/// A running engine.
pub(super) struct Engine {
    process: Process,
    line_end: LineEnd,
    /// Its answer to `ABOUT`: empty if it gives none.
    about: Vec<String>,
    /// Whether it has answered a setting with an error.
    has_refused_setting: bool,
    /// How many stones it knows of.
    stones: usize,
    /// The time that its moves have taken.
    spent: Duration,
}

impl Engine {
    /// Starts an engine on an empty board. `rule` is the protocol's number.
    pub fn start(
        program: &Program,
        line_end: LineEnd,
        size: usize,
        rule: u8,
        limits: &Limits,
        cancel: &AtomicBool,
    ) -> Result<Self, Fault> {
        let process = program.spawn()?;
        let mut engine = Self {
            process,
            line_end,
            about: Vec::new(),
            has_refused_setting: false,
            stones: 0,
            spent: Duration::ZERO,
        };
        let deadline = Deadline::new("start_timeout", program.start_timeout, cancel);
        let settings = format!("INFO rule {rule}\n{}", limits.settings());
        let ready = engine
            .greet(size, deadline)
            .and_then(|()| engine.send(&settings, &deadline))
            .and_then(|()| engine.synchronise(&deadline));

        match ready {
            Ok(()) => Ok(engine),
            Err(fault) => Err(engine.process.fail("as it started, the engine", &fault)),
        }
    }

    /// The engine's move after `moves`, which are all the stones in the order played.
    pub fn choose(
        &mut self,
        moves: &[Xy],
        limits: &Limits,
        cancel: &AtomicBool,
    ) -> Result<Xy, Fault> {
        if self.stones > 0 {
            self.synchronise(&limits.deadline(self.spent, cancel))?;
        }
        let deadline = limits.deadline(self.spent, cancel);
        let lines = limits.time_left(self.spent) + &request(moves, self.stones);
        self.send(&lines, &deadline)?;

        // Unless it is known to accept `time_left`, an error may be about that, and a move may
        // follow.
        let errors_are_final = !self.about.is_empty() && !self.has_refused_setting;

        let mut complaint = None;
        loop {
            let line = match self.process.receive(&deadline) {
                Ok(line) => line,
                Err(fault) if fault.kind() == FaultKind::Timeout => {
                    return Err(complaint.unwrap_or(fault));
                }
                Err(fault) => return Err(fault),
            };
            if self.about.contains(&line) {
                continue;
            }
            match Reply::read(&line) {
                Reply::Remark => {}
                Reply::Move(point) => {
                    self.spent += deadline.elapsed();
                    self.stones = moves.len() + 1;
                    return Ok(point);
                }
                Reply::Suggestion((x, y)) => {
                    self.send(&format!("PLAY {x},{y}\n"), &deadline)?;
                }
                Reply::Error if !errors_are_final => complaint = Some(unexpected(&line, "a move")),
                _ => return Err(unexpected(&line, "a move")),
            }
        }
    }

    /// Kills the engine after `fault`, and adds its stderr to the message.
    pub fn fail(self, fault: &Fault) -> Fault {
        self.process.fail("the engine", fault)
    }

    /// Ends the engine in good order.
    pub fn end(mut self) {
        self.process.notify(&self.line_end.apply("END\n"));
    }

    fn send(&mut self, lines: &str, deadline: &Deadline) -> Result<(), Fault> {
        self.process.send(&self.line_end.apply(lines), deadline)
    }

    /// Starts the game and learns the answer to `ABOUT`. Engines may ignore that command, and may
    /// print a banner unasked, so it is sent twice: the answer is what comes twice before `OK`.
    fn greet(&mut self, size: usize, deadline: Deadline) -> Result<(), Fault> {
        self.send(&format!("ABOUT\nABOUT\nSTART {size}\n"), &deadline)?;
        let mut seen = Vec::new();
        let mut refusal = None;
        loop {
            let until = if refusal.is_some() { deadline.within(AFTER_ERROR) } else { deadline };
            let line =
                self.process.receive(&until).map_err(|fault| refusal.take().unwrap_or(fault))?;
            let reply = Reply::read(&line);
            match reply {
                Reply::Ok => return Ok(()),
                Reply::Remark => continue,
                _ => {}
            }

            if seen.contains(&line) {
                if !self.about.contains(&line) {
                    refusal = None;
                    self.about.push(line);
                }
                continue;
            }
            if reply == Reply::Error {
                refusal = Some(unexpected(&line, &format!("`OK` to `START {size}`")));
            }
            if seen.len() < MAX_GREETING {
                seen.push(line);
            }
        }
    }

    /// Repeats `ABOUT` until it is answered. Some engines drop all commands for an instant after
    /// they print a move.
    fn synchronise(&mut self, deadline: &Deadline) -> Result<(), Fault> {
        let mut wait = Duration::from_millis(5);
        while !self.about.is_empty() {
            self.send("ABOUT\n", deadline)?;
            let soon = deadline.within(wait);
            loop {
                match self.process.receive(&soon) {
                    Ok(line) if self.about.contains(&line) => return Ok(()),
                    Ok(line) => self.has_refused_setting |= Reply::read(&line) == Reply::Error,
                    Err(fault) if fault.kind() != FaultKind::Timeout => return Err(fault),
                    Err(fault) if deadline.has_passed() => return Err(fault),
                    Err(_) => break,
                }
            }
            wait = (wait * 2).min(Duration::from_millis(200));
        }

        Ok(())
    }
}

fn unexpected(line: &str, expected: &str) -> Fault {
    Fault::new(FaultKind::Crash, format!("wrote {} in place of {expected}", excerpt(line)))
}

/// Asks for a move, of an engine that knows of the first `known` stones.
fn request(moves: &[Xy], known: usize) -> String {
    match &moves[known..] {
        [] => "BEGIN\n".to_owned(),
        [(x, y)] => format!("TURN {x},{y}\n"),
        _ => {
            // In the order played: some engines tell the colours from that alone.
            let mut board = "BOARD\n".to_owned();
            for (index, (x, y)) in moves.iter().enumerate() {
                let owner = 1 + (moves.len() - index) % 2;
                let _ = writeln!(board, "{x},{y},{owner}");
            }
            board + "DONE\n"
        }
    }
}

/// A line from an engine.
#[derive(Debug, PartialEq)]
enum Reply {
    Ok,
    Move(Xy),
    Suggestion(Xy),
    Remark,
    Error,
    Other,
}

impl Reply {
    fn read(line: &str) -> Self {
        let word_length = line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len());
        let (word, rest) = line.split_at(word_length);
        let point = rest
            .split_once(',')
            .and_then(|(x, y)| Some((x.trim().parse().ok()?, y.trim().parse().ok()?)));

        match (word.to_ascii_uppercase().as_str(), point) {
            ("", Some(point)) => Self::Move(point),
            ("SUGGEST", Some(point)) => Self::Suggestion(point),
            ("OK", _) => Self::Ok,
            ("MESSAGE" | "DEBUG", _) => Self::Remark,
            ("ERROR" | "UNKNOWN", _) => Self::Error,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use arena_core::model::Rng;

    use super::*;

    #[test]
    fn a_request_fits_what_the_engine_knows() {
        let moves = [(7, 7), (8, 7), (6, 5)];
        assert_eq!(request(&[], 0), "BEGIN\n");
        assert_eq!(request(&moves, 2), "TURN 6,5\n");
        assert_eq!(request(&moves, 0), "BOARD\n7,7,2\n8,7,1\n6,5,2\nDONE\n");
        assert_eq!(request(&moves[..2], 0), "BOARD\n7,7,1\n8,7,2\nDONE\n");
    }

    #[test]
    fn replies_are_read_in_any_case_and_spacing() {
        assert_eq!(Reply::read("10 , 3"), Reply::Move((10, 3)));
        assert_eq!(Reply::read("-1,-1"), Reply::Move((-1, -1)));
        assert_eq!(Reply::read("suggest 1,2"), Reply::Suggestion((1, 2)));
        assert_eq!(Reply::read("MESSAGE 1,2"), Reply::Remark);
        assert_eq!(Reply::read("Error: no"), Reply::Error);
        assert_eq!(Reply::read("1,2,3"), Reply::Other);
    }

    #[test]
    fn only_two_numbers_make_a_move() {
        let mut rng = Rng::from_seed(3);
        let pieces = ["7", "12", ",", " ", "-", "é", "\0", "OK", "99999999999999999999"];
        for _ in 0..5000 {
            let line: String = (0..rng.below(6)).map(|_| rng.pick(&pieces)).collect();
            if let Reply::Move((x, y)) = Reply::read(&line) {
                assert_eq!(line.replace(' ', ""), format!("{x},{y}"));
            }
        }
    }
}
