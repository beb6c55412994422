#include "cli/json.hpp"

#include "api/selection.hpp"
#include "cli/tune_report.hpp"
#include "util/text.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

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

Json json_of(const Tuning& tuning) {
    return {{"variant", tuning.variant},     {"block_size", tuning.block_size},
            {"grid_size", tuning.grid_size}, {"work_per_thread", tuning.work_per_thread},
            {"streams", tuning.streams},     {"register_cap", tuning.register_cap}};
}

Json json_of(const Trial& trial) {
    const Measurement& measured = trial.measurement;
    return {{"tuning", json_of(trial.tuning)}, {"rate", measured.rate},
            {"latency", measured.latency},     {"watts", or_null(measured.watts)},
            {"final", trial.is_final},         {"failure", or_null(measured.failure)}};
}

Json json_of(const Occupancy& sm) {
    return {{"blocks_per_sm", sm.blocks_per_sm},
            {"warps_per_sm", sm.warps_per_sm},
            {"threads_per_sm", sm.threads_per_sm},
            {"occupancy", sm.share()},
            {"limited_by", sm.limited_by},
            {"blocks_allowed_by", sm.allowed_by},
            {"warps_issued_per_clock", sm.warps_issued_per_clock},
            {"sms", or_null(sm.use.multiprocessors)},
            {"full_grid", sm.use.multiprocessors ? Json(sm.full_grid()) : Json()},
            {"architecture", sm.use.architecture},
            {"block_size", sm.use.block_size},
            {"registers", sm.use.registers},
            {"shared_bytes", sm.use.shared_bytes},
            {"card", sm.card.empty() ? Json() : Json(sm.card)},
            {"waves", sm.waves ? Json{{"count", sm.waves->count},
                                      {"last_blocks", sm.waves->last_blocks},
                                      {"empty_share", sm.waves->empty_share}}
                               : Json()}};
}

Json json_of(const Ceiling& ceiling) {
    return {{"device", ceiling.device},
            {"name", ceiling.name},
            {"description", ceiling.description},
            {"unit", ceiling.unit},
            {"rate", ceiling.rate}};
}

template <class T, class Convert>
Json array_of(const std::vector<T>& values, const Convert& convert) {
    Json array = Json::array();
    for (const T& value : values) {
        array.push_back(convert(value));
    }
    return array;
}

} // namespace

std::string to_json(const Hit& hit) {
    Json json{{"index", to_string(hit.index)}};
    if (!hit.hash.empty()) {
        json["hash"] = to_hex(hit.hash);
    }
    if (hit.score) {
        json["score"] = to_string(*hit.score);
    }
    for (const auto& [name, value] : hit.details) {
        json[name] = value;
    }
    return dump(json);
}

std::string to_json(const Result& result) {
    Json json{{"status", to_string(result.status)},
              {"searched", to_string(result.searched)},
              {"seconds", result.seconds},
              {"rate", result.rate()},
              {"setup_seconds", result.setup_seconds}};
    if (result.resume_from) {
        json["resume_from"] = to_string(*result.resume_from);
        json["resume_count"] = to_string(result.resume_count);
    }
    if (result.hit_count) {
        const auto [value, low, high] = share_of(*result.hit_count, result.searched);
        json["hit_count"] = to_string(*result.hit_count);
        json["share"] = value;
        json["log2_share"] = value > 0 ? Json(std::log2(value)) : Json();
        json["interval"] = {low, high};
    }
    json["devices"] = Json::array();
    for (const DeviceReport& device : result.devices) {
        json["devices"].push_back({{"id", device.id},
                                   {"searched", to_string(device.searched)},
                                   {"false_hits", to_string(device.false_hits)},
                                   {"error", or_null(device.error)}});
    }
    std::string text = dump(json);
    if (!result.histogram.empty()) { // As JSON values, millions of bins would take gigabytes.
        text.back() = ',';
        text += format(R"("outside":"{}","histogram":[)", result.outside);
        for (const u64 count : result.histogram) {
            text += format(R"("{}",)", count);
        }
        text.back() = ']';
        text += '}';
    }
    return text;
}

