//! A Gaussian blur along one axis, and a move by a fraction of a pixel.
//!
//! A wide blur is smooth, so it is computed on a coarser grid. A tent averages the pixels around each point of that
//! grid, a narrow Gaussian runs there, and the result is interpolated. The cost for each pixel then no longer grows
//! with the blur's width.

/// Weights sum to one in this many bits, which leaves 16 for a channel.
pub(crate) const WEIGHT_BITS: u32 = 16;

/// Beyond this many standard deviations, a Gaussian's tail adds less than half of an 8-bit level.
pub(super) const SIGMAS: f64 = 3.0;

/// With its tent and its interpolation, a blur reaches at most this many standard deviations and a pixel.
const MAX_REACH: f64 = 3.4;

/// The fewest grid points in a standard deviation. With fewer, a blur would be over 2 levels off.
const POINTS_PER_SIGMA: f64 = 3.5;

/// Cutting off its tails makes a Gaussian narrower, by about this factor.
const NARROWING: f64 = 0.995;

#[derive(Clone, Copy, Debug)]
pub(super) struct Blur {
    /// Averages the pixels onto the coarse grid. Its radius is 0 if the grid is that of the pixels.
    pub tent: Kernel,
    /// Blurs on the coarse grid. Its radius is 0 if the blur changes nothing.
    pub gaussian: Kernel,
}

#[derive(Clone, Copy, Debug)]
enum Profile {
    Tent,
    /// With this standard deviation.
    Gaussian(f64),
    /// Moves pixels on by this fraction.
    Shift(f64),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Kernel {
    profile: Profile,
    /// Taps on each side of the middle.
    pub radius: i32,
    /// Pixels from one result to the next: a power of two.
    pub stride: i32,
}

impl Blur {
    /// `sigma` is in pixels.
    pub fn new(sigma: f64) -> Self {
        let sigma = sigma.min(f64::from(1 << 24));
        Self::on_grid(sigma, 1 << ((sigma / POINTS_PER_SIGMA) as u32).max(1).ilog2())
    }

    /// A blur on a grid with this stride, or on a finer grid if [`MAX_REACH`] would cut off too much of the Gaussian.
    fn on_grid(sigma: f64, stride: i32) -> Self {
        let pitch = f64::from(stride);
        // The tent and the interpolation each blur by the same amount, so the Gaussian supplies only the rest of the
        // variance.
        let rest = (sigma * sigma - (pitch * pitch - 1.0) / 3.0).sqrt() / pitch;
        let room = (MAX_REACH * sigma + 1.0 - 2.0 * (pitch - 1.0)) / pitch;
        let radius = if rest < 0.25 { 0 } else { (SIGMAS * rest).ceil().min(room) as i32 };
        if stride > 1 && f64::from(radius) + 0.5 < SIGMAS * rest {
            return Self::on_grid(sigma, stride / 2);
        }
        Self {
            tent: Kernel { profile: Profile::Tent, radius: stride - 1, stride },
            gaussian: Kernel { profile: Profile::Gaussian(rest / NARROWING), radius, stride: 1 },
        }
    }

    /// The furthest that a pixel's colour spreads.
    pub fn reach(self) -> i32 {
        self.gaussian.radius * self.tent.stride + 2 * self.tent.radius
    }
}

impl Kernel {
    pub fn shifting(fraction: f64) -> Self {
        Self { profile: Profile::Shift(fraction), radius: 1, stride: 1 }
    }

    pub fn weights(self) -> impl Iterator<Item = u32> {
        let height = move |tap: i32| match self.profile {
            Profile::Gaussian(sigma) => (-0.5 * (f64::from(tap) / sigma).powi(2)).exp(),
            Profile::Tent => f64::from(self.stride - tap.abs()),
            Profile::Shift(fraction) => (1.0 - (f64::from(tap) + fraction).abs()).max(0.0),
        };
        let scale = f64::from(1 << WEIGHT_BITS) / (-self.radius..=self.radius).map(height).sum::<f64>();
        // Rounding the running sum makes the weights add up exactly, so that flat colour stays flat.
        let mut sum = 0.0;
        let mut given = 0;
        (-self.radius..=self.radius).map(move |tap| {
            sum += height(tap) * scale;
            let before = std::mem::replace(&mut given, sum.round() as u32);
            given - before
        })
    }
}
