// Included once in each program that may run under the sanitizers.

// Keeps Vulkan drivers loaded. Otherwise the memory that their globals hold would look leaked.
#ifdef __SANITIZE_ADDRESS__
#ifdef __cplusplus
extern "C"
#endif
    int dlclose(void *library) {
    (void)library;
    return 0;
}
#endif