std::string batch_line_json(std::uint64_t line, const Result& result) {
    std::vector<std::string> hits;
    hits.reserve(result.hits.size());
    for (const Hit& hit : result.hits) {
        hits.push_back(to_json(hit));
    }
    return format(R"({{"line":{},"hits":[{}],{})", line, join(hits, ","),
                  to_json(result).substr(1));
}

std::string batch_line_json(std::uint64_t line, const std::string& error) {
    return dump({{"line", line}, {"hits", Json::array()}, {"status", "error"}, {"error", error}});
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
                        {"joules_per_hash", or_null(result.joules_per_hash)},
                        {"build_seconds", result.build_seconds},
                        {"longest_pause", result.longest_pause}});
    }
    return dump({{"results", rows}});
}

std::string to_json(const std::vector<TuneResult>& results, Objective objective) {
    const auto row = [&](const TuneResult& result) -> Json {
        return {
            {"algorithm", result.algorithm},
            {"device", result.device.id},
            {"default", json_of(result.untuned)},
            {"best", json_of(result.best)},
            {"gain", or_null(gain(result, objective))},
            {"saved_in", or_null(result.saved_in)},
            {"trials", array_of(result.trials, [](const Trial& trial) { return json_of(trial); })}};
    };
    return dump({{"results", array_of(results, row)}});
}

std::string to_json(const MiningEvent& event, const std::string& time) {
    Json line{{"time", time},
              {"event", event.kind},
              {"device", or_null(event.device)},
              {"text", event.text}};
    if (const auto& share = event.share) {
        line["difficulty"] = share->difficulty;
        line["latency"] = share->latency;
        line["accepted"] = share->accepted;
        line["rejected"] = share->rejected;
    }
    return dump(line);
}

std::string to_json(const std::vector<Occupancy>& cards) {
    const Json all = array_of(cards, [](const Occupancy& sm) { return json_of(sm); });
    return dump(cards.size() == 1 ? all.front() : Json{{"results", all}});
}

std::string to_json(const std::vector<Explanation>& explanations) {
    const auto row = [](const Explanation& explained) {
        const auto limit_row = [&](const Limit& limit) -> Json {
            return {{"ceiling", json_of(limit.ceiling)},
                    {"per_hash", limit.demand},
                    {"rate", limit.rate()},
                    {"share", explained.rate / limit.rate()}};
        };
        Json json{{"algorithm", explained.algorithm},
                  {"device", explained.device.id},
                  {"tuning", json_of(explained.tuning)},
                  {"tuned", explained.is_tuned},
                  {"rate", explained.rate},
                  {"limits", array_of(explained.limits, limit_row)}};
        json.update(explained.occupancy ? json_of(*explained.occupancy) : Json::object());
        return json;
    };
    return dump({{"results", array_of(explanations, row)}});
}

std::string to_json(const std::vector<Ceiling>& ceilings) {
    return dump(
        {{"ceilings", array_of(ceilings, [](const Ceiling& one) { return json_of(one); })}});
}

std::string to_json(const std::vector<ArrayResult>& results) {
    const auto row = [](const ArrayResult& result) -> Json {
        return {{"device", result.device},
                {"elements", to_string(result.elements)},
                {"kernel_seconds", result.kernel_seconds},
                {"transfer_seconds", or_null(result.transfer_seconds)}};
    };
    return dump({{"array", array_of(results, row)}});
}

std::string to_json(const std::vector<ScalingPoint>& points) {
    const auto row = [](const ScalingPoint& point) -> Json {
        return {{"device", point.device}, {"threads", point.threads}, {"rate", point.rate}};
    };
    return dump({{"scaling", array_of(points, row)}});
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
