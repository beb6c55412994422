// Runs the program from a shell, as a user does.
#include "support/checks.hpp"
#include "support/program.hpp"

#include <nlohmann/json.hpp>

namespace sluice::test {
namespace {

using nlohmann::json;

constexpr const char* genesis =
    "0100000000000000000000000000000000000000000000000000000000000000000000003ba3edfd7a7b12b27ac72c"
    "3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a29ab5f49ffff001d00000000";

json json_of(const std::string& arguments, int status = 0) {
    const Outcome outcome = shell("sluice " + arguments + " --json");
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return json::parse(outcome.out);
}

TEST(Commands, SolveGivesWhatSha256sumConfirms) {
    const json result = json_of("solve --prefix 'hello ' --suffix '!' --zero-bits 16");
    EXPECT_EQ(result["status"], "found");
    const std::string nonce = result["hits"][0]["nonce"];
    const std::string hash = result["hits"][0]["hash"];
    EXPECT_EQ(result["hits"][0]["index"], nonce);
    EXPECT_TRUE(hash.starts_with("0000"));
    EXPECT_EQ(shell("printf 'hello " + nonce + "!' | sha256sum").out, hash + "  -\n");
}

TEST(Commands, TextHexFileAndPipeGiveTheSameBytes) {
    const Scratch folder;
    const std::string rest = " --zero-bits 10 -d cpu";
    const std::string expected = shell("sluice solve --prefix 'a\r\n'" + rest).out;
    EXPECT_THAT(expected, HasSubstr("index"));
    EXPECT_EQ(shell("sluice solve --prefix-hex '0x61 0D:0a'" + rest).out, expected);
    EXPECT_EQ(shell("sluice solve --prefix-file " + folder.write("p", "a\r\n") + rest).out,
              expected);
    EXPECT_EQ(shell("printf 'a\\r\\n' | sluice solve --prefix-file /dev/stdin" + rest).out,
              expected);
}

TEST(Commands, ValuesAsPeopleWriteThemGiveTheSameResult) {
    const json plain =
        json_of("solve --hash sha256d --prefix-hex ff00ab --nonce le32 --zero-bits 8 "
                "--start 1000 --count 4096 --all -d cpu");
    const json typed = json_of("solve --hash SHA-256d --prefix-hex 0xff000xab --nonce LE32 "
                               "--zero-bits '2**3' --start 1k --count 4_096 --all -d CPU "
                               "--time-limit 1h30m");
    EXPECT_FALSE(plain["hits"].empty());
    EXPECT_EQ(typed["hits"], plain["hits"]);
    EXPECT_EQ(typed["searched"], "4096");
    EXPECT_EQ(json_of("explain --arch SM_90 --shared 48K")["shared_bytes"], 49152);
}

TEST(Commands, BytesThatAnEditorAddsToAFileAreNamed) {
    const Scratch folder;
    const auto errors_for = [&](const std::string& content) {
        const std::string file = folder.write("p", content);
        return shell("sluice solve --zero-bits 4 -d cpu --prefix-file " + file).err;
    };
    EXPECT_THAT(errors_for("x\n"), HasSubstr("are used, including a final newline"));
    EXPECT_THAT(errors_for("\xef\xbb\xbfx\r\ny"),
                HasSubstr("including a byte order mark and carriage returns"));
    EXPECT_THAT(errors_for("\xff\xfex"), HasSubstr("UTF-16"));
    EXPECT_THAT(errors_for(""), HasSubstr("is empty"));
    for (const char* unremarkable : {"x\ny", "\x01\r\n"}) {
        EXPECT_THAT(errors_for(unremarkable), testing::Not(HasSubstr("warning")));
    }
}

TEST(Commands, ScanFindsTheGenesisNonce) {
    const json result =
        json_of(format("scan -a sha256d --header {} --start 2083000000 --count 2^18", genesis));
    EXPECT_EQ(result["hits"][0]["index"], "2083236893");
    EXPECT_EQ(result["hits"][0]["hash"],
              "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f");
}

TEST(Commands, NothingFoundIsExitOne) {
    const json result = json_of(format("scan --header {} --count 0x1000", genesis), 1);
    EXPECT_EQ(result["status"], "exhausted");
    EXPECT_EQ(result["searched"], "4096");
    EXPECT_EQ(result["hits"], json::array());
    EXPECT_EQ(json_of("solve --zero-bits 99 --time-limit 0.05 -d cpu", 1)["status"], "stopped");
}

TEST(Commands, ShardsTogetherGiveTheWhole) {
    const std::string search = "sluice solve --zero-bits 6 --count 5000 --all";
    const std::string whole = shell(search).out;
    EXPECT_GT(std::ranges::count(whole, '\n'), 40);
    EXPECT_EQ(shell("for i in 0 1 2; do " + search + " --shard $i/3; done").out, whole);
}

TEST(Commands, AnEmptyValueIsEmpty) {
    const std::string rest = " --all --zero-bits 6 --count 500";
    EXPECT_EQ(shell("sluice solve --suffix=" + rest).out, shell("sluice solve" + rest).out);
    EXPECT_EQ(shell("sluice solve --prefix --suffix=" + rest).out,
              shell("sluice solve --prefix=--suffix=" + rest).out);
}

TEST(Commands, AStoppedShardSaysWhatIsLeftOfIt) {
    const std::string search =
        "solve --zero-bits 99 --count 2^50 --shard 1/4 --time-limit 0.05 -d cpu";
    const json result = json_of(search, 1);
    EXPECT_EQ(std::stoull(result["resume_from"].get<std::string>()) +
                  std::stoull(result["resume_count"].get<std::string>()),
              u64{1} << 49U);
    EXPECT_THAT(shell("sluice " + search).err,
                testing::ContainsRegex("--count [0-9]+ and no --shard"));
}

TEST(Commands, GoingOnFromTheBestSoFarSaysToKeepIt) {
    Outcome outcome = shell("sluice solve --best --time-limit 0.1 -d cpu");
    for (int seconds = 1; outcome.status == 1; seconds *= 2) { // On a busy machine.
        outcome = shell(format("sluice solve --best --time-limit {} -d cpu", seconds));
    }
    EXPECT_THAT(outcome.err, HasSubstr("keep this hit"));
}

TEST(Commands, BadInputIsExitTwoAndNamesTheFlag) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"solve", "--zero-bits: is required, unless you give --target or --match or --best"},
        {"solve --zero-bits 257", "--zero-bits: 257 is more than"},
        {"solve --zero-bits 8 --best", "--best: cannot be combined with --zero-bits"},
        {"solve --best --all", "--all: cannot be combined"},
        {"solve --match xyz", "--match: 'x' at character 1"},
        {"solve --target 00ff", "--target: needs 64 hex digits"},
        {"solve --best --hash md4", "--hash: 'md4' is not one of sha256"},
        {"solve --best --prefix a --prefix-hex 61", "--prefix-hex: cannot be combined"},
        {"solve --best --prefix-file /no/such/file", "--prefix-file: cannot read"},
        {"solve --best --prefix-file /", "Is a directory"},
        {"solve --best --suffix-file /dev/zero", "longer than the limit of 1 MiB"},
        {"solve --best --nonce le32 --start 2^32", "--start: 4294967296 is past the last"},
        {"solve --best --count -1", "--count: '-1' is negative"},
        {"solve --best --shard 3/3", "--shard: part 3 of 3 does not exist"},
        {"solve --best --time-limit 0", "--time-limit: '0' is not a finite number above zero"},
        {"solve --best --threads 0", "--threads: 0 is not between"},
        {"solve --best --max-latency 900 --device-timeout 1", "--device-timeout: must be at least"},
        {"solve --best -d tpu", "--device: 'tpu' is not"},
        {"solve --best -d cpu --variant turbo", "--variant: cpu has no 'turbo'"},
        {"solve --best --block-size 2048", "--block-size: 2048 is not between 1 and 1024"},
        {"solve --best --frobnicate", "--frobnicate"},
        {"solve --hash sha1 --zero-bits 161", "--zero-bits: 161 is more than the digest's 160"},
        {"solve --hash sha1 --target 00", "--target: needs 40 hex digits"},
        {"solve --hash sha1 --match " + std::string(41, '0'), "--match: needs 1 to 40 digits"},
        {"solve --best --checkpoint /", "--checkpoint: '/' is not a file"},
        {"keysearch --cipher rc4 --plaintext 00 --ciphertext 00 --key '0" + std::string(17, '?') +
             "'",
         "68 bits are unknown, and the limit is 64; at an H100's"},
        {"keysearch --cipher aes-128 --plaintext 00 --ciphertext 00 --key 00",
         "--key: aes-128 takes 16 bytes"},
        {"keysearch --cipher rc4 --plaintext 00 --ciphertext 0000 --key 00",
         "--ciphertext: needs from 1"},
        {"keysearch --cipher rc4 --plaintext 00 --ciphertext 00 --key 00 --key-mask ffff",
         "--key-mask: has 2 bytes"},
        {"keysearch --cipher rc4 --plaintext 00 --ciphertext 00 --key 00 --drop 65537",
         "--drop: 65537 is not between 0 and 65536"},
        {"grind 00", " header: a sha256d header has 80 bytes"},
        {"grind --header=00", " --header: a sha256d header has 80 bytes"},
        {"describe csh", " format: 'csh' is not one of"},
        {"run /no/such.c", " file: "},
        {"run --file /no/such.c", " --file: "},
        {"scan", "--header: is required"},
        {"scan --header 00", "--header: a sha256d header has 80 bytes"},
        {"scan --header " + std::string(160, '0'), "--header: bits 00000000 give a target"},
        {"scan -a heavy --header 00", "--header: a heavy header has 84 bytes"},
        {"scan -a ethash --header 00", "--header: ethash takes the header's hash"},
        {"scan -a kawpow --header " + std::string(64, '0'), "--block: is required for kawpow"},
        {"scan -a kawpow --block 1 --header " + std::string(64, '0'), "--target: is required"},
        {"bench -a ethash --block 61440000", "past the limit for ethash, block 61439999"},
        {"bench -a kawpow --block 15359999", "--block: 15360011 is past the limit"},
        {"bench -a ethash --dataset-size 9", "--dataset-size: 9 is not between"},
        {"bench -a ethash --nonce hex", "--nonce: applies to puzzles"},
        {"bench -a scrypt", "--algorithm: 'scrypt' is not one of"},
        {"bench --block 5", "--block: does not apply to sha256d"},
        {"bench --array 0", "--array: must be at least 1"},
        {"bench --array 2^60 -d cpu", "elements need 4611686018561605632 bytes on cpu, and"},
        {"bench --array 9 --ceilings", "--array: cannot be combined with --ceilings"},
        {"tune --objective beauty", "--objective: 'beauty' is not one of rate, energy"},
        {"tune --csv /no/such/folder/x", "--csv: cannot write"},
        {"explain", "--arch: is required"},
        {"explain --arch sm_35", "--arch: 'sm_35' is not one of sm_50"},
        {"explain --arch sm_90 --registers 256", "--registers: a thread has at most 255"},
        {"explain -a sha256 --registers 32", "--registers: can only be used with --card or --arch"},
        {"explain --card T4 --arch sm_90", "--arch: cannot be combined with --card"},
        {"explain --card T4 --grid-size 0", "--grid-size: "},
        {"explain --card 'RTX 306'", "It knows the RTX 3060, RTX 3060 Ti."},
        {"mine -a sha256d -M 0 --time-limit 3",
         "--time-limit: cannot be combined with --benchmark"},
        {"bench -a sha1 --data 00", "--data: can only be used with --file"},
        {"bench --file /dev/null -a sha1", "--file: cannot be combined with --algorithm"},
        {"solve --best --count 1.500", "--count: '1.500' is ambiguous"},
        {"solve --best --time-limit 5M", "--time-limit: '5M' is not a time"},
        {"explain --arch sm_90 --shared 48KB", "--shared: '48KB' is ambiguous"},
        {"bench --trials 0", "--trials: 0 is not between"},
    };
    for (const auto& [arguments, message] : cases) {
        const Outcome outcome = shell("sluice " + arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_EQ(outcome.out, "") << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
    }
}

