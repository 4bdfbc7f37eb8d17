//! What belongs to a host: its Vulkan device, images and semaphores, its wgpu device and textures, its OpenGL
//! textures, its windows and its fontconfig.
//!
//! `adoption` borrows the host's device. `access` describes an image that the host lends for one call, and `handover`
//! copies between that image and its mirror, the buffer that Touchup's shaders work on. Where the image's usage allows,
//! `direct` has them work on the image itself, through a `kernel`. `export` makes an image that
//! OpenGL can import, and fills it through a handover too. `turns` passes that image to OpenGL and back.
//! `dmabuf` imports Linux's shared buffers, which a handover copies too.
//! `textures` does for wgpu what `adoption`, `access` and `handover` do for Vulkan. `window` shows a mirror in a swapchain. Two files
//! stand apart: `fontconfig` applies the system's rules for font families, and `interrupt` watches the host's SIGINT.

mod access;
mod adoption;
mod direct;
pub(crate) mod dmabuf;
mod export;
#[cfg(any(feature = "svg", feature = "text"))]
pub(crate) mod fontconfig;
mod handover;
#[cfg(unix)]
pub(crate) mod interrupt;
mod kernel;
mod textures;
mod turns;
mod window;

pub use self::access::{VulkanAccess, VulkanSemaphore};
pub(crate) use self::access::{check_format, pixel_format};
pub use self::adoption::VulkanDevice;
pub use self::direct::VulkanImageOptions;
pub(crate) use self::direct::{Direct, Kernels, PAINTED_USAGE, check_usage, storage_format};
pub use self::export::Export;
pub(crate) use self::export::ExportedImage;
pub(crate) use self::handover::{Copy, Handover, Way};
pub use self::textures::WgpuDevice;
pub(crate) use self::textures::{check_texture, check_texture_format, copy_texture, texture_pixel_format};
pub use self::turns::ExportedSemaphores;
pub(crate) use self::turns::Turns;
pub use self::window::{PresentMode, Window};
pub(crate) use self::window::{Refusal, Swapchain};

type Vulkan = wgpu::hal::api::Vulkan;

/// A host's image, lent for one call.
pub(crate) enum Loan {
    Vulkan(VulkanAccess),
    Wgpu(wgpu::Texture),
    Dmabuf(Box<Handover>),
}

impl Loan {
    pub fn api(&self) -> &'static str {
        match self {
            Self::Vulkan(_) => "Vulkan",
            Self::Wgpu(_) => "wgpu",
            Self::Dmabuf(_) => "dma-buf's",
        }
    }
}
