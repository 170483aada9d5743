#pragma once

#include "core/base/random.h"
#include "core/flow/flow_image.h"

#include <QJsonObject>

#include <span>

namespace kinelens {

/// One picture that a backbone gets.
struct Shot {
    qsizetype frame = 0;
    PictureCrop crop;
};

/// The pictures by which a clip is scored, each once, and the windows over them.
struct ShotPlan {
    std::vector<Shot> shots;                      ///< In the order of their frames.
    std::vector<std::vector<std::int64_t>> views; ///< The shots of each view, which share a crop.
    std::vector<std::int64_t> windows;            ///< A row of shots for each.
};

/// How a model's settings cut clips into windows, and pictures into crops.
class Cutting {
public:
    /// Throws UsageError if they do not fit together.
    explicit Cutting(const QJsonObject& settings);

    qsizetype window() const { return window_; }

    /// `frames` are those of the clip that may be used, and `shape` its picture's.
    ShotPlan plan(std::span<const qsizetype> frames, QSize shape) const;
    /// A window for training, anywhere in the clip and under a crop of its own.
    std::vector<Shot> drawShots(std::span<const qsizetype> frames, QSize shape, Random& random) const;
    /// A window for training among the shots of a plan.
    std::vector<std::int64_t> drawWindow(const ShotPlan& plan, Random& random) const;

    /// The paper's multi-scale corner cropping.
    PictureCrop drawCrop(QSize shape, Random& random) const;

private:
    PictureCrop cropOfView(qsizetype view, QSize shape) const;
    std::vector<qsizetype> windowStarts(qsizetype length) const;
    /// Where a window has its nth frame. A clip shorter than a window is stretched over it.
    qsizetype placeIn(qsizetype length, qsizetype start, qsizetype nth) const;

    qsizetype window_, stride_, step_, views_, mostWindows_;
    bool lastWindow_, mirror_;
    std::vector<std::int64_t> sides_;
};

} // namespace kinelens
