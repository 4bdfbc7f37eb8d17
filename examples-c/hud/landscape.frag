#version 450

// A flight over a tiled plain at dusk, in linear light.

layout(location = 0) in vec2 place;
layout(location = 1) flat in float time;
layout(location = 0) out vec4 pixel;

const vec3 foothills = vec3(0.05, 0.016, 0.07);

// The height of a range of mountains.
float ridge(float x) {
    vec3 peaks = abs(fract(x * vec3(0.9, 2.3, 5.9)) - 0.5);
    return dot(peaks, vec3(0.3, 0.14, 0.04));
}

vec3 sky(vec2 at, float blur) {
    vec3 color = mix(vec3(0.004, 0.008, 0.04), vec3(0.14, 0.04, 0.2), exp(-3.5 * at.y));
    color = mix(color, vec3(0.9, 0.25, 0.14), exp(-7 * at.y));
    float to_sun = distance(at, vec2(-0.95, 0.3));
    color = mix(color, vec3(0.95, 0.5, 0.18), 0.5 * exp(-6 * to_sun));
    color = mix(color, vec3(1, 0.75, 0.36), smoothstep(-blur, blur, 0.15 - to_sun));
    color = mix(color, vec3(0.16, 0.04, 0.12), smoothstep(-blur, blur, 0.08 + ridge(at.x + 0.1 * time) - at.y));
    return mix(color, foothills, smoothstep(-blur, blur, 0.7 * ridge(1.3 * at.x + 7 + 0.2 * time) - at.y));
}

vec3 ground(vec2 at) {
    float depth = 1 / max(-at.y, 0.001);
    vec2 tile = 1.6 * vec2(at.x * depth + 0.3 * time, 2 * depth + time);
    vec2 to_line = abs(fract(tile) - 0.5) / fwidth(tile);
    float is_light = mod(round(tile.x) + round(tile.y), 2);
    vec3 color = mix(vec3(0.008, 0.008, 0.03), vec3(0.06, 0.03, 0.14), is_light);
    float line = smoothstep(-1.5, -0.2, -min(to_line.x, to_line.y)) * min(1, 2 / depth);
    color = mix(color, vec3(0.7, 0.12, 0.45), line);
    return mix(foothills, color, exp(-0.03 * depth * depth));
}

void main() {
    pixel = vec4(mix(ground(place), sky(place, fwidth(place.y)), step(0, place.y)), 1);
}
