#include "mining/session.hpp"

#include "util/text.hpp"

#include <random>

namespace sluice::mining {
namespace {

/// After this many failed logins in a row, a pool's dialect is detected afresh.
constexpr unsigned max_failed_logins = 5;
constexpr double rate_report_seconds = 60;

template <class T> void move_onto(std::vector<T>& to, std::vector<T>& from) {
    std::ranges::move(from, std::back_inserter(to));
}

} // namespace

std::shared_ptr<Session> Session::open(const Pool& pool, const Login& login, PoolMemory& memory,
                                       const MineOptions& options, const std::stop_token& stop,
                                       const std::function<void(const std::string&)>& warn) {
    if (memory.failed_logins >= max_failed_logins) {
        memory.dialect = nullptr;
        memory.failed_logins = 0;
    }
    std::vector<std::string> failures;
    for (const DialectAttempt& attempt : coin_of(login.algorithm).dialects.at(pool.scheme)) {
        if (memory.dialect != nullptr && memory.dialect != attempt.make) {
            continue;
        }
        Login own = login;
        own.user = pool.user;
        own.password = pool.password;
        own.account = pool.account;
        own.worker = pool.worker;
        own.version_rolling = login.version_rolling && attempt.with_extensions;
        own.extranonce_subscribe = login.extranonce_subscribe && attempt.with_extensions &&
                                   !memory.refuses_extranonce_subscription;
        std::random_device entropy;
        own.salt = std::uniform_int_distribution<u64>()(entropy);
        auto session = std::make_shared<Session>(
            pool, connect(pool, options.tls, Seconds(options.response_timeout), stop),
            attempt.make(own), options);
        const auto remember = [&] {
            memory.dialect = attempt.make;
            memory.failed_logins = 0;
        };
        try {
            session->log_in(warn);
            if (session->codec().is_logged_in()) { // A redirect may come in any dialect.
                remember();
            }
            return session;
        } catch (const PoolRefusal&) {
            remember();
            throw;
        } catch (const NetworkError& error) {
            ++memory.failed_logins;
            if (std::ranges::find(failures, error.what()) == failures.end()) {
                failures.emplace_back(error.what());
            }
        }
    }
    throw NetworkError(join(failures, "; on another attempt, "));
}

Session::Session(Pool pool, std::unique_ptr<Transport> transport, std::unique_ptr<Codec> codec,
                 const MineOptions& options)
    : pool_(std::move(pool)), transport_(std::move(transport)), codec_(std::move(codec)),
      response_timeout_(options.response_timeout), work_timeout_(options.work_timeout),
      watch_(options.response_timeout) {}

void Session::log_in(const std::function<void(const std::string&)>& warn) {
    codec_->start();
    while (!collected_.redirect && !(codec_->is_logged_in() && collected_.work)) {
        if (!codec_->is_logged_in() && seconds_since(started_) > response_timeout_) {
            throw NetworkError(format("the server did not answer the login within {}",
                                      duration_text(response_timeout_)));
        }
        if (seconds_since(started_) > work_timeout_) {
            throw PoolRefusal(
                format("the server sent no work within {}", duration_text(work_timeout_)));
        }
        exchange(Seconds(0.1));
        std::ranges::for_each(std::exchange(collected_.warnings, {}), warn);
        collected_.messages.resize(std::min<std::size_t>(collected_.messages.size(), 16));
    }
}

CodecOutput Session::step(std::vector<PoolShare> shares, Seconds wait) {
    for (PoolShare& share : shares) {
        share.sent = Clock::now();
        watch_.on_sent(seconds_open());
        codec_->submit(std::move(share));
    }
    if (const auto why = watch_.why_to_leave(seconds_open())) {
        throw NetworkError(*why);
    }
    if (seconds_since(last_work_) > work_timeout_) {
        throw NetworkError(
            format("the server sent no new work for {}", duration_text(work_timeout_)));
    }
    // A job or a redirect that came with the login is returned without reading further, so that a
    // failed read cannot lose it.
    collected_.work || collected_.redirect ? flush() : exchange(wait);
    return std::exchange(collected_, {});
}

void Session::report_rate(double hashes_per_second, const std::string& rig_id) {
    if (hashes_per_second > 0 && seconds_open() >= next_rate_report_) {
        next_rate_report_ = seconds_open() + rate_report_seconds;
        codec_->report_rate(hashes_per_second, rig_id);
    }
}

void Session::exchange(Seconds wait) {
    codec_->tick(seconds_since(started_));
    flush();
    for (const std::string& message : transport_->receive(wait)) {
        codec_->receive(message);
    }
    flush();
}

void Session::flush() {
    CodecOutput output = codec_->take_output();
    last_work_ = output.work || output.work_confirmed ? Clock::now() : last_work_;
    for (ShareResult& result : output.share_results) {
        result.latency = seconds_since(result.share.sent);
        watch_.on_result(seconds_open(), !result.rejection, codec_->awaits_share_result());
    }
    if (output.work) {
        output.work->is_clean =
            output.work->is_clean || (collected_.work && collected_.work->is_clean);
        collected_.work = std::move(output.work);
        watch_.on_job();
    }
    collected_.target = output.target ? output.target : collected_.target;
    collected_.redirect = output.redirect ? output.redirect : collected_.redirect;
    move_onto(collected_.share_results, output.share_results);
    move_onto(collected_.lost, output.lost);
    move_onto(collected_.messages, output.messages);
    move_onto(collected_.warnings, output.warnings);
    for (const OutgoingMessage& message : output.outgoing) {
        transport_->send(message);
    }
}

} // namespace sluice::mining
