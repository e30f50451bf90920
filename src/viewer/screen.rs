//! The terminal, taken over for a while: keys in, pages out, and restored whatever happens.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use arena_core::model::{Controls, Error, Frame, KeyEntry};
use arena_report::draw::text::{self as draw, Look};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::Leave;

/// How often the interrupt flag is looked at.
pub(super) const POLL: Duration = Duration::from_millis(40);

/// Whether the terminal is taken over. The panic hook can reach only a static.
static TAKEN: AtomicBool = AtomicBool::new(false);

/// Whether there is a terminal that can show pages and send keys.
pub(crate) fn has_terminal() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

/// What ended a wait.
pub(super) enum Input {
    Key(KeyCode),
    Resize,
    Timeout,
}

/// What is on the screen, from the top.
pub(super) struct Page<'a> {
    pub title: &'a str,
    pub frame: &'a Frame,
    pub legend: &'a [KeyEntry],
    pub cursor: Option<(usize, usize)>,
    pub status: &'a str,
    pub keys: &'a str,
}

pub(super) struct Screen {
    inputs: Receiver<Result<Input, Leave>>,
    /// Raised on any wish to leave, so that an agent stops thinking.
    leaving: Arc<AtomicBool>,
    look: Look,
}

impl Screen {
    /// Takes the terminal over. `q` quits unless `typing`; a raised `interrupt` ends any wait.
    pub fn open(
        controls: Controls,
        typing: bool,
        interrupt: &'static AtomicBool,
    ) -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            // Restored first, or the message would vanish with the alternate screen.
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                restore();
                report(panic);
            }));
        });

        let (sender, inputs) = mpsc::channel();
        let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let look = Look { colour, ..Look::plain(controls) };
        let screen = Self { inputs, leaving: Arc::default(), look };
        TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;

        let leaving = Arc::clone(&screen.leaving);
        let signals = sender.clone();
        // Signals are watched apart from keys, as reading a terminal that has hung up may not return.
        std::thread::spawn(move || watch(interrupt, &signals, &leaving));

        let leaving = Arc::clone(&screen.leaving);
        std::thread::spawn(move || listen(typing, &sender, &leaving));
        Ok(screen)
    }

    /// The flag that cancels an agent's move.
    pub fn leaving(&self) -> &AtomicBool {
        &self.leaving
    }

    /// Waits for a key, at most until `deadline`.
    pub fn wait(&self, deadline: Option<Instant>) -> Result<Input, Leave> {
        let limit =
            deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        match self.inputs.recv_timeout(limit) {
            Ok(input) => input,
            Err(RecvTimeoutError::Timeout) => Ok(Input::Timeout),
            Err(RecvTimeoutError::Disconnected) => Err(Leave::Quit),
        }
    }

    /// Ignores keys until `deadline`, apart from those that leave.
    pub fn pause(&self, deadline: Instant) -> Result<(), Leave> {
        while !matches!(self.wait(Some(deadline))?, Input::Timeout) {}
        Ok(())
    }

    pub fn show(&self, page: &Page) -> io::Result<()> {
        let size = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
        let (columns, rows) = size.unwrap_or((80, 24));
        let look = Look { cursor: page.cursor, ..self.look };
        let lines = lay_out(page, look, (columns.into(), rows.into()));

        // One write, and no clearing of the whole screen, so that nothing flickers.
        let mut bytes = Vec::new();
        for row in 0..rows {
            queue!(bytes, cursor::MoveTo(0, row), Clear(ClearType::UntilNewLine))?;
            bytes.extend(lines.get(usize::from(row)).map_or("", String::as_str).as_bytes());
        }

        let mut out = io::stdout().lock();
        out.write_all(&bytes)?;
        out.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.leaving.store(true, Ordering::SeqCst);
        restore();
    }
}

/// Gives the terminal back as it was, if it is taken over.
fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // A terminal that is gone needs no restoring.
        let _ = execute!(
            io::stdout(),
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}

/// The lines of a page. Where room is short, the title gives way first, then the legend and then
/// the keys.
fn lay_out(page: &Page, look: Look, (columns, rows): draw::Size) -> Vec<String> {
    let [mut title, caption, status, mut keys] =
        [page.title, &page.frame.caption, page.status, page.keys]
            .map(|text| draw::wrap(text, columns));
    let picture = |rows| draw::picture(&page.frame.picture, look, (columns, rows));
    let needed = picture(rows).0.len() + caption.len() + status.len();
    let mut legend = draw::key(page.legend, Look { cursor: None, ..look }, columns);
    if needed + keys.len() + legend.len() + title.len() > rows {
        title.clear();
    }
    if needed + keys.len() + legend.len() > rows {
        legend.clear();
        keys.truncate(rows.saturating_sub(needed).max(1));
    }

    let room =
        rows.saturating_sub(title.len() + caption.len() + legend.len() + status.len() + keys.len());
    let (mut lines, is_cut) = picture(room);
    if is_cut {
        keys = draw::wrap(&format!("(window too small) {}", page.keys), columns)[..keys.len()]
            .to_vec();
    } else if lines.len() + 2 <= room {
        lines.insert(0, String::new());
        lines.push(String::new());
    }

    [title, lines, caption, legend, status, keys].concat()
}

fn leave(why: Leave, sender: &Sender<Result<Input, Leave>>, leaving: &AtomicBool) {
    // Sent first, so that whoever sees the flag finds the reason.
    let _ = sender.send(Err(why));
    leaving.store(true, Ordering::SeqCst);
}

fn watch(interrupt: &AtomicBool, sender: &Sender<Result<Input, Leave>>, leaving: &AtomicBool) {
    while !leaving.load(Ordering::SeqCst) {
        if interrupt.load(Ordering::Relaxed) {
            leave(Leave::Error(Error::Interrupted), sender, leaving);
        }
        std::thread::sleep(POLL);
    }
}

fn listen(typing: bool, sender: &Sender<Result<Input, Leave>>, leaving: &AtomicBool) {
    while !leaving.load(Ordering::SeqCst) {
        match next_input(typing) {
            Ok(Some(input)) => drop(sender.send(Ok(input))),
            Ok(None) => {}
            Err(why) => leave(why, sender, leaving),
        }
    }
}

fn next_input(typing: bool) -> Result<Option<Input>, Leave> {
    if !event::poll(POLL)? {
        return Ok(None);
    }
    match event::read()? {
        Event::Resize(..) => Ok(Some(Input::Resize)),
        Event::Key(key) if key.kind != KeyEventKind::Release => {
            let control = key.modifiers == KeyModifiers::CONTROL;
            match key.code {
                KeyCode::Char('c') if control => Err(Leave::Error(Error::Interrupted)),
                KeyCode::Char('d') if control => Err(Leave::Quit),
                KeyCode::Char('h') if control => Ok(Some(Input::Key(KeyCode::Backspace))),
                KeyCode::Char('j') if control => Ok(Some(Input::Key(KeyCode::Enter))),
                KeyCode::Char(_) if control => Ok(None),
                KeyCode::Char('q' | 'Q') if !typing => Err(Leave::Quit),
                KeyCode::Esc => Err(Leave::Quit),
                KeyCode::Char(letter) if !typing => {
                    Ok(Some(Input::Key(KeyCode::Char(letter.to_ascii_lowercase()))))
                }
                code => Ok(Some(Input::Key(code))),
            }
        }
        _ => Ok(None),
    }
}
