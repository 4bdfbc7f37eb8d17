//! Costs that must not grow faster than the job.

use touchup::{AlphaMode, Image, ImageData};

use crate::allocator::count_bytes;

#[test]
fn updating_a_small_image_takes_little_memory() {
    let pixels = ImageData::new(&[7; 8 * 8 * 4], AlphaMode::Premultiplied);
    let image = Image::new(8, 8, pixels).unwrap();
    let bytes = count_bytes(|| image.update(None, pixels).unwrap());
    assert!(bytes < 2048, "{bytes} bytes");
}
