//! What the mistakes of a review have in common.
//!
//! A feature is a pattern if mistakes have it more often than the better moves in the same
//! positions do, and more often than the agent's other moves do, both beyond chance.

use std::collections::{BTreeMap, BTreeSet};

use arena_core::model::{Extent, Phrase, Rng};
use arena_core::text::words::grouped;
use itertools::Itertools;

use super::features::{Evidence, Feature, Mistake};

const MAX_PATTERNS: usize = 3;
/// A pattern holds for at least this share of the mistakes.
const MIN_SHARE: f64 = 0.2;
/// A further pattern holds for at least this share of mistakes that no earlier one explains.
const MIN_NEW_SHARE: f64 = 0.1;
/// The chance of finding any pattern where there is none.
const SIGNIFICANCE: f64 = 0.05;
const PERMUTATIONS: usize = 2000;
/// By how many standard deviations a pattern must stand out from the agent's other moves.
const MIN_DEVIATIONS: f64 = 2.0;

/// The evidence of all games. It does not depend on their order.
#[derive(Default)]
pub(super) struct Patterns {
    /// How often each was made.
    mistakes: BTreeMap<Mistake, u64>,
    other_moves: u64,
    /// How many of those have each feature.
    other_features: BTreeMap<Feature, u64>,
}

impl Patterns {
    pub fn add(&mut self, evidence: Evidence) {
        *self.mistakes.entry(evidence.mistake).or_default() += 1;
        self.other_moves += evidence.other_moves.len() as u64;
        for feature in evidence.other_moves.into_iter().flatten() {
            *self.other_features.entry(feature).or_default() += 1;
        }
    }

    /// A sentence for each pattern, or one that there is none. A single mistake gets neither.
    pub fn sentences(&self, phrases: &[Phrase]) -> Vec<String> {
        let total = self.total();
        let chosen = self.choose(phrases).into_iter();
        let mut sentences = chosen.map(|feature| self.sentence(feature, phrases)).collect_vec();
        sentences.extend(self.recurrence());

        if sentences.is_empty() && total > 1 {
            let has_terms = self.mistakes.keys().any(|mistake| !mistake.played.is_empty());
            let total = grouped(total);
            sentences.push(if has_terms {
                format!(
                    "The {total} mistakes show no pattern beyond chance. More games may show one."
                )
            } else {
                format!("The game has no terms that tell what the {total} mistakes have in common.")
            });
        }
        sentences
    }

    fn total(&self) -> u64 {
        self.mistakes.values().sum()
    }

    fn count(&self, test: impl Fn(&Mistake) -> bool) -> u64 {
        self.mistakes.iter().filter(|(mistake, _)| test(mistake)).map(|(_, count)| count).sum()
    }

    fn share_of_other_moves(&self, feature: &Feature) -> f64 {
        let count = self.other_features.get(feature).copied().unwrap_or(0);
        count as f64 / self.other_moves.max(1) as f64
    }

    /// The patterns to name: those that the game has words for, and then the strongest.
    fn choose(&self, phrases: &[Phrase]) -> Vec<&Feature> {
        let mut found = self.significant();
        found.sort_by_key(|feature| {
            phrases.iter().position(|phrase| is_about(phrase, feature)).unwrap_or(usize::MAX)
        });

        let total = self.total() as f64;
        let mut chosen: Vec<&Feature> = Vec::new();
        for feature in found {
            let has_it = |mistake: &Mistake| mistake.played.contains(feature);
            let is_new = |mistake: &Mistake| !chosen.iter().any(|old| mistake.played.contains(old));
            let share = self.count(has_it) as f64 / total;
            let new_share = self.count(|mistake| has_it(mistake) && is_new(mistake)) as f64 / total;
            if share >= MIN_SHARE && new_share >= MIN_NEW_SHARE && chosen.len() < MAX_PATTERNS {
                chosen.push(feature);
            }
        }
        chosen
    }

    /// The features that pass both tests, from the strongest down. A mistake that recurs is no new
    /// evidence, so it counts once.
    fn significant(&self) -> Vec<&Feature> {
        let distinct = self.mistakes.keys().dedup_by(|a, b| a.identity == b.identity).collect_vec();
        let features: BTreeSet<_> = distinct.iter().flat_map(|mistake| &mistake.played).collect();
        let contrasts =
            features.iter().map(|feature| Contrast::new(feature, &distinct)).collect_vec();
        let threshold = chance_threshold(&contrasts, distinct.len());

        let unswapped = vec![false; distinct.len()];
        let strengths = contrasts.iter().map(|contrast| contrast.strength(&unswapped));
        (features.into_iter().zip(strengths))
            .filter(|&(feature, strength)| {
                strength > threshold && self.stands_out(feature, &distinct)
            })
            .sorted_by(|(_, a), (_, b)| b.total_cmp(a))
            .map(|(feature, _)| feature)
            .collect()
    }

    /// Whether more of the mistakes have a feature than the agent's way of playing explains.
    fn stands_out(&self, feature: &Feature, mistakes: &[&Mistake]) -> bool {
        let share = self.share_of_other_moves(feature);
        let expected = share * mistakes.len() as f64;
        let count = mistakes.iter().filter(|mistake| mistake.played.contains(feature)).count();
        count as f64 > expected + MIN_DEVIATIONS * (expected * (1.0 - share)).sqrt()
    }

