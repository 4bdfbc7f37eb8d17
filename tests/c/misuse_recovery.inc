// Part of misuse.c: limits, timeouts and recovery.

static void misuse_recovery(void) {
    BAD(TouchupRenderer, "renderer", touchup_renderer_recover(bad, TOUCHUP_BACKEND_CPU, NULL));
    INVALID("backend", touchup_renderer_recover(renderer, 3, NULL));
    BAD_SIZE(TouchupVulkanDevice, touchup_renderer_recover(renderer, TOUCHUP_BACKEND_GPU, &with));
    BAD(TouchupRenderer, "renderer", touchup_renderer_lose_device(bad));
    BAD(TouchupRenderer, "renderer", touchup_renderer_set_timeout(bad, 1));
    BAD(TouchupRenderer, "renderer", touchup_renderer_cancel(bad));

    NULL_POINTER("limit_name", touchup_limit_get(NULL, OUT));
    INVALID("limit_name", touchup_limit_get("speed", OUT));
    NULL_POINTER("out_value", touchup_limit_get(touchup_limit_name(0), NULL));
    CHECK(!touchup_limit_name(UINT32_MAX));
    strcat(misused, "touchup_limit_name\n");
}
