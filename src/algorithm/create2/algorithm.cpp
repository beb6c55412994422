#include "algorithm/create2/algorithm.hpp"

#include "algorithm/create2/job.hpp"
#include "algorithm/create2/search.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"

namespace sluice::create2 {
namespace {

template <bool HasProxy>
JobPtr sample(const Workload& /*workload*/, u32 serial, unsigned hit_bits) {
    Deployment deployment{.has_proxy = HasProxy};
    std::ranges::copy(memory_of(serial), deployment.salt_start.begin());
    const Rule zeros = Rule::zero_bits(hit_bits, ADDRESS_BYTES);
    return make_job(deployment, {.pattern = {.mask = zeros.forced_bits()}});
}

KnownAnswer known_answer(Create2 request, std::string_view salt, const char* address) {
    request.salt = parse_digest("salt", salt);
    request.matching = address;
    request.case_sensitive = true;
    const SaltSearch search = prepare_search(request);
    return {search.job, search.only_index.value_or(0), address};
}

/// This is the fifth example of EIP-1014.
std::vector<KnownAnswer> create2_answers() {
    return {known_answer({.deployer = "0x00000000000000000000000000000000deadbeef",
                          .init_code = Bytes{0xde, 0xad, 0xbe, 0xef}},
                         "00000000000000000000000000000000000000000000000000000000cafebabe",
                         "0x60f3f640a8508fC6a86d45DF051962668E1e8AC7")};
}

/// This is the Airlock of the Doppler protocol, which CreateX deployed.
std::vector<KnownAnswer> create3_answers() {
    return {known_answer(
        {.create3 = true, .createx = true, .caller = "0xace07c3c1d3b556d42633211f0da71dc6f6d1c42"},
        "ace07c3c1d3b556d42633211f0da71dc6f6d1c4200000000000000000b16b055",
        "0xDe3599a2eC440B296373a983C85C365DA55d9dFA")};
}

} // namespace

std::vector<Algorithm> algorithms() {
    return {{.name = "create2", .sample = sample<false>, .known_answers = create2_answers},
            {.name = "create3", .sample = sample<true>, .known_answers = create3_answers}};
}

} // namespace sluice::create2
