//! How recipes and saves are written as JSON. GDScript reads every JSON number as a double.

/// A double holds every whole number below this.
pub const EXACT_IN_JSON: u64 = 1 << 53;

/// Stores a 64-bit number as a string.
pub(crate) mod number_as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(crate) fn serialize<S: Serializer>(number: &i64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

/// For `skip_serializing_if`, so that a save leaves out what has its default.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The largest size of a save or a delta.
pub(crate) const MAX_TEXT_BYTES: usize = 64 << 20;
