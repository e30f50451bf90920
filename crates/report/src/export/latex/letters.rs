//! Any text as LaTeX without packages sets it, and how wide it then is.

/// Defines the command that [`escape`] uses for a letter that pdflatex lacks.
pub(super) const FOREIGN_LETTER: &str = r"% XeLaTeX, LuaLaTeX and the package CJKutf8 can set the letters below. Without them, their codes show.
\providecommand{\arenaletter}[2]{\ifdefined\Umathchar#1\else\ifdefined\CJKsymbol#1\else[#2]\fi\fi}%";

/// From α to ω. The capitals that look Latin are written so.
const SMALL_GREEK: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega";
const CAPITAL_GREEK: &str = r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega";
/// Of the accented Latin letters, those that the default font encoding cannot make.
const NOT_IN_OT1: &str = "ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų";

pub(super) fn escape(text: &str) -> String {
    pieces(text).collect()
}

/// Like [`escape`], but a word that is wider than `limit` may break anywhere.
pub(super) fn breakable(text: &str, limit: usize) -> String {
    let word = |word: &str| {
        let joint = if width(word) > limit { r"\hspace{0pt}" } else { "" };
        pieces(word).collect::<Vec<_>>().join(joint)
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// In hundredths of a point, in 10-point Computer Modern. It errs on the wide side.
pub(super) fn width(text: &str) -> usize {
    let letter = |letter: char| match letter {
        _ if is_foreign(letter) => 560 + 770 * format!("{:04X}", u32::from(letter)).len(),
        'i' | 'l' | '.' | ',' | ':' | ';' | '\'' | '[' | ']' => 280,
        ' ' | 'f' | 'j' => 340,
        'r' | 's' | 't' | '(' | ')' | 'I' | '_' => 400,
        'c' | 'e' | 'z' => 450,
        '0'..='9' | 'a' | 'g' | 'o' | '–' | '/' => 500,
        'w' => 730,
        'm' | '%' | '#' => 840,
        'a'..='z' => 560,
        'M' | 'W' | '∞' | 'Æ' | 'Œ' => 1030,
        '…' => 1340,
        _ => 790,
    };
    text.chars().map(letter).sum()
}

pub(super) fn is_foreign(letter: char) -> bool {
    let is_latin =
        letter.is_ascii() || ('À'..='ž').contains(&letter) && !NOT_IN_OT1.contains(letter);
    !is_latin && symbol(letter).is_none()
}

/// What stands for each character.
fn pieces(text: &str) -> impl Iterator<Item = String> {
    text.char_indices().map(|(at, letter)| {
        let before = &text[..at];
        let after = &text[at + letter.len_utf8()..];
        let is_sign = (before.is_empty() || before.ends_with([' ', '=', '(', '[']))
            && after.starts_with(|next: char| next.is_ascii_digit() || next == '∞');
        match letter {
            '-' if is_sign => "$-$".to_owned(),
            '-' if after.starts_with('-') => "-{}".to_owned(),
            _ if is_foreign(letter) => {
                format!(r"\arenaletter{{{letter}}}{{{:04X}}}", u32::from(letter))
            }
            _ => symbol(letter).unwrap_or_else(|| letter.to_string()),
        }
    })
}

fn symbol(letter: char) -> Option<String> {
    let greek = |names: &str, first: char| {
        let name = names.split(' ').nth(letter as usize - first as usize)?;
        Some(if name.starts_with('\\') { format!("${name}$") } else { name.to_owned() })
    };

    let text = match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => return Some(format!("\\{letter}")),
        // At the start of a row these would be read as arguments of the line break before it.
        '[' | '*' => return Some(format!("{{{letter}}}")),
        '<' | '>' | '|' => return Some(format!("${letter}$")),
        'α'..='ω' => return greek(SMALL_GREEK, 'α'),
        'Α'..='Ω' => return greek(CAPITAL_GREEK, 'Α'),
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '±' => r"$\pm$",
        '∞' => r"$\infty$",
        '×' => r"$\times$",
        '÷' => r"$\div$",
        '≤' => r"$\le$",
        '≥' => r"$\ge$",
        'µ' => r"$\mu$",
        '−' => "$-$",
        '–' => "--",
        '’' => "'",
        '…' => r"\ldots{}",
        _ => return None,
    };
    Some(text.to_owned())
}
