//! Errors that point at a place in a spec or at a flag.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use arena_core::model::{Error, Part, Problem};

/// A message may quote a value of any length. So much of its start and of its end is shown.
const MAX_MESSAGE_START: usize = 300;
const MAX_MESSAGE_END: usize = 2000;

pub(crate) type SpecResult<T> = Result<T, SpecError>;

/// Where something was written.
#[derive(Clone, Debug)]
pub(crate) enum Place {
    /// Bytes of the spec's text.
    File(Range<usize>),
    /// A flag, as it was typed.
    Flag(Arc<str>),
    /// Nowhere that can be shown.
    Unknown,
}

impl Place {
    /// Where an error about a missing key points.
    pub const FILE_START: Self = Self::File(0..0);

    pub fn error(&self, message: impl ToString) -> SpecError {
        SpecError { place: self.clone(), message: shorten(message.to_string()), part: None }
    }

    /// The error for a problem with the value that is written here.
    pub fn problem(&self, problem: Problem) -> SpecError {
        SpecError { part: problem.part, ..self.error(problem.message) }
    }
}

/// A mistake in a spec or a flag, and where it is.
#[derive(Debug)]
pub(crate) struct SpecError {
    place: Place,
    message: String,
    /// The bytes of the value that are at fault, such as one word of a formula.
    part: Option<Box<Part>>,
}

impl SpecError {
    /// The error for a user, with the line of `text` that it points at.
    pub(super) fn in_file(self, path: &Path, text: &str) -> Error {
        let Place::File(whole) = &self.place else { return self.into() };
        // A value that is written with escapes is not found, and is marked as a whole.
        let part = self.part.as_ref().and_then(|part| {
            let start = whole.start + text.get(whole.clone())?.find(&part.text)?;
            Some(start + part.span.start..start + part.span.end)
        });
        let path = path.display().to_string();
        Error::Usage(render(&self.message, Some(&path), text, part.unwrap_or(whole.clone())))
    }
}

/// The error for a user, where there is no file to quote.
impl From<SpecError> for Error {
    fn from(error: SpecError) -> Self {
        let message = match error.place {
            Place::Flag(flag) if !flag.is_empty() => {
                format!("{}: {}", shorten(flag.to_string()), error.message)
            }
            _ => error.message,
        };
        Self::Usage(match error.part {
            Some(part) => render(&message, None, &part.text, part.span),
            None => message,
        })
    }
}

/// Cuts the middle out of a very long message. The fix is at its end.
fn shorten(mut message: String) -> String {
    let start = message.floor_char_boundary(MAX_MESSAGE_START);
    let end = message.floor_char_boundary(message.len().saturating_sub(MAX_MESSAGE_END));
    if start < end {
        message.replace_range(start..end, "…");
    }
    message
}

/// A message above the line of `text` on which `span` begins.
fn render(message: &str, path: Option<&str>, text: &str, span: Range<usize>) -> String {
    let start = text.floor_char_boundary(span.start);
    let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let end = text.floor_char_boundary(span.end.clamp(start, line_end));

    let snippet =
        Snippet::source(text).path(path).annotation(AnnotationKind::Primary.span(start..end));
    Renderer::plain().render(&[Level::ERROR.no_name().primary_title(message).element(snippet)])
}
