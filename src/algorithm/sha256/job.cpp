#include "algorithm/sha256/job.hpp"

#include "algorithm/sha256/cpu_kernels.hpp"
#include "algorithm/sha256/demand.hpp"
#include "core/bytes.hpp"
#include "core/text.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/sha256.hpp"

namespace sluice::sha256 {
namespace {

constexpr std::string_view gpu_entry = "algorithm/sha256/gpu.h";

/// Below this, a run of nonces is over before a kernel made for it would have compiled.
constexpr Count worth_specialising = Count{1} << 27U;

Kernel gpu_kernel(const Layout& layout, const std::string& variant) {
    const Sha256Constants& constants = layout.constants;
    const bool specialised = layout.range.count >= worth_specialising;
    const u32 first = constants.inner_word % 16;
    Kernel kernel;
    kernel.source = specialise(
        gpu_entry,
        {{"FIRST_VARYING", specialised ? first : 0},
         {"LAST_VARYING", specialised ? first + layout.inner_words - 1 : 15},
         {"CONTINUES", constants.nonce_blocks == 2 && constants.inner_word < 16 ? 1U : 0U},
         {"HAS_TAIL", constants.tail_blocks != 0 ? 1U : 0U},
         {"TWICE", constants.twice},
         {"REVERSED", constants.reversed},
         {"MULTIPLY", variant == "imad" ? 1U : 0U}});
    return kernel;
}

CpuKernel cpu_kernel(bool for_header, const std::string& variant) {
#ifdef __x86_64__
    if (variant.starts_with("sha-ni-x")) {
        return sha_ni_kernel(for_header, static_cast<unsigned>(variant.back() - '0'));
    }
#endif
    return for_vector_variant(variant,
                              [&]<InstructionSet Set>() { return vector_kernel<Set>(for_header); });
}

/// What all rules for one message share.
struct Prepared {
    explicit Prepared(Message from)
        : message(std::make_shared<const Message>(std::move(from))), layouts(message) {
        after_prefix.update(message->prefix);
    }

    std::shared_ptr<const Message> message;
    Layouts layouts;
    reference::Sha256 after_prefix;
};

class Sha256Job final : public DigestJob {
public:
    Sha256Job(std::shared_ptr<const Prepared> prepared, const Rule& rule)
        : DigestJob(rule), prepared_(std::move(prepared)) {}

    [[nodiscard]] Range domain() const override { return message().nonce.domain(); }

    [[nodiscard]] double cost() const override {
        return (message().twice ? 2 : 1) + (static_cast<double>(message().suffix.size()) / 64);
    }

    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& device) const override {
        TuningSpace space;
        space.name = message().twice ? "sha256d" : "sha256";
        space.source = source_fingerprint(gpu_entry);
        if (device.backend == Backend::cpu) {
            space.variants = vector_variants(device);
            if (has_feature(device, "sha-ni")) {
                // The SHA extensions beat eight lanes, and lose to sixteen.
                const auto place = space.variants.begin() + (has_feature(device, "avx512") ? 1 : 0);
                space.variants.insert(place, {"sha-ni-x3", "sha-ni-x2", "sha-ni-x4"});
            }
        } else if (nvidia_architecture(device) != 0) {
            space.variants = {"plain"};
            space.variants.insert(space.variants.begin() + (has_multiply_pipe(device) ? 0 : 1),
                                  "imad");
            space.register_caps = {0, 128, 80};
        } else {
            space.variants = {"plain"};
        }
        return space;
    }

    [[nodiscard]] Demand demand(const DeviceInfo& /*device*/, const Tuning& tuning) const override {
        const u64 typical = std::min(domain().last(), u64{1} << 40U);
        return tuning.variant.starts_with("sha-ni")
                   ? Demand{}
                   : demand_of(prepared_->layouts.at(typical, rule()));
    }

    [[nodiscard]] Plan plan(u64 index, const DeviceInfo& device,
                            const Tuning& tuning) const override {
        const Layout layout = prepared_->layouts.at(index, rule());
        Plan plan{layout.range, {}, {layout.tail}, memory_of(layout.constants)};
        if (device.backend == Backend::cpu) {
            plan.kernel.cpu = cpu_kernel(message().is_header, tuning.variant);
        } else {
            plan.kernel = gpu_kernel(layout, tuning.variant);
        }
        plan.kernel.span = layout.constants.span;
        return plan;
    }

    [[nodiscard]] Hit evaluate(u64 index) const override {
        const Bytes nonce = message().nonce.write(index);
        reference::Sha256 hash = prepared_->after_prefix;
        Digest digest = hash.update(nonce).update(message().suffix).digest();
        if (message().twice) {
            digest = reference::sha256(digest);
        }
        Hit hit{index, {digest.begin(), digest.end()}, {{"nonce", message().nonce.show(index)}}};
        if (message().is_header) {
            std::ranges::reverse(hit.hash);
            hit.details["header"] = to_hex(message().prefix) + to_hex(nonce);
        }
        return hit;
    }

    [[nodiscard]] DigestJobPtr with_rule(const Rule& rule) const override {
        return std::make_shared<Sha256Job>(prepared_, rule);
    }

private:
    [[nodiscard]] const Message& message() const { return *prepared_->message; }

    std::shared_ptr<const Prepared> prepared_;
};

} // namespace

DigestJobPtr make_job(Message message, const Rule& rule) {
    return std::make_shared<Sha256Job>(std::make_shared<const Prepared>(std::move(message)), rule);
}

} // namespace sluice::sha256
