#include "backend/opencl/device.hpp"

#include "backend/opencl/compiler.hpp"
#include "core/caches.hpp"
#include "core/clock.hpp"
#include "core/pool.hpp"

#include <thread>

namespace sluice::opencl {
namespace {

constexpr std::size_t result_bytes = (1 + hit_capacity) * sizeof(u32);
constexpr std::size_t constants_bytes = 4096;

Buffer make_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes,
                   void* from = nullptr) {
    return Buffer(checked("allocate memory", api().buffer_create, context, flags, bytes, from));
}

/// Sleeps between looks at the event, as clWaitForEvents spins on NVIDIA's driver.
void await(const Event& event) {
    const auto start = Clock::now();
    while (true) {
        cl_int state = 0;
        check(api().event_info(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                               nullptr),
              "ask after a batch");
        check(std::min(state, CL_SUCCESS), "finish a batch");
        if (state == CL_COMPLETE) {
            return;
        }
        std::this_thread::sleep_for(Seconds(std::clamp(seconds_since(start), 1e-4, 2e-3)));
    }
}

/// What one batch in flight needs. Transfers go through pinned memory, without which some drivers
/// make them block.
class Slot {
public:
    Slot(cl_context context, cl_device_id device)
        : queue_(checked("create a queue", api().queue_create, context, device, 0U)),
          constants_(make_buffer(context, CL_MEM_READ_ONLY, constants_bytes)),
          results_(make_buffer(context, CL_MEM_READ_WRITE, result_bytes)),
          pinned_(make_buffer(context, CL_MEM_ALLOC_HOST_PTR, sizeof(Staging))),
          staging_(static_cast<Staging*>(checked("map memory", api().map, queue_.get(),
                                                 pinned_.get(), cl_bool{CL_TRUE},
                                                 cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, 0U,
                                                 sizeof(Staging), 0U, nullptr, nullptr))) {}
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot() {
        api().unmap(queue_.get(), pinned_.get(), staging_, 0, nullptr, nullptr);
        api().finish(queue_.get());
    }

    /// `function` must have its dataset arguments already.
    void start(cl_kernel function, const Bytes& constants, const Launch& launch,
               const LaunchShape& shape) {
        std::ranges::copy(constants, staging_->constants.begin());
        staging_->zero = 0;
        write(constants_, staging_->constants.data(), constants.size());
        write(results_, &staging_->zero, sizeof(u32));
        set_argument(function, 0, constants_.get());
        set_argument(function, 1, launch);
        set_argument(function, 2, results_.get());
        const std::size_t local = shape.block_size;
        const std::size_t global = local * shape.blocks_for(launch.items);
        check(
            api().launch(queue_.get(), function, 1, nullptr, &global, &local, 0, nullptr, nullptr),
            "launch the kernel");
        queue_copy(prompt_result_words * sizeof(u32));
    }

    Findings finish() {
        await(copied_);
        if (staging_->results[0] >= prompt_result_words) {
            queue_copy(result_bytes);
            await(copied_);
        }
        return Findings::read(staging_->results.data());
    }

    template <class T> static void set_argument(cl_kernel function, cl_uint index, const T& value) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer is passed as its handle.
        check(api().set_argument(function, index, sizeof(T), static_cast<const void*>(&value)),
              "pass an argument");
    }

private:
    struct Staging {
        std::array<u32, 1 + hit_capacity> results;
        std::array<u8, constants_bytes> constants;
        u32 zero;
    };

    void write(const Buffer& to, const void* from, std::size_t bytes) {
        check(api().write(queue_.get(), to.get(), CL_FALSE, 0, bytes, from, 0, nullptr, nullptr),
              "send a batch");
    }

    void queue_copy(std::size_t bytes) {
        cl_event event = nullptr;
        check(api().read(queue_.get(), results_.get(), CL_FALSE, 0, bytes, staging_->results.data(),
                         0, nullptr, &event),
              "read hits");
        copied_.reset(event);
        check(api().flush(queue_.get()), "start a batch");
    }

