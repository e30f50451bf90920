//! Matching names as people type them.

/// A name without letter case or separators, so that `Alpha-Beta` and `alphabeta` are one.
pub fn fold(name: &str) -> String {
    let significant = |c: &char| !matches!(c, '-' | '_') && !c.is_whitespace();
    name.chars().filter(significant).flat_map(char::to_lowercase).collect()
}

/// The valid name that `typed` spells, whatever its letter case and separators.
pub fn find<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    valid.into_iter().find(|name| fold(name) == typed)
}

/// The valid name that `typed` most likely means.
pub fn nearest<'a>(typed: &str, valid: &[&'a str]) -> Option<&'a str> {
    let typed: String = fold(typed).chars().take(64).collect();
    let likeness = |name: &str| {
        let name = fold(name);
        let shorter = name.len().min(typed.len());
        let part = shorter >= 3 && (name.contains(&typed) || typed.contains(&name));
        strsim::normalized_damerau_levenshtein(&typed, &name) + if part { 0.5 } else { 0.0 }
    };

    let scored = valid.iter().rev().map(|name| (likeness(name), *name));
    let (best, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best >= 0.5).then_some(name)
}

/// Advice after an unknown name: the nearest valid one, and the whole list.
pub fn advice(typed: &str, valid: &[&str]) -> String {
    let choices = valid.join(", ");
    match nearest(typed, valid) {
        _ if valid.is_empty() => "there are none to choose from".to_owned(),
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
