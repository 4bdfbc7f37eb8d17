//! Composes each stage's source from `shaders/` and the constants that Rust owns.

use std::fmt::Write;

use crate::base::blend_mode::BlendMode;
use crate::base::color_space::Transfer;
use crate::damage::{BIN, TILE, Tile};
use crate::filter::{
    EdgeMode, LOOK_UP_BITS, NOISE_CELLS, Operation, WEIGHT_BITS, function, light, operation,
};
use crate::image::Extend;
use crate::outline::samples::{
    MAX_BASE, MAX_DISAGREEMENT, MAX_PART_BITS, SAMPLE_COLUMNS, SAMPLE_PITCH, SAMPLES, STRAND_SHIFT,
};
use crate::outline::tree::{FAN_OUT, MAX_FLAT_LINES};
use crate::outline::{FRACTION_BITS, HARD_STEP, PIXEL};
use crate::prepare::iterations::SLOTS_PER_THREAD;
use crate::prepare::shading::{kind, option};
use crate::prepare::{GROUP, flag, mode};
use crate::profile::routes::Route;
use crate::profile::routes::planner::{MAX_FUSED_ENTRIES, MAX_MATCHED_CLIPS};

pub(crate) const COARSE_THREADS: u32 = 64;

/// The rows and the columns of a record's grid: see `shaders/grids.wgsl`.
pub(crate) const GRID_SIDE: u32 = 16;

/// Workgroups in a row of a dispatch.
pub(crate) const DISPATCH_ROW: u32 = 1 << 15;

/// The side of the square of pixels that one workgroup scrolls.
pub(crate) const SCROLL_SIDE: u32 = 32;

/// Layers that fine keeps in private memory. Deeper ones go to the scratch buffer. Each level costs eight
/// registers, and with four, every frame was a seventh slower.
pub(crate) const STACK_LEVELS: u32 = 2;

const SHARED: &str = include_str!("../../../shaders/shared.wgsl");
const WIDE: &str = include_str!("../../../shaders/wide.wgsl");
const GRIDS: &str = include_str!("../../../shaders/grids.wgsl");
const SPANS: &str = include_str!("../../../shaders/spans.wgsl");
const UNORM: &str = include_str!("../../../shaders/unorm.wgsl");
const SOFT_FLOATS: &str = include_str!("../../../shaders/soft_floats.wgsl");

/// The float operations that the source of each stage of a pass needs added.
pub(crate) fn floats(rounds_to_nearest: bool) -> &'static str {
    if rounds_to_nearest { include_str!("../../../shaders/floats.wgsl") } else { SOFT_FLOATS }
}

pub(crate) fn rounding() -> String {
    [SOFT_FLOATS, include_str!("../../../shaders/rounding.wgsl")].concat()
}

pub(crate) fn clips() -> String {
    compose(&[], &[SHARED, include_str!("../../../shaders/clips.wgsl")])
}

pub(crate) fn coarse() -> String {
    compose(&[], &[SHARED, SPANS, GRIDS, include_str!("../../../shaders/coarse.wgsl")])
}

pub(crate) fn scroll() -> String {
    compose(&[], &[UNORM, include_str!("../../../shaders/scroll.wgsl")])
}

/// What painting and filtering both need.
const PIXELS: [&str; 5] = [
    SHARED,
    WIDE,
    include_str!("../../../shaders/exact.wgsl"),
    include_str!("../../../shaders/composite.wgsl"),
    include_str!("../../../shaders/texels.wgsl"),
];

const HALF: &str = include_str!("../../../shaders/half.wgsl");
const FLOAT_COMPOSITE: &str = include_str!("../../../shaders/float_composite.wgsl");
const UNEXTENDED: &str = include_str!("../../../shaders/unextended.wgsl");
const RICH: [&str; 2] =
    [include_str!("../../../shaders/paint.wgsl"), include_str!("../../../shaders/rich.wgsl")];

/// The source of fine, in which each thread paints this many quads of four pixels.
pub(crate) fn fine(quads: i32, is_rich: bool) -> String {
    match is_rich {
        true => fine_with(
            quads,
            true,
            &[&PIXELS, &RICH, &[include_str!("../../../shaders/shade.wgsl"), UNEXTENDED]],
        ),
        false => fine_with(
            quads,
            false,
            &[&[SHARED, WIDE, include_str!("../../../shaders/plain.wgsl"), UNEXTENDED]],
        ),
    }
}

pub(crate) fn extended_fine() -> String {
    fine_with(
        1,
        true,
        &[&PIXELS, &RICH, &[HALF, FLOAT_COMPOSITE, include_str!("../../../shaders/extended.wgsl")]],
    )
}

fn fine_with(quads: i32, is_rich: bool, own_parts: &[&[&str]]) -> String {
    let threads = TILE * TILE / (4 * quads);
    let parts = [
        SPANS,
        GRIDS,
        UNORM,
        include_str!("../../../shaders/blend.wgsl"),
        include_str!("../../../shaders/lines.wgsl"),
        include_str!("../../../shaders/coverage.wgsl"),
        include_str!("../../../shaders/samples.wgsl"),
        include_str!("../../../shaders/fine.wgsl"),
    ];
    let variant =
        format!("const QUADS = {quads}i;\nconst THREADS = {threads}u;\nconst IS_RICH = {is_rich};\n");
    compose(&[variant], &[&own_parts.concat()[..], &parts].concat())
}

