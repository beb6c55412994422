#include "cli/foreign_flags.hpp"

#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace sluice::cli {
namespace {

/// Flags that have no effect here, and why. In `names`, those that take a value end in "=".
struct IgnoredFlags {
    std::string_view names;
    const char* reason;
};

constexpr std::array ignored_flags{
    IgnoredFlags{"--cclock= --mclock= --lock-cclock= --lock-cv= --cv= --pl= --mt= --fan= "
                 "--pstate= --plimit= --tlimit= --gpu-clock= --mem-clock= --keep-clocks --led= "
                 "--lhr-tune= --lhr-autotune-mode= --lhr-low-power=",
                 "sluice changes no clock, fan or power setting"},
    IgnoredFlags{"--cuda-grid-size= --cuda-block-size= --cuda-streams= --cuda-schedule= "
                 "--cuda-parallel-hash= --cu-grid-size= --cu-block-size= --cu-streams= "
                 "--cu-schedule= --cu-parallel-hash= --cl-global-work= --cl-local-work= --cl-nobin "
                 "--launch-config= --kernel= --low-load= -L= --dag-load-mode= --dag-build-mode= "
                 "--gpu-init-mode= --extra-dag-epoch= --cpu-priority= --cpu-affinity=",
                 "sluice chooses how to launch its kernels; see the launch settings in --help"},
    IgnoredFlags{"--farm-recheck= -s= --scantime= --no-longpoll --no-gbt --no-stratum",
                 "sluice chooses how to poll a node"},
    IgnoredFlags{"--farm-retries= --retry-pause= --retry-delay= --reconnect-on-fail-shares= "
                 "--exit-on-connection-lost --keep-gpu-busy -k --keepalive --submit-stale "
                 "--send-stales --nicehash",
                 "sluice has its own rules for pools; see --retries and --failback"},
    IgnoredFlags{"--tstart= --temperature-start= --resume-temp=",
                 "a card resumes 10 degrees below --max-temp"},
    IgnoredFlags{"--api-password= --api-key= --api-read-only --api-remote --api-allow= "
                 "--api-https -J --json-response --http-access-token= --http-no-restricted",
                 "the status servers are read-only, and ask for no password"},
    IgnoredFlags{"-b= --api-bind-telnet= --http-host= --http-enabled",
                 "sluice's status servers take an address from --api or --getstat"},
    IgnoredFlags{"--no-strict-ssl", "certificates are always checked; see --tls-fingerprint"},
    IgnoredFlags{"--noeval --validate-shares", "sluice always verifies a share before sending it"},
    IgnoredFlags{"--HWMON= --no-nvml", "sluice always reads the sensors"},
    IgnoredFlags{"--no-hashrate-report", "the rate is reported only with --report-hashrate"},
    IgnoredFlags{"--donate-level=", "sluice has no fee"},
    IgnoredFlags{"--coin=", "only --algorithm decides what is mined"},
    IgnoredFlags{"-f= --diff-factor= -m= --diff-multiplier=",
                 "the pool's difficulty is used as sent"},
    IgnoredFlags{"--pci-indexing --ab-indexing --opencl-platform=",
                 "sluice devices lists the numbers of the cards"},
    IgnoredFlags{"--no-cpu --cuda-loader= --opencl-loader=",
                 "sluice mines on every GPU, or on the CPU if there is none; see --device"},
    IgnoredFlags{"--watchdog-exit-mode= --autoupdate --script-start= --script-exit= "
                 "--script-crash= --script-low-hash= --script-epoch-change= --background",
                 "sluice leaves that to your service manager"},
    IgnoredFlags{"-q --quiet --no-color --nocolor --color --hide-date --syslog -S --stdout -v= "
                 "--verbosity= -D --debug --protocol-dump -N= --statsavg= --hashrate-avr= "
                 "--sharerate-avr= --temperature-color= --show-diff --hide-diff "
                 "--gpu-report-interval-s=",
                 "the log has one form; see --json and --log-file"},
};

/// Flags that are another name for one of ours. With `zero_disables`, a value of 0 leaves it out.
struct RenamedFlags {
    std::string_view names;
    const char* own;
    bool zero_disables = false;
};

constexpr std::array renamed_flags{
    RenamedFlags{"--algo= -a= --algorithm=", "algorithm"},
    RenamedFlags{"--devices=", "device"},
    RenamedFlags{"-t=", "threads"},
    RenamedFlags{"-x=", "proxy"},
    RenamedFlags{"--rig-id=", "worker"},
    RenamedFlags{"--cert=", "tls-ca"},
    RenamedFlags{"--coinbase-addr=", "payout"},
    RenamedFlags{"-l= --log-path=", "log-file"},
    RenamedFlags{"-T= --timeout=", "work-timeout"},
    RenamedFlags{"--back-to-main-pool-sec= --failover-timeout=", "failback"},
    RenamedFlags{"--tstop= --temperature-limit=", "max-temp", true},
    RenamedFlags{"--time-limit=", "time-limit", true},
    RenamedFlags{"--api-bind-http= --http-port=", "api", true},
    RenamedFlags{"--api-bind= --api-port=", "getstat", true},
    RenamedFlags{"--display-interval= --gpu-report-interval= --print-time=", "status-interval",
                 true},
    RenamedFlags{"--exit --exit-on-cuda-error --no-watchdog", "no-restart"},
    RenamedFlags{"--report-hr", "report-hashrate"},
};

bool is_among(const std::string& name, std::string_view names) {
    return std::ranges::count(split(names, ' '), name) > 0;
}

bool is_whole_number(std::string_view word) { return read_digits(word, 10).has_value(); }

/// Returns the value as our flag takes it.
std::string own_value(const std::string& flag, std::string_view own, std::string value) {
    if (flag == "--failover-timeout") {
        return value + "m";
    }
    if (own == "getstat") {
        // A negative port asks ethminer for a read-only API, which ours always is.
        std::erase(value, '-');
    }
    return value;
}

class Translator {
public:
    Translator(const std::vector<std::string>& arguments, const Table& own_flags)
        : own_flags_(rows_of(own_flags)), rest_(arguments.begin(), arguments.end()),
          has_pool_(std::ranges::any_of(arguments, [](const std::string& word) {
              return is_among(word.substr(0, word.find('=')), "-o --url -c --config");
          })) {}

