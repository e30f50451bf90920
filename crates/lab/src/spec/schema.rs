//! A JSON Schema of specs, derived from the declared parameters.
//!
//! It describes specs in their proper spelling. arena itself forgives more.

use arena_core::catalogue::{Catalogue, GameInfo};
use arena_core::model::{AgentInfo, Json, Kind, Param};
use serde_json::json;

use super::grid::{DEFAULT_RUNS, DEFAULT_SEED};
use super::plan::{Figure, RUNS};

/// The schema of specs for the games and agents of `catalogue`.
pub fn schema(catalogue: &Catalogue) -> Json {
    let names: Vec<_> = catalogue.games().map(|game| &game.facts.name).collect();
    let mut schema = table(json!({
        "game": { "anyOf": [{ "enum": names }, { "type": "string", "pattern": ":" }] },
        "name": text("The folder in results/; by default the file's stem"),
        "runs": {
            "type": "integer",
            "minimum": RUNS.start(),
            "maximum": RUNS.end(),
            "default": DEFAULT_RUNS,
            "description": "Games in each cell",
        },
        "seed": { "type": "integer", "minimum": 0, "default": DEFAULT_SEED },
        "setup": { "description": "The board or table; several [[setup]] tables list set-ups" },
        "agents": { "description": "Whose figures the table shows" },
        "opponents": {
            "description": "Whom each agent meets; without them, the agents play a round robin",
        },
        "published": { "description": "Someone's figures, to be checked against this run" },
        "measures": measures(),
        "stop": stop(),
        "marks": {
            "type": "array",
            "items": mark(),
            "description": "The points that `arena grade` gives",
        },
        "tune": tune(),
        "title": text("The title of its tables, charts and pages"),
        "headings": {
            "type": "object",
            "additionalProperties": { "type": ["string", "object"] },
            "description": "For each column, what people read in tables, on axes and in legends",
        },
    }));
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("arena experiment");
    schema["required"] = json!(["game", "agents"]);
    schema["allOf"] = catalogue.games().map(game).collect();
    schema["definitions"] = json!({ "range": range() });
    schema
}

fn measures() -> Json {
    let formula = text("A formula over the final position, in the game's terms");
    let in_full = table(json!({
        "formula": formula,
        "better": { "enum": ["higher", "lower"], "default": "higher" },
    }));
    json!({
        "type": "object",
        "additionalProperties": { "anyOf": [formula, in_full] },
        "description": "Numbers of your own for each game; agents report those without a formula",
    })
}

fn stop() -> Json {
    table(json!({
        "width": number("Stop once the 95% interval is this narrow, from end to end"),
        "figure": text("The column whose interval counts"),
        "elo0": number("The Elo difference of the null hypothesis"),
        "elo1": number("The Elo difference of the alternative"),
        "alpha": number("The chance of wrongly accepting elo1"),
        "beta": number("The chance of wrongly accepting elo0"),
    }))
}

fn mark() -> Json {
    table(json!({
        "figure": text("A column of the summary"),
        "at_least": one_or_many(number("A point for each one reached")),
        "at_most": one_or_many(number("A point for each one not exceeded")),
        "required": number("Short of this, the whole spec gives 0"),
    }))
}

fn range() -> Json {
    let mut range = table(json!({
        "from": number("The first value"),
        "to": number("The last value"),
        "step": number("1 by default"),
    }));
    range["required"] = json!(["from", "to"]);
    range
}

fn tune() -> Json {
    table(json!({
        "games": { "type": "integer", "minimum": 1, "description": "The search's whole budget" },
        "figure": { "type": "string", "default": Figure::DEFAULT, "description": "The column to improve" },
        "over": one_or_many(text("The keys of the set-up whose values are a sample, and are held out from the search")),
        "ranges": { "type": "object", "description": "For each key of the agent, its choices or { from, to, step, log }" },
    }))
}

fn number(help: &str) -> Json {
    json!({ "type": "number", "description": help })
}

fn text(help: &str) -> Json {
    json!({ "type": "string", "description": help })
}

fn table(properties: Json) -> Json {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn one_or_many(item: Json) -> Json {
    json!({ "anyOf": [item, { "type": "array", "items": item }] })
}

/// Applies `then` if the key is `value`, or a list that holds it.
fn when(key: &str, value: &str, then: Json) -> Json {
    let in_list = json!({ "type": "array", "contains": { "const": value } });
    let named = json!({ "anyOf": [{ "const": value }, in_list] });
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
    for figure in Figure::measured(&game.facts.scoring) {
        published["properties"][figure.name()] = json!({ "type": "number" });
    }

    published["patternProperties"] = json!({ "^avg_": number("The mean of a measure") });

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
    schema["properties"]["name"] = text("The row's label");
    schema["properties"]["labels"] = json!({
        "type": "object",
        "additionalProperties": { "type": ["number", "string", "boolean"] },
        "description": "Columns that describe the agent, and that it is not told",
    });
    schema["properties"]["each"] = text("One agent for each path that matches");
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
        let single = json!({ "type": kind, "minimum": low, "maximum": high });
        one_or_many(json!({ "anyOf": [single, { "$ref": "#/definitions/range" }] }))
    };
    let mut schema = match &param.kind {
        Kind::Flag => one_or_many(json!({ "type": "boolean" })),
        Kind::Int(range) => ranged("integer", json!(range.start()), json!(range.end())),
        Kind::Float(range) => ranged("number", json!(range.start()), json!(range.end())),
        Kind::Choice(words) => one_or_many(json!({ "enum": words })),
        Kind::Text | Kind::File | Kind::List => one_or_many(json!({ "type": "string" })),
        Kind::Table => json!({ "type": "object" }),
        Kind::Any => json!({}),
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
