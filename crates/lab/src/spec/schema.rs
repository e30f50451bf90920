//! A JSON Schema of specs, derived from the declared parameters.
//!
//! It describes specs in their proper spelling. arena itself forgives more.

use arena_core::catalogue::{Catalogue, GameInfo};
use arena_core::model::{AgentInfo, Json, Kind, Param};
use serde_json::json;

use super::MAX_RUNS;

pub fn schema(catalogue: &Catalogue) -> Json {
    let names: Vec<_> = catalogue.games().map(|game| game.facts.name.as_str()).collect();
    let number = |help: &str| json!({ "type": "number", "description": help });
    let runs = json!({ "type": "integer", "minimum": 1, "maximum": MAX_RUNS, "default": 100, "description": "Games in each cell" });
    let stop = table(json!({
        "width": number("Stop once the 95% interval is this narrow, from end to end"),
        "figure": { "type": "string", "description": "The column whose interval counts" },
        "elo0": number("The Elo difference of the null hypothesis"),
        "elo1": number("The Elo difference of the alternative"),
        "alpha": number("The chance of wrongly accepting elo1"),
        "beta": number("The chance of wrongly accepting elo0"),
    }));

    let thresholds = |help: &str| one_or_many(number(help));
    let mark = table(json!({
        "figure": { "type": "string", "description": "A column of the summary" },
        "at_least": thresholds("A point for each one reached"),
        "at_most": thresholds("A point for each one not exceeded"),
        "required": number("Short of this, the whole spec gives 0"),
    }));

    let mut schema = table(json!({
        "game": { "enum": names },
        "name": { "type": "string", "description": "The folder in results/; by default the file's stem" },
        "runs": runs,
        "seed": { "type": "integer", "minimum": 0, "default": 1 },
        "setup": { "description": "The board or table; several [[setup]] tables list set-ups" },
        "agents": { "description": "Whose figures the table shows" },
        "opponents": { "description": "Whom each agent meets; without them, the agents play a round robin" },
        "published": { "description": "Someone's figures, to be checked against this run" },
        "stop": stop,
        "marks": { "type": "array", "items": mark, "description": "The points that `arena grade` gives" },
        "tune": tune(),
    }));
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("arena experiment");
    schema["required"] = json!(["game", "agents"]);
    schema["allOf"] = catalogue.games().map(game).collect();
    schema["definitions"] = json!({
        "range": table(json!({ "from": number("The first value"), "to": number("The last value"), "step": number("1 by default") })),
    });
    schema["definitions"]["range"]["required"] = json!(["from", "to"]);
    schema
}

fn tune() -> Json {
    table(json!({
        "games": { "type": "integer", "minimum": 1, "description": "The search's whole budget" },
        "figure": { "type": "string", "default": "avg_score", "description": "The column to improve" },
        "ranges": { "type": "object", "description": "For each key of the agent, its choices or { from, to, step, log }" },
    }))
}

fn table(properties: Json) -> Json {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn one_or_many(item: Json) -> Json {
    json!({ "anyOf": [item, { "type": "array", "items": item }] })
}

/// Applies `then` if the key is `value`, or a list that holds it.
fn when(key: &str, value: &str, then: Json) -> Json {
    let named = json!({ "anyOf": [{ "const": value }, { "type": "array", "contains": { "const": value } }] });
    json!({ "if": { "properties": { key: named }, "required": [key] }, "then": then })
}

fn game(game: &GameInfo) -> Json {
    let types: Vec<_> = game.agents.iter().map(|agent| agent.name.as_str()).collect();
    let agent = json!({
        "type": "object",
        "required": ["type"],
        "properties": { "type": one_or_many(json!({ "enum": types })) },
        "allOf": game.agents.iter().map(agent).collect::<Json>(),
    });

    let agents = json!({ "type": "array", "items": { "anyOf": [agent, { "enum": types }] } });
    let mut published = table(json!({
        "where": { "type": "object", "description": "Columns and values that single out one cell" },
        "runs": { "type": "integer", "minimum": 1, "description": "How many games the figures rest on" },
        "source": { "type": "string" },
    }));
    for name in super::figure_names(&game.facts.scoring) {
        published["properties"][name] = json!({ "type": "number" });
    }

    let properties = json!({
        "setup": one_or_many(params(&game.setup)),
        "opponents": if game.facts.scoring.is_match() { agents.clone() } else { json!(false) },
        "agents": agents,
        "published": { "type": "array", "items": published },
    });
    when("game", &game.facts.name, json!({ "properties": properties }))
}

fn agent(agent: &AgentInfo) -> Json {
    let mut schema = params(&agent.params);
    schema["properties"]["type"] = json!({ "description": agent.help });
    schema["properties"]["name"] = json!({ "type": "string", "description": "The row's label" });
    schema["properties"]["each"] =
        json!({ "type": "string", "description": "One agent for each path that matches" });
    schema["required"] = agent
        .params
        .iter()
        .filter(|param| param.required)
        .map(|param| param.name.as_str())
        .collect();
    when("type", &agent.name, schema)
}

fn params(params: &[Param]) -> Json {
    let mut schema = table(json!({}));
    for param in params {
        let mut owner = &mut schema;
        let (groups, key) = param.name.rsplit_once('.').unwrap_or(("", &param.name));
        for group in groups.split_terminator('.') {
            owner = &mut owner["properties"][group];
            if owner.is_null() {
                *owner = table(json!({}));
            }
        }
        owner["properties"][key] = values(param);
    }

    schema
}

fn values(param: &Param) -> Json {
    let ranged = |kind: &str, low: Json, high: Json| {
        one_or_many(
            json!({ "anyOf": [{ "type": kind, "minimum": low, "maximum": high }, { "$ref": "#/definitions/range" }] }),
        )
    };
    let mut schema = match &param.kind {
        Kind::Flag => one_or_many(json!({ "type": "boolean" })),
        Kind::Int(range) => ranged("integer", json!(range.start()), json!(range.end())),
        Kind::Float(range) => ranged("number", json!(range.start()), json!(range.end())),
        Kind::Choice(words) => one_or_many(json!({ "enum": words })),
        Kind::Text | Kind::File | Kind::List => one_or_many(json!({ "type": "string" })),
        Kind::Table => json!({ "type": "object" }),
    };
    if param.or_table {
        schema = json!({ "anyOf": [schema, { "type": "object" }] });
    }
    schema["description"] = json!(param.help);
    if let Some(default) = &param.default {
        schema["default"] = json!(default);
    }

    schema
}
