// What to search for, how to run a search, and what it returns.
#pragma once

#include "sluice/devices.hpp"
#include "sluice/function.hpp"
#include "sluice/types.hpp"

#include <functional>
#include <map>
#include <memory>
#include <variant>

namespace sluice {

/// A rule: the digest starts with this many zero bits.
struct ZeroBits {
    unsigned bits = 0;
};

/// A rule: the digest, read as a big-endian number, is at most `value`, which must have the
/// digest's length.
struct Target {
    Bytes value;
};

/// A rule: the digest starts with these hex digits, where '?' matches any digit.
struct Match {
    std::string pattern;
};

/// A rule: the digest is the lowest in the range, or the lowest found within the time limit.
struct Best {};

/// A rule: the digest ends with these hex digits, where '?' matches any digit.
struct EndsWith {
    std::string pattern;
};

/// A rule: the digest ends with this many zero bits.
struct TrailingZeroBits {
    unsigned bits = 0;
};

/// A rule: the digest's bits under `mask` are those of `equals`. Both must have the digest's
/// length.
struct BitMask {
    Bytes mask;
    Bytes equals;
};

/// A rule: the opposite of Target. The digest is at least `value`.
struct AtLeast {
    Bytes value;
};

/// Asks for a nonce for which hash(prefix + nonce + suffix) meets the rule.
struct Puzzle {
    /// The limit on the prefix, and on the suffix.
    static constexpr std::size_t max_affix_bytes = std::size_t{1} << 20U;

    /// Any hash that `sluice solve --help` lists, such as "sha1" or "keccak256".
    std::string hash = "sha256";
    Bytes prefix;
    Bytes suffix;
    /// How an index is written as a nonce: "decimal" or "hex" text without padding; the binary
    /// "le32", "be32", "le64" or "be64"; "alphabet:CHARS:LENGTH", which writes it as LENGTH
    /// digits from CHARS; or "chars:SET:LENGTH", where SET may also have ranges such as a-z.
    std::string nonce = "decimal";
    std::variant<ZeroBits, Target, Match, Best, EndsWith, TrailingZeroBits, BitMask, AtLeast> rule;
};

/// The position on a blockchain, which algorithms with a DAG need. Other algorithms refuse it.
struct Chain {
    std::optional<std::uint64_t> block; ///< The block's number, which selects the epoch.
    /// Use a DAG of about this size, from 32 KiB to 16 GiB, instead of the epoch's real one. This
    /// is for tests and private chains.
    std::optional<std::uint64_t> dataset_bytes;
    /// The epoch, for a chain on which it does not follow from the block's number as it does on the
    /// main network. Only firopow takes it, for Firo's test networks.
    std::optional<std::uint64_t> epoch{};
};

/// Asks for a nonce that gives a block header a hash of at most the target.
struct BlockHeader {
    std::string algorithm = "sha256d"; ///< docs/commands.md lists the others, under scan.
    /// The header as it is sent on the wire, whose nonce is ignored: 80 bytes, 84 for heavy or
    /// 180 for fishhash. For any other algorithm with a DAG, it is the header's 32-byte hash
    /// instead.
    Bytes header;
    /// The default is the target in the header. An algorithm with a DAG has no default.
    std::optional<Digest> target;
    Chain chain{};
    /// For sha256d: the bits of the header's version that the search may also vary. It uses the
    /// lowest five of them, and an index is then the nonce followed by those bits.
    std::uint32_t version_mask = 0;
};

/// Asks for the first block of a chain like Bitcoin's. An index is the nonce, plus 2^32 for each
/// second that is added to the block's time.
struct Genesis {
    static constexpr std::size_t max_message_bytes = 91;
    static constexpr std::size_t max_script_bytes = 10'000;
    static constexpr std::uint64_t max_reward = (std::uint64_t{1} << 63U) - 1;

    Bytes message; ///< The text in the coinbase transaction.
    /// The block's time, in Unix seconds. The default is now. A search with a shard, a delegate or
    /// a checkpoint must give it, so that every run has the same block.
    std::optional<std::uint32_t> time;
    std::uint32_t bits = 0x1d00ffff; ///< The target, in compact form.
    /// The script that the reward is paid to. The default is Bitcoin's.
    std::optional<Bytes> script;
    std::uint64_t reward = 5'000'000'000; ///< In satoshis.
    /// Pay the reward to this public key of 33 or 65 bytes, in place of `script`.
    std::optional<Bytes> pubkey{};
    /// The coinbase's whole input script, of 2 to 100 bytes, in place of the one with `message`.
    std::optional<Bytes> input_script{};
    std::uint32_t block_version = 1;
};

/// Asks for the unknown bits of a key, given known plaintext and its ciphertext.
struct KeySearch {
    static constexpr std::size_t max_text_bytes = 1024;
    static constexpr std::uint64_t max_drop = 65536;

