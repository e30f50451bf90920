//! Cutting a program's output into lines.

use arena_core::text::words::excerpt;

/// The longest line that a program may write.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

/// Bytes that have arrived and have not been returned yet. Lines end with CR, LF or both.
#[derive(Default)]
pub(super) struct LineBuffer {
    pub bytes: Vec<u8>,
    /// How many of them are known to hold no line end.
    searched: usize,
    /// The line that was returned last.
    last_line: String,
}

impl LineBuffer {
    /// The next whole line that is not blank, trimmed.
    pub fn next_line(&mut self) -> Option<String> {
        loop {
            let rest = &self.bytes[self.searched..];
            let Some(offset) = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')) else {
                self.searched = self.bytes.len();
                return None;
            };
            let end = self.searched + offset;
            let text = String::from_utf8_lossy(&self.bytes[..end]);
            let line = text.trim_start_matches('\u{feff}').trim().to_owned();
            self.bytes.drain(..=end);
            self.searched = 0;
            if !line.is_empty() {
                self.last_line.clone_from(&line);
                return Some(line);
            }
        }
    }

    /// The last whole line, and what has arrived since.
    pub fn recent_text(&self) -> String {
        format!("{}\n{}", self.last_line, String::from_utf8_lossy(&self.bytes))
    }

    /// The start of a line that has no end yet, quoted for a message.
    pub fn partial_line(&self) -> Option<String> {
        (!self.bytes.is_empty()).then(|| excerpt(&String::from_utf8_lossy(&self.bytes)))
    }
}

#[cfg(test)]
mod tests {
    use arena_core::model::Rng;

    use super::*;

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..500 {
            let bytes: Vec<u8> = (0..60).map(|_| rng.pick(b"ab {\r\n\xe8\x9b\x87\xff")).collect();
            let text = String::from_utf8_lossy(&bytes);
            let mut expected: Vec<_> = text.split(['\r', '\n']).map(str::trim).collect();
            expected.pop();
            expected.retain(|line| !line.is_empty());
            let mut lines = LineBuffer::default();
            let mut found = Vec::new();
            for piece in bytes.chunks(1 + rng.below(9) as usize) {
                lines.bytes.extend_from_slice(piece);
                found.extend(std::iter::from_fn(|| lines.next_line()));
            }
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn an_excerpt_is_short_and_harmless() {
        assert_eq!(excerpt("\x1b[2J"), "`\u{fffd}[2J`");
        assert_eq!(excerpt(&"蛇".repeat(81)), format!("`{}…`", "蛇".repeat(80)));
    }
}
