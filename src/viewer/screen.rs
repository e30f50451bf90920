//! The terminal's alternate screen, in raw mode. The terminal is restored whatever happens.

use std::io::{self, IsTerminal, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use arena_report::frames::text::{TextOptions, Window};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::layout::Content;

/// The columns and rows of a terminal that does not tell its size.
const DEFAULT_SIZE: (u16, u16) = (80, 24);

/// Whether a screen is open. The panic hook can reach only a static.
static IS_OPEN: AtomicBool = AtomicBool::new(false);

/// Whether there is a terminal that can show a screen and send keys.
pub(crate) fn has_terminal() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

/// Holds the terminal until it is dropped.
pub(super) struct Screen {
    options: TextOptions,
}

impl Screen {
    /// Adds colour to the `options`, unless the user wants none.
    pub fn open(options: TextOptions) -> io::Result<Self> {
        restore_on_panic();
        let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        // Made first, so that its drop also undoes a set-up that fails halfway.
        let screen = Self { options: TextOptions { colour, ..options } };
        IS_OPEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(screen)
    }

    pub fn show(&self, content: &Content) -> io::Result<()> {
        let size = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
        let (columns, rows) = size.unwrap_or(DEFAULT_SIZE);
        let lines =
            content.lines(self.options, Window { columns: columns.into(), rows: rows.into() });

        // One write, and no clearing of the whole screen, so that nothing flickers.
        let mut bytes = Vec::new();
        for row in 0..rows {
            queue!(bytes, cursor::MoveTo(0, row), Clear(ClearType::UntilNewLine))?;
            if let Some(line) = lines.get(usize::from(row)) {
                bytes.extend(line.as_bytes());
            }
        }

        let mut out = io::stdout().lock();
        out.write_all(&bytes)?;
        out.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// A panic's message would otherwise vanish with the alternate screen.
fn restore_on_panic() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            previous_hook(panic);
        }));
    });
}

/// Gives the terminal back as it was, if a screen is open.
fn restore() {
    if IS_OPEN.swap(false, Ordering::SeqCst) {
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