pub(crate) fn filter(is_extended: bool) -> String {
    let own: &[&str] = match is_extended {
        true => &[
            HALF,
            FLOAT_COMPOSITE,
            include_str!("../../../shaders/effects.wgsl"),
            include_str!("../../../shaders/lighting.wgsl"),
            include_str!("../../../shaders/noise.wgsl"),
        ],
        false => &[include_str!("../../../shaders/no_effects.wgsl")],
    };
    let curves = if is_extended { curves() } else { String::new() };
    compose(&[curves], &[&PIXELS[..], own, &[include_str!("../../../shaders/filter.wgsl")]].concat())
}

fn curves() -> String {
    let transfers = [Transfer::Srgb, Transfer::Linear, Transfer::Pq];
    let constants = transfers.map(|it| format!("const TRANSFER_{} = {}u;\n", constant_name(it), it as u32));
    constants.concat() + include_str!("../../../shaders/transfer.wgsl")
}

/// What the stages need that convert pixels from one encoding to another.
pub(crate) fn light() -> String {
    [&curves(), WIDE, include_str!("../../../shaders/exact.wgsl"), HALF].concat()
}

/// `ColorDodge` becomes `COLOR_DODGE`.
fn constant_name(variant: impl std::fmt::Debug) -> String {
    let words = format!("{variant:?}")
        .chars()
        .flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain([letter]))
        .collect::<String>();
    words[1..].to_uppercase()
}

