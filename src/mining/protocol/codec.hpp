// A codec is one dialect of a pool protocol, written as a state machine. It does no I/O and reads
// no clock, so tests and the fuzzer can drive it directly.
#pragma once

#include "mining/coins.hpp"
#include "mining/protocol/fields.hpp"
#include "mining/work.hpp"

namespace sluice::mining {

/// Everything that a codec knows about the miner.
struct Login {
    std::string algorithm;
    std::string agent;
    std::string user;
    std::string password;
    bool version_rolling = false;
    bool extranonce_subscribe = false;
    unsigned vote = 0;
    /// The output script that gets the reward of a block that is mined on a node.
    Bytes payout_script;
    /// A random number, which makes rigs that get the same job search different nonces.
    u64 salt = 0;
    /// Returns the reason if the miner cannot work on a block. Any thread may call it.
    std::function<std::optional<std::string>(const BlockHeader&)> why_unusable = nullptr;
    /// An address that the node is given, or whose script it is asked for. `payout_script` may then
    /// be empty.
    std::string payout_address{};
    /// `user` in the two parts that eth-proxy sends.
    std::string account = user;
    std::string worker{};
};

/// The pool understood the miner, but refused its login or gave it no usable job. Trying another
/// dialect would not help.
class PoolRefusal : public NetworkError {
public:
    using NetworkError::NetworkError;
};

/// The kind decides the timeout and the retries of a message that is sent over HTTP.
/// A poll is left out while an earlier one is unanswered.
enum class MessageKind : u8 { plain, poll, share };

struct OutgoingMessage {
    std::string text;
    MessageKind kind = MessageKind::plain;
    /// For a REST interface: the resource, which is fetched if `text` is empty and otherwise posted
    /// to. Its response comes back as a reply with this id, whose result or error is the body's
    /// text.
    std::string rest_path{};
    u64 id = 0;
};

/// The pool's request to move, from client.reconnect.
struct Redirect {
    /// An empty host or a port of 0 means the current one.
    net::Endpoint to;
    double wait_seconds = 0;
};

/// What a codec has produced since its output was last taken.
struct CodecOutput {
    std::vector<OutgoingMessage> outgoing;
    /// The newest job, if any has come.
    std::optional<PoolJob> work;
    /// Whether a node has confirmed that the current job is still valid.
    bool work_confirmed = false;
    std::vector<ShareResult> share_results;
    /// Shares that the pool has passed over for so long that no answer is expected.
    std::vector<PoolShare> lost;
    /// Text for the user, which the pool has sent, or which says why there is no work.
    std::vector<std::string> messages;
    std::vector<std::string> warnings;
    std::optional<Redirect> redirect;
    /// The newest target, from a job or from a change of difficulty.
    std::optional<Digest> target;
};

/// The base of every dialect. It matches replies to JSON-RPC calls, even though pools do not always
/// return a call's id. Its calls throw NetworkError when the connection should end.
class Codec {
public:
    explicit Codec(Login login) : login_(std::move(login)), coin_(&coin_of(login_.algorithm)) {}
    virtual ~Codec() = default;

    /// Returns the dialect's name for the status. The name can change during the login.
    [[nodiscard]] virtual std::string dialect() const = 0;
    /// Begins the login. Call it once, before anything else.
    virtual void start() = 0;
    /// Lets a dialect poll for work. Call it often, with the seconds since start().
    virtual void tick(double /*now*/) {}

    /// Handles one message from the pool. A malformed message is skipped with a warning.
    void receive(std::string_view text);
    void submit(PoolShare share);
    /// Sends eth_submitHashrate, unless the pool has refused that before. `rig_id` has 64 hex
    /// digits.
    void report_rate(double hashes_per_second, const std::string& rig_id);

    CodecOutput take_output() { return std::exchange(output_, {}); }
    [[nodiscard]] bool is_logged_in() const { return logged_in_; }
    /// Returns the shares that have been sent and not answered, oldest first.
    [[nodiscard]] std::vector<PoolShare> unanswered() const;
    /// Whether the share that was sent last is still unanswered.
    [[nodiscard]] bool awaits_share_result() const { return pending_.contains(last_share_id_); }
    /// Whether the pool has answered nothing since mining.extranonce.subscribe was sent.
    [[nodiscard]] bool awaits_extranonce_reply() const { return awaits_extranonce_reply_; }

protected:
    using ReplyHandler = std::function<void(const JsonField& reply)>;

