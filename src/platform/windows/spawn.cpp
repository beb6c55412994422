#include "platform/windows/spawn.hpp"

#include <memory>

namespace sluice {
namespace {

/// A program gets one line, and splits it by the C library's rule: backslashes stand for
/// themselves, except that they are halved before a quote.
std::wstring command_line_of(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        line += line.empty() ? "\"" : " \"";
        std::size_t backslashes = 0;
        for (const char letter : word) {
            line.append(letter == '"' ? backslashes + 1 : 0, '\\').push_back(letter);
            backslashes = letter == '\\' ? backslashes + 1 : 0;
        }
        line.append(backslashes, '\\').push_back('"');
    }
    return to_utf16(line);
}

} // namespace

HANDLE spawn(const std::vector<std::string>& command, const FileHandle& input,
             const FileHandle& output, const FileHandle& errors) {
    std::vector handles{input.get(), output.get()};
    if (&errors != &output) {
        handles.push_back(errors.get());
    }
    for (HANDLE handle : handles) {
        SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    // It inherits only these handles. Otherwise it would keep the pipes of other threads open.
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<std::byte> memory(size);
    STARTUPINFOEXW startup{};
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory.data());
    check_win32(InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) != 0);
    const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&DeleteProcThreadAttributeList)>
        owner(startup.lpAttributeList, DeleteProcThreadAttributeList);
    check_win32(UpdateProcThreadAttribute(startup.lpAttributeList, 0,
                                          PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                          static_cast<void*>(handles.data()),
                                          handles.size() * sizeof(HANDLE), nullptr, nullptr) != 0);
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = input.get();
    startup.StartupInfo.hStdOutput = output.get();
    startup.StartupInfo.hStdError = errors.get();
    PROCESS_INFORMATION started{};
    if (CreateProcessW(to_utf16(command[0]).c_str(), command_line_of(command).data(), nullptr,
                       nullptr, TRUE, EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW, nullptr,
                       nullptr, &startup.StartupInfo, &started) == 0) {
        const std::error_code error = error_code_of(GetLastError());
        throw std::system_error(error, "could not start " + command[0]);
    }
    CloseHandle(started.hThread);
    return started.hProcess;
}

} // namespace sluice
