// The distance from 1 to the next float.
const float kUlp = 1.1920929e-7f;

// A number from -1 to 1 that depends on all the bits, and is computed exactly.
float signed_unit(uint bits) { return float(int(bits * 0x9e3779b9u >> 20u) - 2048) * 0.00048828125f; }
