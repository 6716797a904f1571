struct Leaf {
  uvec3 vector;
  bool flag;
};

struct Tree {
  uint head;
  Leaf leaves[3];
};

Leaf make_leaf(uint seed) {
  Leaf leaf = {uvec3(seed, seed + 1u, seed * 3u), (seed & 2u) != 0u};
  return leaf;
}

// Changes its own copy only.
uint weigh(Tree tree, uint index) {
  tree.leaves[index].vector.y = 0u;
  uint sum = tree.head;
  for (int i = 0; i < 3; i++) {
    sum = sum * 5u + (tree.leaves[i].flag ? tree.leaves[i].vector.x : tree.leaves[i].vector.y);
  }
  return sum;
}

void composites(uint a, uint b, uint c) {
  Tree tree = {c, {make_leaf(a), make_leaf(b), make_leaf(c)}};
  Tree copy = tree;
  copy.leaves[a % 3u] = make_leaf(a ^ b);
  copy.leaves[b % 3u].vector[int(c % 3u)] += 100u;
  emit(weigh(tree, b % 3u));
  emit(weigh(copy, c % 3u));
  Tree chosen = a < b ? tree : copy;
  emit(chosen.leaves[c % 3u].vector[int(a % 3u)]);
  emit(chosen.leaves[b % 3u].flag);

  uvec4 v = uvec4(a, b, c, 7u);
  v[int(b & 3u)] = 42u;
  v = v * uvec4(v.w, v.z, v.y, v.x) + 1u;
  emit(v[int(a & 3u)]);
  emit(v.x ^ v.w);
}
