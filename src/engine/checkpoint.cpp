#include "engine/checkpoint.hpp"

#include "platform/files.hpp"
#include "util/fingerprint.hpp"
#include "util/input_file.hpp"
#include "util/text.hpp"

#include <utility>

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr double seconds_between_saves = 2;
/// A checkpoint that takes long to write is saved less often, by this many times that duration.
constexpr double save_duration_factor = 20;
/// Past this many, hits move to the hit log, so that saving does not slow down as they pile up.
constexpr std::size_t max_listed_hits = 4096;
/// Past this many, the checkpoint is saved early, which bounds the memory that hits take.
constexpr std::size_t max_unsaved_hits = std::size_t{1} << 18U;

[[noreturn]] void refuse_checkpoint(const std::string& name, const std::system_error& error) {
    throw InputError("checkpoint",
                     error.code() == std::errc::resource_unavailable_try_again
                         ? format("{} is in use by another search", quote(name))
                         : format("cannot use {}: {}", quote(name), error.code().message()));
}

fs::path checkpoint_path(const std::string& name) {
    try {
        fs::path path = name.empty() ? fs::path() : resolve_links(name);
        if (!path.has_filename() || (fs::exists(path) && !fs::is_regular_file(path))) {
            throw InputError("checkpoint", format("{} is not a file", quote(name)));
        }
        return path;
    } catch (const std::system_error& error) {
        refuse_checkpoint(name, error);
    }
}

} // namespace

Checkpoint::Checkpoint(const std::string& name, const Search& search)
    : name_(name), path_(checkpoint_path(name)), job_(search.job),
      new_file_permissions_(search.hits_are_secret ? private_file : ordinary_file),
      record_{search.identity, search.goal, search.range}, hit_log_(path_, search.identity) {
    record_.goal_size = search.goal_size;
    record_.whole_range = search.whole_range;
    try {
        lock_.emplace(path_.string() + ".lock");
        if (fs::exists(path_)) {
            read();
        }
    } catch (const std::system_error& error) {
        refuse_checkpoint(name, error);
    }
}

void Checkpoint::read() {
    CheckpointRecord stored =
        read_checkpoint(name_, read_input("checkpoint", path_.string(), max_checkpoint_bytes));
    if (!has_same_job_and_goal(stored, record_) || stored.range != record_.range) {
        throw InputError(
            "checkpoint",
            format("{} belongs to another search, and is left as it was: it is for {}, "
                   "and this search is for {}",
                   quote(name_), describe(stored), describe(record_)));
    }
    stored.whole_range = record_.whole_range; // The same range may now be a shard of another.
    record_ = std::move(stored);
    if (!hit_log_.open(record_.log)) {
        throw InputError("checkpoint",
                         format("{}, which holds the earlier hits, is missing or damaged",
                                quote(hit_log_.usual_path().string())));
    }
}

void Checkpoint::resume(RangeTracker& tracker, const std::function<void(Hit)>& show) {
    std::vector<Hit> hits;
    resumed_hits_ = std::exchange(record_.hits, {});
    hits.reserve(resumed_hits_.size());
    for (const u64 index : resumed_hits_) {
        hits.push_back(confirmed(index));
    }
    hit_log_.for_each([&](u64 index) { show(confirmed(index)); });
    record_.scores = {};
    tracker.resume({record_.finished, {std::move(hits), std::exchange(record_.counts, {})}});
}

void Checkpoint::add(const std::vector<Hit>& hits) {
    std::ranges::transform(hits, std::back_inserter(record_.hits), &Hit::index);
}

void Checkpoint::forget_new_hits() {
    record_.hits = resumed_hits_;
    hit_log_.rewind(record_.log);
}

bool Checkpoint::is_due() const {
    return !last_save_ ||
           seconds_since(*last_save_) >=
               std::max(seconds_between_saves, save_duration_factor * save_seconds_) ||
           record_.hits.size() > max_unsaved_hits;
}

std::optional<std::string> Checkpoint::save(const SavedProgress& saved_progress) {
    const auto start = Clock::now();
    last_save_ = start;
    std::string reason;
    try {
        write(saved_progress);
        save_seconds_ = seconds_since(start);
        return std::nullopt;
    } catch (const std::system_error& error) {
        reason = error.code().message();
    } catch (const std::runtime_error& error) {
        reason = error.what();
    }
    return format("cannot write the checkpoint {}: {}; its last good version is kept", quote(name_),
                  reason);
}

void Checkpoint::write(const SavedProgress& saved_progress) {
    if (record_.hits.size() > max_listed_hits) {
        // A new hit log is as private as the checkpoint, whose mode the user may have changed.
        const fs::perms permissions =
            fs::exists(path_) ? permissions_of(path_) : new_file_permissions_;
        hit_log_.append(record_.hits, permissions);
        record_.hits.clear();
    }
    CheckpointRecord now = record_;
    now.log = hit_log_.summary();
    now.finished = saved_progress.finished;
    now.counts = saved_progress.findings.counts;
    std::vector<std::pair<u64, u64>> by_index;
    by_index.reserve(saved_progress.findings.hits.size());
    for (const Hit& hit : saved_progress.findings.hits) {
        by_index.emplace_back(hit.index, hit.score.value_or(0));
    }
    std::ranges::sort(by_index);
    for (const auto& [index, score] : by_index) {
        now.hits.push_back(index);
        now.scores.push_back(score);
    }
    replace_file_durably(path_, fingerprint(path_.filename().string()), write_checkpoint(now),
                         new_file_permissions_);
    hit_log_.take_usual_name();
}

Hit Checkpoint::confirmed(u64 index) const {
    if (auto hit = job_->check(index)) {
        return std::move(*hit);
    }
    throw InputError("checkpoint",
                     format("{} lists index {}, which is not a hit; the file is left as it was",
                            quote(name_), index));
}

} // namespace sluice
