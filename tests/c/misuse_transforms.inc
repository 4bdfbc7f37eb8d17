// Part of misuse.c: a scene's stack of transforms.

static void transforms_and_layers_out_of_order(void) {
    TouchupScene nested;
    TouchupTransform product;
    OK(touchup_scene_create(&nested));
    OK(touchup_scene_push_transform(nested, TOUCHUP_TRANSLATE(3, 4)));
    INVALID("no open layer", touchup_scene_pop_layer(nested));
    OK(touchup_scene_push_clip_rect(nested, box));
    INVALID("a layer is open", touchup_scene_pop_transform(nested));
    OK(touchup_scene_push_transform(nested, TOUCHUP_SCALE(1e30, 1e30)));
    INVALID("a transform is open", touchup_scene_pop_layer(nested));

    // Each is in range, but their product is not.
    INVALID("product", touchup_scene_push_transform(nested, TOUCHUP_SCALE(1e30, 1e30)));
    OK(touchup_scene_get_transform(nested, &product));
    CHECK(product.a == 1e30 && product.e == 3);

    OK(touchup_scene_pop_transform(nested));
    OK(touchup_scene_pop_layer(nested));
    OK(touchup_scene_pop_transform(nested));
    INVALID("no open transform", touchup_scene_pop_transform(nested));
    OK(touchup_scene_destroy(nested));
}

static void misuse_transforms(void) {
    BAD(TouchupScene, "scene", touchup_scene_push_transform(bad, identity));
    INVALID("transform", touchup_scene_push_transform(scene, nan_transform));
    BAD(TouchupScene, "scene", touchup_scene_pop_transform(bad));
    INVALID("no open transform", touchup_scene_pop_transform(scene));
    BAD(TouchupScene, "scene", touchup_scene_get_transform(bad, OUT));
    NULL_POINTER("out_transform", touchup_scene_get_transform(scene, NULL));
    transforms_and_layers_out_of_order();
}
