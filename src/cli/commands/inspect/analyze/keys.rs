//! The keys of a line: those that give the position, those that give the set-up, and typos.

use arena_core::catalogue::{AnyGame, GameInfo};
use arena_core::model::{Error, Json, Kind, Position, Value};
use arena_core::text::names;
use arena_lab::spec::Override;

/// Longer than any typo.
const MAX_KEY_BYTES: usize = 40;

/// Values for keys of the set-up.
pub(super) type Setup = Vec<(String, Value)>;

/// `seat` says whom an experiment's figures are about, and has no meaning for a position.
fn setup_keys(game: &GameInfo) -> impl Iterator<Item = &str> {
    game.setup.iter().map(|param| param.name.as_str()).filter(|&name| name != "seat")
}

/// The position in a line, and its set-up. A message of the protocol or a row of `--per-move` holds
/// the position under `state`.
pub(super) fn split_setup(
    game: &dyn AnyGame,
    mut line: Position,
    overrides: &[Override],
) -> Result<(Position, Setup), Error> {
    let mut setup = Setup::new();
    let mut position = match line.remove("state") {
        Some(Json::Object(state)) => {
            setup = chosen_values(game.info(), &line);
            state
        }
        _ => line,
    };

    // The game sees which keys a flag sets, so that it need not make up their values.
    let flags = overrides.iter().filter_map(|change| change.setup_key(setup_keys(game.info())));
    let flags: Vec<_> = flags.filter(|&key| !position.contains_key(key)).collect();
    for &key in &flags {
        position.insert(key.to_owned(), true.into());
    }
    for (key, value) in game.implied_setup(&position) {
        setup.push((key.to_owned(), value));
    }
    position.retain(|key, _| !flags.contains(&key.as_str()));

    for (typed, json) in position.iter().filter(|(_, json)| !json.is_null()) {
        let Some(name) = names::find(typed, setup_keys(game.info())) else { continue };
        // Pac-Man's state lists the `ghosts` that the set-up counts.
        if json.is_array() && setup.iter().any(|(implied, _)| *implied == name) {
            continue;
        }

        let value = serde_json::from_value(json.clone())
            .map_err(|_| Error::Usage(format!("`{name}` must be a number or a text")))?;
        setup.push((name.to_owned(), value));
    }

    Ok((position, setup))
}

/// A row's paths may lead nowhere from here, but its choices, such as a rule, hold.
fn chosen_values(game: &GameInfo, row: &Position) -> Setup {
    let mut setup = Setup::new();
    for param in &game.setup {
        let is_choice = matches!(param.kind, Kind::Choice(_)) && param.name != "seat";
        if is_choice && let Some(Json::String(choice)) = row.get(&param.name) {
            setup.push((param.name.clone(), choice.as_str().into()));
        }
    }
    setup
}

/// A warning for each key that is not read, but looks like one that is missing. Other keys pass in
/// silence, as people keep their own notes beside a position.
pub(super) fn typo_warnings(game: &GameInfo, line: &Position) -> Vec<String> {
    if line.get("state").is_some_and(Json::is_object) {
        return Vec::new();
    }

    let known = || setup_keys(game).chain(game.position_keys.iter().copied());
    let unread = line.keys().filter(|typed| names::find(typed, known()).is_none());
    let is_there = |name: &str| line.keys().any(|typed| names::find(typed, [name]).is_some());
    let warning = |typed: &String| {
        let meant = known().find(|name| resembles(typed, name) && !is_there(name))?;
        Some(format!("`{}` is not read; did you mean `{meant}`?", typed.escape_debug()))
    };
    unread.filter(|typed| typed.len() <= MAX_KEY_BYTES).filter_map(warning).collect()
}

/// Whether a key is a name with a typo, or with more around it, as in `board_size`.
fn resembles(typed: &str, name: &str) -> bool {
    let typed = names::fold(typed);
    let name = names::fold(name);
    let typos = if name.len() < 6 { 1 } else { 2 };
    typed.contains(&name) || strsim::damerau_levenshtein(&typed, &name) <= typos
}
