"""What can be tried without a real dma-buf. `make test-dmabuf` has the rest."""

import os
import select

import pytest
from support import CPU, recorded

import touchup
from touchup import _abi as abi

pytestmark = pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="it needs Linux")


@pytest.fixture
def file(tmp_path):
    with (tmp_path / "pixels").open("w+b") as opened:
        opened.truncate(4096)
        yield opened.fileno()


@pytest.fixture
def stale():
    """A `Dmabuf` whose handle C refuses."""
    dmabuf = touchup.Dmabuf.__new__(touchup.Dmabuf)
    dmabuf._adopt(abi.TouchupDmabuf(1), is_owned=False)
    return dmabuf


def test_the_cpu_takes_linear_buffers_and_paints_only_rgb():
    formats = {it.format: it for it in CPU.dmabuf_formats}
    assert {it.modifier for it in formats.values()} == {0}
    assert all(formats[code].renderable for code in ("XR24", "AR24", "XB24", "AB24", "XR30", "AB30"))
    assert not any(formats[code].renderable for code in ("RG16", "NV12", "P010", "YU12"))
    assert CPU.drm_device is None


def test_a_sync_file_is_signalled_once_the_frame_is_complete(renderer):
    with renderer.target(8, 8) as target:
        frame = renderer.submit(recorded("fill_rect", (0, 0, 4, 4), "red"), target, wait=False)
        if (fd := renderer.sync_file()) is not None:
            assert select.select([fd], [], [], 60)[0] == [fd]
            os.close(fd)
        assert renderer.poll(frame)


@pytest.mark.parametrize(
    ("format", "planes", "words"),
    [
        ("XR24", 1, "is not a dma-buf"),
        (int.from_bytes(b"XR24", "little"), 1, "is not a dma-buf"),
        ("XR24", 0, "plane"),
        ("NV12", 1, "plane"),
        ("YUYV", 1, "YUYV"),
        ("XRGB8888", 1, "four characters"),
    ],
)
def test_a_wrong_buffer_is_refused_and_no_descriptor_leaks(renderer, file, format, planes, words):
    before = sorted(os.listdir("/proc/self/fd"))
    with pytest.raises(touchup.Error, match=words):
        renderer.import_dmabuf(8, 8, format, [(file, 0, 32)] * planes)
    assert sorted(os.listdir("/proc/self/fd")) == before


def test_a_closed_descriptor_is_refused(file):
    os.close(closed := os.dup(file))
    with pytest.raises(touchup.ArgumentError, match="not an open descriptor"):
        CPU.import_dmabuf(8, 8, "XR24", [(closed, 0, 32)])
    with pytest.raises(TypeError, match="fd, offset, stride"):
        CPU.import_dmabuf(8, 8, "XR24", (file, 0, 32))


def test_a_dma_buf_target_needs_a_buffer(scene, file):
    with CPU.dmabuf_target(8, 8) as target:
        assert (target.format, target.alpha) == ("bgra8", "opaque")
        for background in ("white", None):
            with pytest.raises(touchup.ArgumentError, match="dmabuf"):
                CPU.submit(scene, target, background=background)
    with CPU.target(8, 8) as target, pytest.raises(touchup.ArgumentError, match="wait_fd"):
        CPU.submit(scene, target, wait_fd=file)


def test_a_stale_buffer_is_refused(scene, stale):
    image = touchup.Image.from_encoded(CPU.canvas(8, 8).to_png())
    for use in (
        lambda: stale.to_image(matrix="bt601", range="full", siting="center", color_space="display-p3"),
        lambda: stale.update_image(image, [(0, 0, 4, 4)]),
        lambda: CPU.submit(scene, CPU.dmabuf_target(8, 8), dmabuf=stale),
    ):
        with pytest.raises(touchup.Error, match="dmabuf"):
            use()
    with pytest.raises(touchup.Error, match="dmabuf"):
        type(stale)._destroy(stale._raw)


def test_an_unknown_drm_node_finds_no_gpu():
    with pytest.raises(touchup.Error, match=r"DRM|drm"):
        touchup.Renderer("gpu", drm_device=os.makedev(226, 250))