    Translation run() && {
        while (!rest_.empty()) {
            const std::string word = take();
            const std::size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
            flag_ = word.substr(0, equals);
            attached_ =
                equals == std::string::npos ? std::nullopt : std::optional(word.substr(equals + 1));
            if (flag_ == "--list-devices") {
                return {{"devices"}, {}};
            }
            if (!translate_clash() && !translate_devices() && !rename() && !ignore()) {
                keep(word);
            }
        }
        if (!devices_.empty()) {
            // ethminer needs -U or -G beside a list of devices, and here the list says it all.
            for (const std::size_t at : back_end_flags_) {
                made_.arguments.erase(made_.arguments.begin() + static_cast<std::ptrdiff_t>(at));
            }
            add("device", join(devices_, ","));
        }
        return std::move(made_);
    }

private:
    std::string take() {
        std::string word = std::move(rest_.front());
        rest_.pop_front();
        return word;
    }

    /// Returns the word that would be the current flag's value.
    [[nodiscard]] std::string peek() const {
        return attached_.value_or(rest_.empty() ? "" : rest_.front());
    }

    std::string take_value() {
        std::string value = peek();
        if (!std::exchange(attached_, std::nullopt) && !rest_.empty()) {
            rest_.pop_front();
        }
        return value;
    }

    void add(std::string_view own, const std::string& value) {
        made_.arguments.push_back(format("--{}={}", own, value));
    }

    void warn(const char* reason) {
        made_.warnings.push_back(format("{} does nothing here: {}", flag_, reason));
    }

