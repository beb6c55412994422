// Constructs the Engine, and turns each offline request into a search.
#include "algorithm/create2/search.hpp"
#include "algorithm/sha256/genesis.hpp"
#include "api/device_manager.hpp"
#include "api/histogram_file.hpp"
#include "api/identity.hpp"
#include "api/puzzle_rule.hpp"
#include "api/registry.hpp"
#include "api/workload.hpp"
#include "backend/cpu/backend.hpp"
#include "core/callbacks.hpp"
#include "engine/inline_loop.hpp"
#include "engine/merge.hpp"
#include "engine/search.hpp"
#include "function/algorithm.hpp"
#include "sluice/sluice.hpp"
#include "tune/choice.hpp"

#include <ctime>

namespace sluice {
namespace {

/// One CPU thread hashes this many SHA-256 blocks in less time than it takes to open a GPU.
constexpr double too_small_for_gpus = 1 << 22;

/// Below this many blocks, passing the work to other threads would take longer than doing it.
constexpr double too_small_for_threads = 1 << 16;

void require_affix_fits(const char* option, const Bytes& affix) {
    if (affix.size() > Puzzle::max_affix_bytes) {
        throw InputError(option,
                         format("is longer than the limit of {} ({} bytes)",
                                byte_size(Puzzle::max_affix_bytes), Puzzle::max_affix_bytes));
    }
}

bool suits_the_cpu(const Search& search, const DeviceOptions& options) {
    return options.devices.empty() && !has_overrides(options.launch) &&
           expected_indices(search) * search.job->cost() <= too_small_for_gpus;
}

bool suits_one_thread(const Search& search, const SearchOptions& options) {
    return (options.devices.empty() || options.devices == "cpu") && !options.delegate &&
           search.goal == Goal::lowest && !has_overrides(options.launch) &&
           expected_indices(search) * search.job->cost() <= too_small_for_threads;
}

DeviceOptions on_the_cpu(DeviceOptions options) {
    options.devices = "cpu";
    return options;
}

struct SizedGoal {
    Goal goal = Goal::lowest;
    u64 size = 1; ///< See Search::goal_size.
};

SizedGoal goal_of(const SearchOptions& options, bool wants_best = false) {
    if (wants_best && options.all) {
        throw InputError("all", "cannot be combined with a search for the one best hit");
    }
    if (wants_best) {
        return {Goal::best};
    }
    return {options.all ? Goal::all : Goal::lowest};
}

struct GoalOf {
    const SearchOptions* options;

