//! Compiles the terms that take a pattern, as in `mine(".XXX.")`.

use arena_core::model::TermInfo;
use arena_core::text::names;

use super::calls::FUNCTIONS;
use super::{Compiled, Compiler, Operand};
use crate::formula::parse::{Expression, Syntax};
use crate::formula::program::PatternUse;
use crate::formula::{FormulaError, Span};

impl Compiler<'_> {
    /// A call of something that is no function of the language.
    pub(super) fn call_term(
        &mut self,
        typed: &str,
        arguments: &[Expression],
        span: &Span,
    ) -> Compiled {
        let terms = self.terms;
        let is_meant =
            |term: &TermInfo| term.patterns.is_some() && names::is_same(&term.name, typed);
        let Some(term) = terms.iter().position(is_meant) else {
            return Err(self.unknown_function(typed, span));
        };
        let [Expression { syntax: Syntax::Text(pattern), span: place }] = arguments else {
            return Err(needs_pattern(&terms[term], span));
        };

        let uses = &mut self.program.patterns;
        let known = uses.iter().position(|used| used.term == term && used.pattern == *pattern);
        let number = known.unwrap_or(uses.len());
        if known.is_none() {
            let origin = (self.program.results.len(), place.clone());
            uses.push(PatternUse { term, pattern: (*pattern).to_owned(), origin });
        }
        self.read_as(terms.len() + number, &terms[term], span).map(Operand::In)
    }

    pub(super) fn misplaced_text(&self, span: &Span) -> FormulaError {
        let message = match self.terms.iter().find(|term| term.patterns.is_some()) {
            Some(term) => format!("a pattern stands only in a term, as in {}", example(term)),
            None => "a formula holds no texts, and infinity is `inf`".to_owned(),
        };
        FormulaError::new(span, message)
    }

    fn unknown_function(&self, typed: &str, span: &Span) -> FormulaError {
        let terms = self.terms.iter().filter(|term| term.patterns.is_some());
        let mut known = FUNCTIONS.map(|(name, _)| name).to_vec();
        known.extend(terms.map(|term| term.name.as_str()));

        let message = format!("`{typed}` is not a function; {}", names::advice(typed, &known));
        FormulaError::new(&(span.start..span.start + typed.len()), message)
    }
}

pub(super) fn needs_pattern(term: &TermInfo, span: &Span) -> FormulaError {
    let message = format!("`{}` needs one pattern in quotes, as in {}", term.name, example(term));
    FormulaError::new(span, message)
}

fn example(term: &TermInfo) -> String {
    let pattern = term.patterns.iter().flatten().next().map_or("X", String::as_str);
    format!("{}(\"{pattern}\")", term.name)
}
