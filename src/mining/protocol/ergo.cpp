// Ergo's Stratum, and the REST interface of its node.
#include "mining/protocol/dialects.hpp"
#include "mining/protocol/header_job.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

constexpr double candidate_poll_seconds = 0.25;

/// An Autolykos2 hash must be below its target, which is not zero. Returns the highest that passes.
Digest highest_below(Digest target) {
    for (auto byte = target.rbegin(); byte != target.rend() && (*byte)-- == 0;) {
        ++byte;
    }
    return target;
}

/// Most servers put a share's target in the job, and send a difficulty of 1 or none. Some put the
/// block's target there, and accept hashes up to the difficulty times that. Others send the share's
/// own difficulty, which is no factor, and would give a product that nearly every hash meets.
Digest share_target(const Digest& in_job, u64 difficulty) {
    const Digest product = scaled_target(in_job, difficulty);
    return product.front() < 0x10 ? product : in_job;
}

class ErgoStratum final : public Codec {
public:
    using Codec::Codec;

    [[nodiscard]] std::string dialect() const override { return "Ergo's Stratum"; }

    void start() override {
        subscribe(Json::array({login().agent}), [this](const JsonField& result) {
            if (!result.is_list()) {
                throw NetworkError("the pool answered the subscription without an extranonce");
            }
            prefix_ = nonce_prefix(result.at(1, "extranonce"));
            authorize();
        });
    }

private:
    void handle_notification(const std::string& method, const JsonField& parameters) override {
        if (method == "mining.notify") {
            job_ = HeaderJob{parameters.at(0, "job_id").text(),
                             parameters.at(2, "message").bytes(32),
                             parameters.at(6, "target").decimal_target(),
                             {parameters.at(1, "height").integer(INT32_MAX), std::nullopt},
                             prefix_};
            publish(*job_, parameters.at(8, "clean_jobs").is_true());
        } else if (method == "mining.set_difficulty") {
            const JsonField difficulty = parameters.at(0, "difficulty");
            if (!difficulty.json().is_number()) {
                difficulty.refuse("is not a number");
            }
            set_factor(static_cast<u64>(std::clamp(difficulty.json().get<double>(), 1.0, 1e18)));
        } else if (method == "mining.set_extranonce") {
            prefix_ = nonce_prefix(parameters.at(0, "extranonce"));
        }
    }

    void set_factor(u64 factor) {
        if (std::exchange(factor_, factor) != factor && job_) {
            publish(*job_, false);
        }
    }

    /// A share has the nonce twice, first without the pool's prefix. Its fourth field is unused,
    /// but some pools refuse an empty one.
    void publish(HeaderJob job, bool is_clean) {
        const auto submission = [user = login().user, id = job.name, skipped = job.prefix.size()](
                                    const std::string& nonce, const std::string&,
                                    const std::string&) {
            return RpcCall{"mining.submit",
                           dump(Json{user, id, nonce.substr(skipped), "undefined", nonce})};
        };
        job.target = highest_below(share_target(job.target, factor_));
        publish_job(job_for_header(login(), job, is_clean, submission));
    }

    std::string prefix_;
    std::optional<HeaderJob> job_; // As the pool sent it.
    u64 factor_ = 1;
};

/// The candidate's target `b` is a bare integer of up to 77 digits, which a JSON parser would round
/// to a double. Returns the text with that integer in quotes.
std::string with_target_quoted(std::string candidate) {
    const std::size_t key = candidate.find(R"("b")");
    const std::size_t start =
        key == std::string::npos ? key : candidate.find_first_not_of(": \t\r\n", key + 3);
    const std::size_t end = candidate.find_first_not_of("0123456789", start);
    if (end != std::string::npos && end > start) {
        candidate.insert(end, 1, '"').insert(start, 1, '"');
    }
    return candidate;
}

class ErgoNode final : public Codec {
public:
    using Codec::Codec;

    [[nodiscard]] std::string dialect() const override { return "Ergo's REST interface"; }

    void start() override { set_logged_in(); }

    void tick(double now) override {
        if (now >= next_poll_) {
            next_poll_ = now + candidate_poll_seconds;
            call(
                "/mining/candidate", nullptr,
                [this](const JsonField& reply) { read_candidate(reply); }, MessageKind::poll);
        }
    }

private:
    [[nodiscard]] OutgoingMessage encode(const Json& request) const override {
        return {.text = request.at("params").is_null() ? "" : dump(request.at("params")),
                .rest_path = request.at("method").get<std::string>(),
                .id = request.at("id").get<u64>()};
    }

    void read_candidate(const JsonField& reply) {
        if (predates_share_result(reply)) {
            next_poll_ = 0;
            return;
        }
        const JsonField body = reply.at("result");
        if (!body.exists() || !body.json().is_string()) {
            throw NetworkError(
                "the node gave no candidate; it needs mining = true and useExternalMiner = true, "
                "and must have caught up with the chain: " +
                error_in(reply));
        }
        const Json json = parse_message(with_target_quoted(body.json().get<std::string>()));
        const JsonField candidate(&json, "candidate");
        const u64 height = candidate.at("h").integer(INT32_MAX);
        const HeaderJob job{format("block {}", height),
                            candidate.at("msg").bytes(32),
                            highest_below(candidate.at("b").decimal_target()),
                            {height, std::nullopt}};
        if (job.header == message_) {
            confirm_work();
            return;
        }
        // A solution names no candidate, so the node takes it for its newest.
        PoolJob work =
            job_for_header(login(), job, true,
                           [](const std::string& nonce, const std::string&, const std::string&) {
                               return RpcCall{"/mining/solution", dump({{"n", nonce}})};
                           });
        work.is_solo = true;
        publish_job(std::move(work));
        message_ = job.header;
    }

    /// The submission ended the job. The codec polls at once, and restarts the job even if it comes
    /// again.
    void on_share_answered() override {
        message_.clear();
        next_poll_ = 0;
    }

    [[nodiscard]] std::optional<std::string> rejection_in(const JsonField& reply) const override {
        const std::string error = error_in(reply);
        return error.empty() ? std::nullopt : std::optional(error);
    }

    double next_poll_ = 0;
    Bytes message_;
};

} // namespace

std::unique_ptr<Codec> ergo_stratum(Login login) {
    return std::make_unique<ErgoStratum>(std::move(login));
}

std::unique_ptr<Codec> ergo_node(Login login) {
    return std::make_unique<ErgoNode>(std::move(login));
}

} // namespace sluice::mining
