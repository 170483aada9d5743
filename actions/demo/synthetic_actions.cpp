#include "actions/demo/synthetic_actions.h"

#include "actions/demo/synthetic_body.h"
#include "core/base/random.h"
#include "core/skeleton/upright.h"

namespace kinelens {
namespace {

using enum SyntheticAction;

constexpr float framesPerSecond = 30;

/// What differs from take to take.
struct Manner {
    float tempo;
    float phase;
    float variant; ///< From 0 to 1: which of an action's usual forms this is.
};

float between(Random& random, double low, double high) {
    return static_cast<float>(random.uniform(low, high));
}

QVector3D jitter(Random& random, double deviation) {
    const auto draw = [&] { return static_cast<float>(deviation * random.normal()); };
    return QVector3D{draw(), draw(), draw()};
}

/// Eases from 0 to 1 as `at` goes from `begin` to `end`.
float ease(float at, float begin, float end) {
    const float share = std::clamp((at - begin) / (end - begin), 0.0F, 1.0F);
    return share * share * (3 - 2 * share);
}

Posture atRest(bool seated) {
    if (seated)
        return {.seated = 1,
                .leanDegrees = 3,
                .hands = {{{{-0.16F, 0.09F, 0.22F}, {0.2F, -0.2F, 1}}, {{0.16F, 0.09F, 0.22F}, {-0.2F, -0.2F, 1}}}}};
    return {.hands = {{{{-0.23F, -0.05F, 0.04F}, {0, -1, 0.2F}}, {{0.23F, -0.05F, 0.04F}, {0, -1, 0.2F}}}}};
}

/// The posture in the midst of an action. `progress` runs from 0 to 1 over the take.
Posture acting(SyntheticAction action, const Posture& rest, const Manner& manner, float seconds, float progress) {
    const auto swing = [&](float hertz, float offset = 0) {
        return std::sin(2 * std::numbers::pi_v<float> * (hertz * manner.tempo * seconds + manner.phase + offset));
    };
    Posture posture = rest;
    auto& [other, leading] = posture.hands;
    const auto lookDown = [&](float lean, float nod) {
        posture.leanDegrees = lean;
        posture.nodDegrees = nod;
    };
    switch (action) {
    case Writing: // small loops that drift along a line, on a pad in the other hand
        lookDown(8, 27);
        other = {{-0.09F, 0.22F, 0.28F}, {0.6F, 0.2F, 1}};
        leading = {{0.075F + 0.02F * progress + 0.007F * swing(3), 0.25F, 0.275F + 0.007F * swing(3, 0.25F)},
                   {-0.6F, -0.05F + 0.1F * swing(3), 1}};
        break;
    case Phone: // held in the other hand, and worked with both thumbs or with a finger
        lookDown(7, 27);
        other = {{-0.09F, 0.23F, 0.27F}, {0.6F, 0.25F, 1}, manner.variant < 0.6F ? swing(2.3F) : 0};
        leading = manner.variant < 0.6F
                      ? HandPosture{{0.09F, 0.24F, 0.26F}, {-0.6F, 0.25F, 1}, swing(2.7F)}
                      : HandPosture{{0.09F, 0.25F + 0.008F * swing(1.8F), 0.27F}, {-0.6F, 0.15F * swing(1.8F), 1}};
        break;
    case Reading: { // both hands hold a book, and some readers turn a page
        lookDown(6, 23);
        const float turning = manner.variant < 0.4F ? ease(progress, 0.45F, 0.6F) - ease(progress, 0.6F, 0.75F) : 0;
        other = {{-0.125F, 0.24F, 0.28F}, {0.4F, 0.4F, 1}};
        leading = {{0.125F - 0.12F * turning, 0.24F + 0.05F * turning, 0.28F}, {-0.4F - turning, 0.4F, 1}};
        break;
    }
    case Typing:
        lookDown(8, 19);
        other = {{-0.12F, 0.21F + 0.005F * swing(4), 0.31F}, {0.35F, 0.2F * swing(4), 1}};
        leading = {{0.12F, 0.21F + 0.005F * swing(4.6F), 0.31F}, {-0.35F, 0.2F * swing(4.6F), 1}};
        break;
    case Drinking: {
        const float sip = ease(progress, 0.25F, 0.45F) - ease(progress, 0.65F, 0.85F);
        posture.nodDegrees = -18 * sip;
        leading = {{0.15F - 0.05F * sip, 0.25F + 0.32F * sip, 0.28F - 0.12F * sip},
                   {-0.7F, 0.2F + 0.5F * sip, 1 - sip}};
        break;
    }
    case Waving:
        leading = {{0.36F + 0.09F * swing(1.7F), 0.62F + 0.1F * manner.variant, 0.14F}, {0.5F * swing(1.7F), 1, 0.1F}};
        break;
    case Clapping: {
        const float apart = 0.03F + 0.07F * (1 + swing(2.2F));
        other = {{-apart, 0.31F, 0.28F}, {0.1F, 0.6F, 1}};
        leading = {{apart, 0.31F, 0.28F}, {-0.1F, 0.6F, 1}};
        break;
    }
    case StandingUp:
        posture = blend(atRest(true), atRest(false), ease(progress, 0.3F, 0.8F));
        posture.leanDegrees = 38 * (ease(progress, 0.15F, 0.45F) - ease(progress, 0.45F, 0.85F));
        break;
    }
    return posture;
}

/// From the body's space to that of a camera 3 m away, with a depth camera's noise, which is worst at the hands.
void record(std::vector<QVector3D>& joints, float size, float turnDegrees, QVector3D place, Random& noise) {
    rotate(joints, QQuaternion::fromAxisAndAngle(0, 1, 0, turnDegrees));
    for (std::size_t index = 0; index < joints.size(); ++index) {
        const bool inHand = index == 7 || index == 11 || index > 20;
        QVector3D& joint = joints[index];
        joint = size * joint + place + jitter(noise, inHand ? 0.005 : 0.002);
        for (int axis = 0; axis < 3; ++axis)
            joint[axis] = std::round(joint[axis] * 1000) / 1000;
    }
}

} // namespace

Skeletons perform(SyntheticAction action, int subject, int take) {
    const auto key = [](auto value) { return static_cast<std::uint64_t>(value); };
    Random person{key(subject)};
    Random habit{key(subject), key(action)};
    Random occasion{key(subject), key(action), key(take)};

    const float size = between(person, 0.9, 1.1);
    const Manner manner{.tempo = between(person, 0.85, 1.15) * between(occasion, 0.9, 1.1),
                        .phase = between(occasion, 0, 1),
                        .variant = between(occasion, 0, 1)};
    const bool seated = action == StandingUp || occasion.uniform() < (action <= Typing ? 0.7 : 0.3);
    const Posture rest = atRest(seated);
    QVector3D bothHands = jitter(habit, 0.010);
    bothHands += jitter(occasion, 0.010);
    const std::array handOffsets{bothHands + jitter(occasion, 0.006), bothHands + jitter(occasion, 0.006)};
    const std::array pointingOffsets{jitter(occasion, 0.09), jitter(occasion, 0.09)};
    const float slouch = between(person, -3, 3) + between(occasion, -2, 2);
    const float nod = between(occasion, -6, 6);
    const float turn = between(occasion, -30, 30);
    const QVector3D place{between(occasion, -0.4, 0.4), -0.9F, between(occasion, 2.7, 3.3)};
    const int frames = static_cast<int>(between(occasion, 60, 84));

    Skeletons skeletons{.layout = &layouts().get(u"kinect-v2"_s), .people = 1};
    for (int frame = 0; frame < frames; ++frame) {
        const float seconds = static_cast<float>(frame) / framesPerSecond;
        const float progress = static_cast<float>(frame) / static_cast<float>(frames - 1);
        Posture posture = blend(rest, acting(action, rest, manner, seconds, progress), ease(progress, 0.02F, 0.22F));
        posture.leanDegrees += slouch + 0.6F * std::sin(1.7F * seconds + manner.phase); // breathing
        posture.nodDegrees += nod;
        for (std::size_t hand = 0; hand < 2; ++hand) {
            posture.hands.at(hand).wrist += handOffsets.at(hand);
            posture.hands.at(hand).pointing += pointingOffsets.at(hand);
        }
        std::vector<QVector3D> joints = jointsOf(posture, isLeftHanded(subject));
        record(joints, size, turn, place, occasion);
        skeletons.points.append_range(joints);
    }
    return skeletons;
}

} // namespace kinelens
