//! From an agent's parameters to a program, and from a fault back to what the spec says.

use arena_core::model::{
    Fault, FaultKind, Game, Lookup, Params, Problem, Term, TermFunction, TermInfo, Value,
};

use super::compile::{Compiler, Parameter};
use super::program::{NanOrigin, PatternUse, Program};
use super::{FormulaError, parse, tokens};

/// A program, with what it was made from.
pub(super) struct Compiled {
    pub program: Program,
    /// Each formula's key and text.
    formulas: Vec<(String, String)>,
    unused_params: Vec<String>,
}

impl Compiled {
    pub fn new(keys: &[String], params: &Params, terms: &[TermInfo]) -> Result<Self, Problem> {
        let mut compiler = Compiler::new(terms, parameters(params)?, super::is_by_maze(params));
        let mut formulas = Vec::new();
        for key in keys {
            let Some(text) = params.get(key).map(Value::to_string) else {
                let fix = format!("add one, such as {key} = \"score\"");
                return Err(Problem::new(key, format!("the agent has no `{key}`; {fix}")));
            };

            let added = parse::parse(&text).and_then(|formula| compiler.add(&formula));
            added.map_err(|FormulaError { span, message }| {
                Problem::new(key, message).at(&text, span)
            })?;
            formulas.push((key.clone(), text));
        }

        let unused = compiler.parameters.iter().filter(|parameter| !parameter.is_used);
        let unused_params = unused.map(|parameter| parameter.name.to_owned()).collect();
        Ok(Self { program: compiler.program, formulas, unused_params })
    }

    /// The game's `terms`, and after them one for each pattern that the formulas name.
    pub fn with_patterns<G: Game>(&self, mut terms: Vec<Term<G>>) -> Result<Vec<Term<G>>, Problem> {
        for PatternUse { term, pattern, origin: (formula, span) } in &self.program.patterns {
            let Term { info, function: TermFunction::OfPattern(make) } = &terms[*term] else {
                unreachable!("only a term that takes a pattern is compiled with one");
            };
            let (key, text) = &self.formulas[*formula];
            let function =
                make(pattern).map_err(|cause| Problem::new(key, cause).at(text, span.clone()))?;
            terms.push(Term::from_closure(&info.name, &info.help, function));
        }
        Ok(terms)
    }

    #[cold]
    pub fn fault(&self, nan_origin: &NanOrigin) -> Fault {
        let (formula, span) = &self.program.origins[usize::from(nan_origin.register)];
        let (key, text) = &self.formulas[*formula];
        let cause = match nan_origin.operation {
            Some((operator, a, b)) => format!(
                "it comes to {}. Guard it with if(condition, a, b), or bound a distance with \
                 min(distance, 99), as one to something that is not there is inf",
                operator.describe(a, b)
            ),
            None => "the game gave no number for it".to_owned(),
        };

        let part = &text[span.clone()];
        let message =
            format!("`{part}` in `{key}` is NaN, not a number, in some position: {cause}");
        Fault::new(FaultKind::Unusable, message)
    }
}

/// Points out parameters without effect, and puts each formula on one line.
pub(super) fn resolve(
    compiled: &Compiled,
    params: &mut Params,
    terms: &[TermInfo],
    lookup: &mut Lookup,
) {
    for name in &compiled.unused_params {
        lookup.note(format!("`params.{name}` has no effect in a formula that does not name it"));
    }
    for (name, _) in params.table("params") {
        if terms.iter().any(|term| term.name == name) {
            lookup.note(format!("`params.{name}` hides the term `{name}`; rename it to use both"));
        }
    }

    for (key, text) in &compiled.formulas {
        params.set(key, tokens::one_line(text));
    }
}

fn parameters(params: &Params) -> Result<Vec<Parameter<'_>>, Problem> {
    let mut parameters = Vec::new();
    for (name, value) in params.table("params") {
        let number = match value {
            Value::Bool(flag) => Some(f64::from(*flag)),
            Value::Text(text) => text.trim().parse().ok().filter(|number: &f64| !number.is_nan()),
            _ => value.as_number(),
        };

        let key = format!("params.{name}");
        let Some(value) = number else {
            let message =
                format!("`{key}` must be a number to be used in a formula, not `{value}`");
            return Err(Problem::new(&key, message));
        };
        if !matches!(tokens::split(name).as_deref(), Ok([(tokens::Token::Name(_), _), _])) {
            let fix = "use letters, digits and _, with a letter first, and no word of the language";
            return Err(Problem::new(&key, format!("a formula cannot name `{name}`; {fix}")));
        }
        parameters.push(Parameter { name, value, is_used: false });
    }

    Ok(parameters)
}
