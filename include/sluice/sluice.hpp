// The one header that a program needs. sluice searches ranges of 64-bit indices for those that pass
// a test.
#pragma once

#include "sluice/create2.hpp"
#include "sluice/experiment.hpp"
#include "sluice/explain.hpp"
#include "sluice/measure.hpp"
#include "sluice/mining.hpp"
#include "sluice/search.hpp"
#include "sluice/tuning.hpp"

#include <memory>
#include <string_view>

namespace sluice {

/// Returns the library's version, as "MAJOR.MINOR.PATCH".
std::string_view version();

class DeviceManager;
class InlineRunner;

/// Runs searches on this machine's devices. It keeps devices open and kernels loaded between calls,
/// so reuse one Engine: a kernel's first use can take seconds to compile, and later calls start
/// within a millisecond.
///
/// Threads: only one thread at a time may use an Engine. Every call blocks until its work is over,
/// and runs its callbacks on the calling thread. To stop a call from another thread, set a flag
/// that Callbacks::should_stop reads.
///
/// Errors: a call throws InputError for an invalid request, and DeviceError if a device that it
/// needs is missing or fails. The library never prints, and never ends the process.
class Engine {
public:
    /// Opens no device. Each is opened by the first call that uses it.
    Engine();

    /// An Engine that has been moved from may only be assigned to or destroyed.
    Engine(Engine&&) noexcept;
    Engine& operator=(Engine&&) noexcept;

    /// Closes the devices. It waits for any that is still busy with a stopped call, such as one
    /// that is compiling, but not for one that has hung.
    ~Engine();

    /// Lists every CUDA and OpenCL device, and then the CPU. A back end that cannot be used is not
    /// an error: DeviceList::missing says why.
    DeviceList devices();

    // The searches. Each tests the range of indices that `options` selects, and returns the
    // lowest index that passes, or all of them with SearchOptions::all. The reference confirms
    // every hit, and the hits of a completed search do not depend on the devices or launch
    // settings.
    //
    // Finding nothing is not an error: see Result::status. If some devices fail, the others take
    // over their work. If all fail, or the checkpoint cannot be written, the call throws
    // SearchError, which holds the results so far.

    /// Finds a nonce that solves a hash puzzle. A hit has the digest, and the detail "nonce".
    ///
    /// A rule of N bits takes about 2^N hashes. The prefix is hashed only once, but the whole
    /// suffix is hashed for each index. The rule Best cannot be combined with SearchOptions::all.
    /// A small puzzle runs on the calling thread, so for many of them, call this in a loop.
    Result solve(const Puzzle& puzzle, const SearchOptions& options = {});

    /// Finds a salt that gives a contract an address with certain digits. A hit has no hash, and
    /// the details "salt" and "address". Both start with "0x", and the address has its checksum.
    /// A search for the best address cannot be combined with SearchOptions::all.
    Result create2(const Create2& request, const SearchOptions& options = {});

    /// Finds a nonce for one block header. A hit has the hash as block explorers show it, and the
    /// details "nonce" and either "header" or, for an algorithm with a DAG, "mix_hash".
    ///
    /// A DAG takes a gigabyte or more of each device's memory, and up to a few seconds to prepare
    /// for a GPU. The CPU builds one only for a search that is long enough to repay it.
    Result scan(const BlockHeader& block, const SearchOptions& options = {});

    /// Builds a chain's first block, and finds its nonce. A hit has the block's hash, and the
    /// details "nonce", "time", "bits", "merkle_root", "script", "header", "block" and
    /// "chainparams". Bitcoin's own target takes about 2^32 hashes.
    Result genesis(const Genesis& block, const SearchOptions& options = {});

    /// Finds a key that turns the plaintext into the ciphertext. A hit has no hash, and its detail
    /// "key" is the whole key in hex. N unknown bits take up to 2^N tries. If the known text is too
    /// short to single out one key, on_notice says how many false keys to expect.
    Result keysearch(const KeySearch& search, const SearchOptions& options = {});

    /// Finds an index that the user's C function passes. A hit has no hash. The function is
    /// compiled at run time, and a compile error is an InputError. The host's C compiler builds the
    /// reference. Without one, only a GPU can search, and each hit has the detail "confirmed":
    /// "no".
    ///
    /// Function::goal may ask for a count, a histogram or the best scores instead. The reference
    /// recounts random parts of a count or a histogram, and a device that differs is dropped.
    Result run(const Function& function, const SearchOptions& options = {});

    /// Adds up the checkpoints of one experiment's parts, and uses no device. Throws InputError if
    /// they belong to different experiments, or overlap. If some indices are missing, on_notice
    /// names them, and the status is `stopped`.
    Result merge(const Merge& parts, const Callbacks& callbacks = {});

    /// Mines until should_stop returns true or the time limit is reached, and returns the final
    /// status. Throws NetworkError when no pool is left to try, and DeviceError when no device is.
    MiningStatus mine(const MineOptions& options);

    /// Measures an algorithm's rate on all the selected devices at once, through the real search
    /// loop. It takes about (trials + 0.5) * seconds, plus set-up.
    ///
    /// Returns one result for each device, followed by the total if there are several. If it is
    /// stopped, the results cover the finished trials, and are empty if there were none. Throws
    /// DeviceError if any device fails or reports a false hit.
    std::vector<BenchResult> bench(const BenchOptions& options);

    /// Checks each algorithm's reference against published answers, and then every kernel variant
    /// against the reference. By default it tests every GPU and the CPU, which compiles every
    /// kernel. A failed check is returned, not thrown. If it is stopped, it returns the checks so
    /// far.
    std::vector<Check> selftest(const SelftestOptions& options = {});

    // The calls below measure the selected devices one at a time. If they are stopped, they return
    // the results that were finished.

    /// Finds each device's best launch settings for a workload, and by default stores them for
    /// later searches. On a GPU this takes some seconds. Throws DeviceError if no settings work.
    std::vector<TuneResult> tune(const TuneOptions& options);

    /// Measures a workload's rate on each device, and the ceilings that limit it.
    std::vector<Explanation> explain(const MeasureOptions& options);

    /// Measures every ceiling of each device: its integer, memory, transfer and launch rates.
    std::vector<Ceiling> ceilings(const MeasureOptions& options = {});

    /// Times adding a constant to `elements` 32-bit words, on each device and on the CPU, and
    /// checks every word. Throws InputError if the array is empty or does not fit.
    std::vector<ArrayResult> add_to_array(std::uint64_t elements,
                                          const MeasureOptions& options = {});

    /// Measures a workload's rate with from one thread to all, on each device and on the CPU.
    std::vector<ScalingPoint> scaling(const MeasureOptions& options);

private:
    std::unique_ptr<DeviceManager> device_manager_;
    std::unique_ptr<InlineRunner> inline_runner_;
};

} // namespace sluice
