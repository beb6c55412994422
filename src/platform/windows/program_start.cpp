#include "platform/program_start.hpp"

#include "platform/windows/win32.hpp"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <cstdio>

namespace sluice {

// The arguments of main() are in the local code page, which lacks most characters.
std::vector<std::string> program_arguments(int /*argc*/, char** /*argv*/) {
    int count = 0;
    wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) {
        arguments.push_back(to_utf8(words[i]));
    }
    LocalFree(static_cast<void*>(words));
    return arguments;
}

void prepare_standard_streams() {
    for (std::FILE* stream : {stdin, stdout, stderr}) {
        _setmode(_fileno(stream), _O_BINARY);
    }
    static_cast<void>(std::setvbuf(stderr, nullptr, _IONBF, 0));
    for (HANDLE console : {GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE)}) {
        if (DWORD mode = 0; GetConsoleMode(console, &mode) != 0) {
            SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        }
    }
}

} // namespace sluice
