#include "function/cipher_job.hpp"

#include "util/bytes.hpp"
#include "util/parse.hpp"

#include <algorithm>

namespace sluice::function {
namespace {

constexpr unsigned max_key_bytes = 256;
static_assert(DATA_KEY + max_key_bytes == sizeof FunctionConstants::data);
static_assert(2 * KeySearch::max_text_bytes <= Function::max_data_bytes);

} // namespace

std::shared_ptr<const CipherJob> CipherJob::of(const KeySearch& search) {
    const OwnCipher own = search.own_cipher.value_or(OwnCipher{});
    require_between("block-bytes", own.block_bytes.value_or(1), 1, KeySearch::max_text_bytes);
    if (search.drop != 0) {
        throw InputError("drop", "does not apply to a cipher of your own");
    }
    const cipher::CipherSizes sizes{
        "the cipher", 1, max_key_bytes,
        static_cast<unsigned>(own.block_bytes.value_or(search.plaintext.size()))};
    cipher::KeyPattern pattern = cipher::read_key(sizes, search);
    cipher::require_valid_text(sizes, search);
    Function function{own.source, search.plaintext, own.name, own.defines, own.include_folders};
    append(function.data, search.ciphertext);
    const KeyShape shape{pattern.unknown, sizes.block_bytes,
                         static_cast<u32>(search.plaintext.size()),
                         static_cast<u32>(search.ciphertext.size())};
    return std::make_shared<CipherJob>(Use{function, shape}, shape, std::move(pattern));
}

CipherJob::CipherJob(const Use& use, KeyShape shape, cipher::KeyPattern pattern)
    : FunctionJob(use, pattern.domain()), shape_(std::move(shape)), pattern_(std::move(pattern)) {
    std::ranges::copy(pattern_.known, &inputs().data_bytes()[DATA_KEY]);
}

double CipherJob::hit_chance() const { return cipher::chance_of_fit(8 * shape_.ciphertext_bytes); }

std::optional<Hit> CipherJob::check(u64 index) const {
    std::optional<Hit> hit = FunctionJob::check(index);
    if (hit) {
        hit->details["key"] = to_hex(pattern_.key(index));
    }
    return hit;
}

JobPtr CipherJob::planted(u64 index) const {
    if (compiled().program() != nullptr && !interpreted(index, max_planted_operations).passes) {
        return nullptr; // The kernel would leave this key to the reference.
    }
    const auto job = std::make_shared<CipherJob>(*this);
    try {
        check_own_code({index, 1});
        std::ranges::transform(answer(index).reports,
                               &job->inputs().data_bytes()[shape_.plaintext_bytes],
                               [](u64 byte) { return static_cast<u8>(byte); });
    } catch (const UntestableIndex&) {
        return nullptr;
    }
    job->plant(index,
               shape_.kernel_bytes() < shape_.ciphertext_bytes ? OUTCOME_UNDECIDED : OUTCOME_PASS);
    return job;
}

std::optional<std::string> CipherJob::caveat(Range range) const {
    std::vector<std::string> warnings;
    for (const auto& warning :
         {FunctionJob::caveat(range), cipher::false_key_warning(range, hit_chance())}) {
        if (warning) {
            warnings.push_back(*warning);
        }
    }
    return warnings.empty() ? std::nullopt : std::optional(join(warnings, "\n"));
}

void CipherJob::require_right_sizes() const {
    const std::string sizes = format("; the search has a key of {} bytes, and blocks of {}",
                                     shape_.unknown.size(), shape_.block_bytes);
    if (const Fault* fault = interpreted(0, max_planted_operations).fault) {
        throw RefusedFile(fault->line, "the cipher " + fault->action + sizes);
    }
    CipherJob prefilled = *this;
    prefilled.inputs().data_bytes()[DATA_FILL] = 0xff;
    const std::vector<u64> first = answer(0).reports;
    const std::vector<u64> second = prefilled.answer(0).reports;
    if (const auto unset = std::ranges::mismatch(first, second).in1; unset != first.end()) {
        throw InputError("file", format("`encrypt` does not set byte {} of the ciphertext, its "
                                        "third parameter, or reads it first{}",
                                        unset - first.begin(), sizes));
    }
}

} // namespace sluice::function