    fn sentence(&self, feature: &Feature, phrases: &[Phrase]) -> String {
        let words = match phrases.iter().find(|phrase| is_about(phrase, feature)) {
            Some(phrase) => phrase.words.to_owned(),
            None => {
                let extent = if feature.extent == Extent::Higher { "higher" } else { "lower" };
                format!("left `{}` {extent} than another move would have", feature.term)
            }
        };

        let played = grouped(self.count(|mistake| mistake.played.contains(feature)));
        let better = grouped(self.count(|mistake| mistake.better.contains(feature)));
        let total = grouped(self.total());
        let others = match self.other_moves {
            0 => String::new(),
            _ => {
                let percent = 100.0 * self.share_of_other_moves(feature);
                format!(" and {percent:.0}% of the agent's other moves")
            }
        };
        format!(
            "{played} of {total} mistakes {words}, against {better} of the better moves{others}."
        )
    }

    /// A sentence on the commonest mistake, if it makes up half of all.
    fn recurrence(&self) -> Option<String> {
        let mut counts = BTreeMap::<_, u64>::new();
        for (mistake, count) in &self.mistakes {
            *counts.entry(&mistake.identity).or_default() += count;
        }

        let total = self.total();
        let most = counts.into_values().max().filter(|&most| most > 1 && 2 * most >= total)?;
        let share = format!("{} of {}", grouped(most), grouped(total));
        Some(format!("{share} mistakes were the same move in the same position."))
    }
}

fn is_about(phrase: &Phrase, feature: &Feature) -> bool {
    phrase.term == feature.term && phrase.extent == feature.extent
}

/// The mistakes in which just one of the two moves has a feature: each one's index, and whether
/// that is the played move.
struct Contrast(Vec<(usize, bool)>);

impl Contrast {
    fn new(feature: &Feature, mistakes: &[&Mistake]) -> Self {
        let sides = mistakes.iter().enumerate().filter_map(|(index, mistake)| {
            let is_played = mistake.played.contains(feature);
            (is_played != mistake.better.contains(feature)).then_some((index, is_played))
        });
        Self(sides.collect())
    }

    /// The sign test's z for the played moves, if the two moves of some mistakes swap places.
    fn strength(&self, is_swapped: &[bool]) -> f64 {
        let sign = |&(index, is_played): &(usize, bool)| {
            if is_played == is_swapped[index] { -1.0 } else { 1.0 }
        };
        self.0.iter().map(sign).sum::<f64>() / (self.0.len().max(1) as f64).sqrt()
    }
}

/// The strength that the strongest of all features seldom exceeds when the played and the better
/// moves are swapped at random. This is Westfall and Young's correction for trying many features,
/// which allows for those that go together.
fn chance_threshold(contrasts: &[Contrast], mistakes: usize) -> f64 {
    let mut rng = Rng::from_seed(0);
    let strongest = |_| {
        let is_swapped = (0..mistakes).map(|_| rng.below(2) == 1).collect_vec();
        contrasts.iter().map(|contrast| contrast.strength(&is_swapped)).fold(0.0, f64::max)
    };
    let maxima = (0..PERMUTATIONS).map(strongest).sorted_by(|a, b| b.total_cmp(a)).collect_vec();
    maxima[(SIGNIFICANCE * PERMUTATIONS as f64) as usize]
}

#[cfg(test)]
mod tests {
    use super::super::features::Features;
    use super::*;

    const PHRASES: [Phrase; 1] = [Phrase::higher("0", "were passes")];

    /// Features named by number, each with its own chance.
    fn draw(chances: &[f64], rng: &mut Rng) -> Features {
        let drawn = chances.iter().positions(|&chance| rng.unit() < chance);
        drawn.map(|term| Feature { term: term.to_string(), extent: Extent::Higher }).collect()
    }

    /// The sentences on 12 mistakes, by the chances of played, better and other moves.
    fn review(seed: u64, distinct: u64, [played, better, other]: [&[f64]; 3]) -> Vec<String> {
        let rng = &mut Rng::from_seed(seed);
        let mut patterns = Patterns::default();
        for game in 0..12 {
            let identity = (game % distinct).to_string();
            let mistake =
                Mistake { identity, played: draw(played, rng), better: draw(better, rng) };
            let other_moves = (0..5).map(|_| draw(other, rng)).collect();
            patterns.add(Evidence { mistake, other_moves });
        }
        patterns.sentences(&PHRASES)
    }

    #[test]
    fn a_pattern_is_named_once_in_the_games_words() {
        assert_eq!(
            review(1, 12, [&[1.0, 1.0], &[], &[]]),
            ["12 of 12 mistakes were passes, against 0 of the better moves and 0% of the agent's \
              other moves."]
        );
        assert!(review(1, 12, [&[0.0, 1.0], &[], &[]])[0].contains("left `1` higher"));
    }

    #[test]
    fn chance_seldom_makes_a_pattern() {
        let has_pattern = |&seed: &u64| {
            !review(seed, 12, [&[0.5; 20], &[0.5; 20], &[]])[0].contains("no pattern")
        };
        let count = (0..40).filter(has_pattern).count();
        assert!(count <= 4, "{count}");
    }

    #[test]
    fn what_every_move_has_is_no_pattern() {
        for chances in [[&[1.0][..], &[], &[1.0]], [&[1.0], &[1.0], &[]]] {
            assert!(review(1, 12, chances)[0].contains("no pattern"));
        }
    }

    #[test]
    fn a_mistake_that_recurs_counts_once() {
        assert_eq!(
            review(1, 2, [&[1.0], &[], &[]]),
            ["6 of 12 mistakes were the same move in the same position."]
        );
    }
}
