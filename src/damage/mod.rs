//! Sets of pixels that need painting. Nothing here knows of scenes or devices.

mod bins;
mod cap;
mod coarse;
mod history;
mod region;
mod scroll;
mod tiles;

pub(crate) use bins::{BIN, Bins};
pub(crate) use cap::Cap;
pub(crate) use coarse::covering_tiles;
pub(crate) use history::History;
pub(crate) use region::{Region, cut_out};
pub(crate) use scroll::{Scroll, Scrolls};
pub(crate) use tiles::{Mask, TILE, Tile, Tiles};

#[cfg(test)]
mod tests;
