scoria_bisect = configure_file(
  input: 'bisect_rewrites.py',
  output: 'scoria-bisect',
  copy: true,
  install_dir: get_option('bindir'),
  install_mode: 'rwxr-xr-x',
)
meson.add_devenv({'PATH': meson.current_build_dir()}, method: 'prepend')
