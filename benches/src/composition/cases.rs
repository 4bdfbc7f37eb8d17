//! What a compositor or a toolkit draws on the CPU: one item over a wallpaper, which is dragged or gets new pixels.

use serde::Serialize;
use touchup::Rect;

pub const SCREEN: Rect = Rect::new(0, 0, 1920, 1080);

/// Straight sRGB, evenly spaced.
pub const STOPS: [[u8; 4]; 3] = [[240, 60, 40, 255], [250, 220, 90, 255], [30, 90, 220, 255]];

/// Those of the shadow and the blur, in pixels.
pub const SIGMA: f64 = 10.0;
pub const RADIUS: f64 = 12.0;
pub const SHADOW: [u8; 4] = [0, 0, 0, 130];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase", tag = "kind")]
pub enum Item {
    /// A client's buffer of this size, with this alpha in every pixel.
    Image {
        size: [i32; 2],
        alpha: u8,
        opacity: f32,
    },
    /// From corner to corner, from the middle to the sides, and round the middle.
    Linear,
    Radial,
    Sweep,
    Shadow,
    /// Of the wallpaper under it.
    Blur,
    /// A textured mesh, as Dear ImGui makes one.
    Triangles,
    /// Rows that scroll inside it.
    List,
}

#[derive(Clone, Copy, Serialize)]
pub struct Case {
    pub name: &'static str,
    pub item: Item,
    pub size: [i32; 2],
    /// Otherwise it stays in place, and its content changes in each frame.
    pub is_dragged: bool,
}

pub const CASES: &[Case] = &[
    video("video/1080p", [1920, 1080], [1920, 1080]),
    video("video/720p", [1280, 720], [1280, 720]),
    video("video/x1.25", [1280, 720], [1600, 900]),
    video("video/x1.5", [1280, 720], [1920, 1080]),
    video("video/x0.75", [1920, 1080], [1440, 810]),
    video("video/x0.5", [3840, 2160], [1920, 1080]),
    video("video/x0.25", [1920, 1080], [480, 270]),
    window("drag/opaque", WINDOW, 255, 1.0),
    window("drag/translucent", WINDOW, 200, 1.0),
    window("drag/faded", WINDOW, 255, 0.9),
    window("drag/cursor", [24, 24], 200, 1.0),
    dragged("paint/linear", Item::Linear),
    dragged("paint/radial", Item::Radial),
    dragged("paint/sweep", Item::Sweep),
    dragged("paint/shadow", Item::Shadow),
    dragged("paint/blur", Item::Blur),
    Case { name: "mesh/interface", item: Item::Triangles, size: [1280, 720], is_dragged: false },
    Case { name: "list/scroll", item: Item::List, size: [900, 900], is_dragged: false },
];

const WINDOW: [i32; 2] = [900, 600];

const fn video(name: &'static str, buffer: [i32; 2], size: [i32; 2]) -> Case {
    Case { name, item: Item::Image { size: buffer, alpha: 255, opacity: 1.0 }, size, is_dragged: false }
}

const fn window(name: &'static str, size: [i32; 2], alpha: u8, opacity: f32) -> Case {
    Case { name, item: Item::Image { size, alpha, opacity }, size, is_dragged: true }
}

const fn dragged(name: &'static str, item: Item) -> Case {
    Case { name, item, size: WINDOW, is_dragged: true }
}

/// One frame, as a careful host sees it.
#[derive(Serialize)]
pub struct Step {
    pub number: usize,
    /// Where the item is.
    pub place: [i32; 4],
    /// The box around all that changes.
    pub damage: [i32; 4],
    /// The parts of that in which the wallpaper shows.
    pub bare: Vec<[i32; 4]>,
}

impl Case {
    /// A drag comes back to its start after so many frames.
    pub const CYCLE: usize = 64;

    /// The first frame is 0, and damages everything.
    pub fn step(&self, number: usize) -> Step {
        let reach = if self.item == Item::Shadow { (3.4 * SIGMA) as i32 } else { 0 };
        let (new @ [x0, y0, x1, y1], old) = (self.place(number), self.place(number.saturating_sub(1)));
        let hull =
            [x0.min(old[0]) - reach, y0.min(old[1]) - reach, x1.max(old[2]) + reach, y1.max(old[3]) + reach];
        let damage @ [left, top, right, bottom] =
            if number == 0 { [0, 0, SCREEN.x1, SCREEN.y1] } else { hull };
        let around =
            [[left, top, right, y0], [left, y1, right, bottom], [left, y0, x0, y1], [x1, y0, right, y1]];
        let mut bare = if self.is_opaque() { around.to_vec() } else { vec![damage] };
        bare.retain(|&[x0, y0, x1, y1]| x0 < x1 && y0 < y1);
        Step { number, place: new, damage, bare }
    }

    fn place(&self, number: usize) -> [i32; 4] {
        let moves = if self.is_dragged { (number % Self::CYCLE).abs_diff(Self::CYCLE / 2) as i32 } else { 0 };
        let [width, height] = self.size;
        let (x, y) = (100.min(SCREEN.x1 - width) + 7 * moves, 100.min(SCREEN.y1 - height) + 3 * moves);
        [x, y, x + width, y + height]
    }

    pub fn is_opaque(&self) -> bool {
        match self.item {
            Item::Image { alpha, opacity, .. } => alpha == 255 && opacity == 1.0,
            Item::Linear | Item::Radial | Item::Sweep | Item::Blur | Item::List => true,
            Item::Shadow | Item::Triangles => false,
        }
    }

    /// Which of its two contents a frame shows.
    pub fn content(&self, step: &Step) -> usize {
        if self.is_dragged { 0 } else { step.number % 2 }
    }
}
