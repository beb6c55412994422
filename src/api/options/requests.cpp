#include "api/options/requests.hpp"

#include "api/options/fields.hpp"
#include "api/options/own_code.hpp"
#include "api/registry.hpp"
#include "core/compact_target.hpp"
#include "core/range.hpp"

#include <algorithm>

namespace sluice::options {
namespace {

std::string read_device_list(const Input& input) {
    if (input.text.empty()) {
        throw InputError(input.option, "is empty; leave it out to use the default devices");
    }
    return input.text;
}

/// Drops any fraction, because scripts written for ccminer give values such as 20.5.
unsigned read_intensity(const Input& input) {
    return static_cast<unsigned>(std::min(parse_positive(input.option, input.text), 64.0));
}

Objective read_objective(const Input& input) {
    return parse_name(input.option, input.text, {"rate", "energy", "joules"}) == "rate"
               ? Objective::rate
               : Objective::energy;
}

Field milliseconds(double& seconds) {
    Field made = field(Kind::time, seconds, [](const Input& input) {
        return parse_seconds(input.option, input.text, 1000);
    });
    made.default_text = format("{:g}", seconds * 1000);
    return made;
}

Option block_option(Chain& chain) {
    return {"block", count(chain.block), "The block number, for an algorithm with a DAG"};
}

} // namespace

Option dataset_size_option(std::optional<std::uint64_t>& bytes) {
    return {"dataset-size", size(bytes),
            "Use a DAG of this size instead of the real one (for tests)"};
}

Table table_for(BlockHeader& block) {
    const Names names = algorithm_names(&Algorithm::block);
    return {
        {"Block",
         {Option("algorithm", choice(block.algorithm, names), "The algorithm: " + join(names))
              .with_letter('a'),
          Option(
              "header", hex(block.header),
              "The serialised header, or its hash for an algorithm with a DAG other than fishhash")
              .required(),
          Option("target", field(Kind::hex, block.target, read_digest),
                 "The target, as the 64 digits that a block explorer shows")
              .with_default("the one in the header"),
          block_option(block.chain), dataset_size_option(block.chain.dataset_bytes)}}};
}

Table table_for(Genesis& block) {
    const auto bits = [](const Input& input) {
        const std::string_view text = trim(input.text);
        const bool is_decimal = (text.size() == 9 || text.size() == 10) && read_digits(text, 10);
        return is_decimal ? static_cast<u32>(parse_count(input.option, text, ~u32{0}))
                          : compact_bits(input.option, read_hex(input));
    };
    return {{"Block",
             {Option("message", text_or_bytes(block.message),
                     "The text to put in the coinbase, up to 91 bytes")
                  .required(),
              Option("input-script", hex(block.input_script),
                     "The coinbase's whole input script, in place of the one with the message")
                  .excluding({"message"}),
              Option("time", count(block.time),
                     "The block's Unix time, which advances when the nonces run out")
                  .with_placeholder("SECONDS")
                  .with_default("now"),
              Option("bits", field(Kind::hex_word, block.bits, bits),
                     "The target in compact form: 8 hex digits, or 9 or 10 decimal ones")
                  .with_default(format("{:08x}", block.bits).c_str()),
              Option("script", hex(block.script), "The output script that receives the reward")
                  .with_default("Bitcoin's"),
              Option("pubkey", hex(block.pubkey), "Pay the reward to this public key")
                  .excluding({"script"}),
              Option("block-version",
                     often_in_hex(count(block.block_version),
                                  [](std::string_view digits) { return digits.size() == 8; }),
                     "The block's version"),
              Option("reward", count(block.reward, Genesis::max_reward), "The block reward")
                  .with_placeholder("SATOSHIS")}}};
}

Table table_for(KeySearch& search) {
    const Names names = algorithm_names(&Algorithm::cipher);
    return {
        {"Cipher",
         {Option("cipher", choice(search.cipher, names), "The cipher: " + join(names)).required(),
          Option("key", field(Kind::hex_text, search.key, read_text),
                 "The key, with ? for each unknown digit; up to 64 bits may be unknown")
              .required(),
          Option("key-mask", hex(search.key_mask),
                 "A mask as long as the key, whose set bits are unknown too"),
          Option("plaintext", hex(search.plaintext),
                 "The known plaintext, up to 1,024 bytes; a block cipher needs whole blocks")
              .required(),
          Option("ciphertext", hex(search.ciphertext),
                 "The ciphertext of all of the plaintext, or of its start")
              .required(),
          Option("drop", size(search.drop),
                 "Skip this many bytes of RC4's keystream, up to 65,536")}},
        own_cipher_group(search)};
}

Table table_for(Merge& parts) {
    return {{"Parts",
             {Option("checkpoint", path(parts.checkpoints), "The checkpoint of each part")
                  .required()
                  .positional(),
              output_option(parts.output)}}};
}

Table table_for(Workload& workload) {
    const Names names = algorithm_names(&Algorithm::sample);
    return {
        {"Work",
         {Option("algorithm", choice(workload.algorithm, names), "The algorithm: " + join(names))
              .with_letter('a'),
          Option("nonce", field(Kind::name, workload.nonce, read_nonce_form),
                 "Run a puzzle with this form of nonce, as solve does")
              .with_placeholder("FORM")
              .with_default("be32"),
          Option("nonce-offset", size(workload.nonce_offset),
                 "Run a puzzle with this many bytes before the nonce")
              .with_default("0"),
          Option("version-rolling", toggle(workload.version_rolling),
                 "Vary the version of a sha256d header too, as the miner can"),
          Option("zero-bits", count(workload.zero_bits), "Let one index in 2^N be a hit")
              .with_default("dozens of hits a second"),
          block_option(workload.chain), dataset_size_option(workload.chain.dataset_bytes)}},
        function_group(workload)};
}

Table table_for(LaunchOptions& launch) {
    return {{"Launch settings (sluice chooses any that you leave out)",
             {Option("variant", lower_case_name(launch.variant),
                     "The kernel variant; sluice selftest lists them"),
              Option("block-size", count(launch.block_size), "Threads in each GPU block"),
              Option("grid-size", count(launch.grid_size), "Blocks in each GPU launch"),
              Option("work-per-thread", count(launch.work_per_thread),
                     "Give a GPU thread at most N items in each launch"),
              Option("streams", count(launch.streams), "Batches in flight on each device"),
              Option("register-cap", count(launch.register_cap),
                     "Give a thread at most N registers (NVIDIA only)"),
              Option("intensity", field(Kind::real, launch.intensity, read_intensity),
                     "Put at most 2^N indices in a batch")
                  .with_letter('i'),
              Option("max-latency", milliseconds(launch.max_latency),
                     "Keep at most this many milliseconds of work in flight on a device")
                  .with_placeholder("MS"),
              Option("untuned", toggle(launch.use_tuning, false),
                     "Do not use stored tuning results, and do not tune while searching")}}};
}

Table table_for(DeviceOptions& options) {
    return Table{
               {"Devices",
                {Option("device", field(Kind::name, options.devices, read_device_list),
                        "The devices to use: cpu, gpu, cuda, opencl, cuda:0, a GPU's number or all")
                     .with_letter('d')
                     .with_placeholder("LIST")
                     .with_default("every GPU, or else the CPU"),
                 Option("threads", count(options.threads), "CPU threads")
                     .with_default("one for each CPU"),
                 Option("device-timeout", seconds(options.device_timeout),
                        "Treat a device as failed if it does not respond for this long")}}} +
           table_for(options.launch);
}

Table table_for(SearchOptions& options) {
    const auto shard = [](const Input& input) { return parse_shard(input.option, input.text); };
    return Table{{"Search",
                  {Option("start", count(options.start), "The first index to test"),
                   Option("count", count(options.count, all_indices),
                          "The number of indices to test, such as 10M or 2^40")
                       .with_default("all from the start on"),
                   Option("shard", field(Kind::shard, options.shard, shard),
                          "Split the range into N parts, and test only part I, counting from 0"),
                   Option("all", toggle(options.all),
                          "Report every hit in rising order, not only the lowest"),
                   Option("checkpoint", path(options.checkpoint),
                          "Save progress in this file, and resume from it if it exists"),
                   Option("time-limit", seconds(options.time_limit),
                          "Stop after this long, such as 30s or 2h")}}} +
           table_for(static_cast<DeviceOptions&>(options));
}

Table table_for(BenchOptions& options) {
    const Table trials{
        {"Trials",
         {Option("trials", count(options.trials), "The number of trials after the warm-up"),
          Option("seconds", seconds(options.seconds), "The length of each trial"),
          Option("block-step", count(options.block_step),
                 "Advance the block number by N after each trial")
              .with_default("one program for ProgPoW, otherwise 0")}}};
    return table_for(options.workload) + trials + table_for(static_cast<DeviceOptions&>(options));
}

Table table_for(TuneOptions& options) {
    const Table tuning{
        {"Tuning",
         {Option("objective", field(Kind::name, options.objective, read_objective),
                 "What to optimise: rate, or energy for the fewest joules per hash")
              .with_default("rate"),
          Option("exhaustive", toggle(options.exhaustive), "Try every combination of settings"),
          Option("seconds", seconds(options.seconds), "The length of each trial")
              .with_default("0.1, or 1 for energy"),
          Option("no-save", toggle(options.save, false),
                 "Do not save the result in the tuning file")}}};
    Table devices = table_for(static_cast<DeviceOptions&>(options));
    Group& launch = devices.back();
    launch.title = "Launch settings (any that you give stays fixed, and the result is not saved)";
    std::erase_if(launch.options, [](const Option& option) { return option.name == "untuned"; });
    return table_for(options.workload) + tuning + devices;
}

Table table_for(SelftestOptions& options) {
    return Table{
               {"Scope",
                {Option("algorithm", choice(options.algorithm, algorithm_names(&Algorithm::sample)),
                        "Test only this algorithm")
                     .with_letter('a')}}} +
           table_for(static_cast<DeviceOptions&>(options));
}

} // namespace sluice::options
