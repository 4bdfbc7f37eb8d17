"""Reading SVG documents."""

import os
from collections.abc import Iterable, Mapping
from ctypes import addressof, byref, c_char_p

from . import _abi as abi
from ._errors import ArgumentError, wrong_type
from ._font import listed_names
from ._object import Object
from ._values import Bytes, FileName, byte_string, choice, file_name, flag, is_iterable, number, utf8, without_nul


class Document(Object):
    """An SVG that has been read. `Scene.from_svg` describes the arguments."""

    _destroy = abi.touchup_svg_destroy

    def __init__(
        self,
        source: FileName | Bytes,
        size: tuple[float | None, float | None],
        resource_dir: FileName | None,
        font_dirs: Iterable[FileName],
        system_fonts: bool,
        families: Mapping[str, str] | None,
        default_family: str | None,
        languages: Iterable[str],
        color_scheme: str,
    ) -> None:
        if isinstance(font_dirs, str | Bytes) or not is_iterable(font_dirs):
            raise wrong_type("font_dirs", font_dirs, "a list of paths")
        if isinstance(languages, str) or not is_iterable(languages):
            raise wrong_type("languages", languages, "a list of language tags")
        if not isinstance(families, Mapping | None):
            raise wrong_type("families", families, "a dict")
        handle, options = abi.TouchupSvg(), abi.svg_options()
        options.width, options.height = _side(size[0], "width"), _side(size[1], "height")
        options.system_fonts = flag(system_fonts, "system_fonts")
        options.prefers_dark = choice(color_scheme, {"light": 0, "dark": 1}, "color_scheme")
        options.resource_dir = None if resource_dir is None else file_name(resource_dir, "resource_dir")
        options.default_family = None if default_family is None else _name(default_family, "default_family")
        options.languages = b",".join(_name(tag, "each of languages") for tag in languages)

        paths = [file_name(path, "each of font_dirs") for path in font_dirs]
        folders = (c_char_p * len(paths))(*paths)
        options.font_dirs, options.font_dir_count = addressof(folders), len(folders)
        pairs = (abi.TouchupSvgFamily * len(families or {}))()
        for pair, (generic, family) in zip(pairs, (families or {}).items(), strict=True):
            pair.generic, pair.family = _name(generic, "each key of families"), _name(family, "each of families")
        options.families, options.family_count = addressof(pairs), len(pairs)

        if isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("<"):
            # The byte order mark overrides whatever encoding the text declares.
            source = "\ufeff".encode() + utf8(source, "source")
        if isinstance(source, str | os.PathLike):
            abi.touchup_svg_create_from_file(file_name(source, "source"), byref(options), byref(handle))
        else:
            data = byte_string(source, "source", "a path or bytes")
            abi.touchup_svg_create(data, len(data), byref(options), byref(handle))
        self._own(handle)

    def warnings(self) -> list[str]:
        count = self._report(abi.touchup_svg_get_info, abi.TouchupSvgInfo()).warning_count
        return listed_names(abi.touchup_svg_get_warnings, self._raw) if count else []

    def _describe(self) -> str:
        return f"with {len(self.warnings())} warnings"


def _side(value: float | None, name: str) -> float:
    if value is None:
        return 0
    if number(value, name) == 0:
        raise ArgumentError(f"{name} is 0; it must be above 0, or None")
    return number(value, name)


def _name(text: str, name: str) -> bytes:
    return without_nul(utf8(text, name), name)
