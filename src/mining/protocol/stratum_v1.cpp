// Stratum v1, including version rolling (BIP 310) and Heavycoin's variant.
#include "mining/protocol/dialects.hpp"
#include "mining/protocol/merkle.hpp"
#include "reference/heavycoin.hpp"
#include "reference/sha256.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

/// The version bits that BIP 320 leaves to miners.
constexpr u32 wanted_mask = 0x1fffe000;
constexpr std::size_t max_coinbase_part_bytes = net::max_line_bytes / 2;

Digest heavy_as_stored(std::span<const u8> bytes) { return reversed(reference::heavycoin(bytes)); }

/// The pool's extranonce1, and the size of the extranonce2 that the miner chooses.
struct Extranonce {
    Bytes first;
    std::size_t second_size = 0;

    static Extranonce read(const JsonField& list, std::size_t at) {
        return {list.at(at, "extranonce1").bytes(0, 64),
                list.at(at + 1, "extranonce2_size").integer(32)};
    }
};

/// A mining.notify, with the settings that applied when it came. Its header fields have the byte
/// order of the header.
struct StratumJob {
    std::string user;
    std::string id;
    Extranonce extranonce;
    Bytes coinbase_start;
    Bytes coinbase_end;
    std::vector<Bytes> branch;
    Bytes before_root;
    /// The rest of the header, with a nonce of zero.
    Bytes after_root;
    Digest target{};
    std::optional<u32> mask;
    std::string algorithm;
    bool is_heavy = false;

    [[nodiscard]] Bytes header_with(const Bytes& extranonce2) const {
        Bytes coinbase = coinbase_start;
        append(coinbase, extranonce.first);
        append(coinbase, extranonce2);
        append(coinbase, coinbase_end);
        Bytes header = before_root;
        append(header,
               merkle_root(coinbase, branch, is_heavy ? heavy_as_stored : reference::sha256d));
        append(header, after_root);
        return header;
    }

    [[nodiscard]] RpcCall submission(const Bytes& extranonce2, const Hit& hit) const {
        const Bytes header = parse_hex("header", hit.details.at("header"));
        const auto word = [&](std::size_t at) {
            return format("{:08x}", is_heavy ? load_be32(header, at) : load_le32(header, at));
        };
        Json parameters{user, id, to_hex(extranonce2), word(68), word(76)};
        if (is_heavy) {
            parameters.push_back(to_hex(Bytes{header[81], header[80]}));
        } else if (mask) {
            parameters.push_back(format("{:08x}", load_le32(header, 0) & *mask));
        }
        return {"mining.submit", dump(parameters)};
    }
};

PoolJob work_of(const StratumJob& from, bool is_clean) {
    const auto job = std::make_shared<const StratumJob>(from);
    const auto unit = [job](u64 serial) -> std::optional<WorkUnit> {
        const std::size_t size = job->extranonce.second_size;
        if (size < sizeof serial && serial >> (8 * size) != 0) {
            return std::nullopt;
        }
        Bytes extranonce2 = memory_of(serial);
        extranonce2.resize(size);
        WorkUnit made;
        made.block = {job->algorithm, job->header_with(extranonce2), job->target};
        made.block.version_mask = job->mask.value_or(0) & wanted_mask;
        made.submission = [=](const Hit& hit) { return job->submission(extranonce2, hit); };
        return made;
    };
    // The identity leaves out the version, because version rolling makes two jobs that differ only
    // there cover the same headers.
    const std::string identity =
        to_hex(job->header_with(Bytes(job->extranonce.second_size))).substr(8);
    return {job->id, identity, is_clean, false, unit};
}

class StratumV1 final : public Codec {
public:
    using Codec::Codec;

    [[nodiscard]] std::string dialect() const override {
        return mask_ ? "Stratum v1 with version rolling" : "Stratum v1";
    }

    void start() override {
        if (login().version_rolling && !is_heavy()) {
            const Json extension_parameters{{"version-rolling.mask", format("{:08x}", wanted_mask)},
                                            {"version-rolling.min-bit-count", 2}};
            call("mining.configure",
                 Json::array({Json::array({"version-rolling"}), extension_parameters}),
                 [this](const JsonField& reply) {
                     if (reply.at("result").at("version-rolling").is_true()) {
                         set_mask(reply.at("result").at("version-rolling.mask"));
                     }
                 });
        }
        subscribe(Json::array({login().agent}), [this](const JsonField& result) {
            extranonce_ = Extranonce::read(result, 1);
            authorize();
        });
    }

private:
    [[nodiscard]] bool is_heavy() const { return coin().has_heavycoin_header; }

    void handle_notification(const std::string& method, const JsonField& parameters) override {
        if (method == "mining.notify") {
            read_job(parameters);
        } else if (method == "mining.set_difficulty") {
            target_ = parameters.at(0, "difficulty").difficulty();
            announce_target(target_);
        } else if (method == "mining.set_extranonce") {
            extranonce_ = Extranonce::read(parameters, 0);
        } else if (method == "mining.set_version_mask" && mask_) {
            set_mask(parameters.at(0, "mask"));
        }
    }

    /// Unlike a difficulty or an extranonce, a new mask also applies to the current job.
    void set_mask(const JsonField& mask) {
        mask_ = load_be32(mask.bytes(4), 0);
        if (job_ && job_->mask != mask_) {
            job_->mask = mask_;
            publish_job(work_of(*job_, true));
            announce_target(target_);
        }
    }

    void read_job(const JsonField& notify) {
        StratumJob job;
        job.user = login().user;
        job.id = notify.at(0, "job_id").text();
        job.extranonce = extranonce_;
        job.coinbase_start = notify.at(2, "coinb1").bytes(0, max_coinbase_part_bytes);
        job.coinbase_end = notify.at(3, "coinb2").bytes(0, max_coinbase_part_bytes);
        for (const JsonField& hash : notify.at(4, "merkle_branch").list(32)) {
            job.branch.push_back(hash.bytes(32));
        }
        job.before_root = reversed(notify.at(5, "version").bytes(4));
        const Bytes previous = notify.at(1, "prevhash").bytes(32);
        for (std::size_t at = 0; at < previous.size(); at += 4) {
            append(job.before_root, memory_of(load_be32(previous, at)));
        }
        job.after_root = reversed(notify.at(7, "ntime").bytes(4));
        append(job.after_root, reversed(notify.at(6, "nbits").bytes(4)));
        append(job.after_root, Bytes(4));
        job.algorithm = coin().algorithm;
        job.is_heavy = is_heavy();
        if (job.is_heavy) {
            append(job.after_root, vote_for(notify.at(10, "highest vote")));
            append(job.after_root, reversed(notify.at(9, "reward").bytes(2)));
        }
        job.target = target_;
        job.mask = mask_;
        publish_job(work_of(job, notify.at(8, "clean_jobs").is_true()));
        job_ = std::move(job);
    }

    /// Returns the user's vote, lowered to the pool's limit, or to 1024 if the pool gives none.
    [[nodiscard]] Bytes vote_for(const JsonField& highest) const {
        const Bytes limit = highest.exists() ? highest.bytes(2) : Bytes{0x04, 0x00};
        return memory_of(
            static_cast<std::uint16_t>(std::min(login().vote, (limit[0] * 256U) + limit[1])));
    }

    Extranonce extranonce_;
    Digest target_ = target_of_difficulty(1);
    std::optional<u32> mask_;
    std::optional<StratumJob> job_;
};

} // namespace

std::unique_ptr<Codec> stratum_v1(Login login) {
    return std::make_unique<StratumV1>(std::move(login));
}

} // namespace sluice::mining
