#include "cli/json.hpp"

#include "api/selection.hpp"
#include "core/text.hpp"

#include <nlohmann/json.hpp>

namespace sluice::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

template <class T> Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

} // namespace

std::string to_json(const Hit& hit) {
    Json json{{"index", to_string(hit.index)}, {"hash", to_hex(hit.hash)}};
    for (const auto& [name, value] : hit.details) {
        json[name] = value;
    }
    return dump(json);
}

std::string to_json(const Result& result) {
    constexpr std::array statuses{"found", "exhausted", "stopped"};
    Json json{{"status", statuses.at(static_cast<std::size_t>(result.status))},
              {"searched", to_string(result.searched)},
              {"seconds", result.seconds},
              {"rate", result.rate()},
              {"setup_seconds", result.setup_seconds}};
    if (result.resume_from) {
        json["resume_from"] = to_string(*result.resume_from);
    }
    for (const DeviceReport& device : result.devices) {
        json["devices"].push_back({{"id", device.id},
                                   {"searched", to_string(device.searched)},
                                   {"false_hits", to_string(device.false_hits)},
                                   {"error", or_null(device.error)}});
    }
    return dump(json);
}

std::string to_json(const std::vector<BenchResult>& results) {
    Json rows = Json::array();
    for (const BenchResult& result : results) {
        const Spread& rate = result.rate;
        rows.push_back({{"algorithm", result.algorithm},
                        {"device", result.device},
                        {"rate", {{"min", rate.min}, {"mean", rate.mean}, {"max", rate.max}}},
                        {"hits", to_string(result.hits)},
                        {"expected_hits", result.expected_hits},
                        {"watts", or_null(result.watts)},
                        {"joules_per_hash", or_null(result.joules_per_hash)}});
    }
    return dump({{"results", rows}});
}

std::string to_json(const DeviceList& list) {
    Json rows = Json::array();
    for (const DeviceInfo& device : list.devices) {
        rows.push_back({{"id", device.id},
                        {"backend", backend_name(device.backend)},
                        {"name", device.name},
                        {"gpu", device.is_gpu},
                        {"architecture", or_null(device.architecture)},
                        {"driver", or_null(device.driver)},
                        {"pci_address", or_null(device.pci_address)},
                        {"units", device.units},
                        {"memory_bytes", device.memory_bytes},
                        {"features", device.features}});
    }
    return dump({{"devices", rows}, {"missing", list.missing}});
}

std::string to_json(const std::vector<Check>& checks, bool passed) {
    Json rows = Json::array();
    for (const Check& check : checks) {
        rows.push_back({{"algorithm", check.algorithm},
                        {"device", check.device},
                        {"variant", or_null(check.variant)},
                        {"passed", check.failure.empty()},
                        {"failure", or_null(check.failure)}});
    }
    return dump({{"passed", passed}, {"checks", rows}});
}

} // namespace sluice::cli
