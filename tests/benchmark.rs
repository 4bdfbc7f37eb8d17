//! Runs the benchmark's unit tests. Those modules need none of its peers, which take minutes to build.

#![expect(dead_code, reason = "only the benchmark calls the rest")]

#[path = "../benches/src/finding.rs"]
mod finding;
#[path = "../benches/src/picture.rs"]
mod picture;
#[path = "../benches/src/statistics.rs"]
mod statistics;
