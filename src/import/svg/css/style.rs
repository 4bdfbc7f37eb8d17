//! An element's computed style.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::budget::Budget;
use super::table::{self, Axis, Property};
use super::variables::{self, Variables};
use super::{Declaration, Origin, shorthands, unsupported, values};
use crate::base::error::Result;
use crate::import::svg::warnings::warn;

const DEFAULT_FONT_SIZE: f64 = 16.0;

/// What all the styles of a document share.
pub(crate) struct Environment {
    pub prefers_dark: bool,
    /// The size that media queries see.
    pub shown_size: [f64; 2],
    /// The size that units such as `vw` refer to.
    pub page_size: Cell<[f64; 2]>,
    pub root_font_size: Cell<f64>,
    /// What stands for each family that `@font-face` defines, by its name in lower case.
    pub families: RefCell<HashMap<String, String>>,
}

impl Environment {
    pub fn new(prefers_dark: bool, own_size: [f64; 2], shown_size: [f64; 2]) -> Self {
        let (page_size, root_font_size) = (own_size.into(), DEFAULT_FONT_SIZE.into());
        Self { prefers_dark, shown_size, page_size, root_font_size, families: RefCell::default() }
    }

    pub(super) fn family(&self, name: String) -> String {
        self.families.borrow().get(&name.to_lowercase()).cloned().unwrap_or(name)
    }
}

pub(crate) struct Style<'p> {
    pub environment: &'p Environment,
    parent: Option<&'p Style<'p>>,
    /// The [plain](values) values that the element declares.
    declared: Vec<(&'static str, String)>,
    variables: Variables,
    font_size: f64,
    /// The size of the viewport that its content lies in.
    pub viewport: [f64; 2],
    /// Whether one of its values depends on what it inherits.
    has_looked_up: Cell<bool>,
}

/// A declaration of one property, without variables.
struct Candidate<'a> {
    property: &'static Property,
    text: Cow<'a, str>,
    is_attribute: bool,
    had_variables: bool,
}

impl<'p> Style<'p> {
    /// What the root inherits.
    pub fn top(environment: &'p Environment) -> Self {
        Self {
            environment,
            parent: None,
            declared: Vec::new(),
            variables: Variables::default(),
            font_size: DEFAULT_FONT_SIZE,
            viewport: environment.page_size.get(),
            has_looked_up: false.into(),
        }
    }

    /// The style of a child with these declarations, the winning ones first.
    pub(super) fn child(
        &'p self,
        declarations: &[Declaration],
        is_svg: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let variables = variables::own(declarations, self, budget);
        let mut style = Self {
            parent: Some(self),
            variables,
            font_size: self.font_size,
            viewport: self.viewport,
            ..Self::top(self.environment)
        };
        style.has_looked_up.set(declarations.iter().any(|it| variables::has_any(it.value)));
        let mut candidates = style.candidates(declarations, is_svg, budget);
        budget.spend(0)?;
        // The table lies in memory in the order of computing.
        candidates.sort_by_key(|it| std::ptr::from_ref(it.property));
        for alike in candidates.chunk_by(|first, second| std::ptr::eq(first.property, second.property)) {
            let name = alike[0].property.name;
            if let Some(value) = alike.iter().find_map(|it| style.compute(it)).flatten() {
                style.font_size =
                    if name == "font-size" { value.parse().unwrap_or(0.0) } else { style.font_size };
                style.declared.push((name, value));
            }
        }
        Ok(style)
    }