    SizedGoal operator()(const FindHits& /*goal*/) const { return goal_of(*options); }
    SizedGoal operator()(const CountHits& /*goal*/) const { return {Goal::count}; }
    SizedGoal operator()(const Histogram& goal) const { return {Goal::histogram, goal.bins + 1}; }
    SizedGoal operator()(const Ranking& goal) const {
        return {goal.prefers_lowest ? Goal::bottom : Goal::top, goal.count};
    }
};

Range whole_range(Range domain, const SearchOptions& options) {
    SearchOptions unsharded;
    unsharded.start = options.start;
    unsharded.count = options.count;
    return select_range(domain, unsharded);
}

/// `request` holds the arguments for identity_of, which ties a checkpoint to its search.
template <class... Request>
Search make_search(const JobPtr& job, SizedGoal goal, const SearchOptions& options,
                   const Request&... request) {
    if (options.time_limit && !(*options.time_limit > 0)) {
        throw InputError("time-limit", "must be above zero");
    }
    return {job,
            select_range(job->domain(), options),
            goal.goal,
            Clock::now(),
            options.checkpoint ? identity_of(request...) : "",
            (std::is_same_v<Request, KeySearch> || ...),
            goal.size,
            whole_range(job->domain(), options)};
}

Result run_on_devices(DeviceManager& device_manager, const Search& search,
                      const SearchOptions& options) {
    if (options.delegate) {
        return run_search({}, search, options);
    }
    const DeviceOptions& devices = options;
    return run_search(device_manager.select(
                          suits_the_cpu(search, devices) ? on_the_cpu(devices) : devices, options),
                      search, options);
}

template <class... Request>
Result search_for(DeviceManager& device_manager, const JobPtr& job, SizedGoal goal,
                  const SearchOptions& options, const Request&... request) {
    return run_on_devices(device_manager, make_search(job, goal, options, request...), options);
}

/// Searches with the user's own C, on the CPU if no GPU can run it.
template <class Request>
Result search_with_file(DeviceManager& device_manager, const function::FunctionSearch& prepared,
                        SizedGoal goal, SearchOptions options, const Request& request) {
    if (!prepared.cpu_only_because.empty() && options.devices.empty()) {
        options.devices = "cpu";
        notify(options, prepared.cpu_only_because + ". As it is, the file runs only on the CPU");
    }
    return search_for(device_manager, prepared.job, goal, options, request, prepared.dependencies);
}

void require_output_fits(const std::optional<std::string>& output, bool has_histogram,
                         const std::vector<std::string>& checkpoints) {
    if (output && !has_histogram) {
        throw InputError("output", "is only for a histogram");
    }
    if (output) {
        require_histogram_file(*output, checkpoints);
    }
}

Result with_output_saved(Result result, const std::optional<std::string>& output) {
    if (output) {
        save_histogram(*output, result);
    }
    return result;
}

} // namespace

std::string_view version() { return SLUICE_VERSION; }

Engine::Engine() : device_manager_(std::make_unique<DeviceManager>()) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

DeviceList Engine::devices() { return device_manager_->list(); }

Result Engine::solve(const Puzzle& puzzle, const SearchOptions& options) {
    const Algorithm& algorithm = find_algorithm("hash", puzzle.hash, &Algorithm::puzzle);
    require_affix_fits("prefix", puzzle.prefix);
    require_affix_fits("suffix", puzzle.suffix);
    const SizedGoal goal = goal_of(options, std::holds_alternative<Best>(puzzle.rule));
    const Rule rule = rule_of(puzzle, algorithm.digest_bytes);
    const Search search = make_search(algorithm.puzzle(puzzle, rule), goal, options, puzzle, rule);
    if (!suits_one_thread(search, options)) {
        return run_on_devices(*device_manager_, search, options);
    }
    if (!inline_runner_) {
        inline_runner_ = std::make_unique<InlineRunner>(cpu::make_inline_device());
    }
    device_manager_->select(on_the_cpu(options), options); // This checks the options.
    return run_search_inline(*inline_runner_, search, options);
}

Result Engine::create2(const Create2& request, const SearchOptions& options) {
    const SizedGoal goal = goal_of(options, request.best != Create2::Best::none);
    const create2::SaltSearch search = create2::prepare_search(request);
    if (request.create3 && (request.init_code || request.init_code_hash)) {
        notify(options,
               "the init code is ignored, because a CREATE3 address does not depend on it");
    }
    SearchOptions narrowed = options;
    if (search.only_index) {
        narrowed.start = *search.only_index;
        narrowed.count = 1;
        if (options.start != 0 || options.count || options.delegate || options.shard.parts > 1) {
            throw InputError("salt",
                             "cannot be combined with a start, a count, a shard or a cluster");
        }
    }
    return search_for(*device_manager_, search.job, goal, narrowed, search);
}

Result Engine::scan(const BlockHeader& block, const SearchOptions& options) {
    const Algorithm& algorithm = find_algorithm("algorithm", block.algorithm, &Algorithm::block);
    require_chain_applies(algorithm, block.chain);
    if (block.version_mask != 0 && !algorithm.rolls_versions) {
        throw InputError("version-mask", format("does not apply to {}", algorithm.name));
    }
    return search_for(*device_manager_, algorithm.block(block), goal_of(options), options, block);
}

Result Engine::genesis(const Genesis& block, const SearchOptions& options) {
    if (!block.time && (options.checkpoint || options.delegate || options.shard.parts > 1)) {
        throw InputError("time", "is required with a checkpoint, a shard or a cluster, so that "
                                 "every run has the same block");
    }
    Genesis dated = block;
    dated.time = block.time.value_or(static_cast<u32>(std::time(nullptr)));
    Result result = search_for(*device_manager_, sha256::make_genesis_job(dated), goal_of(options),
                               options, dated);
    if (!block.time && result.resume_from) {
        notify(options,
               format("to resume the search for this block, give its time too: {}", *dated.time));
    }
    return result;
}

Result Engine::keysearch(const KeySearch& search, const SearchOptions& options) {
    if (!search.own_cipher) {
        const Algorithm& algorithm = find_algorithm("cipher", search.cipher, &Algorithm::cipher);
        return search_for(*device_manager_, algorithm.cipher(search), goal_of(options), options,
                          search);
    }
    if (!search.cipher.empty()) {
        throw InputError("cipher", "cannot be combined with a cipher of your own");
    }
    try {
        return search_with_file(*device_manager_,
                                function::prepare_search(search, options.device_timeout),
                                goal_of(options), options, search);
    } catch (const InputError& error) {
        throw InputError(error.option() == "file" ? "cipher-file" : error.option(), error.cause());
    }
}

Result Engine::run(const Function& function, const SearchOptions& options) {
    if (options.all && !std::holds_alternative<FindHits>(function.goal)) {
        throw InputError("all", "cannot be combined with a count, a histogram or a ranking");
    }
    require_output_fits(function.output, std::holds_alternative<Histogram>(function.goal),
                        options.checkpoint ? std::vector{*options.checkpoint}
                                           : std::vector<std::string>{});
    const auto prepared = function::prepare_search(function, whole_range({0, all_indices}, options),
                                                   options.device_timeout);
    return with_output_saved(search_with_file(*device_manager_, prepared,
                                              std::visit(GoalOf{&options}, function.goal), options,
                                              function),
                             function.output);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all calls belong to the Engine.
Result Engine::merge(const Merge& parts, const Callbacks& callbacks) {
    Result total = merge_checkpoints(parts.checkpoints, callbacks);
    require_output_fits(parts.output, !total.histogram.empty(), parts.checkpoints);
    return with_output_saved(std::move(total), parts.output);
}

} // namespace sluice
