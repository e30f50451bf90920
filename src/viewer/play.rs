//! Playing a game on the screen: steering, pointing or typing, as the game asks.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use arena_core::catalogue::{Actor, Session};
use arena_core::model::{Arrow, Controls, Error, Fault, Gesture, Picture};
use arena_report::replay::text as export;
use crossterm::event::KeyCode;

use super::pace::Pace;
use super::screen::{Input, Page, Screen};
use super::{Leave, lines, opponent_failed};

/// The least time that an agent's turn is shown for, so that each move can be followed.
const BEAT: Duration = Duration::from_millis(400);

/// How many turns may be pressed ahead: enough for a U-turn between two steps.
const TURNS_AHEAD: usize = 2;

/// Plays games until the person leaves, then prints the last position. A steered game moves
/// `speed` times a second, or with 0 once for each key.
pub(crate) fn play(
    game: &mut Session,
    title: &str,
    speed: f64,
    interrupt: &'static AtomicBool,
) -> Result<(), Error> {
    let screen = Screen::open(game.controls(), game.controls() == Controls::Typed, interrupt)?;
    let cursor = grid_size(game).map(|(width, height)| (width / 2, height / 2));
    let cursor = cursor.filter(|_| game.controls() == Controls::Cursor);
    let pace = (speed > 0.0).then_some(Pace(speed));
    let Err(leave) = PlayScreen { screen, game, title, cursor, pace }.run();
    leave.into_result()?;
    Ok(export::frame(&game.frame(), game.controls(), &mut io::stdout())?)
}

struct PlayScreen<'a> {
    screen: Screen,
    game: &'a mut Session,
    title: &'a str,
    cursor: Option<(usize, usize)>,
    pace: Option<Pace>,
}

impl PlayScreen<'_> {
    fn run(mut self) -> Result<Infallible, Leave> {
        loop {
            let dealt = self.game.deal(self.screen.leaving());
            self.check(dealt)?;
            while let Some(actor) = self.game.actor() {
                match (actor, self.game.controls()) {
                    (Actor::Agent, _) => self.let_agent_move()?,
                    (Actor::Person, Controls::Arrows) => self.steer()?,
                    (Actor::Person, Controls::Cursor) => self.point()?,
                    (Actor::Person, _) => self.type_move()?,
                }
            }

            // Not Enter, which a person may still be pressing as the game ends.
            while !matches!(self.key(self.game.verdict(), "n new game")?, KeyCode::Char('n' | 'N'))
            {
            }
        }
    }

    fn show(&self, status: &str, keys: &str) -> io::Result<()> {
        let quit = if self.game.controls() == Controls::Typed { "Esc" } else { "q" };
        let frame = &self.game.frame();
        let keys = &format!("{quit} quit  {keys}");
        let cursor = self.cursor.filter(|_| self.game.actor() == Some(Actor::Person));
        let legend = &self.game.legend().key(&[]);
        self.screen.show(&Page { title: self.title, frame, legend, cursor, status, keys })
    }

    /// Shows the game until a key is pressed.
    fn key(&self, status: &str, keys: &str) -> Result<KeyCode, Leave> {
        loop {
            self.show(status, keys)?;
            if let Input::Key(key) = self.screen.wait(None)? {
                return Ok(key);
            }
        }
    }

    /// An agent that was cut short because the person is leaving has not failed.
    fn check(&self, result: Result<(), Fault>) -> Result<(), Leave> {
        while self.screen.leaving().load(Ordering::SeqCst) {
            self.screen.wait(None)?;
        }
        result.map_err(|fault| Leave::Error(opponent_failed(&fault)))
    }

    fn let_agent_move(&mut self) -> Result<(), Leave> {
        let due = Instant::now() + BEAT;
        self.show("Thinking...", "")?;
        let moved = self.game.advance(self.screen.leaving());
        self.check(moved)?;
        self.screen.pause(due)
    }

    fn point(&mut self) -> Result<(), Leave> {
        let (width, height) = grid_size(self.game).unwrap_or((1, 1));
        let mut problem = None;
        loop {
            let (x, y) = self.cursor.unwrap_or_default();
            let status = problem.take().unwrap_or_else(|| format!("Your move: {x},{y}"));
            let key = self.key(&status, "arrows move  Enter or space plays")?;
            self.cursor = Some(match arrow(key) {
                Some(Arrow::Up) => (x, y.saturating_sub(1)),
                Some(Arrow::Down) => (x, (y + 1).min(height - 1)),
                Some(Arrow::Left) => (x.saturating_sub(1), y),
                Some(Arrow::Right) => ((x + 1).min(width - 1), y),
                None => (x, y),
            });

            if matches!(key, KeyCode::Enter | KeyCode::Char(' ')) {
                let Err(why) = self.game.act(Gesture::Point { x, y }) else { return Ok(()) };
                problem = Some(why.to_string());
            }
        }
    }

    fn type_move(&mut self) -> Result<(), Leave> {
        let mut typed = String::new();
        let mut advice = "type a move, then Enter  ? lists the legal moves".to_owned();
        loop {
            match self.key(&format!("Your move: {typed}_"), &advice)? {
                KeyCode::Char('?') => advice = lines::choices(self.game),
                KeyCode::Char(letter) if typed.len() < lines::MAX_LINE => typed.push(letter),
                KeyCode::Backspace => drop(typed.pop()),
                KeyCode::Enter => {
                    let Err(why) = self.game.act(Gesture::Text(&typed)) else { return Ok(()) };
                    advice = why.to_string();
                    typed = String::new();
                }
                _ => {}
            }
        }
    }

    /// Steers for as long as it is the person's turn. The game stands still until an arrow is
    /// pressed, and again when no move follows from the heading.
    fn steer(&mut self) -> Result<(), Leave> {
        let mut course = Course::default();
        let mut due = None;
        let mut problem = None;
        while self.game.actor() == Some(Actor::Person) {
            let status = match (problem.take(), self.pace.filter(|_| due.is_some())) {
                (Some(problem), _) => problem,
                (None, Some(pace)) => pace.to_string(),
                (None, None) => "Press an arrow key to move".to_owned(),
            };
            let clock_keys = if self.pace.is_some() { "  space pause  + - speed" } else { "" };
            self.show(&status, &format!("arrows steer{clock_keys}"))?;

            let input = self.screen.wait(due)?;
            let steps = match input {
                Input::Key(KeyCode::Char(' ')) if due.is_some() => {
                    due = None;
                    false
                }
                Input::Key(KeyCode::Char(' ')) => course.heading.is_some(),
                Input::Key(KeyCode::Char(sign @ ('+' | '=' | '-'))) => {
                    self.pace =
                        self.pace.map(if sign == '-' { Pace::slower } else { Pace::faster });
                    false
                }
                Input::Key(key) => {
                    arrow(key).inspect(|&way| course.turn(way)).is_some() && due.is_none()
                }
                Input::Timeout => true,
                Input::Resize => false,
            };

            if steps {
                problem = course.step(self.game, due.is_some()).err();
                due = self.pace.filter(|_| problem.is_none()).map(|pace| pace.after(1));
            }
        }

        Ok(())
    }
}

