#version 450

layout(push_constant) uniform Frame { float angle, aspect, zoom; };
layout(location = 0) out vec2 place;
layout(location = 1) out vec3 color;

// Six faces of two triangles, from no buffer.
void main() {
    const vec2 corners[6] = {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1)};
    const vec3 colors[3] = {vec3(0.95, 0.35, 0.2), vec3(0.2, 0.75, 0.5), vec3(0.25, 0.5, 1)};
    int axis = gl_VertexIndex / 12;
    float side = gl_VertexIndex % 12 < 6 ? 1 : -1;
    place = corners[gl_VertexIndex % 6];
    color = colors[axis];
    vec3 at = vec3(place.x * side, place.y, side);
    at = axis == 0 ? at : axis == 1 ? at.zxy : at.yzx;
    at.xz *= mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    at.yz *= mat2(0.88, -0.48, 0.48, 0.88);
    gl_Position = vec4(2.6 * zoom * at.x / aspect, 2.6 * zoom * at.y, 0.5 * (at.z + 5), at.z + 5);
}
