//! What a paper's preamble needs for the letters of a table.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::letters::{is_wide, plain_letters};

/// The letters that pdflatex sets once the font encoding is T1.
const IN_T1: &str = "«»ÐÞðþĄąĐđĘęĮįŊŋŲų‚„‹›";
/// Those of them that T2A, the Cyrillic encoding, must borrow, and the command of each.
const NOT_IN_T2A: [(char, &str); 11] = [
    ('Đ', "DJ"),
    ('đ', "dj"),
    ('Ð', "DH"),
    ('ð', "dh"),
    ('Þ', "TH"),
    ('þ', "th"),
    ('Ŋ', "NG"),
    ('ŋ', "ng"),
    ('‚', "quotesinglbase"),
    ('‹', "guilsinglleft"),
    ('›', "guilsinglright"),
];
/// The Latin letters that neither encoding has.
const RARE_LATIN: &str = "ĦħĸĿŀŉŦŧ";
/// So many letters stand for a script.
const MAX_LISTED: usize = 8;

/// What it takes to set a letter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Nothing,
    T1,
    Cyrillic,
    /// The package xeCJK, whose own font is Chinese.
    Chinese,
    /// The same with a font of the user's choice.
    JapaneseOrKorean,
    /// A main font of the user's choice.
    Font,
}

fn need(letter: char) -> Need {
    match letter {
        _ if IN_T1.contains(letter) => Need::T1,
        _ if RARE_LATIN.contains(letter) => Need::Font,
        '\0'..='ž' | 'Ǆ'..='ǔ' | 'Ș'..='ț' | '‐'..='―' | '‘' | '’' | '“' | '”' => {
            Need::Nothing
        }
        '†'..='•' | '…' | '‰' | '€' | '№' | '™' | '←'..='↓' => Need::Nothing,
        'Ѐ'..='џ' | 'Ґ' | 'ґ' => Need::Cyrillic,
        'ぁ'..='ヿ' | '가'..='힣' => Need::JapaneseOrKorean,
        '\u{2e80}'..='\u{ffef}' if is_wide(letter) => Need::Chinese,
        _ => Need::Font,
    }
}

/// The letters of some texts that a plain `article` cannot set.
#[derive(Default)]
pub(super) struct Preamble {
    letters: BTreeSet<char>,
}

impl Preamble {
    pub fn add(&mut self, text: &str) {
        self.letters.extend(plain_letters(text).filter(|&letter| need(letter) != Need::Nothing));
    }

    /// The lines of a comment that names the program and the packages, if any are needed.
    pub fn comment(&self) -> Vec<String> {
        if self.letters.is_empty() {
            return Vec::new();
        }

        let suits_pdflatex = |&letter: &char| matches!(need(letter), Need::T1 | Need::Cyrillic);
        let (program, lines) = if self.letters.iter().all(suits_pdflatex) {
            ("pdflatex", self.for_pdflatex())
        } else {
            ("xelatex", self.for_xelatex())
        };
        let lead = format!("% Set this with {program}, and put these lines in the preamble:");
        std::iter::once(lead).chain(lines.iter().map(|line| format!("%   {line}"))).collect()
    }

    fn for_pdflatex(&self) -> Vec<String> {
        if !self.needs(Need::Cyrillic) {
            return vec![r"\usepackage[T1]{fontenc}".to_owned()];
        }

        let borrowed = NOT_IN_T2A.iter().filter(|(letter, _)| self.letters.contains(letter));
        let mut lines = vec![r"\usepackage[T1,T2A]{fontenc}".to_owned()];
        lines.extend(
            borrowed.map(|(_, name)| format!(r"\DeclareTextSymbolDefault{{\{name}}}{{T1}}")),
        );
        lines
    }

    fn for_xelatex(&self) -> Vec<String> {
        let has_cjk = self.needs(Need::Chinese) || self.needs(Need::JapaneseOrKorean);
        let package = if has_cjk { "xeCJK" } else { "fontspec" };
        let mut lines = vec![format!(r"\usepackage{{{package}}}")];
        lines.extend(self.font_line("setCJKmainfont", &[Need::JapaneseOrKorean]));
        lines.extend(self.font_line("setmainfont", &[Need::Cyrillic, Need::Font]));
        lines
    }

    /// A command that chooses a font for the letters with these needs, if there are any.
    fn font_line(&self, command: &str, needs: &[Need]) -> Option<String> {
        let letters = self.letters.iter().filter(|&&letter| needs.contains(&need(letter)));
        let letters = letters.collect_vec();
        // They are in the order of Unicode, so an even spread shows each script.
        let stride = letters.len().div_ceil(MAX_LISTED);
        let sample = || letters.iter().step_by(stride).join(" ");
        (stride > 0)
            .then(|| format!(r"\{command}{{FONT}} % the name of a font that has {}", sample()))
    }

    fn needs(&self, wanted: Need) -> bool {
        self.letters.iter().any(|&letter| need(letter) == wanted)
    }
}
