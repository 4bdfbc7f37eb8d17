//! Finds the system's fonts.

use std::path::PathBuf;

use fontique::{Collection, GenericFamily};

/// What the generic families are where no platform service says.
const USUAL_FAMILIES: [(GenericFamily, &[&str]); 4] = [
    (GenericFamily::SansSerif, &["Noto Sans", "DejaVu Sans", "Liberation Sans", "Roboto", "Arial"]),
    (GenericFamily::Serif, &["Noto Serif", "DejaVu Serif", "Liberation Serif", "Times New Roman"]),
    (GenericFamily::Monospace, &["Noto Sans Mono", "DejaVu Sans Mono", "Liberation Mono", "Courier New"]),
    (GenericFamily::Emoji, &["Noto Color Emoji", "Twemoji"]),
];

/// Asks the platform. Without fontconfig, as in many containers, it scans the usual folders.
pub(super) fn load(collection: &mut Collection) {
    collection.load_system_fonts();
    if collection.family_names().next().is_some() {
        return;
    }
    let home = std::env::home_dir();
    let own = home.iter().flat_map(|home| [home.join(".local/share/fonts"), home.join(".fonts")]);
    collection
        .load_fonts_from_paths(own.chain(["/usr/local/share/fonts", "/usr/share/fonts"].map(PathBuf::from)));

    let mut all: Vec<String> = collection.family_names().map(String::from).collect();
    all.sort();
    for (generic, usual) in USUAL_FAMILIES {
        // Characters that no other font has are looked for in sans-serif.
        let rest = all.iter().map(String::as_str).filter(|_| generic == GenericFamily::SansSerif);
        let names = usual.iter().copied().chain(rest);
        let ids: Vec<_> = names.filter_map(|name| collection.family_id(name)).collect();
        collection.set_generic_families(generic, ids.into_iter());
    }
}
