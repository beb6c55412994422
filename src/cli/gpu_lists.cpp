#include "cli/gpu_lists.hpp"

#include "api/options/requests.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::cli {
namespace {

/// Reads one value as every other command would. "auto" leaves the setting to sluice, as does an
/// intensity of 0 in T-Rex.
void store_launch_setting(const std::string& flag, const std::string& value,
                          LaunchOptions& launch) {
    if (lower_case(value) == "auto" || (flag == "intensity" && value == "0")) {
        return;
    }
    const Table table = options::table_for(launch);
    find_option(table, flag)->field.store({flag, value, {}});
}

/// "8,192" may have been meant as one number, and "1,024" certainly was.
std::optional<std::string> check_for_thousands(const std::string& flag,
                                               const std::vector<std::string>& values) {
    const auto later = std::span(values).subspan(1);
    const auto is_group = [](const std::string& value) {
        return value.size() == 3 && read_digits(value, 10);
    };
    if (values[0].size() > 3 || !read_digits(values[0], 10) ||
        !std::ranges::all_of(later, is_group)) {
        return std::nullopt;
    }
    const std::string advice = format("a comma starts the value for the next GPU; for one number, "
                                      "write {}",
                                      join(values, ""));
    if (std::ranges::any_of(later, [](const std::string& value) { return value[0] == '0'; })) {
        throw InputError(flag, advice);
    }
    const bool may_be_thousands = flag == "grid-size" || flag == "work-per-thread";
    return may_be_thousands ? std::optional(format("--{}: {}", flag, advice)) : std::nullopt;
}

} // namespace

Table device_flags_with_lists(MineOptions& options, Arguments& lists) {
    Table table = options::table_for(static_cast<DeviceOptions&>(options));
    Group& launch = table.back();
    launch.title = "Launch settings (a list such as 22,20,auto has a value for each GPU)";
    for (Option& flag : launch.options) {
        if (flag.field.kind == options::Kind::toggle) {
            continue;
        }
        flag.field.repeats = true;
        flag.field.store = [&lists](const options::Input& input) {
            for (const std::string_view value : split(input.text, ',')) {
                lists[input.option].emplace_back(value);
            }
        };
    }
    return table;
}

std::vector<std::string> apply_gpu_lists(const Arguments& lists, MineOptions& options) {
    std::vector<std::string> warnings;
    std::size_t longest = 0;
    for (const auto& [flag, values] : lists) {
        if (values.size() == 1) {
            store_launch_setting(flag, values.front(), options.launch);
            continue;
        }
        longest = std::max(longest, values.size());
        if (const auto warning = check_for_thousands(flag, values)) {
            warnings.push_back(*warning);
        }
    }
    options.gpu_launches.assign(longest, options.launch);
    for (const auto& [flag, values] : lists) {
        for (std::size_t gpu = 0; gpu < longest; ++gpu) {
            if (const std::string& value = values[std::min(gpu, values.size() - 1)];
                !value.empty()) {
                store_launch_setting(flag, value, options.gpu_launches[gpu]);
            }
        }
    }
    return warnings;
}

} // namespace sluice::cli
