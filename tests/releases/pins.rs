//! Saved games are kept for as long as the revisions of the game and the agent stand, so an agent's
//! play must not change under one revision. `pinned/agents.txt` holds digests of each one's games.

use sha2::{Digest, Sha256};

use crate::common::{Row, Scratch};

const PINS: &str = include_str!("../pinned/agents.txt");
const FILE: &str = "tests/pinned/agents.txt";

/// Their play is another program's.
const OUTSIDE: [&str; 3] = ["command", "gomocup", "python"];

/// A line of the file.
#[derive(Clone, PartialEq)]
struct Pin {
    game: String,
    agent: String,
    /// The game's and the agent's, as `1.2`.
    revisions: String,
    /// A digest of each game's outcome, score and steps.
    results: String,
    /// A digest of every move, since different play can end in the same result.
    moves: String,
    /// `KEY=VALUE`: `runs`, a key of the set-up after `setup.`, or a key of the agent.
    keys: Vec<String>,
}

impl Pin {
    fn parse(line: &str) -> Self {
        let mut words = line.split_whitespace().map(str::to_owned);
        let [game, agent, revisions, results, moves] =
            [(); 5].map(|()| words.next().unwrap_or_else(|| panic!("{FILE}: `{line}` is short")));
        Self { game, agent, revisions, results, moves, keys: words.collect() }
    }

    fn line(&self) -> String {
        let Self { game, agent, revisions, results, moves, keys } = self;
        format!("{game} {agent} {revisions} {results} {moves} {}", keys.join(" "))
            .trim_end()
            .to_owned()
    }

    /// A match is played against `random` and itself, so no other agent's change shows here.
    fn spec(&self, is_match: bool) -> String {
        let (general, own): (Vec<_>, Vec<_>) = (self.keys.iter().map(String::as_str))
            .partition(|key| key.starts_with("setup.") || key.starts_with("runs="));
        let has_runs = general.iter().any(|key| key.starts_with("runs="));
        let agent = format!("type='{}'\n{}\n", self.agent, own.join("\n"));

        let mut spec = format!("game='{}'\n{}\n", self.game, general.join("\n"));
        spec += if has_runs { "" } else { "runs=10\n" };
        spec += &format!("[[agents]]\n{agent}");
        if is_match {
            spec += &format!("[[opponents]]\n{agent}[[opponents]]\ntype='random'");
        }
        spec
    }

    /// The pin as the agent plays today, or why it could not play.
    fn played(&self, is_match: bool) -> Result<Self, String> {
        let scratch = Scratch::with_spec(&self.spec(is_match));
        let output = scratch.arena("run s.toml --per-game -j 1");
        if output.code != Some(0) {
            return Err(output.stderr);
        }

        let results = digest(&output.rows(), &["outcome", "score", "steps"]);
        let decisions = scratch.arena("report results/s --per-move --columns run,seat,move");
        let moves = digest(&decisions.rows(), &["run", "seat", "move"]);

        let saved: serde_json::Value = scratch.read("results/s/run.json").parse().unwrap();
        let plan = &saved["plan"];
        let revisions = format!("{}.{}", plan["revision"], plan["cells"][0]["agent"]["revision"]);
        Ok(Self { revisions, results, moves, ..self.clone() })
    }

    /// What to do, if the pin does not hold.
    fn complaint(&self, is_match: bool) -> Option<String> {
        let (name, old) = (format!("{}'s `{}`", self.game, self.agent), self.line());
        let is_new = self.results == "?";
        Some(match self.played(is_match) {
            Ok(now) if now == *self => return None,
            Ok(now) if is_new => format!("{name} has no pin. In {FILE}, put:\n{}", now.line()),
            Ok(now) if now.revisions == self.revisions => format!(
                "{name} plays differently from its pin:\n{old}\nIf that is meant, raise \
                 `AgentType::revision`, or `Facts::revision` if the rules changed. This test then \
                 gives the new line."
            ),
            Ok(now) => format!(
                "{name} has a new revision. In {FILE}, replace\n{old}\nwith\n{}",
                now.line()
            ),
            Err(why) => format!(
                "{name} could not be played. In {FILE}, put the keys that it needs after\n{old}\n{why}"
            ),
        })
    }
}

fn digest(rows: &[Row], columns: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for row in rows {
        let values: Vec<_> = columns.iter().map(|column| row.text(column)).collect();
        hasher.update(values.join(",") + "\n");
    }
    hasher.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The names that `arena list` gives at an indent.
fn listed(arguments: &str, indent: &str) -> Vec<String> {
    let output = Scratch::new().arena(arguments);
    let entries = output.ok().lines().filter_map(|line| line.strip_prefix(indent));
    let named = entries.filter(|entry| entry.starts_with(|c: char| c.is_ascii_lowercase()));
    named.map(|entry| entry.split([' ', ':']).next().unwrap().to_owned()).collect()
}

#[test]
fn every_agent_plays_as_its_revision_did() {
    let lines = PINS.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let pins: Vec<_> = lines.map(Pin::parse).collect();
    let games = listed("list", "");
    assert!(pins.iter().all(|pin| games.contains(&pin.game)), "{FILE} has a game not in {games:?}");

    let mut complaints = Vec::new();
    for game in games {
        let mut pins: Vec<_> = pins.iter().filter(|pin| pin.game == game).cloned().collect();
        let agents = listed(&format!("list {game}"), "  ");
        assert!(agents.contains(&"random".to_owned()), "{agents:?} are not the agents of {game}");
        for agent in agents.into_iter().filter(|agent| !OUTSIDE.contains(&agent.as_str())) {
            if pins.iter().all(|pin| pin.agent != agent) {
                pins.push(Pin::parse(&format!("{game} {agent} ? ? ?")));
            }
        }

        let is_match = listed(&format!("list {game}"), "    ").contains(&"seat".to_owned());
        complaints.extend(pins.iter().filter_map(|pin| pin.complaint(is_match)));
    }

    assert!(complaints.is_empty(), "\n{}\n", complaints.join("\n\n"));
}
