// The search commands that need only their request's flags.
#include "api/options/fields.hpp"
#include "api/options/requests.hpp"
#include "cli/search_command.hpp"

namespace sluice::cli {
namespace {

template <class Request>
Command command_for(Result (Engine::*search)(const Request&, const SearchOptions&),
                    const SearchCommandText& text) {
    const auto request = std::make_shared<Request>();
    return search_command(text, options::table_for(*request),
                          [=](Engine& engine, const SearchOptions& options) {
                              return (engine.*search)(*request, options);
                          });
}

} // namespace

Command scan_command() {
    return command_for(
        &Engine::scan,
        {"scan",
         "Find a nonce for one block header, offline",
         {"scan -a sha256d --header \"$HEADER\"",
          "scan -a sha256d --header \"$HEADER\" --start 2083000000 --count 2^20 --json",
          R"(scan -a kawpow --header "$HASH" --block 3000000 --target "$TARGET")"},
         {"hash", "nonce", "header", "mix_hash"}});
}

Command grind_command() {
    const auto block = std::make_shared<BlockHeader>();
    const Table flags{{"Block",
                       {Option("header", options::hex(block->header),
                               "The serialised header of 160 digits, whose nonce is ignored")
                            .required()
                            .positional()}}};
    return search_command(
        {.name = "grind",
         .summary = "Solve a Bitcoin header and print it, as bitcoin-util grind does",
         .examples = {"grind \"$HEADER\""},
         .fields = {"hash", "nonce", "header"},
         .sole_field = "header"},
        flags,
        [=](Engine& engine, const SearchOptions& options) { return engine.scan(*block, options); });
}

Command genesis_command() {
    return command_for(
        &Engine::genesis,
        {"genesis",
         "Build and solve the first block of a chain like Bitcoin's",
         {"genesis --message 'A new chain' --bits 1e0ffff0",
          "genesis --message \"$HEADLINE\" --time 1231006505 --checkpoint genesis.json"},
         {"hash", "nonce", "time", "bits", "merkle_root", "script", "header", "block",
          "chainparams"}});
}

Command keysearch_command() {
    return command_for(
        &Engine::keysearch,
        {"keysearch",
         "Find the unknown part of a cipher's key from known plaintext",
         {"keysearch --cipher rc4 --key '01??????05' --plaintext 0000000000000000 --ciphertext "
          "b2396305f03dc027",
          "keysearch --cipher aes-128 --key \"$KEY\" --key-mask \"$MASK\" --plaintext \"$IN\" "
          "--ciphertext \"$OUT\" --checkpoint aes.json",
          "keysearch --cipher-file mine.c --key '0011????????6677' --plaintext \"$IN\" "
          "--ciphertext \"$OUT\""},
         {"key"},
         "keys/s"});
}

Command run_command() {
    return command_for(
        &Engine::run,
        {"run",
         "Search or experiment with your own C function, which runs with your permissions",
         {"run examples/collatz.c --start 1 --count 2^30",
          "run cipher.c --data \"$PLAINTEXT$CIPHERTEXT\" --count 2^40 --checkpoint cipher.json",
          "run cipher.c -D ROUNDS=12 --expect 0x1234 --count 2^40",
          "run examples/speck_differential.c --count 2^36 --count-hits",
          "run examples/rc4_keystream.c --count 2^24 --histogram 65536 --output rc4.html"},
         {"score"},
         "tests/s"});
}

} // namespace sluice::cli
