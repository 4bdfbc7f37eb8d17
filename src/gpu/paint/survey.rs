//! Finds which routes had work to do in a pass, so that a profile counts no route that was merely on.
//!
//! The shaders count nothing, so this follows them on the host. It visits the records from front to back, and keeps
//! for each bin the damaged tiles that no record has hidden yet. It is the twin of `shaders/spans.wgsl`.

use crate::damage::{BIN, TILE};
use crate::geometry::Rect;
use crate::prepare::{Group, Pass, Record, flag};
use crate::profile::routes::{Route, Routes};

/// The routes that work on records, and so may find none to work on.
const ON_RECORDS: [Route; 5] =
    [Route::OpaquePrune, Route::SolidFuse, Route::RowMask, Route::CanonicalOrder, Route::QuadSkip];

const ONLY_PRUNE: Routes = Routes::NONE.with(Route::OpaquePrune, true);

const WHOLE_BIN: Rect = Rect::new(0, 0, BIN, BIN);

/// For each row of a bin's tiles, a bit for each column.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct TileSet([u16; (BIN / TILE) as usize]);

impl TileSet {
    /// The tiles that hold any of these pixels, which count from the bin's corner.
    fn touching(pixels: Rect) -> Self {
        if pixels.is_empty() { Self::default() } else { Self::of_cells(pixels.cells(TILE)) }
    }

    /// The tiles whose pixels within `limit` all lie in `core`.
    fn filled(core: Rect, limit: Rect) -> Self {
        let start = |edge, limit| if edge == limit { edge / TILE } else { (edge + TILE - 1) / TILE };
        let end = |edge, limit| if edge == limit { (edge + TILE - 1) / TILE } else { edge / TILE };
        let Rect { x0, y0, x1, y1 } = core;
        let cells = Rect::new(start(x0, limit.x0), start(y0, limit.y0), end(x1, limit.x1), end(y1, limit.y1));
        if core.is_empty() || cells.is_empty() { Self::default() } else { Self::of_cells(cells) }
    }

    fn of_cells(cells: Rect) -> Self {
        let mut set = Self::default();
        set.0[cells.y0 as usize..cells.y1 as usize].fill(((1u32 << cells.x1) - (1 << cells.x0)) as u16);
        set
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & other.0[row]))
    }

    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }

    fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// A bin's damaged tiles.
#[derive(Clone, Copy, Default)]
struct Bin {
    shown: TileSet,
    /// Those in which `opaque_prune` drops all further records.
    hidden: TileSet,
}

struct Survey<'a> {
    pass: &'a Pass<'a>,
    prunes: bool,
    /// The routes that are on, and have had nothing to do so far.
    idle: Routes,
}

/// Leaves out the routes that no record of the pass gave work.
pub(super) fn working_routes(pass: &Pass, routes: Routes) -> Routes {
    let idle = ON_RECORDS.into_iter().fold(Routes::NONE, |idle, route| idle.with(route, routes.has(route)));
    if idle == Routes::NONE {
        return routes;
    }
    let mut survey = Survey { pass, prunes: routes.has(Route::OpaquePrune), idle };
    let grid = pass.target.cells(BIN);
    let index = |[x, y]: [i32; 2]| (y * grid.x1 + x) as usize;
    let mut bins = vec![Bin::default(); grid.area() as usize];
    for &rect in pass.damage.rects() {
        for position in rect.cells(BIN).positions() {
            let bin = &mut bins[index(position)];
            bin.shown = bin.shown.or(TileSet::touching(in_bin(rect, position)));
        }
    }
    for group in pass.list.groups().iter().rev() {
        for position in group.scissor.cells(BIN).positions() {
            survey.visit(group, position, &mut bins[index(position)]);
        }
        if survey.idle == Routes::NONE {
            break;
        }
    }
    routes.without(survey.idle)
}

/// The part of a rectangle that lies in a bin, from that bin's corner.
fn in_bin(rect: Rect, [x, y]: [i32; 2]) -> Rect {
    rect.moved([-x * BIN, -y * BIN]).intersect(WHOLE_BIN)
}

impl Survey<'_> {
    fn visit(&mut self, group: &Group, position: [i32; 2], bin: &mut Bin) {
        let damage = self.pass.bins.damage_in(position);
        let scissor = group.scissor.intersect(damage);
        if scissor.is_empty() {
            return;
        }
        let placed = |packed| in_bin(Rect::unpacked(packed).moved(group.corner).intersect(scissor), position);
        let records = &self.pass.cache.get(group.slot).records[group.records.clone()];
        for (lane, record) in records.iter().enumerate().rev() {
            let may_hide = self.prunes && self.is_opaque(group, lane, record);
            // Most frames come to this after a few records, and stay there.
            if self.idle == ONLY_PRUNE && !may_hide && bin.hidden.is_empty() {
                continue;
            }
            let bounds = placed(record.bounds);
            let core = placed(record.core);
            let touched = TileSet::touching(bounds);
            self.note_work(Route::OpaquePrune, touched.and(bin.hidden));
            if !record.has(flag::PUSH | flag::POP) {
                self.note_draw(record, touched.and(bin.shown), TileSet::filled(core, bounds));
            }
            if may_hide {
                let covered = TileSet::filled(core, in_bin(damage, position)).and(bin.shown);
                bin.hidden = bin.hidden.or(covered);
                bin.shown = bin.shown.without(covered);
            }
        }
    }

    /// Whether a record's core hides all that lies under it.
    fn is_opaque(&self, group: &Group, lane: usize, record: &Record) -> bool {
        let table = self.pass.list.tables().get(group.table as usize);
        let has_opaque_paint = !record.has(flag::SHADED) || table.is_some_and(|table| table.are_opaque[lane]);
        record.has(flag::OCCLUDES) && !group.is_in_layer && has_opaque_paint
    }

    /// Notes a record that finds its coverage in `tiles`. In those of its core, it needs no outline.
    fn note_draw(&mut self, record: &Record, tiles: TileSet, core: TileSet) {
        let outlined = tiles.without(core);
        let drawn = if record.has(flag::CORE_INSIDE) { tiles } else { outlined };
        self.note_work(Route::QuadSkip, drawn);
        if !record.has(flag::HOLD | flag::SHADED) {
            self.note_work(Route::SolidFuse, drawn);
        }
        if record.lines > 0 {
            self.note_work(Route::RowMask, outlined);
            self.note_work(Route::CanonicalOrder, outlined);
        }
    }

    fn note_work(&mut self, route: Route, tiles: TileSet) {
        if !tiles.is_empty() {
            self.idle = self.idle.with(route, false);
        }
    }
}
