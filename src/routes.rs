//! Routes: faster ways through one stage, which never change a byte.

/// The routes that one submission takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Routes(u32);

impl Routes {
    pub const OPAQUE_PRUNE: Self = Self(1 << 3);
    pub const ROW_MASK: Self = Self(1 << 5);
    pub const PPT8: Self = Self(1 << 7);
    pub const QUAD_SKIP: Self = Self(1 << 9);

    pub const fn bits(self) -> u32 {
        self.0
    }

    pub const fn has(self, route: Self) -> bool {
        self.0 & route.0 != 0
    }

    pub const fn with(self, route: Self, is_taken: bool) -> Self {
        Self(if is_taken { self.0 | route.0 } else { self.0 & !route.0 })
    }
}
