#version 450

layout(location = 0) in vec2 place;
layout(location = 1) in vec3 color;
layout(location = 0) out vec4 pixel;

void main() {
    float is_light = mod(floor(3 * place.x) + floor(3 * place.y), 2);
    pixel = vec4(color * (0.3 + 0.7 * is_light), 1);
}
