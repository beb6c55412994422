#include "algorithm/create2/search.hpp"

#include "algorithm/create2/job.hpp"
#include "util/bytes.hpp"
#include "util/text.hpp"

namespace sluice {
namespace create2 {
namespace {

std::string definition_of(const Deployment& deployment, const AddressRule& rule,
                          Create2::Best best) {
    const auto bits_of = [](const Rule& part) {
        return to_hex(std::span(part.want).first(ADDRESS_BYTES)) +
               to_hex(std::span(part.mask).first(ADDRESS_BYTES));
    };
    return format("{} {} {} {} {} {} {} {} {} {} {} {}", to_hex(deployment.deployer),
                  to_hex(deployment.init_code_hash), deployment.has_proxy,
                  to_hex(deployment.salt_start),
                  deployment.guard ? to_hex(*deployment.guard) : "none", bits_of(rule.pattern),
                  bits_of(rule.letter_case), rule.zero_bytes, rule.zero_digits,
                  rule.either_leading_bytes, rule.either_zero_bytes, static_cast<int>(best));
}

} // namespace

SaltSearch prepare_search(const Create2& request) {
    const Deployment deployment = Deployment::of(request);
    const AddressRule rule = AddressRule::of(request);
    if (!request.starts_with && !request.ends_with && !request.matching && !request.hook_flags &&
        !request.leading_zero_bytes && !request.zero_bytes && !request.zero_digits &&
        !request.salt && request.best == Create2::Best::none) {
        throw InputError("starts-with",
                         "is required, unless you give another rule or ask for the best address");
    }
    return {make_job(deployment, rule, request.best), definition_of(deployment, rule, request.best),
            request.salt ? std::optional(load_be64(*request.salt, 24)) : std::nullopt};
}

} // namespace create2

Create2Summary summarise(const Create2& request) {
    const double chance = create2::prepare_search(request).job->hit_chance();
    return {reference::checksummed(create2::Deployment::of(request).deployer), chance};
}

} // namespace sluice
