#include "engine/checkpoint_format.hpp"

#include "util/fingerprint.hpp"
#include "util/json.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <nlohmann/json.hpp>

#include <charconv>

namespace sluice {
namespace {

using Json = nlohmann::json;

constexpr const char* checkpoint_format = "sluice checkpoint";
constexpr int newest_version = 2;

/// A goal that release 0.1.0 has keeps that release's format.
int version_for(const GoalDescription& goal) { return goal.is_experiment ? 2 : 1; }

/// The checksum covers the parsed values, so spacing and the order of keys do not affect it.
std::string checksum_of(const Json& json) { return format("{:016x}", fingerprint(json.dump())); }

Json json_of(Range range) {
    return {{"start", to_string(range.first)}, {"count", to_string(range.count)}};
}

Count number_in(const Json& text, Count max) {
    return parse_integer("", text.get<std::string>(), 0, max);
}

u64 index_in(const Json& text) { return static_cast<u64>(number_in(text, all_indices - 1)); }

Range range_in(const Json& json) {
    const u64 first = index_in(json.at("start"));
    return {first, number_in(json.at("count"), all_indices - first)};
}

/// One string holds all the numbers, because there may be millions.
std::string text_of(const std::vector<u64>& numbers) {
    std::string text;
    for (const u64 number : numbers) {
        text.append(text.empty() ? "" : " ").append(std::to_string(number));
    }
    return text;
}

std::vector<u64> numbers_in(const Json& json) {
    const auto& text = json.get_ref<const std::string&>();
    std::vector<u64> numbers;
    for (std::size_t at = 0; at < text.size();) {
        const auto [end, error] =
            std::from_chars(&text[at], text.data() + text.size(), numbers.emplace_back());
        if (error != std::errc{} || (*end != ' ' && *end != '\0')) {
            throw std::invalid_argument("not a number");
        }
        at = static_cast<std::size_t>(end - text.data()) + 1;
    }
    return numbers;
}

/// Whether an experiment's results have the sizes that its goal gives them.
bool fits_goal(const CheckpointRecord& record) {
    const u64 size = record.goal_size;
    if (record.scores.size() != record.hits.size() ||
        intersect(record.range, record.whole_range).count != record.range.count || size == 0) {
        return false;
    }
    return description_of(record.goal).has_counts()
               ? record.counts.size() == size && record.hits.empty()
               : record.counts.empty() && record.hits.size() <= size;
}

bool is_consistent(const CheckpointRecord& record) {
    Count next = record.range.first;
    for (const Range range : record.finished) {
        if (range.first < next || range.end() > record.range.end()) {
            return false;
        }
        next = range.end();
    }
    const GoalDescription& goal = description_of(record.goal);
    const bool has_gap =
        record.finished.size() > 1 ||
        (!record.finished.empty() && record.finished[0].first > record.range.first);
    if (has_gap && goal.make_collector(nullptr, 0)->needs_order()) {
        return false;
    }
    next = record.range.first;
    for (const u64 index : record.hits) {
        if (index < next || !record.range.contains(index)) {
            return false;
        }
        next = Count{index} + 1;
    }
    return !goal.is_experiment || fits_goal(record);
}

/// Throws if a field is missing or malformed.
CheckpointRecord record_in(const Json& json) {
    const GoalDescription* goal = find_goal(json.at("goal").get<std::string>());
    if (goal == nullptr) {
        throw std::invalid_argument("no such goal");
    }
    CheckpointRecord record{json.at("search").get<std::string>(), goal->goal,
                            range_in(json.at("range"))};
    for (const Json& entry : json.at("finished")) {
        record.finished.push_back(range_in(entry));
    }
    if (goal->is_experiment) {
        record.goal_size = index_in(json.at("size"));
        record.whole_range = range_in(json.at("whole_range"));
        record.hits = numbers_in(json.at("indices"));
        record.scores = numbers_in(json.at("scores"));
        record.counts = numbers_in(json.at("counts"));
        return record;
    }
    for (const Json& entry : json.at("hits")) {
        record.hits.push_back(index_in(entry));
    }
    record.log = {index_in(json.at("hit_log").at("bytes")),
                  index_in(json.at("hit_log").at("checksum"))};
    return record;
}

} // namespace

void HitLogSummary::add_to_checksum(u64 index) {
    checksum = fingerprint(format("{} {}", checksum, index));
}

std::string write_checkpoint(const CheckpointRecord& record) {
    const GoalDescription& goal = description_of(record.goal);
    Json json{{"format", checkpoint_format},    {"version", version_for(goal)},
              {"search", record.identity},      {"goal", goal.name},
              {"range", json_of(record.range)}, {"finished", Json::array()}};
    for (const Range range : record.finished) {
        json["finished"].push_back(json_of(range));
    }
    if (goal.is_experiment) {
        json["size"] = to_string(record.goal_size);
        json["whole_range"] = json_of(record.whole_range);
        json["indices"] = text_of(record.hits);
        json["scores"] = text_of(record.scores);
        json["counts"] = text_of(record.counts);
    } else {
        json["hits"] = Json::array();
        for (const u64 index : record.hits) {
            json["hits"].push_back(to_string(index));
        }
        json["hit_log"] = {{"bytes", to_string(record.log.bytes)},
                           {"checksum", to_string(record.log.checksum)}};
    }
    json["checksum"] = checksum_of(json);
    return json.dump(2) + "\n";
}

CheckpointRecord read_checkpoint(const std::string& name, std::string_view text) {
    const auto refusal = [&](const std::string& why) {
        return InputError("checkpoint", format("{} {}; it is left as it was", quote(name), why));
    };
    Json json = is_nested_too_deeply(text) ? Json() : Json::parse(text, nullptr, false);
    if (!json.is_object() || json["format"] != checkpoint_format) {
        throw refusal(text.empty() ? "is empty" : "is damaged, or is not a checkpoint");
    }
    if (json["version"].is_number() && json["version"] > newest_version) {
        throw refusal(format("has version {}, which needs a newer sluice", json["version"].dump()));
    }
    const Json claimed = json["checksum"];
    json.erase("checksum");
    if (claimed != checksum_of(json)) {
        throw refusal("is damaged: its checksum is wrong");
    }
    CheckpointRecord record;
    try {
        record = record_in(json);
    } catch (const std::exception&) {
        throw refusal("is damaged: a field is missing or malformed");
    }
    if (!is_consistent(record)) {
        throw refusal("is damaged: its ranges and hits do not fit together");
    }
    return record;
}

bool has_same_job_and_goal(const CheckpointRecord& a, const CheckpointRecord& b) {
    return a.identity == b.identity && a.goal == b.goal && a.goal_size == b.goal_size;
}

std::string describe(const CheckpointRecord& record) {
    return format("{} of {} in {} indices from {}",
                  description_of(record.goal).describe(record.goal_size),
                  printable(record.identity), to_string(record.range.count), record.range.first);
}

} // namespace sluice
