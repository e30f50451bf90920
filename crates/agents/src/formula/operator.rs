//! What can be done to one or two numbers, with the same result on every platform.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Negate,
    Not,
    Abs,
    Floor,
    Sqrt,
    Log,
    Exp,
}

impl Operator {
    pub const SUMS: [(&str, Self); 2] = [("+", Self::Add), ("-", Self::Subtract)];

    pub const PRODUCTS: [(&str, Self); 3] =
        [("*", Self::Multiply), ("/", Self::Divide), ("%", Self::Remainder)];

    pub const COMPARISONS: [(&str, Self); 6] = [
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
        ("==", Self::Equal),
        ("!=", Self::Unequal),
    ];

    /// The functions of one number.
    pub const FUNCTIONS: [(&str, Self); 5] = [
        ("abs", Self::Abs),
        ("floor", Self::Floor),
        ("sqrt", Self::Sqrt),
        ("log", Self::Log),
        ("exp", Self::Exp),
    ];

    /// An operator of one number ignores `b`. Neither is NaN.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => remainder(a, b),
            Self::Power if b == 2.0 => a * a,
            Self::Power => libm::pow(a, b),
            Self::Min => {
                if b < a {
                    b
                } else {
                    a
                }
            }
            Self::Max => {
                if b > a {
                    b
                } else {
                    a
                }
            }
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Greater => (a > b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Negate => -a,
            Self::Not => (a == 0.0).into(),
            Self::Abs => a.abs(),
            Self::Floor => libm::floor(a),
            Self::Sqrt => a.sqrt(),
            Self::Log => libm::log(a),
            Self::Exp => libm::exp(a),
        }
    }

    /// The operation as it is written, for one that gave NaN.
    pub fn describe(self, a: f64, b: f64) -> String {
        let spelling = |known: &[(&'static str, Self)]| {
            known.iter().find(|(_, operator)| *operator == self).map(|(text, _)| *text)
        };
        if let Some(name) = spelling(&Self::FUNCTIONS) {
            return format!("{name}({a})");
        }

        let sign = spelling(&Self::SUMS).or(spelling(&Self::PRODUCTS)).unwrap_or("^");
        format!("{a} {sign} {b}")
    }
}

/// The remainder with the sign of the divisor, as in Python.
#[inline]
fn remainder(a: f64, b: f64) -> f64 {
    let truncated = a % b;
    if truncated == 0.0 {
        0.0_f64.copysign(b)
    } else if (truncated < 0.0) == (b < 0.0) {
        truncated
    } else {
        truncated + b
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remainder_has_the_sign_of_the_divisor() {
        for (a, b, python) in
            [(7.0, 2.0, 1.0), (-7.0, 2.0, 1.0), (1.0, -2.0, -1.0), (-7.5, -2.0, -1.5)]
        {
            assert_eq!(Operator::Remainder.apply(a, b), python);
        }
        assert!(Operator::Remainder.apply(-4.0, 2.0).is_sign_positive());
        assert!(Operator::Remainder.apply(1.0, 0.0).is_nan());
    }
}
