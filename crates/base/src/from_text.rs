//! Reads a setting from a file as from the command line, with or without quotes around a number.

use std::fmt;

use serde::de::{Error, Visitor};

/// Implements `Deserialize` for each of the types by its `FromStr`.
#[macro_export]
macro_rules! deserialize_from_str {
    ($($name:ty),*) => {$(
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any($crate::from_text::AsText(str::parse))
            }
        }
    )*};
}

pub struct AsText<T>(pub fn(&str) -> Result<T, String>);

impl<T> Visitor<'_> for AsText<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, or text in quotes")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}
