// What the shaders here share. Each invocation does one operation on the image, with
// the operands of its probe. SHAPE and a KIND_ macro say what the image is.
layout(local_size_x = 32) in;

struct Probe {
  uvec4 coordinates;
  uvec4 data;
  vec4 dx;
  vec4 dy;
  ivec2 offset;
  float lod;
  float reference;
};
layout(set = 0, binding = 0) readonly buffer Probes { Probe probes[]; };
layout(set = 0, binding = 1) writeonly buffer Results { uvec4 results[]; };
layout(constant_id = 0) const uint kOperation = 0;

#define PASTE2(a, b) a##b
#define PASTE(a, b) PASTE2(a, b)

#if defined(KIND_uint)
#define TYPE(name) PASTE(PASTE(u, name), SHAPE)
#define FROM_BITS(bits) (bits)
#define FORMAT r32ui
#elif defined(KIND_int)
#define TYPE(name) PASTE(PASTE(i, name), SHAPE)
#define FROM_BITS(bits) ivec4(bits)
#define FORMAT r32i
#else
#define TYPE(name) PASTE(name, SHAPE)
#define FROM_BITS(bits) uintBitsToFloat(bits)
#define FORMAT r32f
#endif

uvec4 bits(uvec4 value) { return value; }
uvec4 bits(ivec4 value) { return uvec4(value); }
uvec4 bits(vec4 value) { return floatBitsToUint(value); }
uvec4 bits(float value) { return uvec4(floatBitsToUint(value), 0, 0, 0); }
uvec4 bits(int value) { return uvec4(value, 0, 0, 0); }
uvec4 bits(uint value) { return uvec4(value, 0, 0, 0); }
uvec4 bits(ivec2 value) { return uvec4(value, 0, 0); }
uvec4 bits(ivec3 value) { return uvec4(value, 0); }

// The components of whole coordinates.
#if defined(SHAPE_1D) || defined(SHAPE_Buffer)
#define PLACE x
#elif defined(SHAPE_1DArray) || defined(SHAPE_2D)
#define PLACE xy
#else
#define PLACE xyz
#endif
