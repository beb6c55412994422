// Owners of what the CUDA driver hands out. Each may be made, used or destroyed on any thread.
#pragma once

#include "backend/cuda/driver.hpp"

#include <string>
#include <utility>

namespace sluice::cuda {

/// A context of our own, not the process's primary one: a fault then leaves other CUDA users in
/// the process alone, and a new context recovers from it.
class Context {
public:
    explicit Context(int device) {
        check(driver().context_create(&handle_, context_blocking_sync, device), "open the GPU");
        // The default keeps 1 KiB for every thread that the card can hold. A launch that needs a
        // stack raises this by itself.
        driver().set_limit(limit_stack_size, 0);
    }
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): only loading the driver throws, which is done.
    ~Context() { driver().context_destroy(handle_); }

    /// Directs this thread's calls here. If that fails, the next call says so.
    void use() const { driver().context_use(handle_); }

private:
    Handle handle_ = nullptr;
};

/// Holds what `create` makes until it goes to the driver function `Release`.
template <class Value, auto Release> class Owned {
public:
    template <class... Parameters, class... Args>
    Owned(const Context& context, const char* action, Code (*create)(Value*, Parameters...),
          Args... arguments)
        : context_(&context) {
        context.use();
        check(create(&value_, static_cast<Parameters>(arguments)...), action);
    }
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): only loading the driver throws, which is done.
    ~Owned() {
        context_->use();
        (driver().*Release)(value_);
    }

    [[nodiscard]] Value get() const { return value_; }

private:
    const Context* context_;
    Value value_{};
};

struct Memory : Owned<Address, &Driver::free> {
    Memory(const Context& context, std::size_t bytes)
        : Owned(context, "allocate GPU memory", driver().allocate, bytes) {}
};

struct PinnedMemory : Owned<void*, &Driver::free_pinned> {
    PinnedMemory(const Context& context, std::size_t bytes)
        : Owned(context, "allocate pinned memory", driver().allocate_pinned, bytes) {}
};

struct Stream : Owned<Handle, &Driver::stream_destroy> {
    explicit Stream(const Context& context)
        : Owned(context, "create a stream", driver().stream_create, stream_non_blocking) {}
};

struct Event : Owned<Handle, &Driver::event_destroy> {
    explicit Event(const Context& context)
        : Owned(context, "create an event", driver().event_create,
                event_blocking_sync | event_disable_timing) {}
};

struct Module : Owned<Handle, &Driver::module_unload> {
    Module(const Context& context, const std::string& binary)
        : Owned(context, "load the kernel", driver().module_load, binary.c_str()) {}
};

} // namespace sluice::cuda