TEST(Commands, AMissingGpuIsExitThreeAndNeverTheCpu) {
    const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= sluice solve --zero-bits 1 -d cuda");
    EXPECT_EQ(outcome.status, 3);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::ContainsRegex("'cuda' is not available.*driver"));
}

TEST(Commands, AFullDiskIsAnError) {
    const Outcome outcome = shell("sluice solve --zero-bits 1 >/dev/full");
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err, HasSubstr("could not write the results"));
}

TEST(Commands, ATerminalShowsProgressAndCtrlCSaysHowFarItGot) {
    const Outcome outcome = interrupt_on_terminal("solve --zero-bits 60 -d cpu", " left");
    EXPECT_EQ(outcome.status, 130);
    EXPECT_THAT(outcome.out, testing::ContainsRegex("H/s . 0.0% chance so far . about"));
    EXPECT_THAT(outcome.out, testing::ContainsRegex("go on with --start [1-9]"));
}

TEST(Commands, DevicesAndBenchPrintTheirJson) {
    EXPECT_EQ(json_of("devices")["devices"].back()["id"], "cpu");
    const json row = json_of("bench -a sha256 -d cpu --trials 1 --seconds 0.05")["results"][0];
    EXPECT_EQ(row["algorithm"], "sha256");
    EXPECT_GT(row["rate"]["mean"], 0);
}