    fn candidates<'a>(
        &self,
        declarations: &[Declaration<'a>],
        is_svg: bool,
        budget: &Budget,
    ) -> Vec<Candidate<'a>> {
        let (mut candidates, mut unknown) = (Vec::new(), HashSet::default());
        for &Declaration { name, value, rank } in declarations.iter().filter(|it| !it.name.starts_with("--"))
        {
            let name = name.to_ascii_lowercase();
            let (longhands, property) = (shorthands::names_of(&name), table::find(&name));
            if longhands.is_none() && property.is_none() {
                if !unknown.contains(&name) {
                    unsupported::check(&name, value, is_svg);
                    unknown.insert(name);
                }
                continue;
            }
            let had_variables = variables::has_any(value);
            let text = match had_variables {
                true => variables::substituted(value, budget, &mut |name| self.variable(name))
                    .map_or("unset".into(), Cow::Owned),
                false => Cow::Borrowed(value),
            };
            let is_attribute = rank.origin == Origin::Attribute;
            let mut add =
                |property, text| candidates.push(Candidate { property, text, is_attribute, had_variables });
            match (longhands, property) {
                (Some(names), _) => match shorthands::expanded(&name, names, &text, self) {
                    Some(all) => all
                        .into_iter()
                        .filter_map(|(name, text)| Some((table::find(name)?, text)))
                        .for_each(|(property, text)| add(property, text.to_owned().into())),
                    None => refuse(&name, &text),
                },
                (None, Some(property)) => add(property, text),
                (None, None) => {}
            }
        }
        candidates
    }

    /// `None` if it is invalid, and `Some(None)` if it leaves the inherited value.
    fn compute(&self, candidate: &Candidate) -> Option<Option<String>> {
        let Candidate { property, ref text, is_attribute, had_variables } = *candidate;
        let initial = || values::plain(property, property.initial, self, false);
        let unset = || if property.is_inherited() { None } else { initial() };
        if values::is_global(text) {
            return Some(match text.trim().to_ascii_lowercase().as_str() {
                "initial" => initial(),
                "inherit" if !property.is_inherited() => {
                    self.has_looked_up.set(true);
                    self.parent
                        .and_then(|parent| parent.own(property.name))
                        .map(String::from)
                        .or_else(|| initial().filter(|_| property.name == "overflow"))
                }
                _ => unset(),
            });
        }
        // In an attribute this is a share of the viewport, as usvg takes it. In a style it is one of the em.
        let is_share = is_attribute && property.name == "word-spacing" && text.ends_with('%');
        let value = values::plain(property, text, self, is_attribute)
            .map(|value| if is_share { text.to_string() } else { value });
        if value.is_none() {
            refuse(property.name, text);
        }
        // A variable's value is judged too late for an earlier declaration to count.
        value.map(Some).or_else(|| had_variables.then(unset))
    }

    pub fn declared(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.declared.iter().map(|(name, value)| (*name, value.as_str()))
    }

    /// The value that the element itself declares.
    pub fn own(&self, name: &str) -> Option<&str> {
        self.declared().find(|it| it.0 == name).map(|it| it.1)
    }

    /// The value that the element or its nearest ancestor declares.
    pub fn inherited(&self, name: &str) -> Option<&str> {
        self.has_looked_up.set(true);
        self.lineage().find_map(|style| style.own(name))
    }

    pub fn has_looked_up(&self) -> bool {
        self.has_looked_up.get()
    }

    fn lineage(&self) -> impl Iterator<Item = &Style<'p>> {
        std::iter::successors(Some(self), |style| style.parent)
    }

    pub(super) fn variable(&self, name: &str) -> Option<Rc<str>> {
        self.lineage().find_map(|style| style.variables.get(name))?.clone()
    }

    pub fn font_size(&self) -> f64 {
        self.has_looked_up.set(true);
        self.font_size
    }

    pub fn weight(&self) -> f64 {
        self.inherited("font-weight").and_then(|weight| weight.parse().ok()).unwrap_or(400.0)
    }

    /// What `currentColor` stands for.
    pub fn color(&self) -> &str {
        self.has_looked_up.set(true);
        let mut colors = self.lineage().filter_map(|style| style.own("color"));
        colors.find(|color| color.starts_with('#')).unwrap_or("#000")
    }

    pub(super) fn is_dark(&self) -> bool {
        let schemes = self.inherited("color-scheme").unwrap_or_default();
        let has = |scheme| schemes.split_whitespace().any(|it| it.eq_ignore_ascii_case(scheme));
        has("dark") && (self.environment.prefers_dark || !has("light"))
    }

    pub fn viewport_along(&self, axis: Axis) -> f64 {
        self.has_looked_up.set(true);
        let [width, height] = self.viewport;
        match axis {
            Axis::Across => width,
            Axis::Down => height,
            Axis::Diagonal => width.hypot(height) / std::f64::consts::SQRT_2,
        }
    }
}

fn refuse(name: &str, text: &str) {
    // An empty value says nothing.
    if !text.trim().is_empty() {
        warn(format_args!(
            "{name}: {} is left out, since the value is invalid or not supported",
            text.trim()
        ));
    }
}
