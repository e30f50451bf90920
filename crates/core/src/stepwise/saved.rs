//! Reading what a state or some environments have saved.

use serde::de::DeserializeOwned;

use crate::model::Json;

/// Why a saved text cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unreadable {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("a later version of arena saved this; upgrade it")]
    LaterFormat,
}

/// Reads JSON whose `format` is at most `latest`. That is checked first, as a later format may
/// have other keys.
pub(super) fn read<T: DeserializeOwned>(text: &str, latest: u32) -> Result<T, Unreadable> {
    let json: Json = serde_json::from_str(text)?;
    if json["format"].as_u64() > Some(latest.into()) {
        return Err(Unreadable::LaterFormat);
    }
    Ok(serde_json::from_value(json)?)
}
