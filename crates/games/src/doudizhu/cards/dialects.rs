//! Cards as other programs write them.
//!
//! RLCard has suits (`SA` or `AS`) and the jokers `BJ` and `RJ`. DouZero has the jokers `X` and `D`,
//! or numbers: 3 to 14, 17 for the 2, and 20 and 30. So `BJ` can be one card or two, and so can
//! `3D`. The rest of the text decides, and where it cannot, the text is refused.

use super::{LETTERS, SMALL_JOKER};

/// Text of one word that could be read either way is known to be one card, or might be two.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alone {
    OneCard,
    Unknown,
}

/// Rewrites normalised words in our letters. What is no card stays, for the caller to refuse.
pub(super) fn translate(words: &[&str], alone: Alone) -> Result<String, String> {
    let with_suits = words.iter().filter(|word| !is_jokers(word) && suited(word).is_some());
    let has_suits = with_suits.map(|word| word.len() / 2).sum::<usize>() > 1
        || words.iter().any(|word| word.contains(['S', 'H', 'C']));
    let is_lone = words.len() == 1;
    let is_one_card = is_lone && alone == Alone::OneCard;

    let translate = |&word: &&str| match (number(word), suited(word)) {
        (Some(letter), _) => Ok(letter.to_string()),
        (_, Some(cards)) if has_suits || is_one_card => Ok(cards),
        (_, Some(cards)) if is_jokers(word) && (!is_lone || word.len() > 2) => Ok(cards),
        (_, Some(card)) => Err(ambiguous(word, &card)),
        (None, None) if has_suits && is_mixed(word) => {
            Err(format!("`{}` mixes cards with and without suits", word.escape_debug()))
        }
        (None, None) => plain(word),
    };
    words.iter().map(translate).collect()
}

fn number(word: &str) -> Option<char> {
    let place = ["11", "12", "13", "14", "17", "20", "30"].iter().position(|known| *known == word);
    "JQKA2BR".chars().nth(place?)
}

/// Whether a word that is not all suited cards has nothing but suits and cards.
fn is_mixed(word: &str) -> bool {
    let is_known = |sign| LETTERS.contains(sign) || "SHCDX".contains(sign);
    word.len() > 1 && word.contains(['S', 'H', 'C', 'D']) && word.chars().all(is_known)
}

fn is_jokers(word: &str) -> bool {
    word.as_bytes().chunks(2).all(|pair| matches!(pair, b"BJ" | b"RJ"))
}

/// The ranks, if the word is all pairs of a suit and a rank, or RLCard's jokers.
fn suited(word: &str) -> Option<String> {
    let ranks = &LETTERS.as_bytes()[..SMALL_JOKER.into()];
    let card = |pair: &[u8]| match *pair {
        [joker @ (b'B' | b'R'), b'J'] => Some(char::from(joker)),
        [b'S' | b'H' | b'C' | b'D', rank] | [rank, b'S' | b'H' | b'C' | b'D'] => {
            ranks.contains(&rank).then_some(rank.into())
        }
        _ => None,
    };
    word.as_bytes().chunks(2).map(card).collect()
}

/// A run of cards without suits.
fn plain(word: &str) -> Result<String, String> {
    let word = word.replace("BJRJ", "BR").replace("RJBJ", "RB");

    // In a hand that is sorted upwards, no jack follows a joker.
    let (rest, end) = word.split_at(word.floor_char_boundary(word.len().saturating_sub(2)));
    let is_sorted = rest.chars().map(|letter| LETTERS.find(letter)).is_sorted();
    if matches!(end, "BJ" | "RJ") && is_sorted {
        return Err(ambiguous(end, &end[..1]));
    }

    Ok(word.replace('X', "B").replace('D', "R"))
}

fn ambiguous(word: &str, as_one: &str) -> String {
    let as_two = match word {
        "BJ" | "RJ" => format!("J{as_one}"),
        _ => format!("{as_one}R"),
    };
    format!(
        "`{word}` could be one card, as RLCard writes it, or two; write {as_one} for the one, or \
         {as_two} for the two"
    )
}
