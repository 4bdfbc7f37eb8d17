//! What belongs to a host: its Vulkan device, images and semaphores, its OpenGL textures, its windows and its
//! fontconfig.
//!
//! `adoption` borrows the host's device. `access` describes an image that the host lends for one call, and `handover`
//! copies between that image and its mirror, the buffer that Touchup's shaders work on. `export` makes an image that
//! OpenGL can import, and fills it through a handover too. `window` shows a mirror in a swapchain. `fontconfig`
//! stands apart: it applies the system's rules for font families.

mod access;
mod adoption;
mod export;
#[cfg(any(feature = "svg", feature = "text"))]
pub(crate) mod fontconfig;
mod handover;
mod window;

pub(crate) use self::access::encoding;
pub use self::access::{VulkanAccess, VulkanSemaphore};
pub use self::adoption::VulkanDevice;
pub use self::export::Export;
pub(crate) use self::export::ExportedImage;
pub(crate) use self::handover::{Copy, Handover};
pub(crate) use self::window::{Acquired, Swapchain};
pub use self::window::{PresentMode, Window};

type Vulkan = wgpu::hal::api::Vulkan;
