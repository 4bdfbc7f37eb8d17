//! A Gaussian blur along one axis.
//!
//! A wide blur is smooth, so it is computed only at every few pixels and interpolated between them. Its
//! cost for each pixel then no longer grows with its width.

/// Weights sum to one in this many bits, which leaves 16 for a channel.
pub(crate) const WEIGHT_BITS: u32 = 16;

/// Further out than this many standard deviations lies less than half a level.
pub(super) const SIGMAS: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Kernel {
    sigma: f64,
    /// Taps on each side of the middle. 0 if the blur changes nothing.
    pub radius: i32,
    /// Pixels from one result to the next: a power of two.
    pub stride: i32,
}

impl Kernel {
    /// `sigma` is in pixels.
    pub fn new(sigma: f64) -> Self {
        let sigma = sigma.min(f64::from(1 << 24));
        let stride = 1 << ((sigma / 3.0) as u32).max(1).ilog2();
        // Interpolating blurs too.
        let sigma = (sigma * sigma - (f64::from(stride).powi(2) - 1.0) / 6.0).sqrt();
        Self { sigma, radius: if sigma < 0.25 { 0 } else { (SIGMAS * sigma).ceil() as i32 }, stride }
    }

    /// The furthest that a pixel's colour spreads.
    pub fn reach(self) -> i32 {
        self.radius + self.stride - 1
    }

    pub fn weights(self) -> impl Iterator<Item = u32> {
        let height = move |tap: i32| (-0.5 * (f64::from(tap) / self.sigma).powi(2)).exp();
        let scale = f64::from(1 << WEIGHT_BITS) / (-self.radius..=self.radius).map(height).sum::<f64>();
        // Rounding the running sum makes the weights add up exactly, so that flat colour stays flat.
        let (mut sum, mut given) = (0.0, 0);
        (-self.radius..=self.radius).map(move |tap| {
            sum += height(tap) * scale;
            let before = std::mem::replace(&mut given, sum.round() as u32);
            given - before
        })
    }
}
