//! Playing a game on the screen: steering, pointing or typing, as the game asks.

use std::convert::Infallible;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use arena_core::catalogue::{Actor, Session};
use arena_core::model::{Arrow, Controls, Error, Fault, Gesture, Picture};
use arena_report::frames::text::{Cursor, TextOptions, write_frame};
use crossterm::event::KeyCode;

use super::input::{Input, Inputs, Letters, arrow};
use super::layout::Content;
use super::screen::Screen;
use super::speed::Speed;
use super::steering::Steering;
use super::{Exit, lines, opponent_failed};

/// The least time that an agent's turn is shown for, so that each move can be followed.
const MIN_TURN_TIME: Duration = Duration::from_millis(400);

/// Plays games until the person quits, then prints the last position. A steered game moves
/// `speed` times a second, or with 0 once for each key.
pub(crate) fn play(
    game: &mut Session,
    title: &str,
    speed: f64,
    interrupt: &'static AtomicBool,
) -> Result<(), Error> {
    let controls = game.controls();
    let letters = if controls == Controls::Typed { Letters::Text } else { Letters::Commands };
    let screen = Screen::open(TextOptions::plain(controls))?;
    let inputs = Inputs::start(letters, interrupt);
    let cursor = GridSize::of(game).filter(|_| controls == Controls::Cursor).map(GridSize::centre);
    let speed = (speed > 0.0).then_some(Speed(speed));

    let Err(exit) = PlayScreen { inputs, screen, game, title, cursor, speed }.run();
    exit.into_result()?;
    Ok(write_frame(&game.frame(), &[], TextOptions::plain(controls), &mut io::stdout())?)
}

struct PlayScreen<'a> {
    inputs: Inputs,
    screen: Screen,
    game: &'a mut Session,
    title: &'a str,
    cursor: Option<Cursor>,
    /// `None` if a steered game moves once for each key.
    speed: Option<Speed>,
}

