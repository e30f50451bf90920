//! Fits a frame and the words around it to the terminal's window.

use arena_core::model::{Frame, KeyEntry, MoveMark};
use arena_report::frames::text::{Cursor, TextOptions, TextPicture, Window, key_lines, wrap};

/// What is on the screen, from the top.
pub(super) struct Content<'a> {
    pub title: &'a str,
    pub frame: &'a Frame,
    pub marks: &'a [MoveMark],
    pub cursor: Option<Cursor>,
    pub legend: &'a [KeyEntry],
    pub status: &'a str,
    /// What the keys do.
    pub help: &'a str,
}

impl Content<'_> {
    /// Where room is short, the title gives way first, then the legend and then the help.
    pub fn lines(&self, options: TextOptions, window: Window) -> Vec<String> {
        let Window { columns, rows } = window;
        let with_cursor = TextOptions { cursor: self.cursor, ..options };
        let fit_picture = |rows| {
            TextPicture::new(&self.frame.picture, self.marks, with_cursor, Window { columns, rows })
        };

        let mut title = wrap(self.title, columns);
        let caption = wrap(&self.frame.caption, columns);
        let mut legend = key_lines(self.legend, options, columns);
        let status = wrap(self.status, columns);
        let mut help = wrap(self.help, columns);

        let essential = fit_picture(rows).lines.len() + caption.len() + status.len();
        if essential + help.len() + legend.len() + title.len() > rows {
            title.clear();
        }
        if essential + help.len() + legend.len() > rows {
            legend.clear();
            help.truncate(rows.saturating_sub(essential).max(1));
        }

        let text_rows = title.len() + caption.len() + legend.len() + status.len() + help.len();
        let room = rows.saturating_sub(text_rows);
        let mut picture = fit_picture(room);
        if picture.is_cropped {
            let help_rows = help.len();
            help = wrap(&format!("(window too small) {}", self.help), columns);
            help.truncate(help_rows);
        } else if picture.lines.len() + 2 <= room {
            picture.lines.insert(0, String::new());
            picture.lines.push(String::new());
        }

        [title, picture.lines, caption, legend, status, help].concat()
    }
}
