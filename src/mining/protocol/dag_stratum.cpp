// The three Stratum dialects for algorithms with a DAG.
#include "mining/protocol/dialects.hpp"
#include "mining/protocol/header_job.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

constexpr const char* ethereum_stratum_name = "EthereumStratum/1.0.0";

enum class Dialect : u8 { ethereum, plain, kawpow };

class DagStratum final : public Codec {
public:
    DagStratum(Login login, Dialect dialect) : Codec(std::move(login)), dialect_(dialect) {}

    [[nodiscard]] std::string dialect() const override {
        constexpr std::array names{ethereum_stratum_name, "plain stratum", "KawPow Stratum"};
        return names.at(static_cast<std::size_t>(dialect_));
    }

    void start() override {
        Json parameters = Json::array();
        if (dialect_ != Dialect::plain) {
            parameters.push_back(login().agent);
        }
        if (dialect_ == Dialect::ethereum) {
            parameters.push_back(ethereum_stratum_name);
        }
        subscribe(parameters, [this](const JsonField& result) { on_subscribed(result); });
    }

private:
    void on_subscribed(const JsonField& result) {
        if (dialect_ == Dialect::ethereum &&
            dump(result.json()).find(ethereum_stratum_name) == std::string::npos) {
            dialect_ = Dialect::plain;
        }
        prefix_ = dialect_ == Dialect::plain ? "" : nonce_prefix(result.at(1, "extranonce"));
        authorize();
    }

    void handle_notification(const std::string& method, const JsonField& parameters) override {
        if (method == "mining.notify") {
            read_job(parameters);
        } else if (method == "mining.set_difficulty" && dialect_ == Dialect::ethereum) {
            target_ = parameters.at(0, "difficulty").difficulty();
            announce_target(target_);
        } else if (method == "mining.set_target" && dialect_ == Dialect::kawpow) {
            announce_target(parameters.at(0, "target").target());
        } else if (method == "mining.set_extranonce") {
            prefix_ = nonce_prefix(parameters.at(0, "extranonce"));
        }
    }

    void read_job(const JsonField& notify) {
        // EthereumStratum's jobs have no target and put the seed first, and its shares carry only
        // the part of the nonce after the extranonce.
        const bool is_ethereum_stratum = dialect_ == Dialect::ethereum;
        const HeaderJob job{notify.at(0, "job_id").text(),
                            notify.at(is_ethereum_stratum ? 2 : 1, "header_hash").bytes(32),
                            is_ethereum_stratum ? target_ : notify.at(3, "target").target(),
                            chain_of(coin(), notify.at(is_ethereum_stratum ? 1 : 2, "seed_hash"),
                                     notify.at(5, "height")),
                            prefix_};
        const auto submission = [is_ethereum_stratum, user = login().user, id = job.name,
                                 prefix_digits = prefix_.size()](const std::string& nonce,
                                                                 const std::string& header,
                                                                 const std::string& mix) {
            return RpcCall{"mining.submit",
                           dump(is_ethereum_stratum
                                    ? Json{user, id, nonce.substr(prefix_digits)}
                                    : Json{user, id, "0x" + nonce, "0x" + header, "0x" + mix})};
        };
        publish_job(job_for_header(login(), job,
                                   notify.at(is_ethereum_stratum ? 3 : 4, "clean_jobs").is_true(),
                                   submission));
    }

    Dialect dialect_;
    std::string prefix_;
    Digest target_ = target_of_difficulty(1);
};

} // namespace

std::unique_ptr<Codec> ethereum_stratum(Login login) {
    return std::make_unique<DagStratum>(std::move(login), Dialect::ethereum);
}

std::unique_ptr<Codec> plain_stratum(Login login) {
    return std::make_unique<DagStratum>(std::move(login), Dialect::plain);
}

std::unique_ptr<Codec> kawpow_stratum(Login login) {
    return std::make_unique<DagStratum>(std::move(login), Dialect::kawpow);
}

} // namespace sluice::mining
