#include "api/identity.hpp"

#include "api/registry.hpp"
#include "reference/sha256.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice {
namespace {

std::string named_digest(const std::string& name, const std::vector<std::span<const u8>>& fields) {
    reference::Sha256 hash;
    for (const std::span<const u8> field : fields) {
        hash.update(memory_of(u64{field.size()})).update(field);
    }
    return format("{} {}", name, to_hex(hash.digest()).substr(0, 32));
}

template <class T> Bytes memory_if(const std::optional<T>& value) {
    return value ? memory_of(*value) : Bytes{};
}

/// Version control may change the line endings.
Bytes without_carriage_returns(const std::string& source) {
    Bytes bytes = to_bytes(source);
    std::erase(bytes, '\r');
    return bytes;
}

} // namespace

std::string identity_of(const Puzzle& puzzle, const Rule& rule) {
    // Release 0.1.0 had rules of 32 bytes, also for a shorter digest.
    const std::size_t size =
        std::max(32U, find_algorithm("hash", puzzle.hash, &Algorithm::puzzle).digest_bytes);
    return named_digest("solve " + puzzle.hash,
                        {puzzle.prefix, to_bytes(puzzle.nonce), puzzle.suffix,
                         std::span(rule.want).first(size), std::span(rule.mask).first(size),
                         std::span(rule.limit).first(size)});
}

std::string identity_of(const create2::SaltSearch& search) {
    return named_digest("create2", {to_bytes(search.definition)});
}

std::string identity_of(const BlockHeader& block) {
    const std::string epoch = block.chain.epoch ? format(" in epoch {}", *block.chain.epoch) : "";
    return named_digest("scan " + block.algorithm + epoch,
                        {block.header, memory_if(block.target), memory_if(block.chain.block),
                         memory_if(block.chain.dataset_bytes), memory_of(block.version_mask)});
}

std::string identity_of(const Genesis& block) {
    const std::string identity =
        named_digest("genesis", {block.message, memory_if(block.time), memory_of(block.bits),
                                 memory_of(block.script.has_value()),
                                 block.script.value_or(Bytes{}), memory_of(block.reward)});
    return !block.pubkey && !block.input_script && block.block_version == 1
               ? identity
               : named_digest("genesis", {to_bytes(identity), block.pubkey.value_or(Bytes{}),
                                          block.input_script.value_or(Bytes{}),
                                          memory_of(block.block_version)});
}

std::string identity_of(const KeySearch& search) {
    return named_digest("keysearch " + search.cipher,
                        {to_bytes(hex_pattern("key", search.key)), search.key_mask,
                         search.plaintext, search.ciphertext, memory_of(search.drop)});
}

std::string identity_of(const KeySearch& search, const std::string& dependencies) {
    const OwnCipher own = search.own_cipher.value_or(OwnCipher{});
    return named_digest("keysearch with a file",
                        {to_bytes(identity_of(search)), without_carriage_returns(own.source),
                         memory_of(own.block_bytes.value_or(search.plaintext.size())),
                         to_bytes(dependencies)});
}

std::string identity_of(const Function& function, const std::string& dependencies) {
    const Bytes source = without_carriage_returns(function.source);
    const Bytes others = to_bytes(dependencies);
    const Bytes score_limit = memory_if(function.score_limit);
    std::vector<std::span<const u8>> fields{source, function.data, others, score_limit,
                                            function.table ? std::span(*function.table)
                                                           : std::span<const u8>{}};
    while (fields.size() > 2 && fields.back().empty()) { // Release 0.1.0 had only two fields.
        fields.pop_back();
    }
    return named_digest("run", fields);
}

} // namespace sluice
