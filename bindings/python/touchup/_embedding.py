"""A renderer's targets and images that lie in a host's engine or window."""

from ctypes import byref, c_uint64

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import AlphaMode, BlendSpace, OutputTransform
from ._color_space import ColorSpaceLike, c_color_space
from ._geometry import address, pixel_rects
from ._hosts import VulkanAccess, Window, c_access, c_window
from ._image import Image
from ._object import DeviceObject, handle_of
from ._pixels import Pixels
from ._target import Target, target_options
from ._values import choice, flag, unsigned


class Embedding(DeviceObject):
    """The part of `Renderer` that docs/engines.md describes."""

    def vulkan_target(
        self,
        width: int,
        height: int,
        format: int,
        *,
        overlay: bool = False,
        alpha: AlphaMode = "premultiplied",
        output_transform: OutputTransform = "normal",
        color_space: ColorSpaceLike | None = None,
        blend_space: BlendSpace = "srgb",
    ) -> Target:
        """A target for the host's VkImages of a VkFormat, one of which each render is lent as `vulkan`.

        With `overlay` the picture is blended over the image, which backdrop filters see.
        """
        kind = abi.TARGET_KIND_VULKAN_OVERLAY if flag(overlay, "overlay") else abi.TARGET_KIND_VULKAN
        options = target_options(kind, alpha, output_transform, blend_space, color_space)
        options.vulkan_format = unsigned(format, "format")
        return self._new_target(width, height, options)

    def exported_target(
        self,
        width: int,
        height: int,
        *,
        alpha: AlphaMode = "premultiplied",
        output_transform: OutputTransform = "normal",
        blend_space: BlendSpace = "srgb",
    ) -> Target:
        """A target whose memory OpenGL can import: see `Target.export`."""
        return self._new_target(
            width, height, target_options(abi.TARGET_KIND_EXPORTED, alpha, output_transform, blend_space)
        )

    def window(
        self,
        window: Window,
        width: int,
        height: int,
        *,
        alpha: AlphaMode = "premultiplied",
        output_transform: OutputTransform = "normal",
        blend_space: BlendSpace = "srgb",
    ) -> Target:
        """A target whose frames are shown in a window. What lies behind may show through unless `alpha` is "opaque"."""
        options, handle = (
            target_options(abi.TARGET_KIND_WINDOW, alpha, output_transform, blend_space),
            abi.TouchupTarget(),
        )
        size = unsigned(width, "width"), unsigned(height, "height")
        abi.touchup_target_create_window(self._handle(), c_window(window), *size, byref(options), byref(handle))
        return Target._new(handle, None)

    def vulkan_image(
        self,
        width: int,
        height: int,
        format: int,
        *,
        alpha: AlphaMode = "premultiplied",
        color_space: ColorSpaceLike | None = None,
    ) -> Image:
        """An image of a VkFormat for `update_vulkan_image`, of zeros until then. Only this renderer can draw it."""
        size, handle = (unsigned(width, "width"), unsigned(height, "height")), abi.TouchupImage()
        layout = unsigned(format, "format"), choice(alpha, abi.ALPHA_MODE_NAMES, "alpha")
        if color_space is None:
            abi.touchup_image_create_vulkan(self._handle(), *size, *layout, byref(handle))
        else:
            abi.touchup_image_create_vulkan_in(
                self._handle(), *size, *layout, c_color_space(color_space), byref(handle)
            )
        return Image.__new__(Image)._own(handle)

    def update_vulkan_image(self, image: Image, access: VulkanAccess, rects: ArrayLike | None = None) -> int:
        """Have the GPU copy rectangles, or everything, from a VkImage. It is free once the id returned is complete."""
        (found, count), submission = pixel_rects(rects, "rects"), c_uint64()
        handles = handle_of(image, Image, "image"), self._handle()
        abi.touchup_image_update_vulkan(*handles, address(found), count, c_access(access, "access"), byref(submission))
        return submission.value

    def _new_target(
        self, width: int, height: int, options: abi.TouchupTargetOptions, host: Pixels | None = None
    ) -> Target:
        size, handle = (unsigned(width, "width"), unsigned(height, "height")), abi.TouchupTarget()
        abi.touchup_target_create(self._handle(), *size, byref(options), byref(handle))
        return Target._new(handle, host)
