// Part of misuse.c: SVG documents and encoded images.

static TouchupSvg stale_TouchupSvg;

#define SVG_WITH(change, check) WITH(TouchupSvgOptions, TOUCHUP_SVG_OPTIONS_INIT, change, check)

static void misuse_svg(void) {
    const char text[] = "<svg width='4' height='3'><script/></svg>";
    const char *const no_path = NULL, *const absent_path = "absent";
    const TouchupSvgFamily no_family = {"serif", NULL}, unknown_generic = {"sans", "DejaVu Sans"};
    const size_t length = sizeof text - 1;
    TouchupSvg svg;
    OK(touchup_svg_create(text, length, NULL, &stale_TouchupSvg));
    OK(touchup_svg_destroy(stale_TouchupSvg));
    OK(touchup_svg_create(text, length, NULL, &svg));

    NULL_POINTER("data", touchup_svg_create(NULL, length, NULL, OUT));
    TOO_MANY("data", touchup_svg_create(text, SIZE_MAX, NULL, OUT));
    NULL_POINTER("out_svg", touchup_svg_create(text, length, NULL, NULL));
    REFUSED(INVALID_DATA, "empty", touchup_svg_create(NULL, 0, NULL, OUT));
    REFUSED(INVALID_DATA, "well-formed", touchup_svg_create(text, length - 2, NULL, OUT));
    BAD_SIZE(TouchupSvgOptions, touchup_svg_create(text, length, &with, OUT));
    SVG_WITH(with.width = NAN, INVALID("width", touchup_svg_create(text, length, &with, OUT)));
    SVG_WITH(with.height = -1, INVALID("height", touchup_svg_create(text, length, &with, OUT)));
    SVG_WITH(with.resource_dir = "absent", REFUSED(IO, "resource_dir", touchup_svg_create(text, length, &with, OUT)));
    SVG_WITH(with.languages = "\xff", REFUSED(INVALID_DATA, "languages", touchup_svg_create(text, length, &with, OUT)));
    SVG_WITH(with.font_dir_count = 1, NULL_POINTER("font_dirs", touchup_svg_create(text, length, &with, OUT)));
    SVG_WITH((with.font_dirs = &no_path, with.font_dir_count = 1),
             NULL_POINTER("font_dirs[0]", touchup_svg_create(text, length, &with, OUT)));
    SVG_WITH((with.font_dirs = &absent_path, with.font_dir_count = 1),
             REFUSED(IO, "font_dirs", touchup_svg_create(text, length, &with, OUT)));
    SVG_WITH((with.families = &no_family, with.family_count = 1),
             NULL_POINTER("families[0].family", touchup_svg_create(text, length, &with, OUT)));
    SVG_WITH((with.families = &unknown_generic, with.family_count = 1),
             INVALID("families", touchup_svg_create(text, length, &with, OUT)));

    NULL_POINTER("file_name", touchup_svg_create_from_file(NULL, NULL, OUT));
    NULL_POINTER("out_svg", touchup_svg_create_from_file("absent.svg", NULL, NULL));
    REFUSED(IO, "absent.svg", touchup_svg_create_from_file("absent.svg", NULL, OUT));
    REFUSED(IO, "not a regular file", touchup_svg_create_from_file(".", NULL, OUT));

    NULL_POINTER("data", touchup_image_create_from_encoded(NULL, 9, OUT));
    NULL_POINTER("out_image", touchup_image_create_from_encoded(text, length, NULL));
    REFUSED(INVALID_DATA, "no PNG", touchup_image_create_from_encoded(text, length, OUT));
    REFUSED(INVALID_DATA, "GIF cannot be decoded", touchup_image_create_from_encoded("GIF89a", 6, OUT));

    BAD(TouchupSvg, "svg", touchup_svg_destroy(bad));
    BAD_REPORT(touchup_svg_get_info, TouchupSvg, svg, "out_info", TouchupSvgInfo);
    BAD(TouchupSvg, "svg", touchup_svg_get_warnings(bad, OUT, 99, OUT));
    BAD_LIST("out_warnings", touchup_svg_get_warnings(svg, list, capacity, count));
    BAD(TouchupSvg, "svg", touchup_scene_create_from_svg(bad, OUT));
    NULL_POINTER("out_scene", touchup_scene_create_from_svg(svg, NULL));
    OK(touchup_svg_destroy(svg));
}
