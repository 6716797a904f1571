#version 450
// The array is too large for registers.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
  uint words[300];
  words[data[0]] = 1;
  data[2] = words[data[1]];
}
