#version 460
layout(binding = 0) coherent volatile buffer Flag { uint done; };

void main() {
  while (done == 0) {}
  done = 2;  // AMD does not run a shader that has no effect.
}
