#include "api/registry.hpp"

#include "algorithm/aes/algorithm.hpp"
#include "algorithm/ethash/algorithm.hpp"
#include "algorithm/heavy/algorithm.hpp"
#include "algorithm/kawpow/algorithm.hpp"
#include "algorithm/keccak/algorithm.hpp"
#include "algorithm/rc4/algorithm.hpp"
#include "algorithm/sha1/algorithm.hpp"
#include "algorithm/sha256/algorithm.hpp"

namespace sluice {

const std::vector<Algorithm>& algorithms() {
    static const std::vector<Algorithm> all{
        sha256::single_hash(), sha256::double_hash(), sha1::sha1(),      keccak::keccak256(),
        heavy::heavycoin(),    ethash::ethash(),      ethash::etchash(), kawpow::kawpow(),
        rc4::key_search(),     aes::key_search(),
    };
    return all;
}

} // namespace sluice
