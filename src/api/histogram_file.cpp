#include "api/histogram_file.hpp"

#include "api/histogram_chart.hpp"
#include "platform/files.hpp"
#include "util/output_file.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice {
namespace {

using HistogramWriter = void (*)(const std::string& path, const Result& result);

void write_csv(const std::string& path, const Result& result) {
    std::string text = "bin,count\n";
    for (std::size_t bin = 0; bin < result.histogram.size(); ++bin) {
        text += format("{},{}\n", bin, result.histogram[bin]);
    }
    replace_file(path, {text});
}

/// This is version 1.0 of NumPy's format. The header has 118 bytes, so that the data is aligned.
void write_npy(const std::string& path, const Result& result) {
    const std::vector<u64>& bins = result.histogram;
    const std::string header =
        format("{:117}\n",
               format("{{'descr': '<u8', 'fortran_order': False, 'shape': ({},)}}", bins.size()));
    replace_file(path, {{"\x93NUMPY\x01\x00\x76\x00", 10},
                        header,
                        {reinterpret_cast<const char*>(bins.data()), bins.size() * sizeof(u64)}});
}

void write_html(const std::string& path, const Result& result) {
    replace_file(path, {histogram_page(result)});
}

HistogramWriter writer_for(const std::string& path) {
    const std::map<std::string, HistogramWriter> writers{
        {".csv", write_csv}, {".npy", write_npy}, {".html", write_html}};
    const auto found = writers.find(lower_case(std::filesystem::path(path).extension().string()));
    if (found == writers.end()) {
        throw InputError("output", format("{} must end in .csv, .npy or .html", quote(path)));
    }
    return found->second;
}

} // namespace

void require_histogram_file(const std::string& path, const std::vector<std::string>& checkpoints) {
    static_cast<void>(writer_for(path));
    require_output_file("output", path);
    try {
        const auto resolved = [](const std::string& name) {
            return std::filesystem::weakly_canonical(std::filesystem::current_path() / name);
        };
        for (const std::string& checkpoint : checkpoints) {
            if (resolved(checkpoint) == resolved(path)) {
                throw InputError("output", format("{} is also the checkpoint", quote(path)));
            }
        }
    } catch (const std::system_error& error) {
        throw InputError("output", cannot_write(path, error));
    }
}

void save_histogram(const std::string& path, const Result& result) {
    try {
        writer_for(path)(path, result);
    } catch (const std::system_error& error) {
        throw SearchError(cannot_write(path, error), result);
    }
}

} // namespace sluice
