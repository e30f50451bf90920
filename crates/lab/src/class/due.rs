//! A deadline for handing in.

use std::str::FromStr;

use arena_core::model::Error;
use regex_lite::Regex;

/// A day, or a minute of one, as a [`Receipt`](super::Receipt) writes it.
#[derive(Clone, Debug)]
pub struct Due(String);

impl Due {
    /// Whether a receipt's time is after the end of that day or minute.
    pub(crate) fn is_missed_at(&self, time: &str) -> bool {
        time.get(..self.0.len()).unwrap_or(time) > &*self.0
    }
}

impl FromStr for Due {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let form = r"^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])([ T]([01]\d|2[0-3]):[0-5]\d)?$";
        if !Regex::new(form).expect("the pattern is valid").is_match(text) {
            return Err(Error::Usage("write it as 2025-03-01, or as 2025-03-01 17:00".to_owned()));
        }
        Ok(Self(text.replace('T', " ")))
    }
}
