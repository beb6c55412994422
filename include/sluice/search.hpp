// What to search for, and what a search returns.
#pragma once

#include "sluice/devices.hpp"
#include "sluice/types.hpp"

#include <functional>
#include <map>
#include <memory>
#include <variant>

namespace sluice {

/// The digest starts with this many zero bits.
struct ZeroBits {
    unsigned bits = 0;
};

/// The digest is at most this, which is as long as it is.
struct Target {
    Bytes value;
};

/// The digest starts with these hex digits; '?' stands for any.
struct Match {
    std::string pattern;
};

/// The digest is the lowest that the range or the time limit gives.
struct Best {};

/// Find a nonce for which hash(prefix + nonce + suffix) meets the rule.
struct Puzzle {
    static constexpr std::size_t max_affix_bytes = std::size_t{1} << 20U;

    std::string hash = "sha256"; ///< Or "sha256d", "sha1" or "keccak256".
    Bytes prefix;
    Bytes suffix;
    /// "decimal", "hex", "le32", "be32", "le64", "be64" or "alphabet:CHARS:LENGTH".
    std::string nonce = "decimal";
    std::variant<ZeroBits, Target, Match, Best> rule;
};

/// What the algorithms with a DAG need to know. The others refuse it.
struct Chain {
    std::optional<std::uint64_t> block;
    /// For tests and private chains: a DAG of about this size, in place of the epoch's own.
    std::optional<std::uint64_t> dataset_bytes;
};

/// Find a nonce for a block header.
struct BlockHeader {
    std::string algorithm = "sha256d";
    /// As on the wire, with a nonce that is ignored; or where there is a DAG, the header's hash.
    Bytes header;
    std::optional<Digest> target; ///< Default: the header's own, if it has one.
    Chain chain{};
    /// For sha256d: bits of the version that may be varied too. The lowest five are, and an index
    /// is then the nonce followed by those.
    std::uint32_t version_mask = 0;
};

/// Build the first block of a chain like Bitcoin's. An index is the nonce, plus 2^32 for each
/// second that the time is moved on.
struct Genesis {
    static constexpr std::size_t max_message_bytes = 91;
    static constexpr std::size_t max_script_bytes = 10'000;
    static constexpr std::uint64_t max_reward = (std::uint64_t{1} << 63U) - 1;

    Bytes message;
    /// Default: now. A search that is shared out or has a checkpoint needs it.
    std::optional<std::uint32_t> time;
    std::uint32_t bits = 0x1d00ffff;
    std::optional<Bytes> script; ///< That the reward is paid to. Default: Bitcoin's.
    std::uint64_t reward = 5'000'000'000;
};

/// Find the unknown bits of a key, from known text.
struct KeySearch {
    static constexpr std::size_t max_text_bytes = 1024;
    static constexpr std::uint64_t max_drop = 65536;

    std::string cipher; ///< "rc4" or "aes-128".
    /// Hex, with '?' for an unknown digit. The unknown bits, from left to right, are the index.
    std::string key;
    Bytes key_mask;         ///< Empty, or as long as the key: each bit that is set is unknown too.
    Bytes plaintext;        ///< For AES, whole blocks, each enciphered by itself.
    Bytes ciphertext;       ///< Of the plaintext, or of as much of it as is known.
    std::uint64_t drop = 0; ///< Bytes of RC4's keystream to skip.
};

/// Find an index that the user's own function passes. It runs with the rights of this process.
struct Function {
    static constexpr std::size_t max_source_bytes = std::size_t{1} << 20U;
    static constexpr std::size_t max_data_bytes = 2048;

    /// C that defines `bool test(u64 index, const u8* data, u32 size)`: see docs/functions.md.
    std::string source;
    Bytes data{};
    std::string name = "function.c"; ///< What compile errors call it.
};

/// An index that the reference has confirmed.
struct Hit {
    std::uint64_t index = 0;
    Bytes hash;                                 ///< As it is usually shown, if there is one.
    std::map<std::string, std::string> details; ///< What suits the search, such as "nonce".

