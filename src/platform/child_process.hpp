// A child process, and the two-way stream of bytes between it and its parent.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// One end of the stream. One thread may read while another writes.
class Channel {
public:
    virtual ~Channel() = default;

    /// Waits for exactly `size` bytes. Returns false if the other end closes first.
    virtual bool read(char* to, std::size_t size) = 0;
    /// Returns false if the other end has closed.
    virtual bool write(std::string_view bytes) = 0;
};

/// The parent's end. The destructor ends the child, and waits for it.
class ChildProcess : public Channel {
public:
    /// Ends the child without waiting for it. Any thread may call this.
    virtual void kill() = 0;
    /// Waits until the child has ended, and says how it did, as in "exit status 3". Any thread may
    /// call this.
    virtual std::string wait() = 0;
};

/// Starts the program at `path`, which should call connect_to_parent(). Throws std::system_error.
std::unique_ptr<ChildProcess> start_child(const std::string& path,
                                          const std::vector<std::string>& arguments);

/// Returns the child's end. From then on the process ignores interrupts, as its parent decides when
/// it ends, and whatever a library prints cannot enter the stream.
std::unique_ptr<Channel> connect_to_parent();

/// Returns a path that starts this same program. On Linux it stays valid if the file is replaced.
std::string own_program_path();

} // namespace sluice
