#version 450
// C = A B for square matrices. Each workgroup makes one tile of C, and brings the tiles of A and B
// that it needs through shared memory.
const uint kTile = 16;
layout(local_size_x = kTile, local_size_y = kTile) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Push { uint size; };

shared float tile_a[kTile][kTile];
shared float tile_b[kTile][kTile];

void main() {
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
  uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
  float sum = 0;
  for (uint first = 0; first < size; first += kTile) {
    tile_a[y][x] = row < size && first + x < size ? a[row * size + first + x] : 0;
    tile_b[y][x] = column < size && first + y < size ? b[(first + y) * size + column] : 0;
    barrier();
    for (uint k = 0; k < kTile; k++) sum += tile_a[y][k] * tile_b[k][x];
    barrier();
  }
  if (row < size && column < size) c[row * size + column] = sum;
}
