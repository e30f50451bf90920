//! Errors that point at a place in a spec or at a flag.

use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::model::Error;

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
        SpecError { place: self.clone(), message: message.into() }
    }
}

#[derive(Debug)]
pub(super) struct SpecError {
    place: Place,
    message: String,
}

pub(super) type Checked<T> = Result<T, SpecError>;

impl SpecError {
    /// The error for a user, with the line of `text` that it points at.
    pub fn in_file(self, path: &str, text: &str) -> Error {
        let Place::File(span) = &self.place else { return self.without_file() };
        let start = text.floor_char_boundary(span.start);
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let end = text.floor_char_boundary(span.end.clamp(start, line_end));
        let snippet = Snippet::source(text).path(path);
        let report = Level::ERROR
            .no_name()
            .primary_title(&self.message)
            .element(snippet.annotation(AnnotationKind::Primary.span(start..end)));
        Error::Usage(Renderer::plain().render(&[report]))
    }

    /// The error for a user, when there is no spec file.
    pub fn without_file(self) -> Error {
        Error::Usage(match self.place {
            Place::Flag(flag) if !flag.is_empty() => format!("{flag}: {}", self.message),
            _ => self.message,
        })
    }
}
