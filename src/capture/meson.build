# Built with Vulkan's tables of formats. Only the C API reads Fossilize's archives, so the driver
# needs neither JSON nor deflate.
capture_sources = files('capture.cpp')
fossilize_sources = files('fossilize.cpp')