    std::string cipher; ///< "rc4" or "aes-128". It is empty if `own_cipher` is set.
    /// The key in hex, with '?' for each unknown digit. Up to 64 bits may be unknown. From left to
    /// right, they make up the index.
    std::string key;
    Bytes key_mask;         ///< Empty, or as long as the key. Each set bit is unknown too.
    Bytes plaintext;        ///< For a block cipher, whole blocks, each encrypted by itself (ECB).
    Bytes ciphertext;       ///< The ciphertext of the plaintext, or of its start.
    std::uint64_t drop = 0; ///< Bytes of RC4's keystream to skip.
    std::optional<OwnCipher> own_cipher{};
};

/// An index that passed the test, as the reference has confirmed.
struct Hit {
    std::uint64_t index = 0;
    /// The digest, in the byte order in which it is usually shown. Empty if the search has none.
    Bytes hash;
    /// Values that depend on the kind of search, such as "nonce" or "key". Each search in Engine
    /// lists its own.
    std::map<std::string, std::string> details;
    /// What the user's `score` returns for the index, if the search asked for it.
    std::optional<std::uint64_t> score{};

    bool operator==(const Hit&) const = default;
};

/// How far a search has got.
struct Progress {
    Count searched = 0; ///< Indices tested, including those of a resumed checkpoint.
    Count total = 0;    ///< Indices in the range.
    Count hits = 0;     ///< Hits that have become final.
    double rate = 0;    ///< Indices per second; 0 while kernels are being prepared.
    /// The probability that a hit would have been found by now. It is set only if a hit, and not
    /// the end of the range, is expected to end the search.
    std::optional<double> chance;
    std::optional<double> seconds_left; ///< The expected time to the end, once it is known.
};

/// The progress of a dataset, such as a DAG, that a device is building.
struct Build {
    std::string name;   ///< Such as "the DAG of epoch 12".
    double share = 0;   ///< The fraction that is done, from 0 to 1.
    double seconds = 0; ///< The time that the device has spent on it so far.
};

/// Every callback is optional, and runs on the thread that called the Engine. An exception from a
/// callback ends the call, and reaches its caller.
struct Callbacks {
    /// Polled about every 20 ms. Once it returns true, the call stops and returns what it has.
    std::function<bool()> should_stop;
    /// Receives warnings that do not end the call, such as that one of several devices failed.
    std::function<void(const std::string&)> on_notice;
    /// Called about every 20 ms while a device builds a dataset.
    std::function<void(const std::string& device, const Build&)> on_build;
};

/// Selects part `index` of a range that is divided into `parts`, counting from 0. The parts cover
/// the range exactly, with no overlap.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t parts = 1;
};

/// Hands the work of a search to other machines, in place of this machine's devices. The search
/// still tracks which indices are tested, and confirms every hit with the reference. All four
/// functions must be set. They run on the thread that called the Engine.
struct Delegate {
    /// `count` consecutive indices, starting at `start`.
    struct Part {
        std::uint64_t start = 0;
        Count count = 0;
        /// For a Ranking: the part need only return scores that are within this limit.
        std::optional<std::uint64_t> score_limit{};
    };
    /// The outcome of one part.
    struct Finished {
        std::uint64_t start = 0;         ///< Identifies the part.
        std::vector<std::uint64_t> hits; ///< The hits of the same search over only that part.
        bool is_given_back = false;      ///< The part was not tested, and must be handed out again.
        /// For CountHits, the one count. For a Histogram, its bins and then Result::outside.
        std::vector<std::uint64_t> counts{};
    };

    /// Returns the most indices that the delegate would take as its next part; 0 while it is busy.
    std::function<Count()> room;
    /// Starts work on a part. It should return without waiting for the result.
    std::function<void(const Part&)> begin;
    /// Says that the part with this start is no longer needed.
    std::function<void(std::uint64_t start)> cancel;
    /// Waits up to `seconds` for parts to finish, and returns those that did.
    std::function<std::vector<Finished>(double seconds)> collect;
};

