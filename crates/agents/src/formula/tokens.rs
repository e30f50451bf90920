//! Splits a formula into numbers, names, texts and signs.

use super::{FormulaError, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Name(&'a str),
    /// What stands between quotes.
    Text(&'a str),
    /// An operator, a bracket or a keyword, in its usual spelling.
    Symbol(&'static str),
    End,
}

const SIGNS: [&str; 15] =
    ["<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", ","];

/// Signs as other languages and printed formulas have them.
const OTHER_SPELLINGS: [(&str, &str); 10] = [
    ("**", "^"),
    ("&&", "and"),
    ("||", "or"),
    ("−", "-"),
    ("×", "*"),
    ("·", "*"),
    ("÷", "/"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
];

/// Plain quotes, and those that word processors put in their place.
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

const KEYWORDS: [&str; 5] = ["and", "or", "not", "if", "else"];

/// Every token with its place, and last [`Token::End`].
pub(super) fn split(text: &str) -> Result<Vec<(Token<'_>, Span)>, FormulaError> {
    let mut tokens: Vec<(Token, Span)> = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if first == '#' {
            start += rest.find('\n').unwrap_or(rest.len());
        } else if first.is_whitespace() {
            start += first.len_utf8();
        } else {
            let (token, length) = first_token(rest);
            let span = start..start + length.max(first.len_utf8());
            let token =
                token.ok_or_else(|| FormulaError::new(&span, explain(&text[span.clone()])))?;
            start = span.end;
            tokens.push((token, span));
        }
    }

    let last = tokens.last().map_or(0..0, |(_, span)| span.clone());
    tokens.push((Token::End, last));
    Ok(tokens)
}

/// The token that `text` begins with, if it is one, and its length.
fn first_token(text: &str) -> (Option<Token<'_>>, usize) {
    let mut signs = OTHER_SPELLINGS.into_iter().chain(SIGNS.map(|sign| (sign, sign)));
    if let Some((typed, sign)) = signs.find(|(typed, _)| text.starts_with(typed)) {
        return (Some(Token::Symbol(sign)), typed.len());
    }

    if let Some(quoted) = text.strip_prefix(QUOTES) {
        return match quoted.split_once(QUOTES) {
            Some((inside, rest)) => (Some(Token::Text(inside)), text.len() - rest.len()),
            None => (None, 0),
        };
    }

    let word_end = |from: usize| {
        let ends_word = |c: char| !(c.is_alphanumeric() || "_.∞".contains(c));
        text[from..].find(ends_word).map_or(text.len(), |length| from + length)
    };
    let word = &text[..word_end(0)];
    if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        let has_signed_exponent =
            word.ends_with(['e', 'E']) && text[word.len()..].starts_with(['+', '-']);
        let end = if has_signed_exponent { word_end(word.len() + 1) } else { word.len() };
        return (text[..end].replace('_', "").parse().ok().map(Token::Number), end);
    }

    let token = match &*word.to_lowercase() {
        "" => None,
        "inf" | "infinity" | "∞" => Some(Token::Number(f64::INFINITY)),
        "true" => Some(Token::Number(1.0)),
        "false" => Some(Token::Number(0.0)),
        lower => Some(
            KEYWORDS
                .into_iter()
                .find(|&known| known == lower)
                .map_or(Token::Name(word), Token::Symbol),
        ),
    };
    (token, word.len())
}

fn explain(typed: &str) -> String {
    let fix = match typed {
        "=" => "to compare, write `==`, and give a value its name in `params`",
        "!" => "write `not`",
        "&" => "write `and`",
        "|" => "write `or`, or abs(x) for a size",
        "?" | ":" => "write if(condition, a, b)",
        "[" | "]" | "{" | "}" => "use round brackets",
        _ if typed.starts_with(QUOTES) => return "this quote is never closed; add one".to_owned(),
        _ if typed.contains(['X', 'x']) && typed.chars().all(|sign| ".XOxo".contains(sign)) => {
            return format!("a pattern stands in quotes; write \"{typed}\"");
        }
        _ if typed.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            return format!("`{typed}` is not a number; a product needs its sign, as in 2 * score");
        }
        _ => "the signs are + - * / % ^ < <= > >= == != ( ) and the comma",
    };
    format!("`{}` has no meaning in a formula; {fix}", typed.escape_debug())
}

/// A formula on one line and without comments, as tables show it.
pub fn one_line(text: &str) -> String {
    let code = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    let line = code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    line.replace("( ", "(").replace(" )", ")")
}