    Queue queue_;
    Buffer constants_;
    Buffer results_;
    Buffer pinned_;
    Staging* staging_;
    Event copied_;
};

/// A device that has been opened.
struct Card {
    explicit Card(cl_device_id id)
        : device(id), context(checked("open the device", api().context_create, nullptr, 1U, &id,
                                      nullptr, nullptr)) {}

    cl_device_id device;
    Context context;
    RecentCache<Module, 16> modules;
    SharingCache<Buffer> datasets;
    Pool<Slot> slots;
};

class OpenclFlight final : public Flight {
public:
    OpenclFlight(Card& card, std::unique_ptr<Slot> slot) : card_(&card), slot_(std::move(slot)) {}

    Findings wait() override {
        Findings findings = slot_->finish();
        card_->slots.put_back(std::move(slot_));
        return findings;
    }

private:
    Card* card_;
    std::unique_ptr<Slot> slot_;
};

LaunchShape shape_of(cl_kernel function, const Card& card, const DeviceInfo& info,
                     const Tuning& tuning) {
    std::size_t most = 0;
    check(api().kernel_info(function, card.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most,
                            nullptr),
          "inspect the kernel");
    if (tuning.block_size > most) {
        throw InputError("block-size", format("a block of this kernel holds at most {} threads on "
                                              "{}, not {}",
                                              most, info.id, tuning.block_size));
    }
    // OpenCL does not tell how many blocks are resident. A GPU's unit holds about 1,024 threads.
    return LaunchShape::of_gpu(info, tuning,
                               info.is_gpu ? std::max(1U, 1024 / tuning.block_size) : 1);
}

class OpenclProgram final : public Program {
public:
    OpenclProgram(Card& card, cl_program module, const DeviceInfo& info, const Plan& plan,
                  const Tuning& tuning)
        : card_(&card),
          function_(checked("find the kernel", api().kernel_create, module, "search")),
          span_(plan.span), shape_(shape_of(function_.get(), card, info, tuning)) {
        for (const Dataset& dataset : plan.datasets) {
            datasets_.push_back(card.datasets.get(dataset.id, [&] {
                return std::make_shared<Buffer>(
                    make_buffer(card.context.get(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                dataset.bytes, dataset.contents().data()));
            }));
            Slot::set_argument(function_.get(), static_cast<cl_uint>(2 + datasets_.size()),
                               datasets_.back()->get());
        }
    }

    [[nodiscard]] LaunchShape shape() const override { return shape_; }

    std::unique_ptr<Flight> launch(const Bytes& constants, Range batch) override {
        std::unique_ptr<Slot> slot = card_->slots.take(card_->context.get(), card_->device);
        slot->start(function_.get(), constants, make_launch(batch, span_), shape_);
        return std::make_unique<OpenclFlight>(*card_, std::move(slot));
    }

private:
    Card* card_;
    Function function_;
    u32 span_;
    LaunchShape shape_;
    std::vector<std::shared_ptr<Buffer>> datasets_;
};

class OpenclDevice final : public Device {
public:
    OpenclDevice(cl_device_id device, DeviceInfo info) : device_(device), info_(std::move(info)) {}

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }

    std::unique_ptr<Program> load(const Plan& plan, const Tuning& tuning) override {
        if (!card_) {
            card_ = std::make_unique<Card>(device_);
        }
        const std::string& source = plan.kernel.source;
        const Module& module =
            card_->modules.get(format("{} {}", tuning.register_cap, source), [&] {
                return compile(card_->context.get(), device_, info_, source, tuning.register_cap);
            });
        return std::make_unique<OpenclProgram>(*card_, module.get(), info_, plan, tuning);
    }

private:
    cl_device_id device_;
    DeviceInfo info_;
    std::unique_ptr<Card> card_;
};

} // namespace

std::unique_ptr<Device> make_device(cl_device_id device, DeviceInfo info) {
    return std::make_unique<OpenclDevice>(device, std::move(info));
}

} // namespace sluice::opencl