    bool operator==(const Hit&) const = default;
};

struct Progress {
    Count searched = 0;
    Count total = 0;
    Count hits = 0;
    double rate = 0; ///< Indices a second; 0 while kernels are being prepared.
    /// The chance that a hit would have come by now; only when one should end the search.
    std::optional<double> chance;
    std::optional<double> seconds_left; ///< Expected.
};

/// A dataset that a device is building.
struct Build {
    std::string name;
    double share = 0;   ///< Done so far, from 0 to 1.
    double seconds = 0; ///< Of the device's time so far.
};

/// Callbacks run on the thread that started the work. An exception from one ends the work.
struct Callbacks {
    /// Asked about every 20 ms. Once it returns true, the work ends as `stopped`.
    std::function<bool()> should_stop;
    /// News that does not end the work, such as a device that dropped out.
    std::function<void(const std::string&)> on_notice;
    /// Called about every 20 ms while a device builds a dataset.
    std::function<void(const std::string& device, const Build&)> on_build;
};

/// Part `index` of `parts`, from 0. The parts tile the range exactly.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t parts = 1;
};

/// Other machines, which test parts of the range in place of this one's devices. The search keeps
/// the books, and confirms their hits. These are called as Callbacks are.
struct Delegate {
    struct Part {
        std::uint64_t start = 0;
        Count count = 0;
    };
    struct Finished {
        std::uint64_t start = 0;         ///< Of the part.
        std::vector<std::uint64_t> hits; ///< What the same search of that part alone gives.
        bool is_given_back = false;      ///< It was not tested, and will be handed out again.
    };

    /// The most indices that it would take as its next part; 0 while it is busy.
    std::function<Count()> room;
    std::function<void(const Part&)> begin;
    /// The part that starts there is no longer wanted.
    std::function<void(std::uint64_t start)> cancel;
    /// Waits up to so many seconds for some parts to finish.
    std::function<std::vector<Finished>(double seconds)> collect;
};

struct SearchOptions : DeviceOptions, Callbacks {
    std::uint64_t start = 0;
    std::optional<Count> count; ///< Default: up to the last index that the nonce can hold.
    Shard shard;
    bool all = false;                 ///< Every hit, not only the lowest.
    std::optional<double> time_limit; ///< Seconds, set-up included.
    /// A file to save progress in, and to resume from if it exists.
    std::optional<std::string> checkpoint;
    std::optional<Delegate> delegate;

    /// Called about ten times a second, except while on_build is.
    std::function<void(const Progress&)> on_progress;
    /// Takes the hits in rising order as they become final, in place of Result::hits.
    std::function<void(const Hit&)> on_hit;
};

enum class Status : std::uint8_t { found, exhausted, stopped };

inline const char* to_string(Status status) {
    return std::array{"found", "exhausted", "stopped"}.at(static_cast<std::size_t>(status));
}

struct DeviceReport {
    std::string id;
    Count searched = 0;
    std::uint64_t hits = 0;       ///< Confirmed by the reference.
    std::uint64_t false_hits = 0; ///< Refused by the reference, and never shown.
    double seconds = 0;           ///< From its first batch to its last.
    double build_seconds = 0;     ///< That its last dataset took to build.
    Tuning tuning;                ///< What it last ran with.
    std::string error;            ///< Why it dropped out, if it did.
};

struct Result {
    Status status = Status::stopped;
    /// After a stop, those of `all` are the ones before resume_from; a single hit may not be the
    /// lowest.
    std::vector<Hit> hits;
    Count searched = 0;
    Count resumed = 0;        ///< Of those, what earlier runs with the same checkpoint searched.
    double seconds = 0;       ///< Spent searching and verifying.
    double setup_seconds = 0; ///< Spent opening devices, and compiling and proving kernels.
    /// When the range was cut short: the lowest index that was not tested.
    std::optional<std::uint64_t> resume_from;
    Count resume_count = 0; ///< Indices from there to the end of the range, or of the shard.
    std::vector<DeviceReport> devices;

    [[nodiscard]] double rate() const {
        return seconds > 0 ? static_cast<double>(searched - resumed) / seconds : 0;
    }
};

/// In the middle of a search, every device failed or the checkpoint could not be written.
class SearchError : public DeviceError {
public:
    SearchError(const std::string& message, Result so_far)
        : DeviceError(message), so_far_(std::make_shared<Result>(std::move(so_far))) {}

    [[nodiscard]] const Result& so_far() const { return *so_far_; }

private:
    std::shared_ptr<const Result> so_far_;
};

} // namespace sluice
