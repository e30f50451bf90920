//! A spec that runs as it is, and names a game's other choices in comments.

use arena_core::catalogue::GameInfo;
use arena_core::model::Param;
use arena_lab::table::text::wrap_indented;
use itertools::Itertools;

pub(super) fn spec(game: &GameInfo) -> String {
    let name = &game.facts.name;
    let quoted_name = serde_json::json!(name);
    let mut lines = vec![
        comment(&game.facts.summary),
        comment(&format!("Play it with `arena run FILE`. `arena list {name}` explains every key.")),
        comment("A list such as [1, 2] or a range such as { from = 1, to = 4 } sweeps a key."),
        format!("\ngame = {quoted_name}\nruns = 100 # games in each cell\n# seed = 1\n\n[setup]"),
    ];
    lines.extend(game.setup.iter().map(optional_key));

    let agent = &game.agents[0];
    let types = game.agents.iter().map(|agent| &agent.name).join(", ");
    lines.push(String::new());
    lines.push(comment(&format!("One table for each agent. The types: {types}.")));
    lines.push(format!("[[agents]]\ntype = \"{}\"", agent.name));
    lines.extend(agent.params.iter().map(optional_key));

    if game.facts.scoring.is_match() {
        lines.push("\n# Without opponents, the agents play a round robin.".to_owned());
        lines.push("[[opponents]]\ntype = \"random\"".to_owned());
    } else if agent.name != "random" {
        lines.push("\n[[agents]]\ntype = \"random\"".to_owned());
    }
    lines.join("\n") + "\n"
}

fn optional_key(param: &Param) -> String {
    let help = comment(&format!("{} ({})", param.help, param.kind));
    let value = match &param.default {
        Some(value) => serde_json::json!(value).to_string(),
        None => "...".to_owned(),
    };
    format!("{help}\n# {} = {value}", param.name)
}

fn comment(text: &str) -> String {
    wrap_indented("# ", text).replace("\n  ", "\n# ")
}
