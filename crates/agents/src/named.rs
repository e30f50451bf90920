//! An agent that another agent's parameter names, as in `expert budget=0`.

use arena_core::model::{
    AgentFactory, AgentType, Fault, Game, Kind, Lookup, Params, Preparation, Problem, Value,
};
use arena_core::text::{InputError, names};

/// One agent's type and parameters, written in the text of another's parameter.
pub struct NamedAgent<'a, G: Game> {
    /// The types that it may have.
    pub types: &'a [AgentType<G>],
    /// What the error for any other type starts with, such as `a team cannot seat`.
    pub refusal: &'a str,
    /// The parameter that holds the text.
    pub key: &'a str,
    /// What the names of its files start with, among those of the agent that owns it.
    pub prefix: &'a str,
    /// Its type, and then its parameters as `KEY=VALUE`.
    pub text: &'a str,
}

impl<G: Game> NamedAgent<'_, G> {
    /// Checks it, and attaches its files to the `owner`'s parameters.
    pub fn resolve(
        &self,
        game: &G,
        owner: &mut Params,
        lookup: &mut Lookup,
    ) -> Result<(), Problem> {
        let (_, params) = self.resolved(game, owner, lookup)?;
        for (key, file) in params.attachments {
            owner.attach(&format!("{}.{key}", self.prefix), file);
        }
        Ok(())
    }

    /// Prepares it, with the files that its `owner` holds for it.
    pub fn prepare(
        &self,
        game: &G,
        owner: &Params,
        preparation: &Preparation,
    ) -> Result<AgentFactory<G>, Fault> {
        let files = owner.attachments.values().map(|file| (file.name.clone(), file.clone()));
        let mut lookup = Lookup { files: files.collect(), ..Lookup::default() };
        let (agent, params) = self.resolved(game, owner, &mut lookup)?;
        agent.prepare(game, &params, preparation)
    }

    /// Its type and its checked parameters. A file is read unless `lookup` has it.
    fn resolved(
        &self,
        game: &G,
        owner: &Params,
        lookup: &mut Lookup,
    ) -> Result<(&AgentType<G>, Params), Problem> {
        let unreadable =
            |cause: InputError| Problem::new(self.key, cause.at(format!("`{}`", self.key)));
        let (agent, mut params) = self.parse().map_err(unreadable)?;
        params.folder.clone_from(&owner.folder);

        let as_owners = |problem: Problem| Problem::new(self.key, problem.message);
        params.attach_files(&agent.info().params, lookup).map_err(as_owners)?;
        agent.resolve_params(game, &mut params, lookup).map_err(as_owners)?;
        Ok((agent, params))
    }

    fn parse(&self) -> Result<(&AgentType<G>, Params), InputError> {
        let words = shell_words::split(self.text).map_err(|error| error.to_string())?;
        let typed = words.first().map_or("", String::as_str);

        let known: Vec<_> = self.types.iter().map(|agent| agent.info().name.as_str()).collect();
        let Some(index) = known.iter().position(|name| names::is_same(name, typed)) else {
            let advice = names::advice(typed, &known);
            return Err(format!("{} `{typed}`; {advice}", self.refusal).into());
        };
        let agent = &self.types[index];

        let mut params = Params::defaults(&agent.info().params);
        for word in words.iter().skip(1) {
            let Some((name, value)) = word.split_once('=') else {
                let fix = "write it as in \"expert budget=0\"";
                return Err(format!("`{word}` is not KEY=VALUE; {fix}").into());
            };
            let (key, value) = convert(agent, name, value)?;
            params = params.with(&key, value);
        }
        Ok((agent, params))
    }
}

/// A key as the agent spells it, and its value in the declared type.
fn convert<G: Game>(
    agent: &AgentType<G>,
    typed: &str,
    value: &str,
) -> Result<(String, Value), InputError> {
    let declared = &agent.info().params;
    let find = |name: &str| declared.iter().find(|param| names::is_same(&param.name, name));
    if let Some((table, entry)) = typed.split_once('.')
        && let Some(param) = find(table).filter(|param| param.takes_table())
    {
        return Ok((format!("{}.{entry}", param.name), value.into()));
    }

    match find(typed) {
        Some(param) if matches!(param.kind, Kind::Table) => {
            Err(format!("`{typed}` is a table; write each entry as {typed}.NAME=VALUE").into())
        }
        Some(param) => Ok((param.name.clone(), param.kind.convert(typed, &value.into())?)),
        None => {
            let valid: Vec<_> = declared.iter().map(|param| param.name.as_str()).collect();
            let advice = names::advice(typed, &valid);
            Err(format!("{} has no key `{typed}`; {advice}", agent.info().name).into())
        }
    }
}