    /// Queues a call. If `handler` is empty, the reply is ignored.
    void call(const std::string& method, Json parameters, ReplyHandler handler,
              MessageKind kind = MessageKind::plain);
    /// Sends mining.subscribe, and gives the reply's result to `handler`. A refusal ends the
    /// connection with a NetworkError.
    void subscribe(Json parameters, std::function<void(const JsonField& result)> handler);
    /// Call one of these once mining.subscribe has been answered. Both read any job that came
    /// before the extranonce was known. authorize() also sends mining.authorize and, after the
    /// reply, mining.extranonce.subscribe.
    void set_subscribed();
    void authorize();
    /// Throws PoolRefusal unless the reply accepts the login.
    void accept_login(const JsonField& reply);
    /// Puts the job in the output. Throws BadMessage if the miner cannot work on it.
    void publish_job(PoolJob work);
    /// Ends the current job, although there is no other. `why` goes into the log.
    void pause_work(const std::string& why);
    /// Some pools enforce a new difficulty at once, even for the job that is being mined.
    void announce_target(const Digest& target) { output_.target = target; }
    void confirm_work() { output_.work_confirmed = true; }
    void warn(std::string text) { output_.warnings.push_back(std::move(text)); }

    /// Handles a call from the pool, other than the ones that all Stratum dialects share.
    virtual void handle_notification(const std::string& /*method*/,
                                     const JsonField& /*parameters*/) {}
    /// Sees each message that has no method before it is matched to a call. Returns true if the
    /// message was a job, which ends its handling.
    virtual bool handle_pushed_work(const JsonField& /*message*/) { return false; }
    /// Reads the reply to a share. Returns the reason for a rejection, or `nullopt` if the share
    /// was accepted.
    [[nodiscard]] virtual std::optional<std::string> rejection_in(const JsonField& reply) const;
    /// Whether the dialect may have eth_submitHashrate.
    [[nodiscard]] virtual bool has_rate_call() const { return true; }
    /// Called after each reply to a share, whether it was accepted or not.
    virtual void on_share_answered() {}
    /// Returns a call, which has an id, a method and params, as the dialect sends it.
    [[nodiscard]] virtual OutgoingMessage encode(const Json& request) const {
        return {dump(request)};
    }
    /// Returns a message from the pool as JSON-RPC would have it.
    [[nodiscard]] virtual Json decode(Json message) const { return message; }

    [[nodiscard]] const Coin& coin() const { return *coin_; }
    [[nodiscard]] const Login& login() const { return login_; }
    /// Whether any share, or any call that has a handler, is unanswered.
    [[nodiscard]] bool awaits_reply() const { return !pending_.empty(); }
    /// Whether the reply is to a call that was made before a share was last answered. A node may
    /// have made such a reply before it took our block, so a job in it may be outdated.
    [[nodiscard]] bool predates_share_result(const JsonField& reply) const;
    void set_logged_in() { logged_in_ = true; }

private:
    struct PendingCall {
        ReplyHandler handler;
        std::optional<PoolShare> share;
    };

    void handle_request(const JsonField& message, const std::string& method);
    void match_reply(const JsonField& message);
    void expire_shares_before(u64 id);

    Login login_;
    const Coin* coin_;
    CodecOutput output_;
    bool logged_in_ = false;
    bool subscribed_ = false;
    bool awaits_extranonce_reply_ = false;
    bool has_reported_unknown_id_ = false;
    bool refuses_rate_ = false;
    /// The parameters of a mining.notify that came before mining.subscribe was answered.
    Json early_job_;
    u64 last_id_ = 0;
    u64 last_share_id_ = 0;
    u64 last_id_at_share_result_ = 0;
    std::map<u64, PendingCall> pending_;
};

} // namespace sluice::mining