    /// Handles the flags that mean one thing in one miner and another in the next. What follows
    /// them tells which is meant.
    bool translate_clash() {
        const std::string next = peek();
        const bool has_value = !next.empty() && !next.starts_with('-');
        if (is_among(flag_, "--failover-timeout --back-to-main-pool-sec") && next == "0") {
            take_value();
            warn("with 0 it would keep the miner on a backup; give a long --failback for that");
        } else if (flag_ == "-R" && is_whole_number(next)) {
            take_value();
            warn("the pause between retries doubles from 1 to 30 s");
        } else if (flag_ == "-P" && !has_value) {
            warn("without a URL it asks for a dump of the protocol, which sluice does not make");
        } else if (flag_ == "-l" && (next == "auto" ||
                                     (!next.empty() && next.find_first_not_of("0123456789x,KTFL") ==
                                                           std::string::npos))) {
            take_value();
            warn("with such a value it is ccminer's launch configuration");
        } else if (is_among(flag_, "-r --retries") && next == "-1") {
            take_value();
        } else if (flag_ == "-B" && has_pool_) {
            warn("with a pool it asks ccminer to run in the background; use a service manager");
        } else if (is_among(flag_, "-B --benchmark -Z --simulation")) {
            add("benchmark", has_value ? take_value() : "0");
        } else {
            return false;
        }
        return true;
    }

    /// ethminer lists its devices with spaces between them.
    bool translate_devices() {
        const bool is_cuda = is_among(flag_, "--cuda-devices --cu-devices");
        if (!is_cuda && !is_among(flag_, "--opencl-devices --opencl-device --cl-devices")) {
            return false;
        }
        do {
            const std::string numbers = take_value();
            for (const std::string_view number : split(numbers, ',')) {
                devices_.push_back(format("{}:{}", is_cuda ? "cuda" : "opencl", number));
            }
        } while (is_whole_number(peek()));
        return true;
    }

    /// Returns the row of `table` that names the current flag, or null.
    template <class Rows> [[nodiscard]] const auto* row_in(const Rows& table) const {
        const auto row = std::ranges::find_if(table, [&](const auto& flags) {
            return is_among(flag_, flags.names) || is_among(flag_ + "=", flags.names);
        });
        return row == table.end() ? nullptr : &*row;
    }

    bool rename() {
        const RenamedFlags* flags = row_in(renamed_flags);
        if (flags == nullptr) {
            return false;
        }
        if (is_among(flag_, flags->names)) {
            made_.arguments.push_back(format("--{}", flags->own));
        } else if (const std::string value = take_value(); value != "0" || !flags->zero_disables) {
            add(flags->own, own_value(flag_, flags->own, value));
        }
        return true;
    }

    bool ignore() {
        const IgnoredFlags* flags = row_in(ignored_flags);
        if (flags == nullptr) {
            return false;
        }
        if (!is_among(flag_, flags->names)) {
            take_value();
        }
        warn(flags->reason);
        return true;
    }

    /// The value of one of our own flags is never translated, since a password may look like a
    /// flag.
    void keep(const std::string& word) {
        if (is_among(word, "-U --cuda -G --opencl")) {
            back_end_flags_.push_front(made_.arguments.size());
        }
        made_.arguments.push_back(word);
        const bool takes_value = std::ranges::any_of(own_flags_, [&](const Option* own) {
            return !own->placeholder.empty() &&
                   (word == "--" + own->name || word == std::string{'-', own->letter});
        });
        if (takes_value && !rest_.empty()) {
            made_.arguments.push_back(take());
        }
    }

    std::vector<const Option*> own_flags_;
    std::deque<std::string> rest_;
    bool has_pool_;
    std::string flag_;
    std::optional<std::string> attached_; // The value in --flag=value.
    std::vector<std::string> devices_;
    std::deque<std::size_t> back_end_flags_; // Their positions in the result, with the last first.
    Translation made_;
};

} // namespace

Translation translate_foreign_flags(const std::vector<std::string>& arguments,
                                    const Table& own_flags) {
    return Translator(arguments, own_flags).run();
}

} // namespace sluice::cli
