//! Reading a stream of text line by line, in the encodings that files may have.

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind, Read};

use encoding_rs::{Decoder, UTF_8};

use super::InputError;
use super::cleanup::{normalize_line_ends, refuse_nul};

/// Decodes a stream as [`decode_loosely`](super::input::decode_loosely) decodes a file. It never
/// waits for more than the next line, so another program can ask and wait for each answer.
pub struct LineReader<R> {
    reader: R,
    /// `None` once the stream has ended.
    decoder: Option<Decoder>,
    limit: usize,
    /// All that has been read, until that is over the limit.
    bytes: Vec<u8>,
    /// Whole lines that have not been returned yet.
    lines: VecDeque<String>,
    /// The text after the last `\n`.
    partial: String,
    line_number: u64,
    has_seen_text: bool,
}

impl<R: BufRead> LineReader<R> {
    /// `limit` is the most bytes in a line, and in the result of [`LineReader::into_bytes`].
    pub fn new(reader: R, limit: u64) -> Self {
        Self {
            reader,
            decoder: Some(UTF_8.new_decoder()),
            limit: limit.try_into().unwrap_or(usize::MAX),
            bytes: Vec::new(),
            lines: VecDeque::new(),
            partial: String::new(),
            line_number: 0,
            has_seen_text: false,
        }
    }

    /// The next line without its end, or `None` at the end of the stream.
    pub fn next_line(&mut self) -> Result<Option<String>, InputError> {
        while self.lines.is_empty() && self.decoder.is_some() && self.partial.len() <= self.limit {
            self.read_chunk()?;
        }

        let line = self.lines.pop_front();
        let text = line.as_ref().unwrap_or(&self.partial);
        // A wrong encoding shows at once. A NUL further on spoils only its own line.
        if !self.has_seen_text {
            refuse_nul(text)?;
            self.has_seen_text = !text.trim().is_empty();
        }
        if text.len() > self.limit {
            return Err(InputError::new(format!(
                "line {} is over the limit of {} MiB; write shorter lines",
                self.line_number + 1,
                self.limit >> 20
            )));
        }

        self.line_number += u64::from(line.is_some());
        Ok(line)
    }

    /// The number of the line that was returned last, from 1.
    pub fn line_number(&self) -> u64 {
        self.line_number
    }

    /// The whole stream from its first byte, undecoded, for a format that names its own encoding.
    pub fn into_bytes(mut self) -> Result<Vec<u8>, InputError> {
        if self.decoder.is_some() && self.bytes.len() <= self.limit {
            let mut rest = self.reader.take((self.limit - self.bytes.len()) as u64 + 1);
            rest.read_to_end(&mut self.bytes).map_err(unreadable)?;
        }
        if self.bytes.len() > self.limit {
            let mib = self.limit >> 20;
            return Err(format!("the input is over the limit of {mib} MiB; split it").into());
        }
        Ok(self.bytes)
    }

    /// Waits for some bytes, and queues the lines that they complete.
    fn read_chunk(&mut self) -> Result<(), InputError> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let bytes = match self.reader.fill_buf() {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(error) => return Err(unreadable(error)),
        };

        let is_last = bytes.is_empty();
        let start = self.partial.len();
        self.partial.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(bytes.len()));
        let (_, consumed, _) = decoder.decode_to_string(bytes, &mut self.partial, is_last);
        if self.bytes.len() <= self.limit {
            self.bytes.extend_from_slice(&bytes[..consumed]);
        }
        self.reader.consume(consumed);

        if is_last {
            self.decoder = None;
            self.queue_lines(self.partial.len());
        } else if let Some(offset) = self.partial[start..].rfind('\n') {
            self.queue_lines(start + offset + 1);
        }
        Ok(())
    }

    /// Moves the first `length` bytes of the decoded text to the queue.
    fn queue_lines(&mut self, length: usize) {
        let text = normalize_line_ends(&self.partial[..length]);
        // Files that were joined may each bring a BOM.
        self.lines.extend(text.lines().map(|line| line.trim_start_matches('\u{feff}').to_owned()));
        self.partial.drain(..length);
    }
}

fn unreadable(error: io::Error) -> InputError {
    InputError::new(format!("cannot read the input: {error}"))
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Write};

    use super::*;

    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn lines_do_not_depend_on_the_encoding_or_the_chunks() {
        let text = "\u{feff}蛇\r\n\nb\r\r\nc\rd\u{1a}";
        for bytes in [text.as_bytes(), &utf16(text)] {
            for capacity in 1..20 {
                let mut reader = LineReader::new(BufReader::with_capacity(capacity, bytes), 100);
                let lines: Vec<_> = std::iter::from_fn(|| reader.next_line().unwrap()).collect();
                assert_eq!(lines, ["蛇", "", "b", "c", "d"]);
                assert_eq!(reader.line_number(), 5);

                let mut reader = LineReader::new(BufReader::with_capacity(capacity, bytes), 100);
                reader.next_line().unwrap();
                assert_eq!(reader.into_bytes().unwrap(), bytes);
            }
        }
    }

    #[test]
    fn a_line_is_returned_while_the_stream_is_open() {
        for bytes in [b"{}\n".to_vec(), utf16("\u{feff}{}\r\n")] {
            let (reader, mut writer) = io::pipe().unwrap();
            writer.write_all(&bytes).unwrap();
            let mut reader = LineReader::new(BufReader::new(reader), 100);
            assert_eq!(reader.next_line().unwrap().unwrap(), "{}");
        }
    }

    #[test]
    fn utf16_without_a_bom_and_an_endless_line_are_refused() {
        let error = LineReader::new(&utf16("{}\n")[..], 100).next_line().unwrap_err();
        assert!(error.to_string().contains("UTF-16"));
        let error = LineReader::new(BufReader::new(io::repeat(b'x')), 100).next_line().unwrap_err();
        assert!(error.to_string().starts_with("line 1 is over the limit"));
    }
}
