//! Sets of pixels that need painting. Nothing here knows of scenes or devices.
//!
//! - [`History`] logs damaged rectangles by moment. It answers what a target that is some frames behind, such as a
//!   buffer of a given age, must repaint. [`Scrolls`] keeps the latest changes that were mostly a move.
//! - [`Region`] merges rectangles into a set without overlaps. [`Cap`] limits the number of its rectangles, and
//!   [`covering_tiles`] is a quicker, coarser union for very many rectangles.
//! - [`Bins`] and [`Tiles`] put a region on a grid: coarse bins for culling, and tiles with exact masks for painting.
//!   [`Bitmap`] holds any set of one bin's pixels.

mod bins;
mod bitmap;
mod cap;
mod coarse;
mod history;
mod region;
mod scroll;
mod tiles;

pub(crate) use bins::{BIN, Bins};
pub(crate) use bitmap::Bitmap;
pub(crate) use cap::Cap;
pub(crate) use coarse::covering_tiles;
pub(crate) use history::History;
pub(crate) use region::{Region, cut_out};
pub(crate) use scroll::{Scroll, Scrolls};
pub(crate) use tiles::{Mask, TILE, Tile, Tiles};

#[cfg(test)]
mod tests;
