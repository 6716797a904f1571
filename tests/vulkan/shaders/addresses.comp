#version 450
#extension GL_EXT_buffer_reference : require
// Each invocation follows its own number of links, and writes through a pointer.
layout(local_size_x = 72) in;

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 16) buffer Node { Node next; uint value; uint visits; };
layout(buffer_reference, buffer_reference_align = 4) buffer Results { uint values[]; };
layout(push_constant) uniform Pointers { Node first; Results results; };

void main() {
  Node node = first;
  for (uint i = 0; i < gl_LocalInvocationIndex % 8; i++) node = node.next;
  atomicAdd(node.visits, 1);
  results.values[gl_LocalInvocationIndex] = node.value + first.value;
}
