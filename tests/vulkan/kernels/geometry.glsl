void geometry(uint a, uint b, uint c) {
  vec3 u = vec3(signed_unit(a), signed_unit(b), 0.75f);
  vec3 v = vec3(signed_unit(c), -0.5f, signed_unit(a + b));
  vec3 normal = normalize(v);
  emit(normal, 1e-5f);
  emit(dot(u, v), 1e-5f);
  emit(dot(vec4(u, v.x), vec4(v, u.y)), 1e-5f);
  emit(length(u), 1e-5f);
  emit(length(u.x), 1e-5f);
  emit(distance(u, v), 1e-5f);
  emit(cross(u, v), 1e-5f);
  emit(faceforward(u, vec3(u.x, 0.0f, 0.0f), vec3(v.x, 1.0f, 1.0f)), 0.0f);
  emit(reflect(u, normal), 1e-5f);
  emit(refract(normalize(u), normal, 0.5f), 1e-4f);
  // Total reflection.
  emit(refract(vec2(1.0f, u.x * 0.1f), vec2(0.0f, 1.0f), 2.0f), 0.0f);
  emit(clamp(u * 2.0f - v, -0.5f, 0.5f), 1e-6f);
}