impl PlayScreen<'_> {
    fn run(mut self) -> Result<Infallible, Exit> {
        loop {
            let dealt = self.game.deal(self.inputs.exiting());
            self.check_agent(dealt)?;
            while let Some(actor) = self.game.actor() {
                match (actor, self.game.controls()) {
                    (Actor::Agent, _) => self.let_agent_move()?,
                    (Actor::Person, Controls::Arrows) => self.steer()?,
                    (Actor::Person, Controls::Cursor) => self.point()?,
                    (Actor::Person, Controls::Typed) => self.type_move()?,
                }
            }
            self.wait_for_new_game()?;
        }
    }

    /// The key is not Enter, which a person may still be pressing as the game ends.
    fn wait_for_new_game(&self) -> Result<(), Exit> {
        loop {
            if let KeyCode::Char('n' | 'N') = self.read_key(self.game.verdict(), "n new game")? {
                return Ok(());
            }
        }
    }

    fn show(&self, status: &str, help: &str) -> io::Result<()> {
        let quit_key = if self.game.controls() == Controls::Typed { "Esc" } else { "q" };
        self.screen.show(&Content {
            title: self.title,
            frame: &self.game.frame(),
            cursor: self.cursor.filter(|_| self.game.actor() == Some(Actor::Person)),
            marks: &[],
            legend: &self.game.legend().key(&[], 0),
            status,
            help: &format!("{quit_key} quit  {help}"),
        })
    }

    /// Shows the game until a key is pressed.
    fn read_key(&self, status: &str, help: &str) -> Result<KeyCode, Exit> {
        loop {
            self.show(status, help)?;
            if let Input::Key(key) = self.inputs.wait(None)? {
                return Ok(key);
            }
        }
    }

    /// Exits if an agent failed. One that was cancelled because the person quits has not.
    fn check_agent(&self, result: Result<(), Fault>) -> Result<(), Exit> {
        // The reason for the flag is among the inputs.
        while self.inputs.exiting().load(Ordering::SeqCst) {
            self.inputs.wait(None)?;
        }
        result.map_err(|fault| Exit::Error(opponent_failed(&fault)))
    }

    fn let_agent_move(&mut self) -> Result<(), Exit> {
        let earliest_end = Instant::now() + MIN_TURN_TIME;
        self.show("Thinking...", "")?;
        let moved = self.game.advance(self.inputs.exiting());
        self.check_agent(moved)?;
        self.inputs.sleep_until(earliest_end)
    }

    fn point(&mut self) -> Result<(), Exit> {
        let grid = GridSize::of(self.game).unwrap_or(GridSize { columns: 1, rows: 1 });
        let mut refusal = None;
        loop {
            let mut cursor = self.cursor.unwrap_or_default();
            let Cursor { x, y } = cursor;
            let status = refusal.take().unwrap_or_else(|| format!("Your move: {x},{y}"));
            let key = self.read_key(&status, "arrows move  Enter or space plays")?;
            if let Some(direction) = arrow(key) {
                grid.move_cursor(&mut cursor, direction);
            }
            self.cursor = Some(cursor);

            if matches!(key, KeyCode::Enter | KeyCode::Char(' ')) {
                match self.game.act(Gesture::Point { x, y }) {
                    Ok(()) => return Ok(()),
                    Err(error) => refusal = Some(error.to_string()),
                }
            }
        }
    }

    fn type_move(&mut self) -> Result<(), Exit> {
        let mut typed = String::new();
        let mut help = "type a move, then Enter  ? lists the legal moves".to_owned();
        loop {
            match self.read_key(&format!("Your move: {typed}_"), &help)? {
                KeyCode::Char('?') => help = lines::list_legal_moves(self.game),
                KeyCode::Char(letter) if typed.len() < lines::MAX_LINE_BYTES => typed.push(letter),
                KeyCode::Backspace => {
                    typed.pop();
                }
                KeyCode::Enter => {
                    let Err(error) = self.game.act(Gesture::Text(&typed)) else { return Ok(()) };
                    help = error.to_string();
                    typed.clear();
                }
                _ => {}
            }
        }
    }

    /// Steers for as long as it is the person's turn. The game stands still until an arrow is
    /// pressed, and again when no move follows from the heading.
    fn steer(&mut self) -> Result<(), Exit> {
        let help = if self.speed.is_some() {
            "arrows steer  space pause  + - speed"
        } else {
            "arrows steer"
        };
        let mut steering = Steering::default();
        // When the next step is due, while the game runs.
        let mut next_step: Option<Instant> = None;
        let mut refusal = None;
        while self.game.actor() == Some(Actor::Person) {
            let is_running = next_step.is_some();
            let status = refusal.take().unwrap_or_else(|| match self.speed {
                Some(speed) if is_running => speed.to_string(),
                _ => "Press an arrow key to move".to_owned(),
            });
            self.show(&status, help)?;

            let mut should_step = false;
            match self.inputs.wait(next_step)? {
                Input::Key(KeyCode::Char(' ')) if is_running => next_step = None,
                Input::Key(KeyCode::Char(' ')) => should_step = steering.has_heading(),
                Input::Key(KeyCode::Char('+' | '=')) => self.speed = self.speed.map(Speed::faster),
                Input::Key(KeyCode::Char('-')) => self.speed = self.speed.map(Speed::slower),
                Input::Key(key) => {
                    if let Some(direction) = arrow(key) {
                        steering.queue_turn(direction);
                        should_step = !is_running;
                    }
                }
                Input::Timeout => should_step = true,
                Input::Resize => {}
            }

            if should_step {
                match steering.step(self.game, is_running) {
                    Ok(()) => next_step = self.speed.map(|speed| speed.deadline_after(1)),
                    Err(error) => {
                        refusal = Some(error.to_string());
                        next_step = None;
                    }
                }
            }
        }

        Ok(())
    }
}

#[derive(Clone, Copy)]
struct GridSize {
    columns: usize,
    rows: usize,
}

impl GridSize {
    /// `None` if the game's picture is no grid.
    fn of(game: &Session) -> Option<Self> {
        let Picture::Grid { width, tiles } = game.frame().picture else { return None };
        Some(Self { columns: width, rows: tiles.len().checked_div(width)? })
    }

    fn centre(self) -> Cursor {
        Cursor { x: self.columns / 2, y: self.rows / 2 }
    }

    /// The cursor stops at the edges.
    fn move_cursor(self, cursor: &mut Cursor, direction: Arrow) {
        match direction {
            Arrow::Up => cursor.y = cursor.y.saturating_sub(1),
            Arrow::Down => cursor.y = (cursor.y + 1).min(self.rows - 1),
            Arrow::Left => cursor.x = cursor.x.saturating_sub(1),
            Arrow::Right => cursor.x = (cursor.x + 1).min(self.columns - 1),
        }
    }
}