/// Where a person is steering.
#[derive(Default)]
struct Course {
    heading: Option<Arrow>,
    turns: VecDeque<Arrow>,
}

impl Course {
    fn turn(&mut self, way: Arrow) {
        if self.turns.len() == TURNS_AHEAD {
            self.turns.pop_back();
        }
        if self.turns.back() != Some(&way) {
            self.turns.push_back(way);
        }
    }

    /// Takes the next turn. While `running`, a turn that is not possible yet is kept for later,
    /// as in an arcade, and a blocked player stops where the rules allow it.
    fn step(&mut self, game: &mut Session, running: bool) -> Result<(), String> {
        let mut problem = String::new();
        while let Some(way) = self.turns.pop_front() {
            match game.act(Gesture::Arrow(way)) {
                Ok(()) => {
                    self.heading = Some(way);
                    return Ok(());
                }
                Err(why) if !running => return Err(why.to_string()),
                Err(why) if self.turns.is_empty() => {
                    problem = why.to_string();
                    self.turns.push_back(way);
                    break;
                }
                Err(_) => {}
            }
        }

        let onward = self
            .heading
            .map_or(Err(problem), |way| game.act(Gesture::Arrow(way)).map_err(String::from));
        let stepped = onward.or_else(|why| game.act(Gesture::Text("stop")).map_err(|_| why));
        stepped.inspect_err(|_| self.turns.clear())
    }
}

fn arrow(key: KeyCode) -> Option<Arrow> {
    match key {
        KeyCode::Up | KeyCode::Char('w' | 'k') => Some(Arrow::Up),
        KeyCode::Down | KeyCode::Char('s' | 'j') => Some(Arrow::Down),
        KeyCode::Left | KeyCode::Char('a' | 'h') => Some(Arrow::Left),
        KeyCode::Right | KeyCode::Char('d' | 'l') => Some(Arrow::Right),
        _ => None,
    }
}

fn grid_size(game: &Session) -> Option<(usize, usize)> {
    match game.frame().picture {
        Picture::Grid { width, tiles } => Some((width, tiles.len().checked_div(width)?)),
        _ => None,
    }
}
