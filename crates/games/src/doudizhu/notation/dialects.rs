//! Cards as other programs write them.
//!
//! RLCard has suits (`SA` or `AS`) and the jokers `BJ` and `RJ`. DouZero has the jokers `X` and
//! `D`, or numbers: 3 to 14, 17 for the 2, and 20 and 30. So `BJ` can be one card or two, and so
//! can `3D`. Others call a joker `CJ` or `SJ`, which are also jacks with suits. The rest of the
//! text decides, and where it cannot, the text is refused.

use arena_core::text::InputError;

use crate::doudizhu::rules::{LETTERS, SMALL_JOKER};

/// How to read a text of one word that could be one card or two.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoneWord {
    OneCard,
    Refuse,
}

/// What a text calls the small joker and the big one.
#[derive(Clone, Copy)]
pub(super) enum JokerNames {
    /// `BJ` and `RJ`.
    BlackAndRed,
    /// `BJ` and `CJ`.
    BlackAndColoured,
    /// `SJ` and `BJ`.
    SmallAndBig,
}

impl JokerNames {
    /// `CJ` and `SJ` are jacks where other cards have their suit first, and jokers where those have
    /// it last.
    pub fn of(words: &[&str]) -> Result<Self, InputError> {
        let is_suited = |word: &&str| Self::BlackAndRed.read_suited(word).is_some();
        let suited_words = words.iter().copied().filter(is_suited);
        let cards: Vec<&[u8]> = suited_words.flat_map(|word| word.as_bytes().chunks(2)).collect();
        let has = |name: &str| cards.contains(&name.as_bytes());

        let (name, names) = match (has("CJ"), has("SJ")) {
            (true, false) => ("CJ", Self::BlackAndColoured),
            (false, true) => ("SJ", Self::SmallAndBig),
            _ => return Ok(Self::BlackAndRed),
        };
        let has_suit_first = cards.iter().any(|card| is_suit(card[0]) && *card != name.as_bytes());
        if has_suit_first || has("RJ") {
            Ok(Self::BlackAndRed)
        } else if cards.iter().any(|card| is_suit(card[1])) {
            Ok(names)
        } else if has("BJ") || !words.iter().all(is_suited) {
            Err(InputError::new(format!(
                "`{name}` could be a jack or a joker; write J for a jack, B for the small joker \
                 and R for the big one"
            )))
        } else {
            Ok(Self::BlackAndRed)
        }
    }

    fn read_card(self, card: &[u8]) -> Option<char> {
        let ranks = &LETTERS.as_bytes()[..SMALL_JOKER.into()];
        match (self, card) {
            (Self::BlackAndColoured, b"CJ") | (Self::SmallAndBig, b"BJ") | (_, b"RJ") => Some('R'),
            (Self::SmallAndBig, b"SJ") | (_, b"BJ") => Some('B'),
            (_, &[suit, rank] | &[rank, suit]) if is_suit(suit) && ranks.contains(&rank) => {
                Some(rank.into())
            }
            _ => None,
        }
    }

    /// The ranks, if the word is all jokers' names and cards with suits.
    fn read_suited(self, word: &str) -> Option<String> {
        word.as_bytes().chunks(2).map(|card| self.read_card(card)).collect()
    }
}

/// Rewrites normalised words in our letters. What is no card stays, for the caller to refuse.
pub(super) fn translate(
    words: &[&str],
    jokers: JokerNames,
    lone_word: LoneWord,
) -> Result<String, InputError> {
    let has_suits = has_suits(words, jokers);
    let is_lone = words.len() == 1;
    let is_one_card = is_lone && lone_word == LoneWord::OneCard;

    let mut letters = String::new();
    for word in words {
        if let Some(letter) = read_number(word) {
            letters.push(letter);
        } else if let Some(cards) = jokers.read_suited(word) {
            let is_surely_jokers = is_jokers(word) && (!is_lone || word.len() > 2);
            if !(has_suits || is_one_card || is_surely_jokers) {
                return Err(ambiguous(word, &cards));
            }
            letters += &cards;
        } else if has_suits && is_mixed(word) {
            return Err(
                format!("`{}` mixes cards with and without suits", word.escape_debug()).into()
            );
        } else {
            letters += &read_unsuited(word)?;
        }
    }
    Ok(letters)
}

fn is_suit(letter: u8) -> bool {
    matches!(letter, b'S' | b'H' | b'C' | b'D')
}

/// One `D` alone does not show it, as that is also DouZero's big joker.
fn has_suits(words: &[&str], jokers: JokerNames) -> bool {
    let suited = words.iter().filter(|word| !is_jokers(word) && jokers.read_suited(word).is_some());
    let suited_cards: usize = suited.map(|word| word.len() / 2).sum();
    suited_cards > 1 || words.iter().any(|word| word.contains(['S', 'H', 'C']))
}

/// DouZero's numbers for the ranks above 10.
fn read_number(word: &str) -> Option<char> {
    match word {
        "11" => Some('J'),
        "12" => Some('Q'),
        "13" => Some('K'),
        "14" => Some('A'),
        "17" => Some('2'),
        "20" => Some('B'),
        "30" => Some('R'),
        _ => None,
    }
}

/// Whether a word that is not all suited cards has nothing but suits and cards.
fn is_mixed(word: &str) -> bool {
    let is_known = |sign| LETTERS.contains(sign) || "SHCDX".contains(sign);
    word.len() > 1 && word.contains(['S', 'H', 'C', 'D']) && word.chars().all(is_known)
}

fn is_jokers(word: &str) -> bool {
    word.as_bytes().chunks(2).all(|pair| matches!(pair, b"BJ" | b"RJ"))
}

/// A run of cards without suits.
fn read_unsuited(word: &str) -> Result<String, InputError> {
    let word = word.replace("BJRJ", "BR").replace("RJBJ", "RB");

    // In a hand that is sorted upwards, no jack follows a joker.
    let (rest, end) = word.split_at(word.floor_char_boundary(word.len().saturating_sub(2)));
    let is_sorted = rest.chars().map(|letter| LETTERS.find(letter)).is_sorted();
    if matches!(end, "BJ" | "RJ") && is_sorted {
        return Err(ambiguous(end, &end[..1]));
    }

    Ok(word.replace('X', "B").replace('D', "R"))
}

fn ambiguous(word: &str, as_one: &str) -> InputError {
    let as_two = match word {
        "BJ" | "RJ" => format!("J{as_one}"),
        _ => format!("{as_one}R"),
    };
    InputError::new(format!(
        "`{word}` could be one card, as RLCard writes it, or two; write {as_one} for the one, or \
         {as_two} for the two"
    ))
}
