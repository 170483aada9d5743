#include "actions/demo/synthetic_body.h"

#include <QQuaternion>

#include <algorithm>
#include <cmath>

namespace kinelens {
namespace {

constexpr float upperArm = 0.28F, forearm = 0.25F, thigh = 0.43F, shin = 0.41F;

/// Where the layout keeps each part. The right side's limbs follow the left's.
constexpr int firstArmJoint = 4, firstLegJoint = 12, shoulderCentre = 20, firstFingerJoint = 21, jointCount = 25;

struct Limb {
    QVector3D middle;
    QVector3D end;
};

/// Reaches from `root` for `target` with two bones, bending towards `bend`.
Limb reach(QVector3D root, QVector3D target, float first, float second, QVector3D bend) {
    const QVector3D along = (target - root).normalized();
    const float distance = std::clamp((target - root).length(), 0.1F, 0.999F * (first + second));
    const float toMiddle = (first * first - second * second + distance * distance) / (2 * distance);
    const QVector3D across = (bend - QVector3D::dotProduct(bend, along) * along).normalized();
    return {.middle = root + toMiddle * along + std::sqrt(first * first - toMiddle * toMiddle) * across,
            .end = root + distance * along};
}

template <typename Value>
Value mix(Value from, Value to, float share) {
    return from + share * (to - from);
}

} // namespace

Posture blend(const Posture& from, const Posture& to, float share) {
    Posture between{.seated = mix(from.seated, to.seated, share),
                    .leanDegrees = mix(from.leanDegrees, to.leanDegrees, share),
                    .nodDegrees = mix(from.nodDegrees, to.nodDegrees, share)};
    for (std::size_t hand = 0; hand < 2; ++hand)
        between.hands.at(hand) = {.wrist = mix(from.hands.at(hand).wrist, to.hands.at(hand).wrist, share),
                                  .pointing = mix(from.hands.at(hand).pointing, to.hands.at(hand).pointing, share),
                                  .thumb = mix(from.hands.at(hand).thumb, to.hands.at(hand).thumb, share)};
    return between;
}

std::vector<QVector3D> jointsOf(Posture posture, bool leftHanded) {
    if (leftHanded) {
        std::swap(posture.hands[0], posture.hands[1]);
        for (HandPosture& hand : posture.hands) {
            hand.wrist *= QVector3D(-1, 1, 1);
            hand.pointing *= QVector3D(-1, 1, 1);
        }
    }
    const QVector3D pelvis = mix(QVector3D(0, 0.925F, 0), QVector3D(0, 0.54F, -0.38F), posture.seated);
    const QQuaternion lean = QQuaternion::fromAxisAndAngle(1, 0, 0, posture.leanDegrees);
    const QQuaternion nod = QQuaternion::fromAxisAndAngle(1, 0, 0, posture.leanDegrees + posture.nodDegrees);

    std::vector<QVector3D> joints(jointCount);
    joints[0] = pelvis;
    joints[1] = pelvis + lean * QVector3D(0, 0.28F, 0);
    joints[shoulderCentre] = pelvis + lean * QVector3D(0, 0.49F, 0);
    joints[2] = pelvis + lean * QVector3D(0, 0.56F, 0);
    joints[3] = joints[2] + nod * QVector3D(0, 0.15F, 0);
    for (int side = 0; side < 2; ++side) {
        const float out = side == 0 ? -1.0F : 1.0F;
        const HandPosture& hand = posture.hands.at(side);
        const QVector3D shoulder = pelvis + lean * QVector3D(0.18F * out, 0.46F, 0);
        const Limb arm = reach(shoulder, pelvis + hand.wrist, upperArm, forearm, {0.45F * out, -0.8F, -0.5F});
        const QVector3D pointing = hand.pointing.normalized();
        std::ranges::copy(std::array{shoulder, arm.middle, arm.end, arm.end + 0.07F * pointing},
                          joints.begin() + firstArmJoint + 4L * side);
        joints[firstFingerJoint + 2 * side] = arm.end + 0.15F * pointing;
        joints[firstFingerJoint + 2 * side + 1] =
            arm.end + 0.08F * pointing + QVector3D(-0.035F * out, 0.015F + 0.025F * hand.thumb, 0.01F);

        const QVector3D hip = pelvis + QVector3D(0.09F * out, -0.02F, 0);
        const Limb leg = reach(hip, {0.12F * out, 0.07F, 0}, thigh, shin, {0.1F * out, 0.2F, 1});
        std::ranges::copy(std::array{hip, leg.middle, leg.end, leg.end + QVector3D(0.02F * out, -0.06F, 0.12F)},
                          joints.begin() + firstLegJoint + 4L * side);
    }
    for (QVector3D& joint : joints)
        joint.setZ(-joint.z());
    return joints;
}

} // namespace kinelens
