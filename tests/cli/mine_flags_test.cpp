// The flags of other miners, and lists with a value for each GPU.
#include "cli/foreign_flags.hpp"
#include "cli/gpu_lists.hpp"
#include "support/checks.hpp"
#include "util/parse.hpp"

namespace sluice::test {
namespace {

cli::Translation translated(std::string_view line) {
    const auto words = split(line, ' ');
    return cli::translate_foreign_flags({words.begin(), words.end()}, cli::mine_command().flags);
}

TEST(ForeignFlags, BecomeOurOwn) {
    const std::vector<std::pair<const char*, const char*>> lines{
        {"--algo=daggerhashimoto -t 2 --tls", "--algorithm=daggerhashimoto --threads=2 --tls"},
        {"-U --cuda-devices 0 2 -R -P h:1", "-R -P h:1 --device=cuda:0,cuda:2"},
        {"--api-port -3333 --failover-timeout 5", "--getstat=3333 --failback=5m"},
        {"--api-bind-http 0 --tstop 0 --time-limit 0 -r -1", ""},
        {"--temperature-limit 80 -l rig.log --exit",
         "--max-temp=80 --log-file=rig.log --no-restart"},
        {"--benchmark -d 0", "--benchmark=0 -d 0"},
        {"-p --quiet -u -t", "-p --quiet -u -t"},
        {"--unheard-of", "--unheard-of"}};
    for (const auto& [theirs, ours] : lines) {
        const cli::Translation made = translated(theirs);
        EXPECT_EQ(join(made.arguments, " "), ours);
        EXPECT_THAT(made.warnings, IsEmpty()) << theirs;
    }
}

TEST(ForeignFlags, ThatDoNothingHereWarnAndNeverRepeatTheirValue) {
    const cli::Translation made = translated(
        "-R 5 --farm-recheck 200 -P -q --cclock -200 --api-password=secret -l 32x16 -B -o a "
        "--no-cpu --opencl-platform AMD --failover-timeout 0");
    EXPECT_THAT(made.arguments, ElementsAre("-o", "a"));
    EXPECT_THAT(made.warnings, testing::SizeIs(11));
    EXPECT_THAT(made.warnings, testing::Each(testing::AllOf(HasSubstr("does nothing here"),
                                                            Not(HasSubstr("secret")))));
}

TEST(GpuLists, GiveEachGpuItsValueAndRepeatTheLast) {
    MineOptions options;
    EXPECT_THAT(cli::apply_gpu_lists({{"intensity", {"20.5", "0", "22"}},
                                      {"block-size", {"128", "256"}},
                                      {"streams", {"3"}}},
                                     options),
                IsEmpty());
    std::vector<std::string> settings;
    settings.reserve(options.gpu_launches.size());
    for (const LaunchOptions& launch : options.gpu_launches) {
        settings.push_back(format("{} {} {}", launch.intensity.value_or(0),
                                  launch.block_size.value_or(0), launch.streams.value_or(0)));
    }
    EXPECT_THAT(settings, ElementsAre("20 128 3", "0 256 3", "22 256 3"));
    EXPECT_EQ(options.launch.streams, 3U);
    EXPECT_EQ(options.launch.intensity, std::nullopt);
}

TEST(GpuLists, ASeparatorOfThousandsIsNotMisreadInSilence) {
    MineOptions options;
    EXPECT_THAT(cli::apply_gpu_lists({{"grid-size", {"8", "192"}}}, options),
                ElementsAre(HasSubstr("write 8192")));
    EXPECT_THAT(cli::apply_gpu_lists({{"grid-size", {"262", "144"}}}, options),
                ElementsAre(HasSubstr("write 262144")));
    EXPECT_THAT(cli::apply_gpu_lists({{"block-size", {"64", "128"}}}, options), IsEmpty());
    using Groups = std::vector<std::string>;
    for (const Groups& groups : {Groups{"1", "024"}, {"131", "072"}, {"1", "048", "576"}}) {
        EXPECT_THAT(
            error_of([&] { return cli::apply_gpu_lists({{"grid-size", groups}}, options); }),
            HasSubstr("write " + join(groups, "")));
    }
}

} // namespace
} // namespace sluice::test
