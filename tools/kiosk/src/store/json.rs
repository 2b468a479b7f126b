//! JSON columns, in which NULL stands for the default value.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) struct Json<T>(pub(super) T);

impl<T: DeserializeOwned + Default> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let parsed = value.as_str_or_null()?.map(serde_json::from_str).transpose();
        Ok(Self(parsed.map_err(FromSqlError::other)?.unwrap_or_default()))
    }
}

/// Returns the column value that [`Json`] reads as `value`.
pub(super) fn encode_json<T: Serialize + Default + PartialEq>(value: &T) -> Option<String> {
    (*value != T::default()).then(|| serde_json::to_string(value).expect("map keys are strings"))
}
