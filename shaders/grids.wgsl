// A record's *grid* says in which parts of its box it has edges. Coarse makes it, so that fine can pass over the
// tiles that lie outside a thin or slanting shape, and fill those inside without reading its outline.
//
// A grid has GRID_SIDE rows and columns of cells, each of one tile or more. A row is a word of scratch. Its lower
// half has a bit for each cell that a line may touch. Its upper half has a bit for each untouched cell that is inside.

// Further than rounding can move a line, here or in fine.
const GRID_MARGIN = PIXEL / 8;

struct Grid {
    // The column and the row of the grid's first tile.
    first: vec2i,
    // The base-2 logarithms of a cell's width and height, in tiles.
    shift: vec2u,
}

// `bounds` is a record's box, cut by its group's scissor. It must not be empty.
fn grid_over(bounds: vec4i) -> Grid {
    let first = bounds.xy / TILE;
    let further = vec2u((bounds.zw - 1) / TILE - first);
    return Grid(first, firstLeadingBit((further / GRID_SIDE) * 2u + 1u));
}

// A bit for each column before this one.
fn columns_before(column: i32) -> u32 {
    return (1u << u32(clamp(column, 0, i32(GRID_SIDE)))) - 1u;
}

// The least and the greatest x of a line between two heights.
fn reach_between(start: vec2i, end: vec2i, heights: vec2i) -> vec2i {
    var along = vec2f(0.0, 1.0);
    if abs(end.y - start.y) > PIXEL {
        along = clamp(vec2f(heights - start.y) / f32(end.y - start.y), vec2f(0.0), vec2f(1.0));
    }
    let x = start.x + vec2i(along * f32(end.x - start.x));
    return vec2i(min(x.x, x.y) - GRID_MARGIN, max(x.x, x.y) + GRID_MARGIN);
}

// Returns one row's word. A cell that no line touches has one winding number throughout, so counting the lines that
// cross the row's top to the cell's left says whether the cell is inside.
fn find_grid_row(given: Record, row: i32) -> u32 {
    let grid = grid_over(given.bounds);
    let cell_bits = grid.shift + firstTrailingBit(u32(TILE * PIXEL));
    var record = given;
    record.translation -= grid.first * (TILE * PIXEL);
    let top = row << cell_bits.y;
    let heights = vec2i(top - GRID_MARGIN, ((row + 1) << cell_bits.y) + GRID_MARGIN);

    var touched = 0u;
    // A byte for each column: how many lines cross the row's top to its left, downwards and upwards.
    var down = vec4u(0u);
    var up = vec4u(0u);
    var end = mapped(record, pairs[record.start]);
    for (var line = 1u; line <= record.lines; line++) {
        let pair = pairs[record.start + line];
        let start = end;
        end = mapped(record, pair);
        if (pair.x & 1u) != 0u || max(start.y, end.y) < heights.x || min(start.y, end.y) > heights.y {
            continue;
        }
        let columns = reach_between(start, end, heights) >> cell_bits.xx;
        let after = ~columns_before(columns.y + 1);
        touched |= ~after & ~columns_before(columns.x);
        if (start.y <= top) != (end.y <= top) {
            let ones = spread_bits(vec4u(after) >> vec4u(0u, 4u, 8u, 12u));
            down += select(vec4u(0u), ones, start.y <= top);
            up += select(ones, vec4u(0u), start.y <= top);
        }
    }

    let deciding = (down ^ up) & vec4u(select(~0u, 0x01010101u, has(record, EVEN_ODD)));
    // The top bit of each byte that is not zero. The product then gathers those four.
    let tops = (((deciding & vec4u(0x7f7f7f7fu)) + 0x7f7f7f7fu) | deciding) & vec4u(0x80808080u);
    let inside = ((tops * 0x204081u) >> vec4u(28u)) << vec4u(0u, 4u, 8u, 12u);
    return touched | ((inside.x | inside.y | inside.z | inside.w) & ~touched) << 16u;
}

// Returns two sets of bits: `records` without those that the tile lies outside, and the records that it lies inside.
fn look_up_grids(group: Entry, records: u32, tile: vec2i) -> vec2u {
    var found = vec2u(records, 0u);
    for (var left = records & group.gridded; left != 0u; left &= left - 1u) {
        let index = firstTrailingBit(left);
        let grid = grid_over(load_record(group, index).bounds);
        let cell = vec2u(tile - grid.first) >> grid.shift;
        let number = countOneBits(group.gridded & ((1u << index) - 1u));
        let bits = scratch[group.grids + GRID_SIDE * number + cell.y] >> cell.x;
        found ^= vec2u(u32((bits & 0x10001u) == 0u), (bits >> 16u) & 1u) << vec2u(index);
    }
    return found;
}
