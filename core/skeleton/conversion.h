#pragma once

#include "core/skeleton/skeletons.h"

namespace kinelens {

/// The way from one layout to another. A joint is the same body part where the source has that, and otherwise is
/// invented from others, by the tables in resources/conversions.
class Conversion {
public:
    /// Null if a joint can neither be found nor invented. It lasts as long as the program.
    static const Conversion* between(const Layout& from, const Layout& to);

    const std::vector<int>& invented() const { return invented_; }
    /// For each joint, the source's that has most part in it.
    std::vector<int> sourceJoints() const;

    Skeletons of(const Skeletons& skeletons) const;
    /// An invented joint is as sure as the least sure of those that it is made of.
    std::vector<float> ofConfidence(const std::vector<float>& confidence) const;

private:
    /// The weight of each of the source's joints.
    using Blend = std::map<int, float>;
    class Inventor;

    const Layout* from_ = nullptr;
    const Layout* to_ = nullptr;
    std::vector<Blend> joints_;
    std::vector<int> invented_;
};

} // namespace kinelens
