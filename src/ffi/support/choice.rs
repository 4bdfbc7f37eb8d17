//! Enums come from C as plain integers, and become Rust enums only once checked.

use super::status::{Outcome, refuse};

/// An enum of the header that stands for one of the safe API.
pub(crate) trait Choice {
    type Value: Copy + PartialEq + 'static;
    const NAME: &'static str;
    /// In rising order, without gaps.
    const VALUES: &'static [(u32, Self::Value)];

    fn decode(number: u32, argument: &str) -> Outcome<Self::Value> {
        match Self::VALUES.iter().find(|(known, _)| *known == number) {
            Some(&(_, value)) => Ok(value),
            None => {
                let (first, last) = (Self::VALUES[0].0, Self::VALUES[Self::VALUES.len() - 1].0);
                refuse!(
                    InvalidArgument,
                    "{argument} is {number}; it must be a {}, {first} to {last}",
                    Self::NAME
                )
            }
        }
    }

    /// A value that the header has no name for becomes its last.
    fn encode(value: Self::Value) -> u32 {
        let last = &Self::VALUES[Self::VALUES.len() - 1];
        Self::VALUES.iter().find(|(_, known)| *known == value).unwrap_or(last).0
    }
}

/// Pairs the variants of a header enum with their namesakes, or with those named after `=`.
macro_rules! choices {
    ($header:ident => $value:ident { $($variant:ident $(= $renamed:ident)?),* }) => {
        impl $crate::ffi::support::choice::Choice for $header {
            type Value = $value;
            const NAME: &'static str = stringify!($header);
            const VALUES: &'static [(u32, $value)] =
                &[$(($header::$variant as u32, choices!(@pick $value $variant $($renamed)?))),*];
        }
    };
    (@pick $value:ident $variant:ident) => { $value::$variant };
    (@pick $value:ident $variant:ident $renamed:ident) => { $value::$renamed };
}
pub(crate) use choices;
