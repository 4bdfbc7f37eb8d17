// Writing to a texture of 8 bits a channel.

// What to store, so that the texture gets the bytes that `color` stands for. Vulkan lets a device round a stored
// channel down instead of to the nearest byte. With a quarter of a level added, both give the same.
fn storable(color: vec4f) -> vec4f {
    return color + 0.25 / 255.0;
}
