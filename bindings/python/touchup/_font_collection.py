"""The fonts that paragraphs choose from."""

from collections.abc import Iterable, Mapping
from ctypes import byref
from functools import cache

from . import _abi as abi
from ._errors import wrong_type
from ._font import Font, listed_names
from ._object import Object
from ._text_style import c_weight
from ._values import Bytes, FileName, choice, flag, is_iterable, utf8, without_nul


class FontCollection(Object):
    """Fonts by family, for paragraphs to choose from and fall back on. Any thread may use it.

    Text falls back on `fonts` in their order, and then on the system's. Finding those takes a while, so make one
    collection and keep it. `families` says what generic families stand for, as in `{"serif": "Noto Serif"}`.
    """

    _destroy = abi.touchup_font_collection_destroy

    def __init__(
        self,
        fonts: Iterable[Font | FileName | Bytes] = (),
        *,
        system_fonts: bool = True,
        families: Mapping[str, str] | None = None,
    ) -> None:
        if isinstance(fonts, str | Bytes) or not is_iterable(fonts):
            raise wrong_type("fonts", fonts, "a list of fonts")
        if not isinstance(families, Mapping | None):
            raise wrong_type("families", families, "a dict")
        handle, options = abi.TouchupFontCollection(), abi.font_collection_options()
        options.system_fonts = flag(system_fonts, "system_fonts")
        abi.touchup_font_collection_create(byref(options), byref(handle))
        self._own(handle)
        for font in fonts:
            self.add(font)
        for generic, family in (families or {}).items():
            self.set_generic(generic, family)

    def add(self, font: Font | FileName | Bytes) -> None:
        """Add each face of a font's file to its family."""
        font = font if isinstance(font, Font) else Font(font)
        abi.touchup_font_collection_add(self._raw, font._raw)

    def set_generic(self, generic: str, family: str) -> None:
        """Say which family a generic one of CSS stands for, such as "serif", "monospace" or "emoji"."""
        names = without_nul(utf8(generic, "generic"), "generic"), without_nul(utf8(family, "family"), "family")
        abi.touchup_font_collection_set_generic(self._raw, *names)

    def find(self, family: str, weight: float | str = 400, style: abi.FontStyle = "normal") -> Font:
        """The face of a family, or of a generic one such as "monospace", that is nearest to a weight and a style."""
        font, handle = Font.__new__(Font), abi.TouchupFont()
        wanted = c_weight(weight), choice(style, abi.FONT_STYLE_NAMES, "style")
        abi.touchup_font_collection_find(
            self._raw, without_nul(utf8(family, "family"), "family"), *wanted, byref(handle)
        )
        font._file_name = None
        return font._own(handle)

    @property
    def families(self) -> list[str]:
        """The names of its families, sorted."""
        return listed_names(abi.touchup_font_collection_get_families, self._raw)

    def _describe(self) -> str:
        return f"of {len(self.families)} families"


@cache
def default_collection(*, system_fonts: bool) -> FontCollection:
    return FontCollection(system_fonts=system_fonts)


@cache
def default_font() -> Font:
    return default_collection(system_fonts=True).find("sans-serif")
