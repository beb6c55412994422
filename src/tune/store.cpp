#include "tune/store.hpp"

#include "platform/environment.hpp"
#include "platform/file_lock.hpp"
#include "platform/files.hpp"
#include "sluice/types.hpp"
#include "util/json.hpp"
#include "util/text.hpp"

#include <nlohmann/json.hpp>

namespace sluice {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr unsigned file_version = 1;
constexpr std::size_t max_file_bytes = std::size_t{4} << 20U;

constexpr std::array key_names{"device", "driver", "algorithm", "source"};
constexpr std::array<std::pair<const char*, unsigned Tuning::*>, 5> numbers{
    {{"block_size", &Tuning::block_size},
     {"grid_size", &Tuning::grid_size},
     {"work_per_thread", &Tuning::work_per_thread},
     {"streams", &Tuning::streams},
     {"register_cap", &Tuning::register_cap}}};

class DamagedTuningFile : public Error {
    using Error::Error;
};

TuningStore::Key key_of(const DeviceInfo& device, const TuningSpace& space) {
    // The best CPU variant does not depend on how many threads run it.
    const bool is_cpu = device.backend == Backend::cpu;
    // The name may hold that of a user's file, which need not be UTF-8 as JSON must be.
    const Json name =
        Json::parse(Json(space.name).dump(-1, ' ', false, Json::error_handler_t::replace));
    return {printable(is_cpu ? device.name : format("{}, {} units", device.name, device.units)),
            printable(is_cpu ? join(device.features, " ") : device.driver), name.get<std::string>(),
            format("{:016x}", space.revision)};
}

unsigned number_in(const Json& object, const char* name) {
    const Json& value = object.at(name);
    if (!value.is_number_unsigned() || value.get<u64>() > std::numeric_limits<unsigned>::max()) {
        throw DamagedTuningFile(format("its {} is not a whole number of 32 bits", name));
    }
    return value.get<unsigned>();
}

TuningStore::StoredTunings parse(const std::string& text) {
    if (text.size() > max_file_bytes) {
        throw DamagedTuningFile(
            format("it is longer than the limit of {}", byte_size(max_file_bytes)));
    }
    if (is_nested_too_deeply(text)) {
        throw DamagedTuningFile("it is nested too deeply");
    }
    const Json file = Json::parse(text);
    if (const unsigned version = number_in(file, "version"); version > file_version) {
        throw Error(format("it has version {}, from a newer sluice", version));
    }
    TuningStore::StoredTunings entries;
    for (const Json& entry : file.at("tunings").get_ref<const Json::array_t&>()) {
        TuningStore::Key key;
        std::ranges::transform(key_names, key.begin(),
                               [&](const char* name) { return entry.at(name).get<std::string>(); });
        Tuning& tuning = entries[key];
        tuning.variant = entry.at("variant").get<std::string>();
        for (const auto& [name, setting] : numbers) {
            tuning.*setting = number_in(entry, name);
        }
    }
    return entries;
}

/// Throws DamagedTuningFile if the file may be overwritten, and another runtime_error if it must be
/// left alone.
TuningStore::StoredTunings read(const fs::path& path) {
    if (std::error_code unreachable; !fs::exists(path, unreachable)) {
        return {};
    }
    try {
        return parse(read_file(path, max_file_bytes + 1));
    } catch (const Json::parse_error& error) {
        throw DamagedTuningFile(format("it is not valid JSON at byte {}", error.byte));
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw DamagedTuningFile(printable(message.substr(message.find(' ') + 1, 200)));
    }
}

std::string text_of(const TuningStore::StoredTunings& entries) {
    Json list = Json::array();
    for (const auto& [key, tuning] : entries) {
        Json& entry = list.emplace_back();
        for (std::size_t i = 0; i < key.size(); ++i) {
            entry[key_names[i]] = key[i];
        }
        entry["variant"] = tuning.variant;
        for (const auto& [name, setting] : numbers) {
            entry[name] = tuning.*setting;
        }
    }
    return Json{{"version", file_version}, {"tunings", list}}.dump(2) + "\n";
}

TuningStore::StoredTunings read_or_start_over(const fs::path& path) {
    try {
        return read(path);
    } catch (const DamagedTuningFile&) {
        return {};
    }
}

} // namespace

std::optional<std::string> TuningStore::load() {
    const std::scoped_lock lock(mutex_);
    try {
        entries_ = path_ ? read(*path_) : StoredTunings{};
        return std::nullopt;
    } catch (const std::runtime_error& error) {
        entries_.clear();
        return format("cannot use {}: {}; launches will be tuned again", quote(path()),
                      error.what());
    }
}

std::optional<Tuning> TuningStore::find(const DeviceInfo& device, const TuningSpace& space) const {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(key_of(device, space));
    return found == entries_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> TuningStore::save(const DeviceInfo& device, const TuningSpace& space,
                                             const Tuning& tuning) {
    const std::scoped_lock lock(mutex_);
    entries_[key_of(device, space)] = tuning;
    if (!path_) {
        return format("the tuning was not saved: neither XDG_CACHE_HOME nor {} is set",
                      home_variable());
    }
    try {
        fs::create_directories(path_->parent_path());
        const FileLock other_processes(path() + ".lock");
        StoredTunings merged = read_or_start_over(*path_);
        merged[key_of(device, space)] = tuning;
        replace_file(*path_, {text_of(merged)});
        return std::nullopt;
    } catch (const std::runtime_error& error) {
        return format("the tuning was not saved in {}: {}", quote(path()), printable(error.what()));
    }
}

} // namespace sluice
