//! A flag's range and default, from the declaration of the setting that it gives.

use arena_core::model::{Kind, Param, Params};
use clap::builder::RangedI64ValueParser;

/// A whole number that a training takes.
pub(super) struct IntSetting(Param);

impl IntSetting {
    pub fn find(declared: impl IntoIterator<Item = Param>, name: &str) -> Self {
        Self(declared.into_iter().find(|param| param.name == name).expect("it is declared"))
    }

    pub fn parser(&self) -> RangedI64ValueParser {
        let Kind::Int(range) = &self.0.kind else { panic!("{} is no whole number", self.0.name) };
        RangedI64ValueParser::new().range(range.clone())
    }

    pub fn default(&self) -> i64 {
        Params::defaults(std::slice::from_ref(&self.0)).int(&self.0.name)
    }

    /// Its help with its default, for one whose default is computed.
    pub fn help(&self) -> String {
        format!("{} [default: {}]", self.0.help, self.0.default_text().unwrap_or_default())
    }
}
