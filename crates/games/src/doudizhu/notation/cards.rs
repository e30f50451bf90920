//! Reading cards as people type them.

use arena_core::text::InputError;
use arena_core::text::names::to_half_width;
use itertools::Itertools;

use super::dialects::{self, JokerNames, LoneWord};
use crate::doudizhu::rules::{Hand, LETTERS, MAX_PLAYERS, Play, Rank, Variant, classify, letter};

/// Far more than the longest deal, however it is spaced.
const MAX_TEXT_BYTES: usize = 2000;

/// Upper case and plain ASCII, with one letter a card where people use more.
fn normalise(text: &str) -> Result<String, InputError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(
            format!("the text is over the limit of {MAX_TEXT_BYTES} bytes for cards").into()
        );
    }

    let half_width = |c: char| if c == '、' { ',' } else { to_half_width(c) };

    let decoration = |c: &char| "♠♥♦♣♤♡♢♧\u{fe0f}\u{feff}\u{200b}\"'“”‘’[]()".contains(*c);
    let text: String = text.chars().map(half_width).filter(|c| !decoration(c)).collect();
    Ok(text.to_ascii_uppercase().replace("10", "T").replace("小王", "B").replace("大王", "R"))
}

/// Reads cards in any order and letter case, with `10` for T and with spaces or commas, and also
/// as RLCard and DouZero write them.
pub(crate) fn read_hand(variant: Variant, text: &str) -> Result<Hand, InputError> {
    read_cards(variant, text, LoneWord::Refuse)
}

/// Rewrites a list as text in our letters. Each item is one card if it can be.
pub(crate) fn join_list(items: &[String]) -> Result<String, InputError> {
    if let [item] = items
        && is_pass(item)
    {
        return Ok(item.clone());
    }

    let items: Vec<String> = items.iter().map(|item| normalise(item)).try_collect()?;
    let all_words: Vec<&str> = items.iter().flat_map(|item| words(item)).collect();
    let jokers = JokerNames::of(&all_words)?;

    let mut letters = String::new();
    for item in &items {
        letters += &dialects::translate(&words(item), jokers, LoneWord::OneCard)?;
    }
    Ok(letters.chars().join(" "))
}

fn words(text: &str) -> Vec<&str> {
    let is_separator = |c: char| c.is_whitespace() || ",-+".contains(c);
    text.split(is_separator).filter(|word| !word.is_empty()).collect()
}

fn read_cards(variant: Variant, text: &str, lone_word: LoneWord) -> Result<Hand, InputError> {
    let text = normalise(text)?;
    let words = words(&text);
    let letters = dialects::translate(&words, JokerNames::of(&words)?, lone_word)?;

    let mut hand = Hand::EMPTY;
    for typed in letters.chars() {
        let Some(rank) = LETTERS.find(typed) else {
            return Err(format!(
                "`{}` is not a card; the cards are 3 to 9, T or 10, J, Q, K, A, 2, \
                 B (small joker) and R (big joker)",
                typed.escape_debug()
            )
            .into());
        };
        hand = join_hands(variant, hand, Hand::of(rank as Rank, 1))?;
    }

    if hand.len() > variant.largest_hand() {
        let size = hand.len();
        let most = variant.largest_hand();
        return Err(format!("{hand} has {size} cards, and a hand holds at most {most}").into());
    }

    Ok(hand)
}

/// Reads up to a landlord's hand from two decks.
impl std::str::FromStr for Hand {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        read_hand(Variant::TwoDecks, text)
    }
}

/// Reads a play. No cards, or the word `pass`, make a pass.
pub(crate) fn read_play(variant: Variant, text: &str) -> Result<Play, InputError> {
    if is_pass(text) {
        return Ok(Play::PASS);
    }

    // A joker and another card are no play.
    let cards = read_cards(variant, text, LoneWord::OneCard)?;
    if cards.is_empty() {
        return Ok(Play::PASS);
    }
    classify(variant, cards).ok_or_else(|| {
        InputError::new(format!(
            "{cards} is not a play; plays look like 5, 55, 555, 55566, 34567, 334455 or 5555"
        ))
    })
}

/// Reads a bid as `2` or `bid 2`. A pass is 0.
pub(crate) fn read_bid(text: &str) -> Option<u8> {
    if is_pass(text) {
        return Some(0);
    }
    normalise(text).ok()?.trim().trim_start_matches("BID").trim().parse().ok()
}

