"""Saving loses neither the old file nor a part of the picture."""

import io
import os
import resource
import stat
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from support import BLUE, CPU, HEIGHT, RED, WIDTH, picture_of, recorded, run_python

import touchup

OLD = b"the old file " * 200
NOISE = np.random.default_rng(1).integers(0, 256, (40, 40, 3), np.uint8)
SQUARE = (0, 0, 10, 10)


@contextmanager
def full_disk():
    """Writes fail after the first 10 bytes of a file."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def noise():
    canvas = CPU.canvas(40, 40)
    canvas.add(recorded("draw_image", NOISE))
    return canvas


def assert_is_noise(file):
    with Image.open(file) as image:
        assert_array_equal(image.convert("RGB"), NOISE)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.gif", "a.tiff"])
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_a_failed_save_leaves_the_folder_as_it_was(noise, tmp_path, name, link):
    file = tmp_path / name
    if link:
        (tmp_path / "real").write_bytes(OLD)
        link(tmp_path / "real", file)
    file.write_bytes(OLD)
    before = sorted(tmp_path.iterdir())
    for save in noise.save, noise.target.save, CPU.wrap(np.zeros((9, 9, 4), np.uint8)).save, CPU.save_trace:
        for path in file, tmp_path / f"new-{name}":
            with pytest.raises(touchup.FileError, match=name), full_disk():
                save(path)
        assert file.read_bytes() == OLD
        assert sorted(tmp_path.iterdir()) == before


@pytest.mark.parametrize("suffix", [".png", ".bmp"])
def test_links_lead_to_the_new_picture(noise, tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    os.mkdir("folder")
    os.symlink("../real", f"folder/soft{suffix}")
    for _ in "dangling", "live":
        noise.save(f"folder/soft{suffix}")
        assert os.path.islink(f"folder/soft{suffix}")
        assert_is_noise("real")
    length = os.path.getsize("real")
    (tmp_path / "real").write_bytes(OLD * 10)
    os.link("real", f"hard{suffix}")
    noise.save(f"hard{suffix}")
    assert_is_noise("real")
    assert os.path.getsize("real") == length


def test_permissions_are_the_old_files_or_the_umasks(noise, tmp_path):
    file = tmp_path / ("n" * 251 + ".png")
    before = os.umask(0o027)
    try:
        noise.save(file)
        assert stat.S_IMODE(file.stat().st_mode) == 0o640
        file.chmod(0o604)
        noise.save(file)
        assert stat.S_IMODE(file.stat().st_mode) == 0o604
    finally:
        os.umask(before)


def test_the_files_permissions_decide_and_not_the_folders(tmp_path):
    for name, mode in ("open.png", 0o666), ("locked.png", 0o444):
        (tmp_path / name).write_bytes(OLD)
        (tmp_path / name).chmod(mode)
    printed = run_python(
        """
        import os, touchup
        canvas = touchup.Renderer("cpu").canvas(3, 2)
        user = os.geteuid()
        for folder_mode in 0o555, 0o777:
            os.chmod(".", folder_mode)
            os.seteuid(user or 65534)  # Root may write anything.
            canvas.save("open.png")
            try:
                canvas.save("locked.png")
            except touchup.FileError:
                print("refused")
            os.seteuid(user)
        """,
        cwd=tmp_path,
    )
    assert printed.split() == ["refused", "refused"]
    assert (tmp_path / "locked.png").read_bytes() == OLD
    assert (tmp_path / "open.png").read_bytes().startswith(b"\x89PNG")
    assert {file.stat().st_uid for file in tmp_path.iterdir()} == {os.geteuid()}


def test_a_pipe_is_written_and_stays_a_pipe(noise, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.png")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        noise.save(pipe)
        assert_is_noise(io.BytesIO(reader.read()))
    assert pipe.is_fifo()


def test_standard_output_that_is_a_file_reaches_its_holder(tmp_path):
    program = "import touchup; touchup.Renderer('cpu').canvas(3, 2, 'red').save('/dev/stdout')"
    with open(tmp_path / "out", "w+b") as out:
        subprocess.run([sys.executable, "-c", program], stdout=out, check=True, timeout=120)
        assert Image.open(out).getpixel((2, 1)) == RED


class Trickle(io.RawIOBase):
    """Takes 100 bytes at a time. Once it has `room` bytes, it returns `when_full`."""

    def __init__(self, room, when_full=None):
        self.taken, self.room, self.when_full = b"", room, when_full

    def write(self, data):
        if len(self.taken) >= self.room:
            return self.when_full
        self.taken += bytes(data[:100])
        return min(len(data), 100)


def test_short_writes_are_completed_or_an_error(noise, tmp_path):
    noise.save(stream := Trickle(room=1 << 20))
    assert_is_noise(io.BytesIO(stream.taken))
    for when_full in None, 0:
        with pytest.raises(touchup.FileError, match="took only 300 of"):
            noise.save(Trickle(300, when_full))
    with open(tmp_path / "a.png", "wb", buffering=0) as file, pytest.raises(touchup.FileError), full_disk():
        noise.save(file)


def test_a_writer_need_not_return_a_count(noise):
    class Parts(list):
        write = list.append

    noise.save(parts := Parts())
    assert parts == [noise.to_png()]


@pytest.mark.parametrize(
    ("suffix", "faint", "clear"),
    [
        *((suffix, (215, 215, 255, 255), (255, 255, 255, 255)) for suffix in (".bmp", ".dib", ".pcx", ".ppm")),
        (".gif", (215, 215, 255, 255), (255, 255, 255, 0)),
        *((suffix, (0, 0, 255, 40), (0, 0, 0, 0)) for suffix in (".tga", ".tiff", ".sgi", ".dds")),
    ],
)
def test_faint_and_clear_pixels_survive(tmp_path, suffix, faint, clear):
    canvas = CPU.canvas(WIDTH, HEIGHT, "transparent")
    canvas.add(recorded("fill_rect", SQUARE, (0, 0, 255, 40)))
    canvas.add(recorded("fill_rect", (20, 0, 30, 10), "white"))
    canvas.save(file := tmp_path / f"a{suffix}")
    with Image.open(file) as image:
        assert_allclose(np.asarray(image.convert("RGBA"))[5, [5, 15, 25]], [faint, clear, (255,) * 4], atol=1)


def saved(canvas, file):
    canvas.save(file)
    with Image.open(file) as image:
        return image.convert("RGBA")


def drawn_as_image(canvas):
    again = CPU.canvas(*canvas.size)
    again.add(recorded("draw_image", canvas))
    return again.to_pillow()


@pytest.mark.parametrize("layout", [{}, {"format": "bgra8", "alpha": "premultiplied"}])
@pytest.mark.parametrize(
    "look",
    [
        lambda canvas, folder: saved(canvas, folder / "a.png"),
        lambda canvas, folder: saved(canvas, folder / "a.bmp"),
        lambda canvas, _: saved(canvas, io.BytesIO()),
        lambda canvas, _: Image.open(io.BytesIO(canvas._repr_png_())),
        lambda canvas, _: canvas.to_pillow(),
        lambda canvas, _: drawn_as_image(canvas),
    ],
)
def test_a_canvas_shows_its_edits_and_keeps_their_damage(renderer, tmp_path, look, layout):
    canvas = renderer.canvas(WIDTH, HEIGHT, **layout)
    chunk = canvas.add(recorded("fill_rect", SQUARE, RED))
    assert_array_equal(look(canvas, tmp_path), picture_of((SQUARE, RED)))
    frame = canvas.render()
    assert frame.damage == frame.changes == [(0, 0, WIDTH, HEIGHT)]
    assert_array_equal(look(canvas, tmp_path), picture_of((SQUARE, RED)))

    rendered = canvas.to_numpy()
    chunk.replace(recorded("fill_rect", SQUARE, BLUE))
    assert_array_equal(look(canvas, tmp_path), picture_of((SQUARE, BLUE)))
    assert_array_equal(canvas.to_numpy(), rendered)
    assert canvas.frame_id == frame.id
    frame = canvas.render(highlight=True)
    assert frame.damage == frame.changes == [SQUARE]
    assert_array_equal(look(canvas, tmp_path), picture_of((SQUARE, BLUE)))


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tiff", ".bmp", ".webp"])
@pytest.mark.parametrize(("dpi", "stated"), [(300, (300, 300)), ((72, 144), (72, 144))])
def test_a_file_states_its_resolution(noise, tmp_path, suffix, dpi, stated):
    noise.save(tmp_path / f"a{suffix}", dpi=dpi)
    with Image.open(tmp_path / f"a{suffix}") as image:
        found = [image.getexif()[tag] for tag in (0x11A, 0x11B)] if suffix == ".webp" else image.info["dpi"]
        assert_allclose(list(map(float, found)), stated, atol=0.02)


def test_a_resolution_leaves_a_png_its_16_bits():
    canvas, file = CPU.canvas(3, 2, (10.3, 20, 30), format="rgba16"), io.BytesIO()
    canvas.save(file, dpi=254)
    with Image.open(file) as image:
        assert image.info["dpi"] == (254, 254)
    assert file.getvalue().endswith(canvas.to_png()[33:])


def test_a_webp_is_lossless_without_a_quality(noise, tmp_path):
    noise.save(tmp_path / "a.webp")
    assert_is_noise(tmp_path / "a.webp")


@pytest.mark.parametrize("suffix", [".jpg", ".webp"])
def test_a_lower_quality_gives_a_smaller_file(noise, tmp_path, suffix):
    sizes = []
    for quality in 0, 50, 95:
        noise.save(tmp_path / f"a{suffix}", quality=quality)
        sizes.append((tmp_path / f"a{suffix}").stat().st_size)
    assert sizes[0] < sizes[1] < sizes[2]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.png", {"quality": 90}, "not for PNG"),
        ("a.gif", {"dpi": 90}, "not for GIF"),
        ("a.jpg", {"quality": 101}, "from 0 to 100"),
        ("a.jpg", {"quality": 0.9}, "an integer"),
        ("a.png", {"dpi": 0}, "from 1 to"),
        ("a.png", {"dpi": (72, np.nan)}, "from 1 to"),
        ("a.png", {"dpi": "high"}, "a number"),
    ],
)
def test_a_bad_option_saves_nothing(noise, tmp_path, name, options, message):
    with pytest.raises(touchup.Error, match=message):
        noise.save(tmp_path / name, **options)
    assert not (tmp_path / name).exists()
