#include "actions/demo/synthetic_actions.h"
#include "actions/import/import.h"
#include "core/files.h"
#include "core/skeleton/skeleton_stream.h"
#include "core/skeleton/upright.h"
#include "importers/skeleton/ntu.h"
#include "tests/support/properties.h"
#include "tests/support/skeleton_files.h"

#include <QStringEncoder>

using namespace kinelens;
using namespace kinelens::testing;

class SkeletonFormatsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    Recording read(const QByteArray& contents, const QString& name = u"clip.skeleton"_s) const {
        return readRecording(putQuickly(folder_.filePath(name), contents)).recording;
    }

    static Skeletons firstFrames(SyntheticAction action, qsizetype frames) {
        Skeletons skeletons = perform(action, 1, 1);
        skeletons.points.resize(frames * skeletons.joints());
        return skeletons;
    }

    static QByteArray nuclaText(const QByteArray& lastJoint = "[1, 2, 3]") {
        return R"({"file_name": "x", "skeletons": [[)" + QByteArray("[0.5, -1e-1, 3], ").repeated(19) + lastJoint +
               R"(]], "label": 1})";
    }

    static float largestStep(const Skeletons& skeletons, qsizetype person) {
        float largest = 0;
        for (qsizetype frame = 1; frame < skeletons.frames(); ++frame)
            largest = std::max(largest,
                               skeletons.pose(frame, person)[0].distanceToPoint(skeletons.pose(frame - 1, person)[0]));
        return largest;
    }

