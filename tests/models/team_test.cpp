#include "tests/devices/network_cases.h"
#include "tests/support/free_port.h"
#include "tests/support/test_support.h"

#include <future>

using namespace kinelens;
using namespace kinelens::engine;
using namespace kinelens::testing;

/// The ranks are threads here, which meet on loopback as processes would.
class TeamTest : public QObject {
    Q_OBJECT

    static NetworkCase caseOf(const std::string& architecture) {
        const std::vector<NetworkCase> cases = networkCases(Scale::Tiny);
        return *std::ranges::find(cases, architecture, [](const NetworkCase& one) { return one.spec.architecture; });
    }

    static NamedArrays stateAfter(const NetworkCase& tried, int steps,
                                  const std::function<void(TrainingPlan&)>& adjust = {}) {
        const auto network = kinelensEngine()->createNetwork(tried.spec, 0);
        TrainingPlan plan = tried.plan();
        if (adjust) adjust(plan);
        const auto trainer = kinelensEngine()->createTrainer(*network, plan);
        for (int step = 0; step < steps; ++step)
            trainer->step(step, {});
        return trainer->state();
    }

    template <typename Work>
    static auto onRanks(int size, const Work& work) {
        using Made = std::invoke_result_t<Work, Team&>;
        std::vector<std::future<Made>> ranks(size);
        for (TeamSpec spec{.size = size, .host = "127.0.0.1", .port = freePort()}; spec.rank < size; ++spec.rank)
            ranks[spec.rank] =
                std::async(std::launch::async, [spec, &work] { return work(*kinelensEngine()->joinTeam(spec)); });
        return std::vector(std::from_range, ranks | std::views::transform(&std::future<Made>::get));
    }

    static std::vector<NamedArrays> statesOnRanks(int size, const NetworkCase& tried, int steps) {
        return onRanks(
            size, [&](Team& team) { return stateAfter(tried, steps, [&](TrainingPlan& plan) { plan.team = &team; }); });
    }

private Q_SLOTS:
    void gradientsAreThoseOfTheJoinedBatch() {
        NetworkCase withoutNorms = caseOf("zfnet");
        withoutNorms.batch = 5; // so that the shares differ
        const NamedArrays alone = stateAfter(withoutNorms, 1);
        for (const int size : {2, 3})
            for (const NamedArrays& state : statesOnRanks(size, withoutNorms, 1))
                QCOMPARE_LT(distance(state, alone, gradientPrefix), 1e-4);
    }

    /// A norm sees only its rank's clips, as it sees only a part of a batch that goes through in parts.
    void withNormsTheyAreThoseOfABatchInParts() {
        const NetworkCase tried = caseOf("agcnnet");
        const NamedArrays inParts = stateAfter(tried, 3, [&](TrainingPlan& plan) { plan.atOnce = tried.batch / 2; });
        const std::vector<NamedArrays> states = statesOnRanks(2, tried, 3);
        QCOMPARE_LT(distance(states[0], inParts, gradientPrefix), 1e-4);
        QVERIFY(states[0] == states[1]);
    }

    void ranksExchangeBytesOfAnyLength() {
        const std::vector<std::string> given{"", std::string("a\0\xFF", 3), std::string(100'000, 'x')};
        for (const auto& all : onRanks(3, [&](Team& team) { return team.exchange(given[team.rank()]); }))
            QVERIFY(all == given);
    }

    void aBatchMustReachEveryRank() {
        for (const QString& error : onRanks(3, [](Team& team) {
                 return errorOf(
                     [&] { stateAfter(caseOf("zfnet"), 1, [&](TrainingPlan& plan) { plan.team = &team; }); });
             }))
            VERIFY_CONTAINS(error, "A batch of 2 cannot be divided among 3 ranks");
    }

    void loadersWorkAheadAndChangeNothing() {
        const NetworkCase tried = caseOf("ev-gait-img");
        const auto withLoaders = [&](int loaders) {
            return stateAfter(tried, 5, [&](TrainingPlan& plan) {
                plan.loaders = loaders;
                plan.batchSize = 4;
                plan.atOnce = 2;
            });
        };
        QVERIFY(withLoaders(3) == withLoaders(0));

        std::atomic collated = 0;
        stateAfter(tried, 1, [&](TrainingPlan& plan) {
            plan.loaders = 2;
            plan.batches = [&](std::span<const Draw> draws) {
                ++collated;
                return tried.inputs(draws);
            };
        });
        QCOMPARE(collated.load(), 3);
    }

    void aLoadersErrorReachesTheStep() {
        const auto failing = [](TrainingPlan& plan) {
            plan.loaders = 2;
            plan.batches = [](auto) -> NamedArrays { throw Error("unreadable"); };
        };
        QCOMPARE(errorOf([&] { stateAfter(caseOf("agcnnet"), 1, failing); }), "unreadable");
        VERIFY_CONTAINS(
            errorOf([] { stateAfter(caseOf("ev-gait-img"), 1, [](TrainingPlan& plan) { plan.atOnce = 1; }); }),
            "at least two clips at a time");
        NetworkCase odd = caseOf("ev-gait-img");
        odd.batch = 5;
        QCOMPARE(errorOf([&] { stateAfter(odd, 1, [](TrainingPlan& plan) { plan.atOnce = 2; }); }), "");
    }
};

KINELENS_TEST(TeamTest);
#include "team_test.moc"
