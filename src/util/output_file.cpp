#include "util/output_file.hpp"

#include "platform/files.hpp"
#include "sluice/types.hpp"
#include "util/text.hpp"

#include <filesystem>

namespace sluice {

void require_output_file(const std::string& option, const std::string& path) {
    try {
        require_writable_folder(path);
        if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) {
            throw InputError(option, format("{} is not a file", quote(path)));
        }
    } catch (const std::system_error& error) {
        throw InputError(option, cannot_write(path, error));
    }
}

std::string cannot_write(const std::string& path, const std::system_error& error) {
    return format("cannot write {}: {}", quote(path), error.code().message());
}

} // namespace sluice
