#include "backend/cuda/device.hpp"

#include "backend/cuda/resources.hpp"
#include "core/caches.hpp"
#include "core/pool.hpp"
#include "core/text.hpp"

namespace sluice::cuda {
namespace {

constexpr std::size_t result_bytes = (1 + hit_capacity) * sizeof(u32);

/// What one batch in flight needs. Each has its own stream, so that the next batch fills the
/// multiprocessors as this one leaves them.
struct Slot {
    explicit Slot(const Context& context)
        : results(context, result_bytes), copy(context, result_bytes), done(context),
          stream(context) {}
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot() { driver().stream_wait(stream.get()); }

    void queue_copy(std::size_t bytes) const {
        check(driver().download(copy.get(), results.get(), bytes, stream.get()), "read hits");
        check(driver().event_record(done.get(), stream.get()), "queue an event");
    }

    void wait() const { check(driver().event_wait(done.get()), "finish a batch"); }

    Memory results;
    PinnedMemory copy;
    Event done;
    Stream stream;
};

/// A card that has been opened.
struct Card {
    explicit Card(int device) : context(device) {}

    Context context;
    RecentCache<std::shared_ptr<Module>, 16> modules;
    SharingCache<Memory> datasets;
    Pool<Slot> slots;
};

class CudaFlight final : public Flight {
public:
    CudaFlight(Card& card, std::unique_ptr<Slot> slot) : card_(&card), slot_(std::move(slot)) {}

    Findings wait() override {
        card_->context.use();
        slot_->wait();
        const auto* results = static_cast<const u32*>(slot_->copy.get());
        if (results[0] >= prompt_result_words) {
            slot_->queue_copy(result_bytes);
            slot_->wait();
        }
        Findings findings = Findings::read(results);
        card_->slots.put_back(std::move(slot_));
        return findings;
    }

private:
    Card* card_;
    std::unique_ptr<Slot> slot_;
};

std::shared_ptr<Memory> upload(const Context& context, const Dataset& dataset) {
    auto memory = std::make_shared<Memory>(context, dataset.bytes);
    const Bytes contents = dataset.contents();
    const Stream stream(context);
    check(driver().upload(memory->get(), contents.data(), contents.size(), stream.get()),
          "upload a dataset");
    check(driver().stream_wait(stream.get()), "upload a dataset");
    return memory;
}

LaunchShape shape_of(Handle function, const DeviceInfo& info, const Tuning& tuning) {
    const auto attribute = [&](int which) {
        int value = 0;
        check(driver().function_attribute(&value, which, function), "inspect the kernel");
        return static_cast<unsigned>(value);
    };
    const unsigned registers = attribute(function_registers);
    if (const unsigned most = attribute(function_max_block_size); tuning.block_size > most) {
        throw InputError("block-size", format("at {} registers a thread, a block of this kernel "
                                              "holds at most {} threads on {}, not {}",
                                              registers, most, info.id, tuning.block_size));
    }
    int resident = 0;
    check(driver().resident_blocks(&resident, function, static_cast<int>(tuning.block_size), 0),
          "work out the kernel's occupancy");
    LaunchShape shape = LaunchShape::of_gpu(info, tuning, static_cast<unsigned>(resident));
    shape.registers = registers;
    shape.shared_bytes = attribute(function_shared_bytes);
    return shape;
}

class CudaProgram final : public Program {
public:
    CudaProgram(Card& card, std::shared_ptr<Module> module, const DeviceInfo& info,
                const Plan& plan, const Tuning& tuning)
        : card_(&card), module_(std::move(module)), span_(plan.span) {
        check(driver().module_function(&function_, module_->get(), "search"), "find the kernel");
        shape_ = shape_of(function_, info, tuning);
        for (const Dataset& dataset : plan.datasets) {
            datasets_.push_back(
                card.datasets.get(dataset.id, [&] { return upload(card.context, dataset); }));
            addresses_.push_back(datasets_.back()->get());
        }
    }

    [[nodiscard]] LaunchShape shape() const override { return shape_; }

    std::unique_ptr<Flight> launch(const Bytes& constants, Range batch) override {
        card_->context.use();
        std::unique_ptr<Slot> slot = card_->slots.take(card_->context);
        Bytes by_value = constants;
        Launch launch = make_launch(batch, span_);
        Address results = slot->results.get();
        std::vector<void*> arguments{by_value.data(), &launch, &results};
        for (Address& address : addresses_) {
            arguments.push_back(&address);
        }
        check(driver().fill(results, 0, 1, slot->stream.get()), "clear the hit count");
        check(driver().launch(function_, shape_.blocks_for(launch.items), 1, 1, shape_.block_size,
                              1, 1, 0, slot->stream.get(), arguments.data(), nullptr),
              "launch the kernel");
        slot->queue_copy(prompt_result_words * sizeof(u32));
        return std::make_unique<CudaFlight>(*card_, std::move(slot));
    }

private:
    Card* card_;
    std::shared_ptr<Module> module_;
    u32 span_;
    Handle function_ = nullptr;
    LaunchShape shape_;
    std::vector<std::shared_ptr<Memory>> datasets_;
    std::vector<Address> addresses_;
};

class CudaDevice final : public Device {
public:
    CudaDevice(int device, DeviceInfo info, Compiler compiler)
        : device_(device), info_(std::move(info)), compiler_(std::move(compiler)) {}

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }

    std::unique_ptr<Program> load(const Plan& plan, const Tuning& tuning) override {
        if (!card_) {
            card_ = std::make_unique<Card>(device_);
        }
        card_->context.use();
        const std::string& source = plan.kernel.source;
        const auto& module = card_->modules.get(format("{} {}", tuning.register_cap, source), [&] {
            return std::make_shared<Module>(card_->context,
                                            compiler_.binary(source, tuning.register_cap));
        });
        return std::make_unique<CudaProgram>(*card_, module, info_, plan, tuning);
    }

private:
    int device_;
    DeviceInfo info_;
    Compiler compiler_;
    std::unique_ptr<Card> card_;
};

} // namespace

std::unique_ptr<Device> make_device(int device, DeviceInfo info, Compiler compiler) {
    return std::make_unique<CudaDevice>(device, std::move(info), std::move(compiler));
}

} // namespace sluice::cuda
