#include "core/flow/dis/dis.h"

#include <opencv2/video/tracking.hpp>

namespace kinelens {
namespace {

cv::Mat matrixOf(GreyView picture) {
    // A copy, since DIS takes no gaps between rows.
    return cv::Mat(picture.height, picture.width, CV_8U, const_cast<std::uint8_t*>(picture.pixels), picture.stride)
        .clone();
}

FlowField between(GreyView first, GreyView second) {
    constexpr int smallestSide = 32;
    FlowField flow(first.width, first.height);
    if (std::min(flow.width, flow.height) < smallestSide) return flow;
    cv::Mat found;
    cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_FAST)->calc(matrixOf(first), matrixOf(second), found);
    found.copyTo(cv::Mat(flow.height, flow.width, CV_32FC2, flow.steps.data()));
    return flow;
}

} // namespace
} // namespace kinelens

const kinelens::DisFlow* kinelensDis() {
    cv::setNumThreads(1); // the cores are for TV-L1, which is under way
    static constexpr kinelens::DisFlow dis{kinelens::between};
    return &dis;
}
