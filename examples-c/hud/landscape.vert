#version 450

layout(push_constant) uniform Camera { float angle, aspect; };
// From the middle of the horizon, upwards.
layout(location = 0) out vec2 place;
layout(location = 1) flat out float time;

// One triangle that covers the frame.
void main() {
    vec2 corner = 4 * vec2(gl_VertexIndex / 2, gl_VertexIndex % 2) - 1;
    place = vec2(corner.x * aspect, 0.12 - corner.y);
    time = angle;
    gl_Position = vec4(corner, 0, 1);
}
