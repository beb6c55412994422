#include "reference/autolykos2.hpp"

#include "reference/blake2b.hpp"
#include "util/bytes.hpp"

namespace sluice::reference {
namespace {

template <class Number> Bytes big_endian_bytes(Number value) { return reversed(memory_of(value)); }

/// The numbers from 0 to 1023, with which every element's input ends.
const Bytes& element_padding() {
    static const Bytes padding = [] {
        Bytes numbers;
        for (u64 number = 0; number < 1024; ++number) {
            append(numbers, big_endian_bytes(number));
        }
        return numbers;
    }();
    return padding;
}

void add_to_sum(Digest& sum, const Digest& term) {
    unsigned carry = 0;
    for (std::size_t at = sum.size(); at-- > 0; carry >>= 8U) {
        carry += unsigned{sum[at]} + term[at];
        sum[at] = static_cast<u8>(carry);
    }
}

} // namespace

u32 autolykos2_table_size(u32 height) {
    u32 size = 1U << 26U;
    for (u32 step = 614'400; step <= std::min(height, 4'198'400U); step += 51'200) {
        size = size / 100 * 105;
    }
    return size;
}

Digest autolykos2_element(u32 index, u32 height) {
    Digest element = Blake2b256()
                         .update(big_endian_bytes(index))
                         .update(big_endian_bytes(height))
                         .update(element_padding())
                         .digest();
    element[0] = 0;
    return element;
}

Digest autolykos2(const Digest& message, u32 height, u32 table_size, u64 nonce) {
    Bytes input(message.begin(), message.end());
    append(input, big_endian_bytes(nonce));
    const u64 choice = load_le64(reversed(Blake2b256().update(input).digest()), 0);
    const Digest first = autolykos2_element(static_cast<u32>(choice % table_size), height);
    const Digest seed = Blake2b256().update(std::span(first).subspan(1)).update(input).digest();

    const Bytes twice = memory_of(std::array{seed, seed});
    Digest sum{};
    for (std::size_t k = 0; k < 32; ++k) {
        add_to_sum(sum, autolykos2_element(load_be32(twice, k) % table_size, height));
    }
    return Blake2b256().update(sum).digest();
}

} // namespace sluice::reference
