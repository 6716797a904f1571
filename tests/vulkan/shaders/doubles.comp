#version 450
// Needs the Float64 capability.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float data[]; };

void main() { data[0] = float(double(data[0]) * double(data[1]) + 0.1lf); }