TEST(Commands, ExplainNeedsNoGpu) {
    const std::string launch = "explain --arch sm_90 --block-size 256 --registers 64 --shared 0";
    const json sm = json_of(launch);
    EXPECT_EQ(sm["blocks_per_sm"], 4);
    EXPECT_EQ(sm["threads_per_sm"], 1024);
    EXPECT_EQ(sm["occupancy"], 0.5);
    EXPECT_EQ(sm["limited_by"], json::array({"registers"}));
    EXPECT_EQ(sm["full_grid"], 528);
    EXPECT_THAT(shell("sluice " + launch).out, testing::ContainsRegex("256  #{16} +50%  <- this"));
    EXPECT_THAT(shell("sluice explain --arch sm_90 --block-size 1024 --registers 65").out,
                HasSubstr("cannot launch: one block needs more registers"));
}

TEST(Commands, ExplainComparesTwoCards) {
    const std::string launch = "explain --card T4 --card 'RTX 4090' --grid-size 800";
    const json cards = json_of(launch)["results"];
    EXPECT_EQ(cards[0]["waves"]["count"], 5);
    EXPECT_EQ(cards[1]["waves"]["last_blocks"], 32);
    EXPECT_THAT(shell("sluice " + launch).out,
                testing::AllOf(testing::ContainsRegex("160 blocks on 40 SMs +768 blocks on 128"),
                               HasSubstr("partly empty on the RTX 4090, which wastes up to 48%"),
                               Not(HasSubstr("empty on the T4"))));
}