private Q_SLOTS:
    void ntuValuesAreStoredAsWritten() {
        const Skeletons written = firstFrames(SyntheticAction::Waving, 4);
        const Recording recording = read(toNtuText(written));
        const Array& stored = recording.arrays.at("coordinates");
        QCOMPARE(stored.shape(), (Shape{4, 1, 25, 3}));
        for (std::size_t at = 0; at < stored.values().size(); ++at)
            QCOMPARE(stored.values()[at], written.points[at / 3][static_cast<int>(at % 3)]);
        QCOMPARE(recording.durationUs(), 133'333);
        const auto stream = openStream(recording);
        QCOMPARE(dynamic_cast<const SkeletonStream&>(*stream).read({.begin = 30'000, .end = 100'000}).frames(), 2);
    }

    void savedAnotherWayItReadsTheSame() {
        for (const auto& [clean, name] :
             {std::pair(toNtuText(firstFrames(SyntheticAction::Waving, 3)), u"clip.skeleton"_s),
              std::pair(nuclaText(), u"clip.json"_s)}) {
            const QString expected = read(clean, name).fingerprint();
            const QByteArray utf16 =
                QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(clean));
            for (const QByteArray& variant :
                 QByteArrayList{QByteArray(clean).replace("\n", "\r\n"), QByteArray(clean).replace('\n', '\r'),
                                QByteArray(clean).replace("\n", " \n\n"), QByteArray(clean).replace(' ', '\t'),
                                "\xEF\xBB\xBF" + clean, utf16, clean.trimmed()})
                QCOMPARE(read(variant, name).fingerprint(), expected);
            QCOMPARE(read(clean, u"renamed.txt"_s).fingerprint(), expected);
        }
    }

    void badFilesNameTheirCause() {
        const QByteArray clean = toNtuText(firstFrames(SyntheticAction::Waving, 2));
        const auto error = [&](const QByteArray& text) { return errorOf([&] { read(text); }); };
        VERIFY_CONTAINS(error(""), "empty");
        VERIFY_CONTAINS(error("2\n0\n0\n"), "no body in any frame");
        VERIFY_CONTAINS(error("4000000000\n0\n"), "cut off");
        VERIFY_CONTAINS(error('3' + clean.mid(1)), "cut off");
        VERIFY_CONTAINS(error('1' + clean.mid(1)), "Line 30: there is more");
        VERIFY_CONTAINS(error(QByteArray(clean).replace('.', ',')), "Line 5: expected a number");
        VERIFY_CONTAINS(error(QByteArray(clean).replace("\n25\n", "\n20\n")), "20 joints, not 25");
        const auto jsonError = [&](const QByteArray& text) { return errorOf([&] { read(text, u"clip.json"_s); }); };
        VERIFY_CONTAINS(jsonError(nuclaText().left(100)), "cut off");
        VERIFY_CONTAINS(jsonError(nuclaText("[1, 2]")), "not a list of 3 numbers");
        VERIFY_CONTAINS(jsonError(R"({"name": "package"})"), "none of the formats");
    }

    void unseenJointsAreMissing() {
        for (const char* joint : {"[NaN, NaN, NaN]", "[0, 0, 0]", "[1, null, 1]"}) {
            const Skeletons skeletons = skeletonsOf(read(nuclaText(joint), u"clip.json"_s));
            QVERIFY(isPresent(skeletons.pose(0, 0)[18]) && !isPresent(skeletons.pose(0, 0)[19]));
        }
    }

    void damageGivesAnErrorOrAWholeRecording() {
        const QByteArray clean = toNtuText(firstFrames(SyntheticAction::Clapping, 3));
        QVERIFY(rc::check([&] {
            QByteArray damaged = clean;
            const auto place = rc::gen::resize(100, rc::gen::inRange<qsizetype>(0, clean.size()));
            for (int change = *rc::gen::inRange(1, 4); change > 0; --change)
                damaged[*place] = *rc::gen::elementOf(std::string("0123456789 \n-.en"));
            if (*rc::gen::arbitrary<bool>()) damaged.truncate(*place);
            const auto recording = attempt([&] { return read(damaged); });
            if (recording)
                RC_ASSERT(skeletonsOf(*recording).frames() == 3);
            else
                RC_ASSERT(recording.error().message.contains(u"clip.skeleton: "));
        }));
    }

    void aTiltedCameraIsLevelled() {
        Skeletons skeletons = perform(SyntheticAction::StandingUp, 1, 1);
        rotate(skeletons.points, QQuaternion::fromAxisAndAngle(1, 0, 0, -20));
        const Skeletons level = skeletonsOf(read(toNtuText(skeletons)));
        const auto standing = level.pose(level.frames() - 1, 0);
        QCOMPARE_GT((standing[20] - (standing[14] + standing[18]) / 2).normalized().y(), 0.995F);
    }

    void faultsOfRealNtuFiles() {
        const QString folder = realData(u"skeleton/ntu_made"_s);
        if (folder.isEmpty()) return;
        const auto clip = [&](const char* name) {
            return skeletonsOf(readRecording(folder + u'/' + name + u".skeleton"_s).recording);
        };
        QCOMPARE(clip("S001C002P101R001A029").frames(), 40);

        const Skeletons swapping = clip("S001C001P102R001A058");
        QCOMPARE(swapping.people, 2);
        QCOMPARE_LT(std::max(largestStep(swapping, 0), largestStep(swapping, 1)), 0.1F);

        const Skeletons besideAChair = clip("S001C001P103R001A011");
        QCOMPARE(besideAChair.people, 1);
        QCOMPARE_LT(std::abs(besideAChair.pose(0, 0)[0].x()), 0.1F);

        const Skeletons renamed = clip("S001C001P104R001A028");
        QCOMPARE(renamed.people, 1);
        QVERIFY(renamed.shows(19, 0) && renamed.shows(20, 0));

        const Skeletons late = clip("S001C001P105R001A030");
        QVERIFY(late.frames() == 40 && !late.shows(9, 0) && late.shows(10, 0));

        const Skeletons handless = clip("S001C001P106R001A012");
        for (qsizetype frame = 0; frame < 40; ++frame)
            QCOMPARE(isPresent(handless.pose(frame, 0)[7]), frame < 5 || frame > 8);

        VERIFY_CONTAINS(errorOf([&] { clip("S001C001P107R001A029"); }), "no body in any frame");
    }
};

KINELENS_TEST(SkeletonFormatsTest);
#include "skeleton_formats_test.moc"
