//! Moves as a player would say them.

use arena_core::model::{MoveWords, Seat};

use super::rules::{Hand, Kind, Move, Play, RANKS, Rank, State};

const RANK_NAMES: [&str; RANKS] = [
    "3",
    "4",
    "5",
    "6",
    "7",
    "8",
    "9",
    "10",
    "jack",
    "queen",
    "king",
    "ace",
    "2",
    "black joker",
    "red joker",
];

/// From two cards up to all that two decks have of a rank.
const COUNTS: [&str; 7] = ["a pair of", "three", "four", "five", "six", "seven", "eight"];

/// A legal move of the seat that is to move.
pub(super) fn describe(state: &State, seat: Seat, mv: Move) -> MoveWords {
    let player = player(state, seat);
    let last = state.table.last;
    let (deed, name) = match mv {
        Move::Bid(0) => ("passed".to_owned(), "a pass".to_owned()),
        Move::Bid(bid) => (format!("bid {bid}"), format!("a bid of {bid}")),
        Move::Play(play) if play.is_pass() => (format!("passed on {}", name(last)), name(play)),
        Move::Play(play) if last.is_pass() => (format!("led {}", name(play)), name(play)),
        Move::Play(play) => (format!("played {} on {}", name(play), name(last)), name(play)),
    };
    MoveWords { sentence: format!("{player} {deed}"), name }
}

fn player(state: &State, seat: Seat) -> String {
    if state.bidder.is_some() {
        format!("Seat {seat}")
    } else if seat == state.table.landlord() {
        "The landlord".to_owned()
    } else if state.table.players() == 2 {
        "The peasant".to_owned()
    } else {
        format!("The peasant in seat {seat}")
    }
}

fn name(play: Play) -> String {
    let body = play.shape.at(play.rank, Hand::EMPTY).cards;
    let lowest = RANK_NAMES[usize::from(play.rank)];
    let run = |noun: &str| {
        let highest = RANK_NAMES[usize::from(play.rank + play.shape.span() - 1)];
        format!("{noun} from {lowest} to {highest}")
    };

    let name = match play.kind() {
        Kind::Pass => return "a pass".to_owned(),
        Kind::Rocket => return "the rocket".to_owned(),
        Kind::Solo if lowest.ends_with("joker") => format!("the {lowest}"),
        Kind::Solo => format!("a single {lowest}"),
        Kind::Bomb => format!("a bomb of {}", of_one_rank(body.len(), play.rank)),
        Kind::SoloChain => run("a chain"),
        Kind::PairChain => run("a chain of pairs"),
        Kind::Plane | Kind::PlaneSolos | Kind::PlanePairs => run("a plane"),
        _ => of_one_rank(body.len(), play.rank),
    };
    if play.shape.has_kickers() {
        format!("{name} with {}", kickers(play.cards - body))
    } else {
        name
    }
}

/// `the 5`, `a pair of 5s` or `three queens`.
fn of_one_rank(count: u8, rank: Rank) -> String {
    let name = RANK_NAMES[usize::from(rank)];
    match count {
        1 => format!("the {name}"),
        _ => format!("{} {name}s", COUNTS[usize::from(count) - 2]),
    }
}

fn kickers(cards: Hand) -> String {
    let ranks = (0..RANKS as Rank).filter(|&rank| cards.count(rank) > 0);
    let names: Vec<_> = ranks.map(|rank| of_one_rank(cards.count(rank), rank)).collect();
    names.join(" and ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doudizhu::notation::cards::read_play;
    use crate::doudizhu::rules::Variant;

    #[test]
    fn plays_have_their_usual_names() {
        for (cards, expected) in [
            ("5", "a single 5"),
            ("R", "the red joker"),
            ("TT", "a pair of 10s"),
            ("5QQQ", "three queens with the 5"),
            ("333AA", "three 3s with a pair of aces"),
            ("789TJ", "a chain from 7 to jack"),
            ("334455", "a chain of pairs from 3 to 5"),
            ("33344479", "a plane from 3 to 4 with the 7 and the 9"),
            ("55557799", "four 5s with a pair of 7s and a pair of 9s"),
            ("2222", "a bomb of four 2s"),
            ("BR", "the rocket"),
        ] {
            assert_eq!(name(read_play(Variant::OneDeck, cards).unwrap()), expected);
        }
    }
}
