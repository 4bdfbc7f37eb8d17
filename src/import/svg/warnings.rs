//! The warnings of the document that this thread reads. Each document has a thread to itself.

#![cfg_attr(not(feature = "svg"), expect(dead_code))]

use std::cell::RefCell;
use std::fmt::Display;

use crate::base::limits::MAX_SVG_WARNINGS;

/// A warning can quote a value of any length, so only this many characters are kept at each end.
const KEPT_CHARACTERS: usize = 160;

/// Log lines from usvg that report no loss, or that Touchup reports in its own words.
const IGNORED_LINES: [&str; 2] = ["Fallback from ", "No fonts with a "];

/// usvg fails to parse these valid values, and then does what they mean.
const DEFAULTS: [&str; 3] = ["value: 'normal'.", "value: 'auto'.", "value: 'none'."];

thread_local! {
    static WARNINGS: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Runs `work`, and also returns its warnings. An enclosing call does not receive them.
pub(super) fn collect<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = WARNINGS.replace(Some(Vec::new()));
    let result = work();
    (result, WARNINGS.replace(outer).unwrap_or_default())
}

/// Adds a warning, unless it has been given already.
pub(super) fn warn(message: impl Display) {
    let message = one_short_line(&message.to_string());
    WARNINGS.with_borrow_mut(|warnings| match warnings {
        Some(list) if list.len() > MAX_SVG_WARNINGS || list.contains(&message) => {}
        Some(list) if list.len() == MAX_SVG_WARNINGS => list.push("further warnings are not listed".into()),
        Some(list) => list.push(message),
        None => {}
    });
}

pub(super) fn take_log_record(record: &log::Record) -> bool {
    let is_from_parser = record.target().starts_with("usvg");
    let is_taken =
        is_from_parser && record.level() <= log::Level::Warn && WARNINGS.with_borrow(Option::is_some);
    if is_taken {
        let line = record.args().to_string();
        let is_default = DEFAULTS.iter().any(|end| line.ends_with(end));
        if !is_default && !IGNORED_LINES.iter().any(|start| line.starts_with(start)) {
            warn(line.trim_end_matches('.'));
        }
    }
    is_taken
}

fn one_short_line(message: &str) -> String {
    let plain = |character: char| if character.is_control() { ' ' } else { character };
    let mut characters = message.chars().map(plain);
    let start: String = characters.by_ref().take(KEPT_CHARACTERS).collect();
    let end: Vec<char> = characters.by_ref().rev().take(KEPT_CHARACTERS).collect();
    let gap = characters.next().map(|_| '…');
    start.chars().chain(gap).chain(end.into_iter().rev()).collect()
}
