//! Keys and signals, read on threads of their own so that they can cancel an agent's move.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use arena_core::model::{Arrow, Error};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::Exit;

/// How often a thread that waits looks at its flags.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(40);

/// What ended a wait.
pub(super) enum Input {
    Key(KeyCode),
    Resize,
    Timeout,
}

/// What letter keys mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Letters {
    /// They come in lower case, and `q` quits.
    Commands,
    /// They come as typed.
    Text,
}

/// The inputs of a terminal in raw mode. Dropping it ends its threads.
pub(super) struct Inputs {
    receiver: Receiver<Result<Input, Exit>>,
    exiting: Arc<AtomicBool>,
}

impl Inputs {
    /// Starts to read. A raised `interrupt` ends any wait.
    pub fn start(letters: Letters, interrupt: &'static AtomicBool) -> Self {
        let (sender, receiver) = mpsc::channel();
        let exiting = Arc::<AtomicBool>::default();
        let key_reader = Producer { sender, exiting: Arc::clone(&exiting) };
        let signal_watcher = key_reader.clone();
        // Signals have their own thread, as reading a terminal that has hung up may not return.
        thread::spawn(move || signal_watcher.watch(interrupt));
        thread::spawn(move || key_reader.read_keys(letters));
        Self { receiver, exiting }
    }

    /// A flag that is raised on any wish to exit. It cancels an agent's move.
    pub fn exiting(&self) -> &AtomicBool {
        &self.exiting
    }

    /// Waits for an input, at most until `deadline`.
    pub fn wait(&self, deadline: Option<Instant>) -> Result<Input, Exit> {
        let limit = match deadline {
            Some(deadline) => deadline.saturating_duration_since(Instant::now()),
            None => Duration::MAX,
        };
        match self.receiver.recv_timeout(limit) {
            Ok(input) => input,
            Err(RecvTimeoutError::Timeout) => Ok(Input::Timeout),
            Err(RecvTimeoutError::Disconnected) => Err(Exit::Quit),
        }
    }

    /// Ignores keys until `deadline`, apart from those that exit.
    pub fn sleep_until(&self, deadline: Instant) -> Result<(), Exit> {
        while !matches!(self.wait(Some(deadline))?, Input::Timeout) {}
        Ok(())
    }
}

impl Drop for Inputs {
    fn drop(&mut self) {
        self.exiting.store(true, Ordering::SeqCst);
    }
}

/// The sending end of [`Inputs`]. Sends fail only once the viewer has closed.
#[derive(Clone)]
struct Producer {
    sender: Sender<Result<Input, Exit>>,
    exiting: Arc<AtomicBool>,
}

impl Producer {
    fn watch(&self, interrupt: &AtomicBool) {
        while !self.exiting.load(Ordering::SeqCst) {
            if interrupt.load(Ordering::Relaxed) {
                self.exit(Exit::Error(Error::Interrupted));
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn read_keys(&self, letters: Letters) {
        while !self.exiting.load(Ordering::SeqCst) {
            match poll(letters) {
                Ok(Some(input)) => {
                    let _ = self.sender.send(Ok(input));
                }
                Ok(None) => {}
                Err(reason) => self.exit(reason),
            }
        }
    }

    fn exit(&self, reason: Exit) {
        // Sent first, so that whoever sees the flag finds the reason.
        let _ = self.sender.send(Err(reason));
        self.exiting.store(true, Ordering::SeqCst);
    }
}

fn poll(letters: Letters) -> Result<Option<Input>, Exit> {
    if !event::poll(POLL_INTERVAL)? {
        return Ok(None);
    }
    match event::read()? {
        Event::Resize(..) => Ok(Some(Input::Resize)),
        Event::Key(key) if key.kind != KeyEventKind::Release => {
            Ok(translate(key, letters)?.map(Input::Key))
        }
        _ => Ok(None),
    }
}

/// The key that a press stands for, if any.
fn translate(key: KeyEvent, letters: Letters) -> Result<Option<KeyCode>, Exit> {
    match key.code {
        KeyCode::Esc => Err(Exit::Quit),
        KeyCode::Char(letter) if key.modifiers == KeyModifiers::CONTROL => match letter {
            'c' => Err(Exit::Error(Error::Interrupted)),
            'd' => Err(Exit::Quit),
            'h' => Ok(Some(KeyCode::Backspace)),
            'j' => Ok(Some(KeyCode::Enter)),
            _ => Ok(None),
        },
        KeyCode::Char(letter) if letters == Letters::Commands => {
            match letter.to_ascii_lowercase() {
                'q' => Err(Exit::Quit),
                letter => Ok(Some(KeyCode::Char(letter))),
            }
        }
        code => Ok(Some(code)),
    }
}

/// The direction of an arrow key, or of a letter that stands for one.
pub(super) fn arrow(key: KeyCode) -> Option<Arrow> {
    match key {
        KeyCode::Up | KeyCode::Char('w' | 'k') => Some(Arrow::Up),
        KeyCode::Down | KeyCode::Char('s' | 'j') => Some(Arrow::Down),
        KeyCode::Left | KeyCode::Char('a' | 'h') => Some(Arrow::Left),
        KeyCode::Right | KeyCode::Char('d' | 'l') => Some(Arrow::Right),
        _ => None,
    }
}
