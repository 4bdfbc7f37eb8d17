//! Puts the text of glyphs, which run from left to right, into the order in which it is read.

use std::ops::Range;

use unicode_bidi::ParagraphBidiInfo;

/// The text of some clusters, and each one's bytes in it. Reordering them once more undoes the reordering of right-to-left
/// text. No cluster may be empty.
pub(super) fn in_reading_order(clusters: &[&str]) -> (String, Vec<Range<usize>>) {
    let levels = ParagraphBidiInfo::new(&clusters.concat(), None).levels;
    let starts = clusters.iter().scan(0, |end, cluster| Some(std::mem::replace(end, *end + cluster.len())));
    let order = ParagraphBidiInfo::reorder_visual(&Vec::from_iter(starts.map(|start| levels[start])));
    let (mut text, mut ranges) = (String::new(), vec![0..0; clusters.len()]);
    for index in order {
        ranges[index] = text.len()..text.len() + clusters[index].len();
        text.push_str(clusters[index]);
    }
    (text, ranges)
}
