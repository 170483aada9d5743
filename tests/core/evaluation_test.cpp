#include "core/change.h"
#include "core/runs/evaluation.h"
#include "tests/support/properties.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::testing;

class EvaluationTest : public QObject {
    Q_OBJECT

    static QList<const Clip*> pointersTo(const QList<Clip>& clips) {
        QList<const Clip*> pointers;
        for (const Clip& clip : clips)
            pointers << &clip;
        return pointers;
    }

    static Clip clipBy(int index, int subject, const QString& fingerprint = {}) {
        const QString id = QString::number(index);
        return {.id = id,
                .label = QString::number(index % 2),
                .attributes = subject < 0 ? QVariantMap() : QVariantMap{{u"subject"_s, subject}},
                .streams = {{.source = {.fingerprint = fingerprint.isEmpty() ? id : fingerprint}}}};
    }

private Q_SLOTS:
    void wilsonInterval() {
        // Worked out from the formula: 81 of 263, and none of 20.
        const auto [low, high] = Tally{.clips = 263, .correct = 81}.interval();
        QCOMPARE_LT(std::abs(low - 0.2553) + std::abs(high - 0.3662), 1e-4);
        QCOMPARE_LT(std::abs(Tally{.clips = 20}.interval().second - 0.1611), 1e-4);
    }

    void followsLabelsAndKeepsTheImportedFigure() {
        const QList<ActionClass> classes{{u"w"_s, u"writing"_s}, {u"p"_s, u"phone"_s}};
        Catalog catalog(
            classes,
            {{u"a"_s, u"w"_s, u"w"_s}, {u"b"_s, u"w"_s, u"w"_s}, {u"c"_s, u"p"_s, u"p"_s}, {u"d"_s, u"p"_s, u"p"_s}});
        // The scores are in another order than the clips, and d is a training clip.
        const RunResults results({.classes = classes,
                                  .samples = {{u"a"_s, Part::Test, 0},
                                              {u"b"_s, Part::Test, 0},
                                              {u"c"_s, Part::Test, 1},
                                              {u"d"_s, Part::Train, 1}}},
                                 {.clips = {u"d"_s, u"c"_s, u"b"_s, u"a"_s},
                                  .logits = Array({4, 2}, std::vector<float>{9, 0, 0, 1, 0, 2, std::log(3.0F), 0})},
                                 catalog);
        QCOMPARE(results.answer(u"a"_s)->confidence, 0.75F);

        Evaluation evaluation = evaluate(catalog, results);
        QCOMPARE(evaluation.confusion, (QList<QList<qint64>>{{1, 1}, {0, 1}}));
        QCOMPARE(evaluation.weakestClass(), 0);
        QCOMPARE(evaluation.mostConfusedWith(0), 1);
        QCOMPARE(evaluation.describeRelabelling(), QString());

        catalog.apply(labelChange(u"b"_s, u"p"_s));
        evaluation = evaluate(catalog, results);
        QCOMPARE(evaluation.overall.correct, 3);
        VERIFY_CONTAINS(evaluation.describeRelabelling(), "before 1 test label changed: 66.7%");

        catalog.apply(changeTo(ActionClass{u"r"_s, u"reading"_s}));
        catalog.apply(labelChange(u"a"_s, u"r"_s));
        catalog.apply(labelChange(u"c"_s, {}));
        evaluation = evaluate(catalog, results);
        QCOMPARE(evaluation.overall.clips, 2);
        QCOMPARE(evaluation.confusion, (QList<QList<qint64>>{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}}));
    }

    void seededSplitKeepsSubjectsApartAndClipsInPlace() {
        QVERIFY(rc::check([] {
            const int subjects = *rc::gen::inRange(2, 30), count = *rc::gen::inRange(subjects, 120);
            QList<Clip> clips;
            for (int index = 0; index < count; ++index)
                clips << clipBy(index, index % subjects);
            Split split;
            extendSeededSplit(split, pointersTo(clips));
            QSet<int> tested;
            for (const Clip& clip : clips)
                if (split.parts[clip.id] == Part::Test) tested << clip.attributes[u"subject"_s].toInt();
            RC_ASSERT(tested.size() == std::max(1, qRound(subjects / 5.0)));

            const Split before = split;
            for (int index = count; index < count + 20; ++index)
                clips << clipBy(index, *rc::gen::inRange(0, 40));
            extendSeededSplit(split, pointersTo(clips));
            RC_ASSERT(describeLeaks(split, pointersTo(clips)).isEmpty());
            for (const auto& [id, part] : before.parts.asKeyValueRange())
                RC_ASSERT(split.parts[id] == part);
        }));
    }

    void withoutSubjectsCopiesStayTogether() {
        QList<Clip> clips;
        for (int index = 0; index < 40; ++index)
            clips << clipBy(index, -1, u"copy %1"_s.arg(index % 20));
        Split split;
        extendSeededSplit(split, pointersTo(clips));
        QCOMPARE(std::ranges::count(split.parts, Part::Test), 8);
        QVERIFY(describeLeaks(split, pointersTo(clips)).isEmpty());
    }

    void leaksAreNamed() {
        const QList<Clip> clips{clipBy(0, 1, u"same"_s), clipBy(1, 2, u"same"_s), clipBy(2, 1)};
        const QStringList leaks = describeLeaks(
            {.parts = {{u"0"_s, Part::Train}, {u"1"_s, Part::Test}, {u"2"_s, Part::Test}}}, pointersTo(clips));
        QCOMPARE(leaks.size(), 2);
        VERIFY_CONTAINS(leaks[0], "exact copy of 1 test clip");
        VERIFY_CONTAINS(leaks[1], "share 1 subject");
    }
};

KINELENS_TEST(EvaluationTest);
#include "evaluation_test.moc"
