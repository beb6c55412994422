#include "function/compiled.hpp"

#include "platform/c_compiler.hpp"
#include "util/fingerprint.hpp"

namespace sluice::function {

Dataset dataset_of(std::shared_ptr<const Bytes> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes->data()), bytes->size());
    return {format("table {:x}", fingerprint(text)), text.size(), {}, nullptr, std::move(bytes)};
}

std::shared_ptr<const CompiledFunction> CompiledFunction::of(const Use& use) {
    static Cache<const CompiledFunction> recent(16);
    const Function& function = use.function;
    PreprocessedFile file = read_source(function, compiler_macros);
    std::string key = format("{}\n{}\n{}{}\n", compiler_command(), function.name,
                             function.data.size(), use.summary());
    for (const auto& texts : {{function.source}, function.defines, file.local_headers}) {
        for (const std::string& text : texts) {
            key += format("{} {}", text.size(), text);
        }
        key += "\n";
    }
    return recent.get(key,
                      [&] { return std::make_shared<CompiledFunction>(use, std::move(file)); });
}

CompiledFunction::CompiledFunction(const Use& use, PreprocessedFile file)
    : function_(use.function), setting_(use.setting()), summary_(use.summary()),
      translation_(translate(use, std::move(file))) {
    function_.table = nullptr;
    if (translation_.refusal) {
        check_syntax(translation_.with_empty_entry(), function_);
        throw InputError(*translation_.refusal);
    }
    plain_build_ = build_library(translation_.with_entry(translation_.entries.reference),
                                 Optimisation::plain, function_);
    if (!has_compiler() && !translation_.program) {
        throw InputError("file", translation_.cpu_only_because);
    }
    dependencies_ = dependencies_of(use, translation_);
}

TestItem CompiledFunction::reference_build() const {
    return program() == nullptr || program()->ambiguities.empty() ? plain_build_ : nullptr;
}

std::shared_ptr<const CompiledFunction::Code>
CompiledFunction::code(const std::string& name, bool is_for_cpu,
                       const std::function<GeneratedCode()>& generate) const {
    return code_.get(name, [&] {
        auto [kernel, tables, is_slow_to_optimise] = generate();
        TestItem build = nullptr;
        if (is_for_cpu) {
            const auto level = is_slow_to_optimise ? Optimisation::light : Optimisation::fastest;
            build = build_library(kernel.source, level, function_);
            if (build == nullptr) {
                throw DeviceError(std::string(c_compiler().not_found));
            }
            // The engine tells kernels apart by their source. The build's address does that too,
            // and is far shorter.
            kernel.source = format("{:x}", reinterpret_cast<std::uintptr_t>(build));
        }
        kernel.counters = setting_.counters();
        tables.push_back(0); // A dataset cannot be empty.
        return std::make_shared<const Code>(
            Code{std::move(kernel), dataset_of(std::make_shared<const Bytes>(std::move(tables))),
                 build});
    });
}

} // namespace sluice::function
