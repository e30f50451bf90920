//! Compiles the functions.

use super::{Compiled, Compiler, FoldBody, Operand};
use crate::formula::operator::Operator;
use crate::formula::parse::Expression;
use crate::formula::program::{Fold, Reading, Step};
use crate::formula::{FormulaError, Span};

/// Each function, and how it is written.
pub(super) const FUNCTIONS: [(&str, &str); 14] = [
    ("if", "if(condition, a, b), or with more conditions if(first, a, second, b, c)"),
    ("min", "min(a, b)"),
    ("max", "max(a, b)"),
    ("sum", "sum(x), where x holds a term with several values"),
    ("mean", "mean(x), where x holds a term with several values"),
    ("abs", "abs(x)"),
    ("floor", "floor(x)"),
    ("sqrt", "sqrt(x)"),
    ("log", "log(x)"),
    ("exp", "exp(x)"),
    ("pow", "pow(x, exponent)"),
    ("before", "before(x)"),
    ("maze", "maze(x)"),
    ("manhattan", "manhattan(x)"),
];

impl Compiler<'_> {
    pub(super) fn call(&mut self, typed: &str, arguments: &[Expression], span: &Span) -> Compiled {
        let name = typed.to_lowercase();
        let name = name.strip_prefix("math.").unwrap_or(&name);
        let Some((_, usage)) = FUNCTIONS.iter().find(|(known, _)| *known == name) else {
            return self.call_term(typed, arguments, span);
        };

        let mode = self.mode;
        let of_one = Operator::FUNCTIONS.iter().find(|(known, _)| *known == name);
        let repeated = |operator| vec![operator; arguments.len() - 1];
        match (name, arguments, of_one) {
            (_, [x], Some(&(_, operator))) => self.unary(operator, x, span),
            ("if", [pairs @ .., otherwise], _) if !pairs.is_empty() && pairs.len() % 2 == 0 => {
                self.choice(pairs, otherwise, span)
            }
            ("sum" | "mean" | "min" | "max", [x], _) => self.fold(name, x, span),
            ("min", [_, _, ..], _) => self.arithmetic(arguments, &repeated(Operator::Min), span),
            ("max", [_, _, ..], _) => self.arithmetic(arguments, &repeated(Operator::Max), span),
            ("pow", [_, _], _) => self.arithmetic(arguments, &[Operator::Power], span),
            ("before", [x], _) => self.in_mode(Reading { is_before: true, ..mode }, x),
            ("maze", [x], _) => self.in_mode(Reading { by_maze: true, ..mode }, x),
            ("manhattan", [x], _) => self.in_mode(Reading { by_maze: false, ..mode }, x),
            _ => Err(FormulaError::new(
                span,
                format!("`{name}` has the wrong number of values; write it as {usage}"),
            )),
        }
    }

    fn in_mode(&mut self, mode: Reading, expression: &Expression) -> Compiled {
        let outer = std::mem::replace(&mut self.mode, mode);
        let compiled = self.compile(expression);
        self.mode = outer;
        compiled
    }

    fn choice(&mut self, pairs: &[Expression], otherwise: &Expression, span: &Span) -> Compiled {
        let mut branches = self.begin_branches(span)?;
        for pair in pairs.chunks(2) {
            let condition = self.compile(&pair[0])?;
            self.branch(&mut branches, condition, |compiler| compiler.compile(&pair[1]))?;
        }
        self.end_branches(branches, |compiler| compiler.compile(otherwise))
    }

    fn fold(&mut self, name: &str, each: &Expression, span: &Span) -> Compiled {
        if self.body.replace(FoldBody::default()).is_some() {
            let cause = "cannot stand inside another sum, mean, min or max over several things";
            return Err(FormulaError::new(span, format!("`{name}` {cause}; move it out")));
        }

        let value = self.compile_to_register(each)?;
        let FoldBody { lists, steps: body } = self.body.take().unwrap_or_default();
        if lists.is_empty() {
            let lists =
                self.terms.iter().filter(|term| term.is_list).map(|term| term.name.as_str());
            let fix = match lists.collect::<Vec<_>>().join(", ") {
                none if none.is_empty() => "this game has no term with several".to_owned(),
                lists => format!("use one of: {lists}"),
            };
            return Err(FormulaError::new(span, format!("`{name}` needs several values; {fix}")));
        }

        let (operator, start) = match name {
            "min" => (Operator::Min, f64::INFINITY),
            "max" => (Operator::Max, f64::NEG_INFINITY),
            _ => (Operator::Add, 0.0),
        };
        let to = self.allocate(0.0, span)?;
        let fold = self.program.folds.len() as u16;
        let is_mean = name == "mean";
        self.program.folds.push(Fold { operator, start, is_mean, lists, body, value });
        self.program.steps.push(Step::Fold { to, fold });
        Ok(Operand::In(to))
    }
}
