#include "support/scripted.hpp"

#include "util/bytes.hpp"

namespace sluice::test {
namespace {

/// The constants of a listed job's plan, which tell a scripted device which indices pass.
struct Listing {
    std::array<u64, 64> passing{};
    u64 listed = 0;
    u64 every = 0;
    u64 is_planted = 0;
    u32 counters = 0;
};

class ListedJob final : public Job {
public:
    ListedJob(const Listing& listing, double chance, TuningSpace space)
        : listing_(listing), chance_(chance), space_(std::move(space)) {}

    [[nodiscard]] Range domain() const override { return {0, all_indices}; }
    [[nodiscard]] double hit_chance() const override { return chance_; }
    [[nodiscard]] double cost() const override { return 1; }
    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& /*device*/) const override {
        return space_;
    }

    [[nodiscard]] Demand demand(const DeviceInfo& /*device*/,
                                const Tuning& /*tuning*/) const override {
        return {};
    }

    [[nodiscard]] Plan plan(u64 /*index*/, const DeviceInfo& /*device*/,
                            const Tuning& tuning) const override {
        Plan plan;
        plan.range = domain();
        plan.kernel.source = tuning.variant;
        plan.kernel.counters = listing_.counters;
        plan.general_kernel = Kernel{"general", {}};
        plan.constants = memory_of(listing_);
        return plan;
    }

    [[nodiscard]] std::optional<Hit> check(u64 index) const override {
        const auto listed = std::span(listing_.passing).first(listing_.listed);
        const bool passes = std::ranges::find(listed, index) != listed.end() ||
                            (listing_.every != 0 && index % listing_.every == 0);
        return passes ? std::optional(Hit{index, {}, {}}) : std::nullopt;
    }

    void count(Range range, Counts& counts) const override {
        for (u64 index = range.first; index < range.end(); ++index) {
            counts[0] += check(index) ? 1U : 0U;
        }
    }

    [[nodiscard]] JobPtr planted(u64 index) const override {
        return std::make_shared<ListedJob>(Listing{{index}, 1, 0, 1}, 0, space_);
    }

private:
    Listing listing_;
    double chance_;
    TuningSpace space_;
};

ReportedHits true_hits(const Listing& listing, Range batch) {
    ReportedHits reported_hits;
    const auto report = [&](Count index) {
        if (reported_hits.reported++ < hit_capacity) {
            reported_hits.offsets.push_back(static_cast<u32>(index - batch.first));
        }
    };
    for (const u64 index : std::span(listing.passing).first(listing.listed)) {
        if (batch.contains(index)) {
            report(index);
        }
    }
    if (const Count every = listing.every; every != 0) {
        for (Count at = (batch.first + every - 1) / every * every; at < batch.end(); at += every) {
            report(at);
        }
    }
    return listing.counters == 0 ? reported_hits : ReportedHits{0, {}, 0, {reported_hits.reported}};
}

class ScriptedBatch final : public QueuedBatch {
public:
    explicit ScriptedBatch(std::function<ReportedHits()> complete)
        : complete_(std::move(complete)) {}
    ReportedHits wait() override { return complete_(); }

private:
    std::function<ReportedHits()> complete_;
};

class ScriptedProgram final : public Program {
public:
    ScriptedProgram(const Script& script, std::string kernel, Tuning tuning, unsigned& serial)
        : script_(&script), kernel_(std::move(kernel)), tuning_(std::move(tuning)),
          serial_(&serial) {}

    [[nodiscard]] LaunchShape shape() const override {
        return {.block_size = 10,
                .grid_size = static_cast<unsigned>(script_->wave / 10),
                .resident_threads = script_->wave};
    }

    std::unique_ptr<QueuedBatch> launch(const Bytes& constants, Range range) override {
        Listing listing;
        std::memcpy(static_cast<void*>(&listing), constants.data(), sizeof listing);
        const bool is_self_test = listing.is_planted != 0;
        const Batch batch{range, tuning_, is_self_test ? 0 : (*serial_)++, is_self_test, kernel_};
        if (script_->on_launch) {
            script_->on_launch(batch);
        }
        return std::make_unique<ScriptedBatch>([=, script = script_] {
            ReportedHits reported_hits = true_hits(listing, range);
            if (script->on_batch) {
                script->on_batch(batch, reported_hits);
            }
            return reported_hits;
        });
    }

private:
    const Script* script_;
    std::string kernel_;
    Tuning tuning_;
    unsigned* serial_;
};

class ScriptedDevice final : public Device {
public:
    ScriptedDevice(const std::string& id, Script script) : script_(std::move(script)) {
        info_.id = id;
        info_.backend = Backend::cuda;
        info_.name = "scripted";
        info_.is_gpu = true;
        info_.units = 10;
        info_.max_block_size = 1024;
    }

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }

    [[nodiscard]] u64 free_memory() override { return 0; }
    std::shared_ptr<Buffer> allocate(u64 /*bytes*/) override { throw DeviceError("no memory"); }
    std::shared_ptr<u8> allocate_staging(u64 /*bytes*/) override { throw DeviceError("no memory"); }

    std::unique_ptr<Program> load(const Kernel& kernel, const Tuning& tuning,
                                  Buffers /*buffers*/) override {
        if (script_.on_load) {
            script_.on_load(tuning);
        }
        return std::make_unique<ScriptedProgram>(script_, kernel.source, tuning, serial_);
    }

    [[nodiscard]] bool is_compiled(const Kernel& /*kernel*/, const Tuning& /*tuning*/) override {
        return !script_.on_compile;
    }

    void compile(const Kernel& kernel, const Tuning& /*tuning*/,
                 const std::stop_token& stop) override {
        if (script_.on_compile) {
            script_.on_compile(kernel, stop);
        }
    }

private:
    DeviceInfo info_;
    Script script_;
    unsigned serial_ = 0;
};

} // namespace

JobPtr listed_job(std::vector<u64> passing, u64 every, double claimed_chance, TuningSpace space) {
    Listing listing{{}, passing.size(), every, 0};
    passing.resize(listing.passing.size());
    std::ranges::copy(passing, listing.passing.begin());
    return std::make_shared<ListedJob>(listing, claimed_chance, std::move(space));
}

JobPtr counting_job(u64 every) {
    return std::make_shared<ListedJob>(Listing{{}, 0, every, 0, 1}, 0,
                                       TuningSpace{"listed", {"only"}});
}

Script on_work(const std::function<void(const Batch&, ReportedHits&)>& act) {
    Script script;
    script.on_batch = [act](const Batch& batch, ReportedHits& reported_hits) {
        if (!batch.is_self_test) {
            act(batch, reported_hits);
        }
    };
    return script;
}

Script waiting_for(Cue& cue) {
    Script script;
    script.on_load = [&cue](const Tuning&) { cue.wait(); };
    return script;
}

std::unique_ptr<Device> scripted_device(const std::string& id, Script script) {
    return std::make_unique<ScriptedDevice>(id, std::move(script));
}

WorkerThreads scripted_workers(const std::vector<Script>& scripts,
                               const std::shared_ptr<TuningStore>& store) {
    WorkerThreads workers;
    for (const Script& script : scripts) {
        workers.push_back(std::make_shared<WorkerThread>(
            scripted_device(format("gpu{}", workers.size()), script), store));
    }
    return workers;
}

} // namespace sluice::test
