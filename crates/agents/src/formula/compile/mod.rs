//! Turns the trees of formulas into one program. Parameters become constants, what is constant is
//! worked out here, and a term is read only in the branches that need it.

mod branches;
mod calls;
mod patterns;

use arena_core::model::TermInfo;
use arena_core::text::names;

use super::operator::Operator;
use super::parse::{Expression, Syntax};
use super::program::{MAX_REGISTERS, Program, Reading, Register, Step};
use super::{FormulaError, Span};

#[derive(Clone, Copy)]
enum Operand {
    Constant(f64),
    /// A parameter of 0, or a product with one. It stays 0 whatever it is multiplied or divided by.
    ZeroWeight,
    In(Register),
}

type Compiled = Result<Operand, FormulaError>;

/// A value that a spec names.
pub(super) struct Parameter<'a> {
    pub name: &'a str,
    pub value: f64,
    pub is_used: bool,
}

/// The fold that is being compiled.
#[derive(Default)]
struct FoldBody {
    lists: Vec<(Reading, Register)>,
    steps: Vec<Step>,
}

pub(super) struct Compiler<'a> {
    pub program: Program,
    pub parameters: Vec<Parameter<'a>>,
    terms: &'a [TermInfo],
    /// How terms are read at this point.
    mode: Reading,
    /// The terms that have been read on every way to this point.
    already_read: Vec<(Reading, Register)>,
    body: Option<FoldBody>,
    /// Whether this point may be passed over.
    is_in_branch: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(terms: &'a [TermInfo], parameters: Vec<Parameter<'a>>, by_maze: bool) -> Self {
        Self {
            program: Program::default(),
            parameters,
            terms,
            mode: Reading { by_maze, ..Reading::default() },
            already_read: Vec::new(),
            body: None,
            is_in_branch: false,
        }
    }

    /// Adds one more formula to the program.
    pub fn add(&mut self, formula: &Expression) -> Result<(), FormulaError> {
        let result = self.compile_to_register(formula)?;
        self.program.results.push(result);
        Ok(())
    }

    fn compile(&mut self, Expression { syntax, span }: &Expression) -> Compiled {
        match syntax {
            Syntax::Number(value) => Ok(Operand::Constant(*value)),
            Syntax::Name(name) => self.name(name, span),
            Syntax::Text(_) => Err(self.misplaced_text(span)),
            Syntax::Call(name, arguments) => self.call(name, arguments, span),
            Syntax::Unary(operator, operand) => self.unary(*operator, operand, span),
            Syntax::Arithmetic(operands, between) => self.arithmetic(operands, between, span),
            Syntax::Comparisons(operands, between) => self.comparisons(operands, between, span),
            Syntax::All(operands) => self.logic(operands, false, span),
            Syntax::Any(operands) => self.logic(operands, true, span),
        }
    }

    fn compile_to_register(&mut self, expression: &Expression) -> Result<Register, FormulaError> {
        let operand = self.compile(expression)?;
        self.register_of(operand, &expression.span)
    }

    /// A parameter hides a term of its name, so that a new term never changes an old formula.
    fn name(&mut self, typed: &str, span: &Span) -> Compiled {
        let parameters = self.parameters.iter().map(|parameter| parameter.name);
        let all: Vec<_> =
            parameters.chain(self.terms.iter().map(|term| term.name.as_str())).collect();
        let exact = all.iter().position(|&name| name == typed);
        let alike = || all.iter().position(|name| names::is_same(name, typed));
        let Some(index) = exact.or_else(alike) else {
            let message = format!("`{typed}` is neither a term nor in `params`");
            return Err(FormulaError::new(
                span,
                format!("{message}; {}", names::advice(typed, &all)),
            ));
        };

        let Some(parameter) = self.parameters.get_mut(index) else {
            return self.read(index - self.parameters.len(), span).map(Operand::In);
        };
        parameter.is_used = true;
        Ok(if parameter.value == 0.0 {
            Operand::ZeroWeight
        } else {
            Operand::Constant(parameter.value)
        })
    }

    fn read(&mut self, index: usize, span: &Span) -> Result<Register, FormulaError> {
        let term = &self.terms[index];
        if term.patterns.is_some() {
            return Err(patterns::needs_pattern(term, span));
        }
        self.read_as(index, term, span)
    }

    /// Reads the term that readings know by the number `index`.
    fn read_as(
        &mut self,
        index: usize,
        term: &TermInfo,
        span: &Span,
    ) -> Result<Register, FormulaError> {
        let by_maze = self.mode.by_maze && term.is_distance;
        let reading = Reading { term: index as u16, by_maze, ..self.mode };
        let lists = self.body.iter().flat_map(|body| &body.lists);
        if let Some(&(_, register)) =
            self.already_read.iter().chain(lists).find(|known| known.0 == reading)
        {
            return Ok(register);
        }

        let to = self.allocate(0.0, span)?;
        if !term.is_list {
            // Inside a fold this comes before the loop, as it is the same for every thing.
            self.program.steps.push(Step::Read { to, reading });
            self.already_read.push((reading, to));
            return Ok(to);
        }

        let name = &term.name;
        let things = |reading: Reading| {
            (self.terms[usize::from(reading.term)].name.split('.').next(), reading.is_before)
        };
        let Some(body) = &mut self.body else {
            let fix = format!("put it inside sum, mean, min or max, as in min({name})");
            return Err(FormulaError::new(span, format!("`{name}` has several values; {fix}")));
        };
        if body.lists.first().is_some_and(|&(first, _)| things(first) != things(reading)) {
            let cause = "goes over other things than the rest of this function";
            return Err(FormulaError::new(
                span,
                format!("`{name}` {cause}; give it one of its own"),
            ));
        }

        body.lists.push((reading, to));
        Ok(to)
    }

    fn unary(&mut self, operator: Operator, operand: &Expression, span: &Span) -> Compiled {
        let operand = self.compile(operand)?;
        self.apply(operator, operand, operand, span)
    }

    fn arithmetic(
        &mut self,
        operands: &[Expression],
        between: &[Operator],
        span: &Span,
    ) -> Compiled {
        let mut total = self.compile(&operands[0])?;
        for (index, (&operator, operand)) in between.iter().zip(&operands[1..]).enumerate() {
            let end = if index + 1 == between.len() { span.end } else { operand.span.end };
            let value = self.compile(operand)?;
            total = self.apply(operator, total, value, &(span.start..end))?;
        }
        Ok(total)
    }

    fn comparisons(
        &mut self,
        operands: &[Expression],
        between: &[Operator],
        span: &Span,
    ) -> Compiled {
        let mut left = self.compile(&operands[0])?;
        let mut all = None;
        for (&operator, operand) in between.iter().zip(&operands[1..]) {
            let right = self.compile(operand)?;
            let holds = self.apply(operator, left, right, span)?;
            all = Some(match all {
                Some(so_far) => self.apply(Operator::Min, so_far, holds, span)?,
                None => holds,
            });
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    /// `and` or `or`, which stops at the first operand whose truth is `decisive`.
    fn logic(&mut self, operands: &[Expression], decisive: bool, span: &Span) -> Compiled {
        let mut branches = self.begin_branches(span)?;
        for operand in operands {
            let condition = if decisive {
                self.compile(operand)?
            } else {
                self.unary(Operator::Not, operand, span)?
            };
            self.branch(&mut branches, condition, |_| Ok(Operand::Constant(decisive.into())))?;
        }
        self.end_branches(branches, |_| Ok(Operand::Constant((!decisive).into())))
    }

    fn apply(&mut self, operator: Operator, a: Operand, b: Operand, span: &Span) -> Compiled {
        use Operand::ZeroWeight;
        use Operator::*;
        if let (Multiply | Divide | Negate, ZeroWeight, _) | (Multiply, _, ZeroWeight) =
            (operator, a, b)
        {
            return Ok(ZeroWeight);
        }

        if let (Some(a), Some(b)) = (a.constant(), b.constant()) {
            match operator.apply(a, b) {
                value if !value.is_nan() => return Ok(Operand::Constant(value)),
                _ if self.is_in_branch => {}
                _ => {
                    let cause = format!("this is NaN, not a number: {}", operator.describe(a, b));
                    return Err(FormulaError::new(span, cause + " has no value; change it"));
                }
            }
        }

        let a = self.register_of(a, span)?;
        let b = self.register_of(b, span)?;
        let to = self.allocate(0.0, span)?;
        self.steps().push(Step::Apply { operator, to, a, b });
        Ok(Operand::In(to))
    }

    fn register_of(&mut self, operand: Operand, span: &Span) -> Result<Register, FormulaError> {
        match operand {
            Operand::In(register) => Ok(register),
            _ => self.allocate(operand.constant().unwrap_or_default(), span),
        }
    }

    fn allocate(&mut self, value: f64, span: &Span) -> Result<Register, FormulaError> {
        let Program { constants, origins, results, .. } = &mut self.program;
        if constants.len() == MAX_REGISTERS {
            let limit = format!("the limit is {MAX_REGISTERS} numbers and operations");
            return Err(FormulaError::new(span, format!("this is too long: {limit}; shorten it")));
        }

        constants.push(value);
        origins.push((results.len(), span.clone()));
        Ok(constants.len() as Register - 1)
    }

    /// Where steps go at this point.
    fn steps(&mut self) -> &mut Vec<Step> {
        self.body.as_mut().map_or(&mut self.program.steps, |body| &mut body.steps)
    }
}

impl Operand {
    fn constant(self) -> Option<f64> {
        match self {
            Self::Constant(value) => Some(value),
            Self::ZeroWeight => Some(0.0),
            Self::In(_) => None,
        }
    }
}
