#include "vulkan/gpu_selection.h"

#include <algorithm>
#include <cstdio>

#include "util/environment.h"
#include "util/text.h"

namespace scoria::vk {
namespace {

std::vector<std::string_view> valid_names(std::span<const Vendor* const> known_vendors) {
  std::vector<std::string_view> names;
  for (const Vendor* vendor : known_vendors) {
    for (size_t i = 0; !vendor->gpu_name(i).empty(); ++i) names.push_back(vendor->gpu_name(i));
  }
  names.push_back(kRenderNodes);
  return names;
}

void append_unknown(std::string& messages, const ListItem& item,
                    std::span<const std::string_view> names) {
  append(messages, "scoria: SCORIA_GPU: ignoring unknown GPU '{}{}{}'; the names are", item.name,
         item.value ? "=" : "", item.value.value_or(""));
  for (const std::string_view& name : names) {
    append(messages, " {}{}", name, &name == &names.back() ? '\n' : ',');
  }
}

}  // namespace

std::vector<std::string_view> select_gpus(std::string_view setting, bool loader_was_pointed_here,
                                          std::span<const Vendor* const> known_vendors,
                                          std::string& messages) {
  std::vector<std::string_view> chosen;
  const std::vector<ListItem> items = split_list(setting);
  if (items.empty() && loader_was_pointed_here) {
    for (const Vendor* vendor : known_vendors) chosen.push_back(vendor->default_gpu);
  }
  const std::vector<std::string_view> names = valid_names(known_vendors);
  for (const ListItem& item : items) {
    const auto name = std::find_if(names.begin(), names.end(), [&](std::string_view valid) {
      return equals_ignoring_case(valid, item.name);
    });
    if (name == names.end() || item.value) {
      append_unknown(messages, item, names);
    } else if (*name != kRenderNodes || std::count(chosen.begin(), chosen.end(), *name) == 0) {
      chosen.push_back(*name);
    }
  }
  return chosen;
}

std::vector<std::string_view> select_gpus_from_environment(
    std::span<const Vendor* const> known_vendors) {
  const bool loader_was_pointed_here =
      !read_variable("VK_DRIVER_FILES").empty() || !read_variable("VK_ICD_FILENAMES").empty();
  std::string messages;
  std::vector<std::string_view> chosen =
      select_gpus(read_variable("SCORIA_GPU"), loader_was_pointed_here, known_vendors, messages);
  std::fputs(messages.c_str(), stderr);
  return chosen;
}

}  // namespace scoria::vk
