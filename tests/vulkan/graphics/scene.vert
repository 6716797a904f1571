#version 460
// scene.cpp does the same on the host.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 extra;

layout(location = 0) out vec4 smooth_color;
layout(location = 1) noperspective out vec4 linear_color;
layout(location = 2) flat out vec4 flat_color;
layout(location = 3) centroid out vec4 centroid_color;
#ifdef DISTANCES
out float gl_ClipDistance[1];
out float gl_CullDistance[1];
#endif

void main() {
  gl_Position = position + vec4(position.w * gl_InstanceIndex / 8, 0, 0, 0);
  gl_PointSize = extra.x;
  smooth_color = linear_color = flat_color = centroid_color = color;
#ifdef DISTANCES
  gl_ClipDistance[0] = extra.y;
  gl_CullDistance[0] = extra.z;
#endif
}