fn compose(variant: &[String], parts: &[&str]) -> String {
    let signed = [
        ("TILE", TILE),
        ("BIN", BIN),
        ("PIXEL", PIXEL),
        ("SAMPLE_PITCH", SAMPLE_PITCH),
        ("HARD_STEP", HARD_STEP),
        ("MAX_BASE", MAX_BASE),
    ];
    let unsigned = [
        ("FRACTION_BITS", FRACTION_BITS),
        ("GROUP", GROUP as u32),
        ("FAN_OUT", FAN_OUT as u32),
        ("FAN_OUT_BITS", FAN_OUT.ilog2()),
        ("MAX_FLAT_LINES", MAX_FLAT_LINES as u32),
        ("SAMPLES", SAMPLES as u32),
        ("SLOTS_PER_THREAD", SLOTS_PER_THREAD),
        ("MAX_PART_BITS", MAX_PART_BITS),
        ("MAX_DISAGREEMENT", MAX_DISAGREEMENT.into()),
        ("LOOK_UP_BITS", LOOK_UP_BITS),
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
        ("ALIASED", flag::ALIASED),
        ("SHADED", flag::SHADED),
        ("FILTERED", flag::FILTERED),
        ("MAY_OVERLAP", flag::MAY_OVERLAP),
        ("OVERLAPS", flag::OVERLAPS),
        ("STRANDED", flag::STRANDED),
        ("SEES_HOST", flag::SEES_HOST),
        ("STRAND_SHIFT", STRAND_SHIFT),
        ("MODE_SHIFT", flag::MODE_SHIFT),
        ("LUMINANCE_IN", mode::LUMINANCE_IN),
        ("REPLACE", mode::REPLACE),
        ("MIX_SHIFT", mode::MIX_SHIFT),
        ("GRID_SIDE", GRID_SIDE),
        ("KIND_RADIAL", kind::RADIAL.into()),
        ("KIND_SWEEP", kind::SWEEP.into()),
        ("KIND_IMAGE", kind::IMAGE.into()),
        ("KIND_BOX_SHADOW", kind::BOX_SHADOW.into()),
        ("KIND_TRIANGLE", kind::TRIANGLE.into()),
        ("KIND_TWO_STOPS", kind::TWO_STOPS.into()),
        ("NEAREST", option::NEAREST.into()),
        ("BICUBIC", option::BICUBIC.into()),
        ("MITCHELL", option::MITCHELL.into()),
        ("STRAIGHT", option::STRAIGHT.into()),
        ("TINTED_BY_NEXT", option::TINTED_BY_NEXT.into()),
        ("OPERATION_PAD", operation::PAD),
        ("OPERATION_CONVOLVE", operation::CONVOLVE),
        ("OPERATION_ENLARGE", operation::ENLARGE),
        ("OPERATION_MATRIX", operation::MATRIX),
        ("OPERATION_LOOK_UP", operation::LOOK_UP),
        ("OPERATION_BLEND", operation::BLEND),
        ("EXTRA", option::EXTRA.into()),
        ("PROJECTED", option::PROJECTED.into()),
        ("DITHERED", option::DITHERED.into()),
        ("LINEAR_LIGHT", option::LINEAR_LIGHT.into()),
        ("HALVES", option::HALVES.into()),
        ("OPERATION_ARITHMETIC", operation::ARITHMETIC),
        ("OPERATION_WARP", operation::WARP),
        ("OPERATION_MASK", operation::MASK),
        ("OPERATION_EXTREME", operation::EXTREME),
        ("OPERATION_WEIGH", operation::WEIGH),
        ("OPERATION_TRANSFER", operation::TRANSFER),
        ("OPERATION_NOISE", operation::NOISE),
        ("OPERATION_DISPLACE", operation::DISPLACE),
        ("OPERATION_LIGHT", operation::LIGHT),
        ("OPERATION_TILE", operation::TILE),
        ("OPERATION_MIX", operation::MIX),
        ("FUNCTION_IDENTITY", function::IDENTITY),
        ("FUNCTION_DISCRETE", function::DISCRETE),
        ("FUNCTION_GAMMA", function::GAMMA),
        ("LIGHT_DISTANT", light::DISTANT as u32),
        ("LIGHT_SPOT", light::SPOT as u32),
        ("EDGES_DUPLICATE", EdgeMode::Duplicate as u32),
        ("EDGES_WRAP", EdgeMode::Wrap as u32),
        ("NOISE_CELLS", NOISE_CELLS as u32),
        ("WEIGHT_BITS", WEIGHT_BITS),
        ("FILTER_THREADS", Operation::PIXELS_PER_WORKGROUP),
        ("HAS_MASK", Tile::HAS_MASK),
        ("MAX_FUSED_ENTRIES", MAX_FUSED_ENTRIES),
        ("SCROLL_SIDE", SCROLL_SIDE),
        ("MAX_MATCHED_CLIPS", MAX_MATCHED_CLIPS as u32),
    ];
    let mut source = variant.concat();
    // Writing to a string cannot fail.
    for (name, value) in signed.iter() {
        _ = writeln!(source, "const {name} = {value}i;");
    }
    for (name, value) in unsigned.iter() {
        _ = writeln!(source, "const {name} = {value}u;");
    }
    for route in Route::ALL {
        _ = writeln!(source, "const {} = {}u;", route.name().to_uppercase(), route.bit());
    }
    for mode in BlendMode::ALL {
        _ = writeln!(source, "const {} = {}u;", constant_name(mode), mode as u32);
    }
    for extend in [Extend::Pad, Extend::Repeat, Extend::Reflect, Extend::None] {
        _ = writeln!(source, "const EXTEND_{} = {}u;", constant_name(extend), extend as u32);
    }
    let columns = SAMPLE_COLUMNS.as_chunks().0.iter().map(|&four| format!("{}u", u32::from_le_bytes(four)));
    _ = writeln!(source, "const SAMPLE_COLUMNS = array({});", columns.collect::<Vec<_>>().join(", "));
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

    fn stages() -> impl Iterator<Item = String> {
        let stages = [
            super::clips(),
            super::coarse(),
            super::fine(1, false),
            super::fine(1, true),
            super::fine(2, true),
            super::extended_fine(),
            super::filter(false),
            super::filter(true),
            super::scroll(),
        ];
        let with_floats = |stage: String| [true, false].map(|it| stage.clone() + super::floats(it));
        stages.into_iter().flat_map(with_floats).chain([super::rounding()])
    }

    /// wgpu checks a workgroup's threads against the device's limit, but not its memory.
    #[test]
    fn every_workgroup_is_within_the_least_limits() {
        let limits = crate::WgpuDevice::REQUIRED_LIMITS;
        for module in stages().map(|source| parse(&source)) {
            let threads: u32 = module.entry_points[0].workgroup_size.iter().product();
            assert!(threads <= limits.max_compute_invocations_per_workgroup, "{threads} threads");
            let variables = module.global_variables.iter().map(|(_, variable)| variable);
            let shared = variables.filter(|variable| variable.space == naga::AddressSpace::WorkGroup);
            let sizes = shared.map(|variable| module.types[variable.ty].inner.size(module.to_ctx()));
            let bytes: u32 = sizes.map(|size| size.next_multiple_of(16)).sum();
            assert!(bytes <= limits.max_compute_workgroup_storage_size, "{bytes} bytes");
        }
    }

    #[test]
    fn every_stage_is_valid_with_only_immediates() {
        for source in stages() {
            let outcome =
                Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES).validate(&parse(&source));
            outcome.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        }
    }

    #[test]
    fn params_match_their_twin() {
        let module = parse(&(super::coarse() + super::floats(true)));
        let (_, params) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Params")).unwrap();
        let naga::TypeInner::Struct { members, span } = &params.inner else { panic!("not a struct") };
        macro_rules! offsets {
            ($($field:ident)*) => { [$((stringify!($field), offset_of!(Params, $field))),*] };
        }
        let expected = offsets!(damage bin_grid background groups entries entry_count bins tiles masks first_tile tile_count
            pixels routes entry_words clips clip_count clip_interiors spill spill_levels tables intermediate
            operation operation_tables gridded gridded_count grids operation_count under under_stride);
        let found: Vec<_> =
            members.iter().map(|field| (field.name.as_deref().unwrap(), field.offset as usize)).collect();
        assert_eq!(found, expected);
        assert_eq!(*span as usize, size_of::<Params>());
    }
}
