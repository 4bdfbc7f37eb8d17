//! What belongs to a host: its Vulkan device, images and semaphores, its OpenGL textures, its windows
//! and its fontconfig.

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
