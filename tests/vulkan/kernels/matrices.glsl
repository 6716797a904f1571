void matrices(uint a, uint b, uint c) {
  vec4 v = vec4(signed_unit(a), signed_unit(b), signed_unit(c), signed_unit(a ^ c));
  vec3 u = vec3(v.w, v.z, v.x);
  mat2x3 tall = mat2x3(u, vec3(v.y, 0.5f, v.z));
  mat3x2 wide = transpose(tall);
  emit(tall * vec2(v.x, v.y), 1e-5f);
  emit(u * tall, 1e-5f);
  emit((tall * wide)[2], 1e-5f);
  emit((tall * 3.0f - matrixCompMult(tall, tall))[1], 1e-5f);
  emit(outerProduct(u, v)[3], 1e-5f);

  // Heavy diagonals keep the inverses well conditioned.
  mat2 m2 = mat2(v.x, v.y, v.z, v.w) + mat2(3.0f);
  mat3 m3 = mat3(u, vec3(v), vec3(v.y, v.w, v.z)) + mat3(4.0f);
  mat4 m4 = mat4(v, vec4(u, v.y), vec4(v.y, u), vec4(v.z, v.x, v.w, v.y)) + mat4(5.0f);
  emit(determinant(m2), 1e-4f);
  emit(determinant(m3), 1e-3f);
  emit(determinant(m4), 1e-2f);
  emit(inverse(m2) * vec2(1.0f, 3.0f), 1e-4f);
  emit(inverse(m3) * vec3(1.0f, 3.0f, -2.0f), 1e-4f);
  emit(inverse(m4) * vec4(1.0f, 3.0f, -2.0f, 5.0f), 1e-4f);
  m4[int(a & 3u)][int(b & 3u)] = 7.0f;
  emit(m4[int(c & 3u)], 1e-5f);
}
