#include "reference/ciphers.hpp"

#include <openssl/evp.h>

#include <memory>
#include <numeric>

namespace sluice::reference {

Bytes rc4(std::span<const u8> key, std::span<const u8> text, u64 drop) {
    std::array<u8, 256> s{};
    std::iota(s.begin(), s.end(), u8{0});
    for (std::size_t i = 0, j = 0; i < s.size(); ++i) {
        j = (j + s[i] + key[i % key.size()]) % 256;
        std::swap(s[i], s[j]);
    }
    Bytes result(text.begin(), text.end());
    for (std::size_t n = 0, j = 0; n < drop + text.size(); ++n) {
        const std::size_t i = (n + 1) % 256;
        j = (j + s[i]) % 256;
        std::swap(s[i], s[j]);
        if (n >= drop) {
            result[n - drop] ^= s[static_cast<u8>(s[i] + s[j])];
        }
    }
    return result;
}

Bytes aes128(std::span<const u8> key, std::span<const u8> text) {
    const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context(EVP_CIPHER_CTX_new(),
                                                                             EVP_CIPHER_CTX_free);
    Bytes result(text.size());
    int written = 0;
    if (!context ||
        EVP_EncryptInit_ex(context.get(), EVP_aes_128_ecb(), nullptr, key.data(), nullptr) != 1 ||
        EVP_EncryptUpdate(context.get(), result.data(), &written, text.data(),
                          static_cast<int>(text.size())) != 1) {
        throw DeviceError("OpenSSL could not run AES");
    }
    return result;
}

} // namespace sluice::reference
