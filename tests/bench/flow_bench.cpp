// flow_bench VIDEO... prints the seconds that TV-L1 takes for a pair from the middle of each video: ours and OpenCV's
// DualTVL1 at its defaults, each on one thread, and then OpenCV's on all.

#include "actions/import/import.h"
#include "core/flow/video_flow.h"
#include "core/parallel.h"
#include "core/video/video_stream.h"

#include <QCoreApplication>
#include <QElapsedTimer>

#include <opencv2/optflow.hpp>

#include <print>

using namespace kinelens;

namespace {

using Pair = std::array<QImage, 2>;

Pair middlePairOf(const QString& path) {
    const auto video = openStream(readRecording(path).recording)->shareAs<VideoStream>();
    const auto frames = video->openFrames();
    const auto grey = [&](qsizetype frame) { return frames->at(frame)(video->pixels(), QImage::Format_Grayscale8); };
    const qsizetype middle = std::ssize(video->frameTimes()) / 2;
    return {grey(middle - 1), grey(middle)};
}

double secondsForEach(std::vector<Pair>& pairs, const std::function<void(Pair&)>& work) {
    QElapsedTimer timer;
    timer.start();
    std::ranges::for_each(pairs, work);
    return static_cast<double>(timer.nsecsElapsed()) / 1e9 / static_cast<double>(pairs.size());
}

void compare(const QStringList& paths) {
    std::vector<Pair> pairs;
    std::ranges::transform(paths, std::back_inserter(pairs), middlePairOf);
    Tvl1 ours;
    std::print("{}", secondsForEach(pairs, [&](const Pair& pair) { ours.between(viewOf(pair[0]), viewOf(pair[1])); }));
    const auto theirs = cv::optflow::DualTVL1OpticalFlow::create();
    const auto matrixOf = [](QImage& image) {
        return cv::Mat(image.height(), image.width(), CV_8U, image.bits(), image.bytesPerLine());
    };
    for (const int threads : {1, threadCount()}) {
        cv::setNumThreads(threads);
        std::print(" {}", secondsForEach(pairs, [&](Pair& pair) {
                       cv::Mat flow;
                       theirs->calc(matrixOf(pair[0]), matrixOf(pair[1]), flow);
                   }));
    }
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const auto done = attempt([] { compare(QCoreApplication::arguments().mid(1)); });
    if (!done) qCritical("%s", qPrintable(done.error().message));
    return done ? 0 : 1;
}
