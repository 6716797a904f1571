// Vulkan's declarations for X11, without Xlib's macros such as None and Status.
#pragma once

#include <vulkan/vulkan_core.h>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): X11's names.
struct xcb_connection_t;
using xcb_window_t = uint32_t;
using xcb_visualid_t = uint32_t;
using Display = struct _XDisplay;
using Window = unsigned long;
using VisualID = unsigned long;
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>
