//! Errors that point at a place in a spec or at a flag.

use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use arena_core::model::{Error, Part, Problem};

/// Where something was written.
#[derive(Clone, Debug)]
pub(super) enum Place {
    /// Bytes of the spec's text.
    File(Range<usize>),
    /// A flag as typed, or some other place outside a spec.
    Flag(Arc<str>),
}

impl Place {
    pub fn error(&self, message: impl Into<String>) -> SpecError {
        SpecError { place: self.clone(), message: message.into(), part: None }
    }

    /// The error for a problem with the value that is written here.
    pub fn error_in(&self, problem: Problem) -> SpecError {
        SpecError { place: self.clone(), message: problem.message, part: problem.part }
    }
}

#[derive(Debug)]
pub(super) struct SpecError {
    place: Place,
    message: String,
    part: Option<Box<Part>>,
}

pub(super) type Checked<T> = Result<T, SpecError>;

impl SpecError {
    /// The error for a user, with the line of `text` that it points at.
    pub fn in_file(self, path: &str, text: &str) -> Error {
        let Place::File(whole) = &self.place else { return self.without_file() };
        // A value that is written with escapes is not found, and is marked as a whole.
        let part = self.part.as_ref().and_then(|part| {
            let start = whole.start + text.get(whole.clone())?.find(&part.text)?;
            Some(start + part.span.start..start + part.span.end)
        });
        Error::Usage(render(&self.message, Some(path), text, part.unwrap_or(whole.clone())))
    }

    /// The error for a user, when there is no spec file.
    pub fn without_file(self) -> Error {
        let message = match self.place {
            Place::Flag(flag) if !flag.is_empty() => format!("{flag}: {}", self.message),
            _ => self.message,
        };
        Error::Usage(match self.part {
            Some(part) => render(&message, None, &part.text, part.span),
            None => message,
        })
    }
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
