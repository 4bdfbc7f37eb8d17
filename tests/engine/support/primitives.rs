//! Seeded random primitives of filters, beyond blurs and blends.

use touchup::*;

use super::random::Random;

impl Random {
    pub(super) fn primitive(&mut self, input: FilterInput, map: FilterInput) -> Primitive {
        let radius = [0; 2].map(|_| self.between(0.0, 5.0));
        match self.rng.u32(..9) {
            0 => Primitive::Erode { input, radius },
            1 => Primitive::Dilate { input, radius },
            2 => Primitive::Convolve { input, convolution: self.convolution() },
            3 => Primitive::Transfer { input, functions: [0; 4].map(|_| self.function()).into() },
            4 => Primitive::Turbulence(self.turbulence()),
            5 => {
                let all = [Channel::Red, Channel::Green, Channel::Blue, Channel::Alpha];
                let channels = [0; 2].map(|_| self.pick(&all));
                Primitive::Displace { input, map, scale: self.between(-20.0, 20.0), channels }
            }
            6 => Primitive::Lighting { input, lighting: self.lighting() },
            7 => Primitive::Tile { input, tile: self.bounds() },
            _ => {
                let mut scene = Scene::new();
                self.draw(&mut scene, 0);
                Primitive::Picture(FilterPicture::new(&scene))
            }
        }
    }

    fn factors(&mut self, count: u32) -> Vec<f32> {
        (0..count).map(|_| 1.5 * self.rng.f32() - 0.3).collect()
    }

    fn convolution(&mut self) -> Convolution {
        let size = [0; 2].map(|_| self.rng.u32(1..5));
        let mut convolution = Convolution::new(size, self.factors(size[0] * size[1]));
        convolution.target = size.map(|side| self.rng.u32(..side));
        convolution.edges = self.pick(&[EdgeMode::Duplicate, EdgeMode::Wrap, EdgeMode::None]);
        (convolution.bias, convolution.keeps_alpha) = (self.pick(&[0.0, 0.2]), self.rng.bool());
        convolution
    }

    fn function(&mut self) -> TransferFunction {
        let count = self.rng.u32(1..6);
        match self.rng.u32(..4) {
            0 => TransferFunction::Identity,
            1 => TransferFunction::Table(self.factors(count)),
            2 => TransferFunction::Discrete(self.factors(count)),
            _ => TransferFunction::Gamma { amplitude: 0.9, exponent: 3.0 * self.rng.f32(), offset: 0.1 },
        }
    }

    fn turbulence(&mut self) -> Turbulence {
        let mut turbulence = Turbulence::new([0; 2].map(|_| 0.3 * self.rng.f64()));
        (turbulence.octaves, turbulence.seed) = (self.rng.u32(..4), self.rng.i32(-9..9));
        (turbulence.is_fractal, turbulence.stitches) = (self.rng.bool(), self.rng.bool());
        turbulence
    }

    fn lighting(&mut self) -> Lighting {
        let [position, target] = [30.0, 0.0].map(|z| (self.point(), z)).map(|(at, z)| [at.x, at.y, z]);
        let (azimuth, angle) = (self.between(0.0, 7.0), self.between(0.0, 2.0));
        let mut lighting = Lighting::new(self.pick(&[
            Light::Distant { azimuth, elevation: angle },
            Light::Point { position },
            Light::Spot { position, target, focus: 3.0, cone: angle },
        ]));
        (lighting.color, lighting.height) = (self.color(), self.between(-5.0, 5.0) as f32);
        lighting.shininess = self.pick(&[None, Some(1.0), Some(20.0)]);
        lighting
    }
}
