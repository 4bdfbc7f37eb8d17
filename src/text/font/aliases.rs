//! What fontconfig puts in the place of a family that is not installed.
//!
//! Fontconfig's rules expand a list of families. They insert equivalents ("equals") next to a family, and append
//! defaults to the list. To tell the two apart, the family is put at the head of a list with two markers in it:
//!
//! 1. The names that come out before the first marker are the family's equals, and those after the second marker are
//!    its defaults.
//! 2. The generic families stand between the markers. Otherwise the rules would give every unknown name sans-serif as
//!    a default, and would replace a default such as "monospace" with its members.
//! 3. Names that also come out for the list without the family are not caused by the family, and are dropped.

use foldhash::HashMap;

use crate::interop::fontconfig::Config;

const MARKED: [&str; 5] = ["\u{1}start", "serif", "sans-serif", "monospace", "\u{1}end"];

/// The most names that are cached. Names come from documents, so their number is unbounded.
const KEPT_NAMES: usize = 256;

/// Families that may or may not be installed, best first.
#[derive(Clone, Default)]
pub(crate) struct Aliases {
    /// They take the family's place in a list, as Liberation Mono does for Courier New.
    pub equals: Vec<String>,
    /// They serve when a list has nothing better, as "monospace" does for Courier New.
    pub defaults: Vec<String>,
}

/// Reads fontconfig's rules when it is first asked.
#[derive(Default)]
pub(crate) struct AliasTable {
    config: Option<Option<Config>>,
    known: HashMap<String, Aliases>,
}

impl AliasTable {
    pub fn get(&mut self, family: &str) -> Aliases {
        if let Some(aliases) = self.known.get(family) {
            return aliases.clone();
        }
        let Some(config) = self.config.get_or_insert_with(Config::load) else {
            return Aliases::default();
        };
        let with = substitute(config, &[family]);
        let without = substitute(config, &[]);
        let aliases = Aliases {
            equals: subtract(with.equals, &without.equals),
            defaults: subtract(with.defaults, &without.defaults),
        };
        if self.known.len() == KEPT_NAMES {
            self.known.clear();
        }
        self.known.insert(family.into(), aliases.clone());
        aliases
    }
}

fn substitute(config: &Config, head: &[&str]) -> Aliases {
    let [start, .., end] = MARKED;
    let all = config.substitute(&[head, &MARKED].concat());
    Aliases {
        equals: all.iter().take_while(|name| *name != start).cloned().collect(),
        defaults: all.iter().skip_while(|name| *name != end).skip(1).cloned().collect(),
    }
}

/// Removes one occurrence for each of `others`.
fn subtract(mut names: Vec<String>, others: &[String]) -> Vec<String> {
    for other in others {
        if let Some(index) = names.iter().rposition(|name| name == other) {
            names.remove(index);
        }
    }
    names
}
