//! Reads a formula into a tree. Operators bind as in Python.

use arena_core::text::words;

use super::operator::Operator;
use super::tokens::{self, Token};
use super::{Flaw, Span};

const MAX_CHARACTERS: usize = 4000;
/// Bounds the recursion of everything that walks the tree.
const MAX_DEPTH: usize = 50;

pub(super) struct Expression<'a> {
    pub form: Form<'a>,
    pub span: Span,
}

/// A run of operators is a list, so that a long sum is not a deep tree.
pub(super) enum Form<'a> {
    Number(f64),
    Name(&'a str),
    Call(&'a str, Vec<Expression<'a>>),
    Unary(Operator, Box<Expression<'a>>),
    /// Operands with an operator between each two, applied from the left.
    Arithmetic(Vec<Expression<'a>>, Vec<Operator>),
    /// As `0 < x < 2`.
    Comparisons(Vec<Expression<'a>>, Vec<Operator>),
    All(Vec<Expression<'a>>),
    Any(Vec<Expression<'a>>),
}

type Parsed<'a> = Result<Expression<'a>, Flaw>;

pub(super) fn parse(text: &str) -> Parsed<'_> {
    if let Some((over, _)) = text.char_indices().nth(MAX_CHARACTERS) {
        let limit = words::grouped(MAX_CHARACTERS as u64);
        let message = format!("the formula is too long: the limit is {limit} characters");
        return Err(Flaw::new(&(over..over), message + "; shorten it"));
    }

    let mut parser = Parser { text, tokens: tokens::split(text)?, next: 0, depth: 0 };
    let whole = parser.conditional()?;
    match parser.peek() {
        Token::End => Ok(whole),
        Token::Sign(")") => Err(parser.flaw("this bracket closes nothing; remove it")),
        _ => Err(parser.stray()),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn conditional(&mut self) -> Parsed<'a> {
        let start = self.start();
        let value = self.any()?;
        if !self.take("if") {
            return Ok(value);
        }

        let condition = self.any()?;
        if !self.take("else") {
            return Err(self.flaw("`else` is missing; write a if condition else b"));
        }
        let otherwise = self.nested(Self::conditional)?;
        Ok(self.since(start, Form::Call("if", vec![condition, value, otherwise])))
    }

    fn any(&mut self) -> Parsed<'a> {
        self.run(&[("or", ())], Self::all, |operands, _| Form::Any(operands))
    }

    fn all(&mut self) -> Parsed<'a> {
        self.run(&[("and", ())], Self::negation, |operands, _| Form::All(operands))
    }

    fn negation(&mut self) -> Parsed<'a> {
        let start = self.start();
        if !self.take("not") {
            return self.run(&Operator::COMPARISONS, Self::sum, Form::Comparisons);
        }
        let operand = self.nested(Self::negation)?;
        Ok(self.since(start, Form::Unary(Operator::Not, operand.into())))
    }

    fn sum(&mut self) -> Parsed<'a> {
        self.run(&Operator::SUMS, Self::product, Form::Arithmetic)
    }

    fn product(&mut self) -> Parsed<'a> {
        self.run(&Operator::PRODUCTS, Self::signed, Form::Arithmetic)
    }

    fn signed(&mut self) -> Parsed<'a> {
        let start = self.start();
        if self.take("+") {
            return self.nested(Self::signed);
        }
        if self.take("-") {
            let operand = self.nested(Self::signed)?;
            return Ok(self.since(start, Form::Unary(Operator::Negate, operand.into())));
        }

        let base = self.atom()?;
        if !self.take("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.since(start, Form::Arithmetic(vec![base, exponent], vec![Operator::Power])))
    }

    fn atom(&mut self) -> Parsed<'a> {
        let start = self.start();
        let is_call = matches!(self.tokens.get(self.next + 1), Some((Token::Sign("("), _)));
        let form = match self.peek() {
            Token::Name(name) if is_call => self.call(name)?,
            Token::Sign("if") if is_call => self.call("if")?,
            Token::Sign("(") => {
                let open = self.advance();
                let inner = self.nested(Self::conditional)?;
                self.close(&open)?;
                // A name's own place is needed for its errors.
                if let Form::Name(_) | Form::Call(..) = inner.form {
                    return Ok(inner);
                }
                inner.form
            }
            Token::Number(value) => {
                self.advance();
                Form::Number(value)
            }
            Token::Name(name) => {
                self.advance();
                Form::Name(name)
            }
            Token::Sign("if") => return Err(self.flaw("write `if` as if(condition, a, b)")),
            Token::Sign(sign) => {
                return Err(self.flaw(format!("a number or a name must come before `{sign}`")));
            }
            Token::End if self.next == 0 => {
                return Err(self.flaw("the formula is empty; write one, such as \"score\""));
            }
            Token::End => {
                return Err(self.flaw("the formula ends here; a number or a name must follow"));
            }
        };
        Ok(self.since(start, form))
    }

    fn call(&mut self, name: &'a str) -> Result<Form<'a>, Flaw> {
        self.advance();
        let open = self.advance();
        let mut arguments = Vec::new();
        while self.peek() != Token::Sign(")") {
            arguments.push(self.nested(Self::conditional)?);
            if !self.take(",") {
                break;
            }
        }

        self.close(&open)?;
        Ok(Form::Call(name, arguments))
    }

    /// One `operand`, or several with `signs` between them, which `join` makes into one.
    fn run<T: Copy>(
        &mut self,
        signs: &[(&'static str, T)],
        operand: fn(&mut Self) -> Parsed<'a>,
        join: fn(Vec<Expression<'a>>, Vec<T>) -> Form<'a>,
    ) -> Parsed<'a> {
        let start = self.start();
        let mut operands = vec![operand(self)?];
        let mut between = Vec::new();
        while let Some(&(_, meaning)) = signs.iter().find(|(sign, _)| self.take(sign)) {
            between.push(meaning);
            operands.push(operand(self)?);
        }

        if between.is_empty() {
            Ok(operands.remove(0))
        } else {
            Ok(self.since(start, join(operands, between)))
        }
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        if self.depth == MAX_DEPTH {
            return Err(self.flaw(format!(
                "the formula is nested too deep: the limit is {MAX_DEPTH} levels; remove brackets"
            )));
        }

        self.depth += 1;
        let parsed = part(self);
        self.depth -= 1;
        parsed
    }

    fn close(&mut self, open: &Span) -> Result<(), Flaw> {
        match self.peek() {
            _ if self.take(")") => Ok(()),
            Token::End => Err(Flaw::new(open, "this bracket is never closed; add a `)`")),
            _ => Err(self.stray()),
        }
    }

    /// The error for a token that follows a whole value.
    fn stray(&self) -> Flaw {
        self.flaw(match self.peek() {
            Token::Sign(",") => "a comma parts a function's values; a number takes a decimal point",
            Token::Sign("else") | Token::Name("then") => "write `if` as if(condition, a, b)",
            Token::Name("for") => "a sum needs no `for`; write it as sum(1 / ghost.distance)",
            _ => {
                let typed = &self.text[self.tokens[self.next].1.clone()];
                return self
                    .flaw(format!("an operator is missing before `{typed}`, such as + or *"));
            }
        })
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn advance(&mut self) -> Span {
        self.next += 1;
        self.tokens[self.next - 1].1.clone()
    }

    fn take(&mut self, sign: &'static str) -> bool {
        let found = self.peek() == Token::Sign(sign);
        self.next += usize::from(found);
        found
    }

    fn start(&self) -> usize {
        self.tokens[self.next].1.start
    }

    fn since(&self, start: usize, form: Form<'a>) -> Expression<'a> {
        Expression { form, span: start..self.tokens[self.next - 1].1.end }
    }

    fn flaw(&self, message: impl Into<String>) -> Flaw {
        Flaw::new(&self.tokens[self.next].1, message)
    }
}
