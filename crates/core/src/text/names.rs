//! Matching names as people type them.

/// Edit distance takes quadratic time, so only the start of a long name is compared.
const MAX_COMPARED_CHARS: usize = 64;
/// The least [`similarity`] of a name that is suggested.
const MIN_SIMILARITY: f64 = 0.5;

/// A name without letter case, letter width or separators, so that `Alpha-Beta` and `alphabeta` are one.
pub fn fold(name: &str) -> String {
    folded_chars(name).collect()
}

/// Whether two names are one, as [`fold`] sees them.
pub fn is_same(one: &str, other: &str) -> bool {
    one == other || folded_chars(one).eq(folded_chars(other))
}

fn folded_chars(name: &str) -> impl Iterator<Item = char> {
    let significant = |c: &char| !matches!(c, '-' | '_') && !c.is_whitespace();
    name.chars().map(to_half_width).filter(significant).flat_map(char::to_lowercase)
}

/// The ASCII character for its full-width form, which Chinese and Japanese input methods type.
pub fn to_half_width(c: char) -> char {
    match c {
        '！'..='～' => char::from(b'!' + (u32::from(c) - u32::from('！')) as u8),
        _ => c,
    }
}

/// The valid name that `typed` spells, whatever its letter case and separators.
pub fn find<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    valid.into_iter().find(|&name| is_same(name, typed))
}

/// The valid name that `typed` most likely means. Of equally likely names, it is the first.
pub fn nearest<'a>(typed: &str, valid: &[&'a str]) -> Option<&'a str> {
    let typed: String = fold(typed).chars().take(MAX_COMPARED_CHARS).collect();
    let scored = valid.iter().rev().map(|name| (similarity(&typed, &fold(name)), *name));
    let (best, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best >= MIN_SIMILARITY).then_some(name)
}

/// Whether one slip of the finger, or none, turns `name` into `typed`.
pub fn is_misspelling(typed: &str, name: &str) -> bool {
    strsim::damerau_levenshtein(&fold(typed), &fold(name)) <= 1
}

/// From 0 to 1 by edit distance, with a bonus if one name contains the other.
fn similarity(a: &str, b: &str) -> f64 {
    let is_substring = a.len().min(b.len()) >= 3 && (a.contains(b) || b.contains(a));
    let bonus = if is_substring { MIN_SIMILARITY } else { 0.0 };
    strsim::normalized_damerau_levenshtein(a, b) + bonus
}

/// Advice after an unknown name: the nearest valid one, and the whole list.
pub fn advice(typed: &str, valid: &[&str]) -> String {
    if valid.is_empty() {
        return "there are none to choose from".to_owned();
    }
    let choices = valid.join(", ");
    match nearest(typed, valid) {
        Some(name) => format!("did you mean `{name}`? The choices are: {choices}"),
        None => format!("the choices are: {choices}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_separators_do_not_matter() {
        assert_eq!(find("Alpha-Beta", ["minimax", "alphabeta"]), Some("alphabeta"));
        assert_eq!(find("greedy_longest", ["greedy", "greedy-longest"]), Some("greedy-longest"));
    }

    #[test]
    fn only_a_likely_name_is_suggested() {
        assert_eq!(nearest("hamiltonian", &["greedy", "hamilton"]), Some("hamilton"));
        assert_eq!(nearest("dpeth", &["eval", "depth"]), Some("depth"));
        assert_eq!(nearest("zzz", &["eval", "depth"]), None);
    }
}
