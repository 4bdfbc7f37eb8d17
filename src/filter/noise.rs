//! The tables of Perlin noise, which follow from its seed as "Filter Effects Level 1" lays down.

use kurbo::Vec2;

use super::Turbulence;
use super::lattice::{Grid, Lattice};
use crate::geometry::Bounds;

/// Noise repeats after this many cells.
pub(crate) const NOISE_CELLS: usize = 256;

/// Later octaves add less than a 16-bit step.
const MAX_OCTAVES: u32 = 16;

/// The modulus and the multiplier of Park and Miller's minimal standard generator.
const MODULUS: i64 = (1 << 31) - 1;
const MULTIPLIER: i64 = 16_807;

/// Turbulence on a grid.
#[derive(Clone, Debug)]
pub(super) struct Noise {
    /// Gives positions in the cells of the first octave.
    pub lattice: Lattice,
    pub octaves: u32,
    pub is_fractal: bool,
    /// Along each axis: the cell at which stitched noise starts again, and how many cells it then goes back.
    pub seams: [[i32; 2]; 2],
    seed: i32,
}

impl Noise {
    pub fn new(turbulence: Turbulence, grid: Grid, region: Bounds) -> Self {
        let mut frequency = turbulence.frequency;
        let mut seams = [[0; 2]; 2];
        for axis in (0..2).filter(|_| turbulence.stitches) {
            let (start, length) = (region.edges()[axis], region.edges()[axis + 2] - region.edges()[axis]);
            // The tile must hold a whole number of cells: the one that changes the frequency by the least factor.
            let wanted = length * frequency[axis];
            let cells =
                if wanted * wanted < wanted.floor() * wanted.ceil() { wanted.floor() } else { wanted.ceil() };
            if cells >= 1.0 {
                frequency[axis] = cells / length;
                seams[axis] = [(start * frequency[axis] + cells).floor() as i32, cells as i32];
            }
        }
        let to_cells = grid.transform.inverse().then_scale_non_uniform(frequency[0], frequency[1]);
        let Turbulence { octaves, is_fractal, seed, .. } = turbulence;
        Self {
            lattice: Lattice::new(grid, to_cells, Vec2::ZERO),
            octaves: octaves.min(MAX_OCTAVES),
            is_fractal,
            seams,
            seed,
        }
    }

    /// The shuffled cells, and then for each channel each cell's unit gradient.
    pub fn tables(&self) -> Vec<u32> {
        let seed = i64::from(self.seed);
        let mut state = if seed > 0 { seed.min(MODULUS - 1) } else { -(seed % (MODULUS - 1)) + 1 };
        let mut below = |count: usize| {
            state = state * MULTIPLIER % MODULUS;
            state as usize % count
        };
        let mut gradients = Vec::with_capacity(8 * NOISE_CELLS);
        for _ in 0..4 * NOISE_CELLS {
            let [x, y] = [(); 2].map(|()| below(2 * NOISE_CELLS) as f64 - NOISE_CELLS as f64);
            gradients.extend([x, y].map(|part| ((part / x.hypot(y).max(1.0)) as f32).to_bits()));
        }
        let mut cells: Vec<u32> = (0..NOISE_CELLS as u32).collect();
        for index in (1..NOISE_CELLS).rev() {
            cells.swap(index, below(NOISE_CELLS));
        }
        [cells, gradients].concat()
    }
}
