//! Dash patterns, and where their dashes fall along a subpath.

use std::sync::Arc;

use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_DASH_LENGTHS, MAX_DASH_REPEATS};
use crate::geometry::{Cap, Figure, check_length, check_numbers};

/// A pattern of dashes and gaps, as in SVG. A clone shares it.
#[derive(Clone, Debug, PartialEq)]
pub struct Dash(Arc<Pattern>);

#[derive(Debug, PartialEq)]
struct Pattern {
    lengths: Vec<f64>,
    offset: f64,
    /// Where each dash starts and ends within a period.
    dashes: Vec<[f64; 2]>,
    period: f64,
    /// The offset, within a period.
    phase: f64,
}

impl Dash {
    /// Takes the lengths of a dash, a gap, a dash and so on; an odd number of them is taken twice. Each
    /// subpath starts `offset` into the pattern. Lengths that add up to 0 give `None`, a solid stroke.
    #[inline]
    pub fn new(lengths: &[f64], offset: f64) -> Result<Option<Self>> {
        check_numbers(&[offset], "dash_offset")?;
        if lengths.is_empty() { Ok(None) } else { Self::of_some(lengths, offset) }
    }

    fn of_some(lengths: &[f64], offset: f64) -> Result<Option<Self>> {
        let count = lengths.len();
        ensure!(
            count <= MAX_DASH_LENGTHS,
            LimitExceeded,
            "the dash pattern has {count} lengths; the limit is {MAX_DASH_LENGTHS}"
        );
        for (index, &length) in lengths.iter().enumerate() {
            check_length(length, format_args!("dash[{index}]"))?;
        }

        let mut period = 0.0;
        let dash = |index: usize| {
            let (start, end) = (period, period + lengths[2 * index % count]);
            period = end + lengths[(2 * index + 1) % count];
            [start, end]
        };
        let dashes = (0..if count.is_multiple_of(2) { count / 2 } else { count }).map(dash).collect();
        let phase = offset.rem_euclid(period) % period;
        Ok((period > 0.0)
            .then(|| Self(Arc::new(Pattern { lengths: lengths.to_vec(), offset, dashes, period, phase }))))
    }

    /// The lengths that the pattern was made from.
    pub fn lengths(&self) -> &[f64] {
        &self.0.lengths
    }

    /// How far into the pattern each subpath starts.
    pub fn offset(&self) -> f64 {
        self.0.offset
    }

    pub(crate) fn period(&self) -> f64 {
        self.0.period
    }

    /// Refuses a path so long that distances along it could not tell one dash from the next.
    pub(crate) fn check_against(&self, figure: Figure) -> Result<()> {
        let repeats = figure.with_path(|path| path.rough_length()) / self.0.period;
        ensure!(
            repeats <= MAX_DASH_REPEATS,
            LimitExceeded,
            "the dash pattern would repeat {repeats:.1e} times along the path; the limit is {MAX_DASH_REPEATS:e}"
        );
        Ok(())
    }

    /// The distances along a subpath at which the dash with this number starts and ends. Dashes are numbered from
    /// the start of the pattern, so with an offset the first few may lie before the subpath.
    pub(crate) fn extent(&self, number: u64) -> [f64; 2] {
        let Pattern { dashes, period, phase, .. } = &*self.0;
        let (repeat, index) = (number / dashes.len() as u64, number % dashes.len() as u64);
        dashes[index as usize].map(|within| repeat as f64 * period + (within - phase))
    }

    /// The number of the first dash that ends at or after a distance.
    pub(crate) fn first_reaching(&self, distance: f64) -> u64 {
        let Pattern { dashes, period, phase, .. } = &*self.0;
        let repeat = ((distance + phase) / period).floor();
        let within = distance + phase - repeat * period;
        let number =
            repeat as u64 * dashes.len() as u64 + dashes.partition_point(|dash| dash[1] < within) as u64;
        // If the pattern's last gap is 0, the previous period's last dash ends exactly where this period starts.
        let follows_at_once = number > 0 && self.extent(number - 1)[1] >= distance;
        number - u64::from(follows_at_once)
    }

    /// The share of a straight stroke that the dashes and their caps cover.
    pub(crate) fn density(&self, cap: Cap, radius: f64) -> f64 {
        let Pattern { dashes, period, .. } = &*self.0;
        let next_starts = dashes[1..].iter().map(|dash| dash[0]).chain([*period]);
        let covered = dashes.iter().zip(next_starts).map(|(&[start, end], next)| {
            // How far into the gap each cap gets, in radii.
            let depth = (0.5 * (next - end) / radius).min(1.0);
            let caps = match cap {
                Cap::Butt => 0.0,
                Cap::Round => depth * (1.0 - depth * depth).sqrt() + depth.asin(),
                Cap::Square => 2.0 * depth,
            };
            end - start + caps * radius
        });
        (covered.sum::<f64>() / period).min(1.0)
    }
}
