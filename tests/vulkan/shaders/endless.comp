#version 450
// Never ends if the first word is odd.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
  for (uint i = data[0]; i != 0; i += 2) data[1] = i;
}
