#include "core/flow/tvl1.h"

#include "core/flow/row_team.h"
#include "core/flow/tvl1_kernels.h"

#include <numbers>

namespace kinelens {
namespace {

using tvl1::Taps;

// Chosen on synthetic scenes of moving cut-outs. Pixels go from 0 to 255, and blurs are deviations in pixels.
constexpr float lambda = 0.3F, theta = 0.25F;
constexpr float firstBlur = 0.5F, levelBlur = 0.8F, levelStep = 0.6F;
constexpr float structureBlur = 1.5F, structureShare = 0.6F;
constexpr int smallestSide = 12;
constexpr int warps = 4, iterations = 15;
constexpr int finestWarps = 3, finestIterations = 20;

Taps gaussian(float deviation) {
    Taps taps{};
    float sum = -1;
    for (int tap = 0; tap <= Plane::margin; ++tap)
        sum += 2 * (taps[tap] = std::exp(static_cast<float>(-tap * tap) / (2 * deviation * deviation)));
    for (float& tap : taps)
        tap /= sum;
    return taps;
}

/// Gives the coefficients of the cubic B-spline through the pixels: sqrt(3) (sqrt(3) - 2)^k, with the tail in the last.
constexpr Taps splinePrefilter{std::numbers::sqrt3_v<float>, -0.4641016F, 0.1243557F, -0.0333210F, 0.0070415F};
constexpr Taps splineAtPixels{4 / 6.0F, 1 / 6.0F};

} // namespace

class Tvl1::Solver {
public:
    explicit Solver(int threads) : lines_(std::max(1, threads)) {}

    FlowField solve(GreyView first, GreyView second) {
        // Below this, a thread's share is not worth waking it for.
        constexpr int pixelsForEachThread = 100'000;
        allocate(first.width, first.height);
        const int threads =
            std::clamp(first.width * first.height / pixelsForEachThread, 1, static_cast<int>(lines_.size()));
        FlowField flow(first.width, first.height);
        RowTeam::run(std::min(threads, finestIterations), [&](RowTeam& team) {
            buildPyramid(team, first, &Level::first);
            buildPyramid(team, second, &Level::second);
            for (std::size_t level = levels_.size(); level-- > 0;)
                solveLevel(team, level);
            const tvl1::Problem& finest = levels_.front().problem;
            team.forRows(flow.height, [&](int y) {
                for (int x = 0; x < flow.width; ++x)
                    flow.at(x, y) = {finest.u.row(y)[x], finest.v.row(y)[x]};
            });
        });
        return flow;
    }

private:
    struct Level {
        Plane first, second;
        Plane spareU, spareV;
        tvl1::Problem problem;
    };

    void allocate(int width, int height) {
        for (Plane& line : lines_)
            line.reset(width, 1);
        std::size_t count = 0;
        float scale = 1;
        while (count == 0 || scale * static_cast<float>(std::min(width, height)) >= smallestSide) {
            Level& level = count < levels_.size() ? levels_[count] : levels_.emplace_back();
            ++count;
            auto& [u, v, pux, puy, pvx, pvy, offset, slopeX, slopeY, ownTheta, ownLambda] = level.problem;
            const auto scaled = [&](int side) {
                return static_cast<int>(std::lround(scale * static_cast<float>(side)));
            };
            for (Plane* plane : {&level.first, &level.second, &level.spareU, &level.spareV, &u, &v, &pux, &puy, &pvx,
                                 &pvy, &offset, &slopeX, &slopeY})
                plane->reset(scaled(width), scaled(height));
            ownTheta = theta;
            ownLambda = lambda;
            scale *= levelStep;
        }
        levels_.resize(count);
    }

    void filter(RowTeam& team, const Plane& source, const Taps& taps, Plane& target) {
        team.forRows(source.height(), [&](int y) { kernels_.filter(source, taps, y, lines_[team.member()], target); });
    }

    void resize(RowTeam& team, const Plane& source, float factor, Plane& target) {
        team.forRows(target.height(),
                     [&](int y) { kernels_.resize(source, factor, y, lines_[team.member()], target); });
    }

    /// Each level keeps its texture and only some of its shading, which changes with the light.
    void buildPyramid(RowTeam& team, GreyView picture, Plane Level::* side) {
        Level& finest = levels_.front();
        team.forRows(picture.height, [&](int y) {
            std::copy_n(picture.pixels + y * picture.stride, picture.width, finest.spareU.row(y));
            finest.spareU.extendRow(y);
        });
        filter(team, finest.spareU, gaussian(firstBlur), finest.*side);
        for (std::size_t index = 0; index < levels_.size(); ++index) {
            Plane &plane = levels_[index].*side, &blurred = levels_[index].spareU;
            if (index + 1 < levels_.size()) {
                filter(team, plane, gaussian(levelBlur), blurred);
                resize(team, blurred, 1, levels_[index + 1].*side);
            }
            filter(team, plane, gaussian(structureBlur), blurred);
            team.forRows(plane.height(), [&](int y) {
                std::transform(plane.row(y), plane.row(y) + plane.width(), blurred.row(y), plane.row(y),
                               [](float pixel, float shading) { return pixel - structureShare * shading; });
                plane.extendRow(y);
            });
        }
    }

    void solveLevel(RowTeam& team, std::size_t index) {
        Level& level = levels_[index];
        tvl1::Problem& problem = level.problem;
        const int width = problem.u.width(), height = problem.u.height();
        if (index + 1 < levels_.size()) {
            const tvl1::Problem& coarser = levels_[index + 1].problem;
            resize(team, coarser.u, static_cast<float>(width) / static_cast<float>(coarser.u.width()), problem.u);
            resize(team, coarser.v, static_cast<float>(height) / static_cast<float>(coarser.u.height()), problem.v);
        }
        // The first goes through its spline too, so that equal pictures differ by nothing, even at their edges.
        filter(team, level.first, splinePrefilter, level.spareU);
        filter(team, level.spareU, splineAtPixels, level.first);
        filter(team, level.second, splinePrefilter, level.spareU);
        team.once([&] { std::swap(level.second, level.spareU); });
        for (int warp = 0; warp < (index == 0 ? finestWarps : warps); ++warp) {
            team.forRows(height, [&](int y) { kernels_.linearise(level.first, level.second, y, problem); });
            team.forRowsRepeatedly(index == 0 ? finestIterations : iterations, height + 1,
                                   [&](int y) { kernels_.iterate(problem, y); });
            dropOutliers(team, level);
        }
    }

    void dropOutliers(RowTeam& team, Level& level) {
        Plane &u = level.problem.u, &v = level.problem.v;
        team.forRows(u.height(), [&](int y) {
            u.extendRow(y);
            v.extendRow(y);
        });
        team.forRows(u.height(), [&](int y) {
            kernels_.median(u, y, lines_[team.member()], level.spareU);
            kernels_.median(v, y, lines_[team.member()], level.spareV);
        });
        team.once([&] {
            std::swap(u, level.spareU);
            std::swap(v, level.spareV);
        });
    }

    tvl1::Kernels kernels_ = tvl1::kernels();
    std::vector<Level> levels_; ///< The finest first.
    std::vector<Plane> lines_;  ///< A row of scratch for each thread.
};

Tvl1::Tvl1(int threads) : solver_(std::make_unique<Solver>(threads)) {}

Tvl1::~Tvl1() = default;

FlowField Tvl1::between(GreyView first, GreyView second) {
    return solver_->solve(first, second);
}

} // namespace kinelens
