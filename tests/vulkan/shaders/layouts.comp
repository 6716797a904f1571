#version 450
layout(local_size_x = 2) in;

struct Inner {
  float scalar;
  vec2 pair;
};

struct Record {
  float head;
  vec3 triple;
  float packed;
  float scalars[3];
  mat2x3 matrix;
  Inner inner[2];
  mat2 square;
};

layout(binding = 0, std140) uniform Columns140 { Record columns140; };
layout(binding = 1, std140, row_major) uniform Rows140 { Record rows140; };
layout(binding = 2, std430) readonly buffer Columns430 { Record columns430; };
layout(binding = 3, std430, row_major) readonly buffer Rows430 { Record rows430; };
layout(binding = 4, std430, row_major) writeonly buffer Copy { Record copy; };
layout(binding = 5) writeonly buffer Results { float results[2][4][10]; };

#define PICK(record, out)                          \
  out[0] = record.triple.zxy.x;                    \
  out[1] = record.packed;                          \
  out[2] = record.scalars[i + 1];                  \
  out[3] = record.matrix[1][2];                    \
  out[4] = record.matrix[i].y;                     \
  out[5] = record.matrix[0][i + 1];                \
  out[6] = (record.matrix * vec2(1, 100)).z;       \
  out[7] = record.inner[i].pair.y;                 \
  out[8] = record.square[i][1 - i];                \
  out[9] = record.triple[i];

void main() {
  uint i = gl_LocalInvocationIndex;
  PICK(columns140, results[i][0])
  PICK(rows140, results[i][1])
  PICK(columns430, results[i][2])
  PICK(rows430, results[i][3])
  if (i == 0) copy = columns140;
}
