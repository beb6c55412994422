#include "mining/protocol/codec.hpp"

#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

/// When more calls than this are unanswered, all of them but the shares are forgotten.
constexpr std::size_t max_pending_calls = 512;
/// A share counts as lost once the pool answers one that was sent more than this many calls later.
constexpr u64 max_reply_reordering = 32;

std::optional<u64> id_of(const JsonField& message) {
    try {
        return message.at("id").integer(~u64{0});
    } catch (const BadMessage&) {
        return std::nullopt;
    }
}

/// Reads client.reconnect. A malformed wait is ignored, since the pool is about to hang up anyway.
Redirect redirect_in(const JsonField& parameters) {
    const JsonField host = parameters.at(0, "host");
    const JsonField port = parameters.at(1, "port");
    const JsonField wait = parameters.at(2, "wait");
    Redirect redirect{{host.exists() ? host.text() : "",
                       static_cast<std::uint16_t>(port.exists() ? port.integer(65535) : 0)}};
    if (wait.exists() && wait.json().is_number()) {
        redirect.wait_seconds = std::max(0.0, wait.json().get<double>());
    } else if (wait.exists() && wait.json().is_string()) {
        redirect.wait_seconds = static_cast<double>(read_digits(wait.text(), 10).value_or(0));
    }
    return redirect;
}

} // namespace

void Codec::receive(std::string_view text) {
    if (text.find_first_not_of(" \t\r") == std::string_view::npos) {
        return;
    }
    std::string subject = "a message";
    try {
        const Json json = decode(parse_message(text));
        const JsonField message(&json, "message");
        if (message.at("method").exists()) {
            const std::string method = message.at("method").text();
            subject = quote(method);
            handle_request(message, method);
        } else if (!handle_pushed_work(message)) {
            match_reply(message);
        }
    } catch (const BadMessage& fault) {
        warn(format("skipped {}: {}", subject, fault.what()));
    }
}

void Codec::handle_request(const JsonField& message, const std::string& method) {
    const JsonField parameters = message.at("params");
    if (method == "client.get_version" || method == "mining.ping") {
        const Json id = message.at("id").exists() ? message.at("id").json() : Json();
        const std::string result = method == "mining.ping" ? "pong" : login_.agent;
        output_.outgoing.push_back({dump({{"id", id}, {"result", result}, {"error", nullptr}})});
    } else if (method == "client.show_message") {
        output_.messages.push_back(parameters.at(0, "text").text());
    } else if (method == "client.reconnect") {
        output_.redirect = redirect_in(parameters);
    } else if (method == "mining.notify" && !subscribed_) {
        early_job_ = parameters.exists() ? parameters.json() : Json();
    } else {
        handle_notification(method, parameters);
    }
}

void Codec::match_reply(const JsonField& message) {
    const auto id = id_of(message);
    auto pending = id ? pending_.find(*id) : pending_.end();
    // Pools answer in order, so an error with an id that we never sent is matched to the oldest
    // call, or after the login to the oldest share.
    const bool is_ours = id && *id >= 1 && *id <= last_id_;
    if (!is_ours && !error_in(message).empty()) {
        pending = logged_in_ ? std::ranges::find_if(
                                   pending_,
                                   [](const auto& call) { return call.second.share.has_value(); })
                             : pending_.begin();
        pending = pending == pending_.end() ? pending_.begin() : pending;
    }
    if (pending == pending_.end()) {
        if (!is_ours && !std::exchange(has_reported_unknown_id_, true)) {
            const JsonField given = message.at("id");
            warn(format("ignored a reply with the unknown id {}; further ones are not reported",
                        given.exists() ? dump(given.json()) : "null"));
        }
        return;
    }
    awaits_extranonce_reply_ = false;
    const u64 answered_id = pending->first;
    PendingCall answered = std::move(pending->second);
    // During the login, calls that the pool has passed over will never be answered, so they are
    // dropped too.
    pending_.erase(logged_in_ ? pending : pending_.begin(), std::next(pending));
    if (answered.share) {
        output_.share_results.push_back({std::move(*answered.share), rejection_in(message)});
        expire_shares_before(answered_id - std::min(answered_id, max_reply_reordering));
        last_id_at_share_result_ = last_id_;
        on_share_answered();
    } else {
        answered.handler(message);
    }
}