fn is_pass(text: &str) -> bool {
    normalise(text).is_ok_and(|text| matches!(text.trim(), "PASS" | "P" | "过" | "不要" | "不出"))
}

/// Reads a hand for each player. Hands that hold spaces are parted by `/`, `;`, `vs` or commas.
pub(crate) fn read_hands(text: &str) -> Result<Vec<Hand>, InputError> {
    let text =
        normalise(text)?.replace("VS.", "/").replace("VS", "/").replace([';', '|', 'V'], "/");
    let parts: Vec<_> = match ['/', ','].into_iter().find(|&mark| text.contains(mark)) {
        Some(mark) => text.split(mark).collect(),
        None => text.split_whitespace().collect(),
    };

    let variant = Variant::for_players(parts.len());
    let hands = parts.iter().map(|part| read_hand(variant, part)).collect::<Result<Vec<_>, _>>()?;
    if !(2..=MAX_PLAYERS).contains(&hands.len()) {
        return Err(format!(
            "there must be 2 to {MAX_PLAYERS} hands, not {}; put `/` between hands that hold spaces",
            hands.len()
        ).into());
    }
    if let Some(empty) = hands.iter().position(|hand| hand.is_empty()) {
        return Err(format!("hand {} has no cards", empty + 1).into());
    }

    hands.iter().try_fold(Hand::EMPTY, |all, &hand| join_hands(variant, all, hand))?;
    Ok(hands)
}

/// Both hands together, if the deck has the cards for that.
pub(crate) fn join_hands(variant: Variant, one: Hand, other: Hand) -> Result<Hand, InputError> {
    let deck = variant.deck();
    let is_excess = |&rank: &Rank| one.count(rank) + other.count(rank) > deck.count(rank);
    let Some(rank) = other.ranks().iter().find(is_excess) else { return Ok(one + other) };

    let decks_have = if variant == Variant::OneDeck { "one deck has" } else { "two decks have" };
    Err(InputError::new(format!(
        "there are too many of the card {}: {decks_have} only {}",
        letter(rank),
        deck.count(rank)
    )))
}

#[cfg(test)]
mod tests {
    use arena_core::model::Rng;

    use super::*;
    use crate::doudizhu::rules::hand;

    #[test]
    fn hands_are_read_as_people_type_them() {
        for text in
            ["3TTJAB", "b a j 10 10 3", "10,10,j,A,3,B", "♠３ ♥１０ t Ｊ a　小王", " 1010jab3\r"]
        {
            assert_eq!(read_hand(Variant::OneDeck, text).unwrap().to_string(), "3TTJAB", "{text}");
        }
    }

    #[test]
    fn deals_are_read_with_any_separator() {
        for text in ["567 56T", " 765  1065 ", "5 6 7 / 5 6 10", "567 vs 56t", "5 6 7，5 6 t"] {
            assert_eq!(read_hands(text).unwrap(), [hand("567"), hand("56T")], "{text}");
        }
    }

    #[test]
    fn errors_name_the_cause() {
        let error = |text| read_hands(text).unwrap_err().to_string();
        assert!(error("561 568").starts_with("`1` is not a card"));
        assert!(error("555 55").contains("too many of the card 5"));
        assert!(error("5 6 7 5 6 8").contains("not 6"));
        assert!(error("567 /").contains("hand 2 has no cards"));
        assert!(error("333344445555666677778 9").contains("21 cards"));
    }

    #[test]
    fn damaged_text_is_refused_or_reads_back() {
        let alphabet: Vec<_> = "33344TtJ2BR10 10 /,;vs王小３\0é\u{feff}pass".chars().collect();
        let mut rng = Rng::from_seed(3);
        let mut deals = 0;
        for _ in 0..20_000 {
            let text: String = (0..rng.below(24)).map(|_| rng.pick(&alphabet)).collect();
            read_bid(&text);
            for variant in [Variant::OneDeck, Variant::TwoDecks] {
                if let Ok(play) = read_play(variant, &text) {
                    assert_eq!(read_play(variant, &play.to_string()), Ok(play));
                }
            }
            if let Ok(hands) = read_hands(&text) {
                let written: Vec<_> = hands.iter().map(Hand::to_string).collect();
                assert_eq!(read_hands(&written.join(" ")), Ok(hands));
                deals += 1;
            }
        }

        assert!(deals > 100);
    }
}
