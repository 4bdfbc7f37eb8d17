//! Composes each stage's source from `shaders/` and the constants that Rust owns.

use std::fmt::Write;

use crate::damage::{BIN, TILE, Tile};
use crate::outline::tree::{FAN_OUT, MAX_FLAT_LINES};
use crate::outline::{FRACTION_BITS, PIXEL};
use crate::prepare::{GROUP, Record, flag};
use crate::routes::Route;
use crate::routes::planner::MAX_MATCHED_CLIPS;

pub(super) const COARSE_THREADS: u32 = 64;

/// Workgroups in a row of a dispatch.
pub(super) const DISPATCH_ROW: u32 = 1 << 15;

/// Layers that fine keeps in private memory. Deeper ones go to the scratch buffer.
pub(super) const STACK_LEVELS: u32 = 4;

const SHARED: &str = include_str!("../../shaders/shared.wgsl");

pub(super) fn clips() -> String {
    compose(&[], &[SHARED, include_str!("../../shaders/clips.wgsl")])
}

pub(super) fn coarse() -> String {
    compose(&[], &[SHARED, include_str!("../../shaders/coarse.wgsl")])
}

/// Fine, with this many groups of four pixels for each thread.
pub(super) fn fine(quads: i32) -> String {
    let threads = TILE * TILE / (4 * quads);
    let parts = [
        SHARED,
        include_str!("../../shaders/blend.wgsl"),
        include_str!("../../shaders/coverage.wgsl"),
        include_str!("../../shaders/fine.wgsl"),
    ];
    compose(&[format!("const QUADS = {quads}i;\nconst THREADS = {threads}u;\n")], &parts)
}

fn compose(variant: &[String], parts: &[&str]) -> String {
    let signed = [("TILE", TILE), ("BIN", BIN), ("PIXEL", PIXEL)];
    let unsigned = [
        ("FRACTION_BITS", FRACTION_BITS),
        ("GROUP", GROUP as u32),
        ("FAN_OUT", FAN_OUT as u32),
        ("FAN_OUT_BITS", FAN_OUT.ilog2()),
        ("MAX_FLAT_LINES", MAX_FLAT_LINES as u32),
        ("OPACITY_BITS", Record::OPACITY_BITS),
        ("COARSE_THREADS", COARSE_THREADS),
        ("DISPATCH_ROW", DISPATCH_ROW),
        ("STACK_LEVELS", STACK_LEVELS),
        ("HOLD", flag::HOLD),
        ("PUSH", flag::PUSH),
        ("POP", flag::POP),
        ("ISOLATED", flag::ISOLATED),
        ("CLIPPED", flag::CLIPPED),
        ("EVEN_ODD", flag::EVEN_ODD),
        ("CORE_INSIDE", flag::CORE_INSIDE),
        ("OCCLUDES", flag::OCCLUDES),
        ("HAS_MASK", Tile::HAS_MASK),
        ("MAX_MATCHED_CLIPS", MAX_MATCHED_CLIPS as u32),
    ];
    let mut source = variant.concat();
    // Writing to a string cannot fail.
    signed.iter().for_each(|(name, value)| _ = writeln!(source, "const {name} = {value}i;"));
    unsigned.iter().for_each(|(name, value)| _ = writeln!(source, "const {name} = {value}u;"));
    for route in Route::ALL {
        _ = writeln!(source, "const {} = {}u;", route.name().to_uppercase(), route.bit());
    }
    source + &parts.concat()
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::super::plan::Params;

    fn parse(source: &str) -> naga::Module {
        naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
    }

    #[test]
    fn every_stage_is_valid_with_only_immediates() {
        for source in [super::clips(), super::coarse(), super::fine(1), super::fine(2)] {
            let outcome =
                Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES).validate(&parse(&source));
            outcome.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        }
    }

    #[test]
    fn params_match_their_twin() {
        let module = parse(&super::coarse());
        let (_, params) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Params")).unwrap();
        let naga::TypeInner::Struct { members, span } = &params.inner else { panic!("not a struct") };
        macro_rules! offsets {
            ($($field:ident)*) => { [$((stringify!($field), offset_of!(Params, $field))),*] };
        }
        let expected = offsets!(damage bin_grid entries entry_count bins tiles masks first_tile tile_count
            background routes entry_words clips clip_count clip_interiors spill spill_levels padding);
        let found: Vec<_> =
            members.iter().map(|field| (field.name.as_deref().unwrap(), field.offset as usize)).collect();
        assert_eq!(found, expected);
        assert_eq!(*span as usize, size_of::<Params>());
    }
}
