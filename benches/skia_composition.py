#!/usr/bin/env python3
"""Time Skia's raster back end on one case of `touchup-bench --composition`, which describes it in a folder.

Each frame is recorded as a picture before the clock starts, clipped to the damage. Images are read in place.
Standard output gets one line of JSON, and then the last picture as raw RGBA.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import skia  # type: ignore[import-not-found, import-untyped, unused-ignore]

Json = dict[str, Any]
WIDTH, HEIGHT = 1920, 1080
LINEAR = skia.SamplingOptions(skia.FilterMode.kLinear)


def image(file: Path, size: list[int], is_opaque: bool) -> skia.Image:
    """In Skia's own order of bytes, which its quickest loops need."""
    alpha = skia.kOpaque_AlphaType if is_opaque else skia.kPremul_AlphaType
    pixels = np.fromfile(file, np.uint8).reshape(size[1], size[0], 4)
    given = skia.Image.fromarray(pixels, skia.kRGBA_8888_ColorType, alpha)
    return given.convert(skia.kN32_ColorType, alpha)


def gradient(kind: str, place: skia.Rect, stops: list[list[int]]) -> skia.Shader:
    colors, center = [skia.Color(*stop) for stop in stops], skia.Point(place.centerX(), place.centerY())
    if kind == "linear":
        ends = [skia.Point(place.left(), place.top()), skia.Point(place.right(), place.bottom())]
        return skia.GradientShader.MakeLinear(ends, colors)
    if kind == "radial":
        return skia.GradientShader.MakeRadial(center, place.width() / 2, colors)
    return skia.GradientShader.MakeSweep(center.x(), center.y(), colors)


def vertices(mesh: Json) -> skia.Vertices:
    positions, texels, colors = zip(*mesh["vertices"], strict=True)
    points = [[skia.Point(*point) for point in points] for points in (positions, texels)]
    return skia.Vertices(
        skia.Vertices.kTriangles_VertexMode, *points, [skia.Color(*color) for color in colors], mesh["indices"]
    )


class Desk:
    def __init__(self, folder: Path) -> None:
        self.given = json.loads((folder / "case.json").read_text())
        self.item = self.given["case"]["item"]
        self.wallpaper = image(folder / "wallpaper", [WIDTH, HEIGHT], True)
        size = self.given["atlas"] if self.item["kind"] == "triangles" else self.item.get("size")
        self.images = [image(folder / name, size, self.item.get("alpha") == 255) for name in "01" if size]
        self.meshes = [vertices(mesh) for mesh in self.given["meshes"] if mesh["indices"]]

    def record(self, step: Json) -> skia.Picture:
        recorder = skia.PictureRecorder()
        canvas = recorder.beginRecording(skia.Rect(WIDTH, HEIGHT))
        canvas.clipRect(skia.Rect(*step["damage"]))
        for part in step["bare"]:
            canvas.save()
            canvas.clipRect(skia.Rect(*part))
            canvas.drawImage(self.wallpaper, 0, 0)
            canvas.restore()
        self.draw_item(canvas, skia.Rect(*step["place"]), 0 if self.given["case"]["is_dragged"] else step["number"] % 2)
        return recorder.finishRecordingAsPicture()

    def draw_item(self, canvas: skia.Canvas, place: skia.Rect, content: int) -> None:
        kind, sigma = self.item["kind"], self.given["sigma"]
        if kind == "image":
            canvas.drawImageRect(self.images[content], place, LINEAR, skia.Paint(Alphaf=self.item["opacity"]))
        elif kind == "shadow":
            blur = skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, sigma)
            paint = skia.Paint(AntiAlias=True, Color=skia.Color(*self.given["shadow"]), MaskFilter=blur)
            canvas.drawRoundRect(place, self.given["radius"], self.given["radius"], paint)
        elif kind == "blur":
            canvas.clipRect(place)
            paint = skia.Paint(ImageFilter=skia.ImageFilters.Blur(sigma, sigma))
            canvas.drawImage(self.wallpaper, 0, 0, skia.SamplingOptions(), paint)
        elif kind == "triangles":
            canvas.translate(place.left(), place.top())
            shader = self.images[0].makeShader(skia.TileMode.kClamp, skia.TileMode.kClamp, LINEAR)
            canvas.drawVertices(self.meshes[content], skia.Paint(Shader=shader), skia.BlendMode.kModulate)
        else:
            canvas.drawRect(place, skia.Paint(Shader=gradient(kind, place, self.given["stops"])))


def main() -> None:
    desk = Desk(Path(sys.argv[1]))
    surface = skia.Surface.MakeRaster(skia.ImageInfo.MakeN32Premul(WIDTH, HEIGHT))
    canvas, (first, *cycle) = surface.getCanvas(), [desk.record(step) for step in desk.given["steps"]]
    canvas.drawPicture(first)
    played = 0
    for limit in desk.given["schedule"]["warm_up"], desk.given["schedule"]["timed"]:
        times: list[float] = []
        end = time.monotonic() + limit["seconds"]
        while len(times) < limit["max_frames"] and (len(times) < limit["min_frames"] or time.monotonic() < end):
            if pause := desk.given["schedule"]["pause_seconds"]:
                time.sleep(pause)
            start = time.perf_counter()
            canvas.drawPicture(cycle[played % len(cycle)])
            times.append((time.perf_counter() - start) * 1e6)
            played += 1
    pixels = bytearray(4 * WIDTH * HEIGHT)
    if not surface.readPixels(
        skia.ImageInfo.Make(WIDTH, HEIGHT, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType), pixels
    ):
        raise SystemExit("could not read the picture back")
    header = json.dumps({"played": played, "frame_us": times, "record_us": []})
    sys.stdout.buffer.write(header.encode() + b"\n" + pixels)


if __name__ == "__main__":
    main()
