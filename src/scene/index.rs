//! Finds a recording's commands by their bounds, in whatever order they were recorded.
//!
//! The commands are sorted into rows from the top, and each row into cells from the left. Each row and cell has a
//! bounding box, and a search skips those whose box fails its test.

use super::Recording;
use crate::base::error::{Result, try_reserve};
use crate::geometry::Bounds;

const COMMANDS_PER_CELL: usize = 32;

#[derive(Debug)]
pub(super) struct Index {
    /// The commands' indices, cell by cell.
    commands: Vec<u32>,
    cells: Vec<Bounds>,
    cells_per_row: usize,
    rows: Vec<Bounds>,
}

impl Index {
    pub fn of(recording: &Recording) -> Result<Self> {
        let count = recording.command_count();
        let mut entries = Vec::new();
        try_reserve(&mut entries, count, "a scene's index")?;
        entries.extend(recording.commands().map(|command| command.bounds).zip(0u32..));
        let cells_per_row = count.div_ceil(COMMANDS_PER_CELL).isqrt().max(1);
        entries.sort_unstable_by(|(a, _), (b, _)| (a.y0 + a.y1).total_cmp(&(b.y0 + b.y1)));
        for row in entries.chunks_mut(cells_per_row * COMMANDS_PER_CELL) {
            row.sort_unstable_by(|(a, _), (b, _)| (a.x0 + a.x1).total_cmp(&(b.x0 + b.x1)));
        }
        let hull_of_cell =
            |cell: &[(Bounds, u32)]| cell.iter().fold(Bounds::EMPTY, |hull, entry| hull.hull(entry.0));
        let cells: Vec<_> = entries.chunks(COMMANDS_PER_CELL).map(hull_of_cell).collect();
        let rows =
            cells.chunks(cells_per_row).map(|row| row.iter().copied().fold(Bounds::EMPTY, Bounds::hull));
        Ok(Self {
            commands: entries.iter().map(|entry| entry.1).collect(),
            rows: rows.collect(),
            cells,
            cells_per_row,
        })
    }

    /// The indices of the commands in every cell whose box passes `wanted`, in no particular order. If `wanted`
    /// accepts a box, it must also accept every box that contains that one.
    pub fn candidates(&self, wanted: impl Fn(Bounds) -> bool + Copy) -> impl Iterator<Item = usize> {
        let rows = (0..self.rows.len()).filter(move |&row| wanted(self.rows[row]));
        let cells = rows
            .flat_map(|row| row * self.cells_per_row..self.cells.len().min((row + 1) * self.cells_per_row));
        let cells = cells.filter(move |&cell| wanted(self.cells[cell]));
        let commands =
            cells.flat_map(|cell| self.commands[cell * COMMANDS_PER_CELL..].iter().take(COMMANDS_PER_CELL));
        commands.map(|&index| index as usize)
    }
}
