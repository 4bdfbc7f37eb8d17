//! A measured figure beside its target.

use serde::Serialize;

/// One figure, and its target if it has one.
#[derive(Serialize)]
pub struct Finding {
    pub name: String,
    pub value: u64,
    pub unit: Unit,
    pub at_least: Option<u64>,
    pub at_most: Option<u64>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Bytes,
    Pixels,
}

impl Finding {
    pub fn bytes(name: impl Into<String>, value: u64) -> Self {
        Self { name: name.into(), value, unit: Unit::Bytes, at_least: None, at_most: None }
    }

    pub fn at_most(self, most: u64) -> Self {
        Self { at_most: Some(most), ..self }
    }

    pub fn above_zero(self) -> Self {
        Self { at_least: Some(1), ..self }
    }

    pub fn is_missed(&self) -> bool {
        !(self.at_least.unwrap_or(0)..=self.at_most.unwrap_or(u64::MAX)).contains(&self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_missed_only_past_its_bound() {
        let finding = |value| Finding::bytes("", value);
        assert!(!finding(32).at_most(32).is_missed() && finding(33).at_most(32).is_missed());
        assert!(!finding(1).above_zero().is_missed() && finding(0).above_zero().is_missed());
        assert!(!finding(u64::MAX).is_missed());
    }
}
