// Compares the whole set of a search for a salt with what the reference gives, on every back end.
// tests/program/test_create2.py checks the reference against other code and real deployments.
#include "algorithm/create2/address_rule.hpp"
#include "support/on_device.hpp"
#include "util/parse.hpp"

#include <cmath>

namespace sluice::test {
namespace {

constexpr const char* some_caller = "0xffeeddccbbaa99887766554433221100ffeeddcc";

Create2 plain_deployment() { return {.init_code_hash = to_digest(Random(1).bytes(32))}; }

/// Returns the digits of the address, with their checksum.
std::string address_of(const Create2& request, u64 index) {
    return reference::checksummed(create2::Deployment::of(request).address_at(index)).substr(2);
}

unsigned count_zero_bytes(const std::string& address) {
    return static_cast<unsigned>(std::ranges::count(parse_hex("address", address), 0));
}

class Salts : public OnDevice {
protected:
    template <class Passes>
    void expect_whole_set(const Create2& request, Range range, const Passes& passes) {
        const auto expected = passing(range, [&](u64 i) { return passes(address_of(request, i)); });
        ASSERT_THAT(expected, Not(IsEmpty()));
        SearchOptions options = all_in(range);
        for (const std::string& variant : variants("create2")) {
            options.launch.variant = variant;
            EXPECT_EQ(indices_of(hits_of(engine().create2(request, options))), expected)
                << variant << " in " << range;
        }
    }

    template <class Rank> void expect_best(const Create2& request, const Rank& rank_of) {
        const Range range{carry - 9000, 20'001};
        const u64 best = std::ranges::min(passing(range, [](u64) { return true; }), {},
                                          [&](u64 i) { return rank_of(address_of(request, i)); });
        SearchOptions options = all_in(range);
        options.all = false;
        std::vector<Hit> records;
        options.on_record = [&](const Hit& hit) { records.push_back(hit); };
        EXPECT_THAT(indices_of(hits_of(engine().create2(request, options))), ElementsAre(best));
        ASSERT_THAT(records, Not(IsEmpty()));
        EXPECT_EQ(records.back().index, best);
    }
};

TEST_P(Salts, EveryWayToDeployGivesWholeSets) {
    for (unsigned way = 0; way < 10; ++way) {
        Create2 request = plain_deployment();
        request.deployer = some_caller;
        request.create3 = way % 2 == 1;
        request.createx = way >= 2;
        request.caller = way >= 6 ? std::optional(some_caller) : std::nullopt;
        request.chain_id = way / 2 == 2 || way / 2 == 4 ? std::optional(~u64{0}) : std::nullopt;
        request.salt_prefix = Bytes(request.createx ? 3 : 4, 0xfe);
        request.ends_with = "a";
        for (const Range range : {Range{carry - 333, 701}, Range{~u64{0} - 300, 301}}) {
            expect_whole_set(request, range, [](const std::string& address) {
                return lower_case(address).ends_with('a');
            });
        }
    }
}

TEST_P(Salts, ALoneHitIsFoundInEveryPositionOfAWarp) {
    for (u64 thread = 0; thread < 33; ++thread) {
        Create2 request = plain_deployment();
        const u64 index = (thread * 256) + (thread * 7);
        request.matching = address_of(request, index);
        EXPECT_THAT(indices_of(hits_of(engine().create2(request, all_in({0, 9000})))),
                    ElementsAre(index));
    }
}

TEST_P(Salts, EveryDigitOfAPatternCounts) {
    for (std::size_t digit = 0; digit < 40; ++digit) {
        Create2 request = plain_deployment();
        request.starts_with = std::string(digit, '?') + "B";
        request.case_sensitive = true;
        expect_whole_set(request, {5, 400},
                         [&](const std::string& address) { return address[digit] == 'B'; });
    }
}

TEST_P(Salts, ZerosAreCountedAnywhere) {
    const Range range{1, 20'000};
    Create2 request = plain_deployment();
    request.zero_digits = 8;
    expect_whole_set(request, range, [](const std::string& address) {
        return std::ranges::count(address, '0') >= 8;
    });
    request.zero_digits = std::nullopt;
    request.zero_bytes = 1;
    expect_whole_set(request, {1, 3000},
                     [](const std::string& address) { return count_zero_bytes(address) >= 1; });
    request.zero_bytes = 2;
    request.leading_zero_bytes = 1;
    expect_whole_set(request, range, [](const std::string& address) {
        return address.starts_with("00") && count_zero_bytes(address) >= 2;
    });
    request.either = true;
    expect_whole_set(request, range, [](const std::string& address) {
        return address.starts_with("00") || count_zero_bytes(address) >= 2;
    });
}

TEST_P(Salts, TheBestMeetsTheOtherRulesAndTiesGoToTheLowestIndex) {
    Create2 request = plain_deployment();
    request.starts_with = "?c";
    const auto fails = [](const std::string& address) { return lower_case(address)[1] != 'c'; };
    request.best = Create2::Best::lowest;
    expect_best(request, [&](const std::string& address) {
        return std::pair(fails(address), lower_case(address));
    });
    request.best = Create2::Best::most_zero_bytes;
    expect_best(request, [&](const std::string& address) {
        return std::pair(fails(address), ~count_zero_bytes(address));
    });
    request.best = Create2::Best::most_zero_digits;
    expect_best(request, [&](const std::string& address) {
        return std::pair(fails(address), -std::ranges::count(address, '0'));
    });
}

SLUICE_ON_EVERY_BACKEND(Salts);

TEST(AddressRules, TheChanceIsThatOfIndependentDigits) {
    const auto chance_with = [](void (*set)(Create2&)) {
        Create2 request = plain_deployment();
        set(request);
        return summarise(request).chance;
    };
    EXPECT_DOUBLE_EQ(chance_with([](Create2& r) { r.starts_with = "c0f?ee"; }), 0x1p-20);
    EXPECT_DOUBLE_EQ(chance_with([](Create2& r) {
                         r.starts_with = "c0F";
                         r.case_sensitive = true;
                     }),
                     0x1p-14);
    EXPECT_DOUBLE_EQ(chance_with([](Create2& r) {
                         r.hook_flags = 0x2400;
                         r.ends_with = "00";
                     }),
                     0x1p-14);
    EXPECT_NEAR(chance_with([](Create2& r) { r.zero_bytes = 1; }), 1 - std::pow(255.0 / 256, 20),
                1e-12);
    EXPECT_DOUBLE_EQ(chance_with([](Create2& r) {
                         r.zero_bytes = 19;
                         r.ends_with = "1";
                     }),
                     0x1p-156);
    EXPECT_DOUBLE_EQ(chance_with([](Create2& r) {
                         r.zero_bytes = 20;
                         r.leading_zero_bytes = 1;
                         r.either = true;
                     }),
                     0x1p-8);
}

} // namespace
} // namespace sluice::test