/// The options that every search takes.
struct SearchOptions : DeviceOptions, Callbacks {
    std::uint64_t start = 0; ///< The first index to test.
    /// How many indices to test. By default, all from `start` on that the nonce or key can hold.
    std::optional<Count> count;
    Shard shard;      ///< Search only this part of the range that start and count give.
    bool all = false; ///< Find every hit, not only the lowest.
    std::optional<double> time_limit; ///< Stop after this many seconds, set-up included.
    /// The path of a file to save progress in, and to resume from if it exists: see
    /// docs/checkpoints.md.
    std::optional<std::string> checkpoint;
    std::optional<Delegate> delegate; ///< If set, no device of this machine is used.

    /// Called about ten times a second, except while a dataset is being built.
    std::function<void(const Progress&)> on_progress;
    /// Receives the hits in the order of Result::hits, as they become final. If it is set, that
    /// list stays empty, so the search needs only bounded memory however many hits it finds.
    std::function<void(const Hit&)> on_hit;
    /// In a search for the best digest or address, receives each hit that is the best so far. Of
    /// those that arrive within about 20 ms, it gets only the last.
    std::function<void(const Hit&)> on_record;
};

/// How a search ended. `found`: it completed with at least one hit or tally, or a search for the
/// best digest or address reached its time limit with one. `exhausted`: it tested the whole range,
/// and found none. `stopped`: should_stop or the time limit ended it early.
enum class Status : std::uint8_t { found, exhausted, stopped };

/// Returns the enumerator's name.
inline const char* to_string(Status status) {
    return std::array{"found", "exhausted", "stopped"}.at(static_cast<std::size_t>(status));
}

/// What one device did during a call.
struct DeviceReport {
    std::string id;               ///< The device's id, or "cluster" for a delegate.
    Count searched = 0;           ///< Indices that it tested.
    std::uint64_t hits = 0;       ///< Hits that the reference confirmed.
    std::uint64_t false_hits = 0; ///< Hits that failed verification, and were never delivered.
    double seconds = 0;           ///< The time from its first batch to its last.
    double build_seconds = 0;     ///< How long its last dataset took to build.
    Tuning tuning;                ///< The launch settings that it last ran with.
    std::string error;            ///< Why it was dropped; empty if it was not.
};

/// The outcome of a search.
struct Result {
    Status status = Status::stopped;
    /// The hits, in rising order. There is at most one unless SearchOptions::all is set. If such a
    /// search was stopped, these are exactly the hits before resume_from. If any other search was
    /// stopped, its hit may not be the lowest. A Ranking has its best hit first.
    std::vector<Hit> hits;
    Count searched = 0;       ///< Indices that were tested.
    Count resumed = 0;        ///< How many of those were tested by earlier runs of the checkpoint.
    double seconds = 0;       ///< Time spent searching and verifying.
    double setup_seconds = 0; ///< Time spent opening devices, compiling, building and self-testing.
    /// If the search ended early, the lowest index that was not tested. To go on, pass this and
    /// resume_count as `start` and `count`, with no shard.
    std::optional<std::uint64_t> resume_from;
    Count resume_count = 0; ///< Indices from resume_from to the end of the range or the shard.
    std::vector<DeviceReport> devices;
    // The results of an experiment. They cover exactly the `searched` indices, which after an early
    // end are those before resume_from.
    std::optional<Count> hit_count{};       ///< For CountHits.
    std::vector<std::uint64_t> histogram{}; ///< For a Histogram: the count in each bin.
    std::uint64_t outside = 0;              ///< For a Histogram: the tallies past its last bin.

    /// Indices per second in this run, without set-up.
    [[nodiscard]] double rate() const {
        return seconds > 0 ? static_cast<double>(searched - resumed) / seconds : 0;
    }
};

/// Thrown when a search has begun and then every device fails, or its checkpoint cannot be written.
class SearchError : public DeviceError {
public:
    SearchError(const std::string& message, Result so_far)
        : DeviceError(message), so_far_(std::make_shared<Result>(std::move(so_far))) {}

    /// What the search had done by then, as if it had been stopped.
    [[nodiscard]] const Result& so_far() const { return *so_far_; }

private:
    std::shared_ptr<const Result> so_far_;
};

/// Thrown when the user's function crashes or does not return. Every index below
/// so_far().resume_from was tested, and so_far() has the hits among them.
class FunctionError : public SearchError {
public:
    FunctionError(const std::string& message, Result so_far, int signal)
        : SearchError(message, std::move(so_far)), signal_(signal) {}

    /// The signal of the crash, such as SIGSEGV. It is 0 if the function did not crash.
    [[nodiscard]] int signal() const { return signal_; }

private:
    int signal_;
};

} // namespace sluice
