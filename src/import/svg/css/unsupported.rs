//! Warns of the properties that a browser would show, and that Touchup does not read.

use crate::import::svg::warnings::warn;

/// Values at which any of them changes nothing.
const HARMLESS: [&str; 10] =
    ["", "0", "0px", "auto", "inherit", "initial", "none", "normal", "unset", "revert"];

/// Each name stands for those that continue it after a hyphen too, and comes with further harmless values.
const EVERYWHERE: [(&str, &str); 20] = [
    ("animation", ""),
    ("backdrop-filter", ""),
    ("background-image", ""),
    ("clip", ""),
    ("color-interpolation", "srgb"),
    ("font-feature-settings", ""),
    ("font-size-adjust", ""),
    ("font-variant", ""),
    ("mask-mode", "match-source"),
    ("mask-composite", "add"),
    ("offset-path", ""),
    ("outline", ""),
    ("perspective", ""),
    ("text-decoration-style", "solid"),
    ("text-emphasis", ""),
    ("text-orientation", "mixed"),
    ("text-shadow", ""),
    ("unicode-bidi", "embed isolate"),
    ("-webkit-mask", ""),
    ("-webkit-text-stroke", ""),
];

const IN_HTML: [(&str, &str); 17] = [
    ("border", "medium currentcolor collapse separate"),
    ("bottom", ""),
    ("box-shadow", ""),
    ("column-count", "1"),
    ("flex", "nowrap"),
    ("float", ""),
    ("gap", ""),
    ("grid", ""),
    ("left", ""),
    ("max-height", ""),
    ("min-height", ""),
    ("position", "static relative"),
    ("right", ""),
    ("text-indent", ""),
    ("text-overflow", "clip"),
    ("top", ""),
    ("vertical-align", "baseline top"),
];

pub(super) fn is_attribute(name: &str) -> bool {
    ["clip", "color-interpolation", "font-size-adjust", "unicode-bidi"].contains(&name)
}

/// `name` is in lower case.
pub(super) fn check(name: &str, value: &str, is_svg: bool) {
    let is_named =
        |start: &str| name.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    let mut listed = EVERYWHERE.iter().chain(IN_HTML.iter().filter(|_| !is_svg));
    let Some((_, harmless)) = listed.find(|(start, _)| is_named(start)) else { return };
    let is_value = |known: &str| known.eq_ignore_ascii_case(value.trim());
    if !HARMLESS.into_iter().chain(harmless.split(' ')).any(is_value) {
        warn(format_args!("the property {name}: {value} is not supported"));
    }
}
