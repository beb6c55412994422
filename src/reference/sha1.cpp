#include "reference/sha1.hpp"

#include "sluice/types.hpp"

#include <openssl/evp.h>

namespace sluice::reference {
namespace {

void require_hashed(bool succeeded) {
    if (!succeeded) {
        throw DeviceError("OpenSSL could not run SHA-1");
    }
}

} // namespace

Sha1::Sha1() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    require_hashed(context_ && EVP_DigestInit_ex(context_.get(), EVP_sha1(), nullptr) == 1);
}

Sha1::Sha1(const Sha1& other) : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    require_hashed(context_ && EVP_MD_CTX_copy_ex(context_.get(), other.context_.get()) == 1);
}

Sha1& Sha1::update(std::span<const u8> bytes) {
    require_hashed(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
    return *this;
}

std::array<u8, 20> Sha1::digest() const {
    std::array<u8, 20> digest{};
    require_hashed(EVP_DigestFinal_ex(Sha1(*this).context_.get(), digest.data(), nullptr) == 1);
    return digest;
}

} // namespace sluice::reference
