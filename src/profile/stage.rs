//! The GPU's stages, as the reports name them.

/// One kind of dispatch. Its number is its id, which never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Matches the starts and ends of clips.
    Clips = 1,
    /// Finds which draws touch which tiles.
    Coarse = 2,
    /// Shades the tiles.
    Fine = 3,
    /// Blurs a layer or a backdrop.
    Blur = 4,
    /// Any other step of a filter.
    Filter = 5,
}

impl Stage {
    /// Every stage, by id.
    pub const ALL: [Self; 5] = [Self::Clips, Self::Coarse, Self::Fine, Self::Blur, Self::Filter];

    /// The stage with this id, if there is one.
    pub fn from_id(id: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.id() == id)
    }

    /// From 1 to 32. The reports keep its figures at index `id - 1`.
    pub const fn id(self) -> u32 {
        self as u32
    }

    /// Its name, such as `fine`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Clips => "clips",
            Self::Coarse => "coarse",
            Self::Fine => "fine",
            Self::Blur => "blur",
            Self::Filter => "filter",
        }
    }
}