bool Codec::predates_share_result(const JsonField& reply) const {
    const u64 id = id_of(reply).value_or(0);
    return id != 0 && id <= last_id_at_share_result_;
}

void Codec::expire_shares_before(u64 id) {
    std::erase_if(pending_, [&](const auto& entry) {
        const std::optional<PoolShare>& share = entry.second.share;
        if (entry.first >= id || !share) {
            return false;
        }
        output_.lost.push_back(*share);
        return true;
    });
}

void Codec::submit(PoolShare share) {
    call(share.call.method, Json::parse(std::exchange(share.call.parameters, {})), {},
         MessageKind::share);
    last_share_id_ = last_id_;
    pending_[last_id_].share = std::move(share);
}

void Codec::report_rate(double hashes_per_second, const std::string& rig_id) {
    if (!has_rate_call() && !std::exchange(refuses_rate_, true)) {
        warn("it does not take reports of the hash rate");
    }
    if (refuses_rate_) {
        return;
    }
    const std::string rate = format("{:#x}", static_cast<u64>(hashes_per_second));
    call("eth_submitHashrate", {rate, "0x" + rig_id}, [this](const JsonField& reply) {
        if (const std::string error = error_in(reply); !error.empty()) {
            refuses_rate_ = true;
            warn("it does not take reports of the hash rate: " + error);
        }
    });
}

std::vector<PoolShare> Codec::unanswered() const {
    std::vector<PoolShare> shares;
    for (const auto& [id, pending] : pending_) {
        if (pending.share) {
            shares.push_back(*pending.share);
        }
    }
    return shares;
}

void Codec::call(const std::string& method, Json parameters, ReplyHandler handler,
                 MessageKind kind) {
    output_.outgoing.push_back(
        encode({{"id", ++last_id_}, {"method", method}, {"params", std::move(parameters)}}));
    output_.outgoing.back().kind = kind;
    if (pending_.size() > max_pending_calls) {
        std::erase_if(pending_, [](const auto& entry) { return !entry.second.share; });
    }
    if (handler) {
        pending_[last_id_] = {std::move(handler), std::nullopt};
    }
}

void Codec::subscribe(Json parameters, std::function<void(const JsonField& result)> handler) {
    call("mining.subscribe", std::move(parameters),
         [this, handler = std::move(handler)](const JsonField& reply) {
             const JsonField result = reply.at("result");
             if (!error_in(reply).empty() || !(result.is_list() || result.is_true())) {
                 throw NetworkError("the pool refused the subscription: " +
                                    Codec::rejection_in(reply).value_or(""));
             }
             handler(result);
         });
}

void Codec::authorize() {
    call("mining.authorize", {login_.user, login_.password}, [this](const JsonField& reply) {
        accept_login(reply);
        if (login_.extranonce_subscribe) {
            call("mining.extranonce.subscribe", Json::array(), [](const JsonField&) {});
            awaits_extranonce_reply_ = true;
        }
    });
    set_subscribed();
}

void Codec::set_subscribed() {
    subscribed_ = true;
    if (const Json early = std::exchange(early_job_, {}); !early.is_null()) {
        handle_notification("mining.notify", {&early, "params"});
    }
}

void Codec::accept_login(const JsonField& reply) {
    // p2pool accepts a login with a null result.
    const bool is_silent = !reply.at("result").exists() && error_in(reply).empty();
    if (const auto why = Codec::rejection_in(reply); why && !is_silent) {
        throw PoolRefusal(format("the pool refused the login: {}", *why));
    }
    logged_in_ = true;
}

void Codec::publish_job(PoolJob work) {
    if (const auto unit = work.unit(0)) {
        if (const auto why =
                login_.why_unusable ? login_.why_unusable(unit->block) : std::nullopt) {
            throw BadMessage(*why);
        }
        output_.target = unit->block.target;
    }
    work.is_clean = work.is_clean || (output_.work && output_.work->is_clean);
    output_.work = std::move(work);
}

void Codec::pause_work(const std::string& why) {
    output_.messages.push_back(why);
    publish_job({"none; " + why, "", true, false,
                 [](u64 /*serial*/) { return std::optional<WorkUnit>(); }});
}

std::optional<std::string> Codec::rejection_in(const JsonField& reply) const {
    const std::string error = error_in(reply);
    if (error.empty() && reply.at("result").is_true()) {
        return std::nullopt;
    }
    return error.empty() ? "no reason given" : error;
}

} // namespace sluice::mining
