//! Headings and paragraphs.

use maud::{Markup, html};

/// The main heading, with a line on what follows.
pub fn headline(title: &str, subtitle: &str) -> Markup {
    html! {
        h1 { (title) }
        p.setting { (subtitle) }
    }
}

/// The answer in words, which comes before all that bears it out.
pub fn answer(sentences: &[String]) -> Markup {
    html! { div.answer { @for sentence in sentences { p { (sentence) } } } }
}

/// The heading of what belongs to one cell.
pub(super) fn cell_heading(cell: usize, title: &str) -> Markup {
    html! { h3 { small { (cell) } " " (title) } }
}

pub fn note(text: &str) -> Markup {
    html! { p.note { (text) } }
}

/// A note on something that went wrong.
pub fn warning(text: &str) -> Markup {
    html! { p.note.bad { (text) } }
}

/// Text in a fixed width, such as a spec.
pub fn code(heading: &str, text: &str) -> Markup {
    html! {
        h2 { (heading) }
        pre.spec { (text.trim_end()) }
    }
}