TEST(Commands, TuneWritesItsReportsAndLaterRunsUseItsChoice) {
    const ScratchCache cache;
    const std::string in_folder = format("cd {}; ", cache.path().string());
    const Outcome tuned =
        shell(in_folder + "sluice tune -d cpu --variant portable --streams 3 "
                          "--max-latency 5000 --seconds 0.01 --csv t.csv --html t.html");
    EXPECT_THAT(tuned.out, testing::ContainsRegex("default .*\nbest .*portable.*\ndifference"));
    EXPECT_THAT(shell(in_folder + "cat t.csv").out,
                HasSubstr("\nsha256d,cpu,final,portable,0,0,0,0,3,"));
    EXPECT_THAT(shell(in_folder + "cat t.html").out,
                testing::AllOf(HasSubstr("Chosen: <b>variant portable"),
                               HasSubstr("Short of the best by"), Not(HasSubstr("http"))));
    EXPECT_THAT(tuned.out, HasSubstr("not saved"));

    const json best =
        json_of("tune -d cpu --max-latency 5000 --seconds 0.01")["results"][0]["best"];
    const json explained = json_of("explain -a sha256d -d cpu")["results"][0];
    EXPECT_EQ(explained["tuned"], true);
    EXPECT_EQ(explained["tuning"], best["tuning"]);
}

TEST(Commands, ADamagedTuningFileCostsAWarning) {
    const ScratchCache cache;
    static_cast<void>(cache.write("sluice/tuning.json", R"({"version": 1, "tun)"));
    const Outcome outcome = shell("sluice solve --zero-bits 4");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("warning: cannot use .*tuning.json"));
}

TEST(Commands, HelpHasExamples) {
    for (const char* command :
         {"", "solve", "scan", "grind", "genesis", "keysearch", "run", "describe", "mine", "bench",
          "tune", "explain", "devices", "selftest"}) {
        const Outcome outcome = shell(format("sluice {} --help", command));
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.out, HasSubstr(format("Examples:\n  sluice {}", command)));
    }
}

} // namespace
} // namespace sluice::test
