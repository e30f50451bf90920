//! The keys of a line: those that give the position, those that give the set-up, and slips.

use arena_core::catalogue::{AnyGame, GameInfo};
use arena_core::model::{Error, Json, Kind, Position, Value};
use arena_core::text::names;
use arena_lab::spec::Override;

pub(super) type Setup = Vec<(String, Value)>;

/// `seat` says whom an experiment's figures are about, and has no meaning for a position.
fn setup_keys(game: &GameInfo) -> impl Iterator<Item = &str> {
    game.setup.iter().map(|param| param.name.as_str()).filter(|&name| name != "seat")
}

/// The position in a line, and its set-up. A message of the protocol or a row of `--per-move` holds
/// the position under `state`.
pub(super) fn sort(
    game: &dyn AnyGame,
    mut line: Position,
    overrides: &[Override],
) -> Result<(Position, Setup), Error> {
    let mut setup = Setup::new();
    let mut position = match line.remove("state") {
        Some(Json::Object(state)) => {
            // A row's paths may lead nowhere from here, but its choices, such as a rule, hold.
            let choices = game.info().setup.iter().filter(|it| matches!(it.kind, Kind::Choice(_)));
            let names = choices.map(|param| param.name.as_str()).filter(|&name| name != "seat");
            setup.extend(
                names.filter_map(|name| Some((name.to_owned(), line.get(name)?.as_str()?.into()))),
            );
            state
        }
        _ => line,
    };

    // The game sees which keys a flag sets, so that it need not make up their values.
    let flags = overrides.iter().filter_map(|change| change.setup_key(setup_keys(game.info())));
    let flags: Vec<_> = flags.filter(|&key| !position.contains_key(key)).collect();
    position.extend(flags.iter().map(|&key| (key.to_owned(), true.into())));
    setup.extend(
        game.implied_setup(&position).into_iter().map(|(key, value)| (key.to_owned(), value)),
    );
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

/// A warning for each key that is not read, but looks like one that is missing. Other keys pass in
/// silence, as people keep their own notes beside a position.
pub(super) fn near_misses(game: &GameInfo, line: &Position) -> Vec<String> {
    if line.get("state").is_some_and(Json::is_object) {
        return Vec::new();
    }

    let known = || setup_keys(game).chain(game.position_keys.iter().copied());
    let unread = line.keys().filter(|typed| names::find(typed, known()).is_none());
    let is_there = |name: &str| line.keys().any(|typed| names::find(typed, [name]).is_some());
    let warning = |typed: &String| {
        let meant = known().find(|name| is_near(typed, name) && !is_there(name))?;
        Some(format!("`{}` is not read; did you mean `{meant}`?", typed.escape_debug()))
    };
    unread.filter(|typed| typed.len() <= MAX_KEY_BYTES).filter_map(warning).collect()
}

/// Longer than any slip.
const MAX_KEY_BYTES: usize = 40;

/// Whether a key is a name with a slip of the hand, or with more around it, as in `board_size`.
fn is_near(typed: &str, name: &str) -> bool {
    let typed = names::fold(typed);
    let name = names::fold(name);
    let slips = if name.len() < 6 { 1 } else { 2 };
    typed.contains(&name) || strsim::damerau_levenshtein(&typed, &name) <= slips
}
