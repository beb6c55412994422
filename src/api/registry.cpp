#include "api/registry.hpp"

#include "algorithm/aes/algorithm.hpp"
#include "algorithm/ethash/algorithm.hpp"
#include "algorithm/heavy/algorithm.hpp"
#include "algorithm/kawpow/algorithm.hpp"
#include "algorithm/keccak/algorithm.hpp"
#include "algorithm/rc4/algorithm.hpp"
#include "algorithm/sha1/algorithm.hpp"
#include "algorithm/sha256/algorithm.hpp"
#include "core/text.hpp"

#include <algorithm>

namespace sluice {

const std::vector<Algorithm>& algorithms() {
    static const std::vector<Algorithm> all{
        sha256::single_hash(), sha256::double_hash(), sha1::sha1(),      keccak::keccak256(),
        heavy::heavycoin(),    ethash::ethash(),      ethash::etchash(), kawpow::kawpow(),
        rc4::key_search(),     aes::key_search(),
    };
    return all;
}

const Algorithm& find_algorithm(const std::string& option, const std::string& name,
                                const std::vector<std::string>& choices) {
    if (std::ranges::find(choices, name) == choices.end()) {
        throw InputError(option, format("{} is not one of {}", quote(name), join(choices)));
    }
    return *std::ranges::find(algorithms(), name, &Algorithm::name);
}

} // namespace sluice
