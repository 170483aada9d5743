#include "tests/support/window_driver.h"
#include "widgets/charts/accuracy_chart.h"
#include "widgets/charts/confusion_matrix.h"
#include "widgets/common/theme.h"

#include <QSignalSpy>

using namespace kinelens;
using namespace kinelens::testing;

class ChartsTest : public QObject {
    Q_OBJECT

    /// 120 classes of 200 clips. The only mistake is one clip of class 100, taken for class 7.
    static Evaluation manyClasses() {
        Evaluation evaluation;
        for (int index = 0; index < 120; ++index) {
            const QString name = u"class %1"_s.arg(index);
            const qint64 correct = index == 100 ? 199 : 200;
            evaluation.classes << ClassResult{.actionClass = {.id = name, .name = name}, .tally = {200, correct}};
            evaluation.confusion.emplaceBack(120)[index] = correct;
        }
        evaluation.confusion[100][7] = 1;
        return evaluation;
    }

private Q_SLOTS:
    void oneMistakeAmong120ClassesCanBeSeenAndReached() {
        applyTheme(false);
        const Evaluation evaluation = manyClasses();
        ConfusionMatrix matrix;
        matrix.setResults(&evaluation);
        matrix.resize(420, 260);
        matrix.show();
        activate(&matrix);
        const QImage whole =
            matrix.grab().toImage().copy(matrix.cellArea(0, 0).united(matrix.cellArea(119, 119)).toRect());
        QVERIFY(extentOf(whole, [](const QColor& pixel) { return pixel.red() > pixel.blue() + 30; }).isValid());

        const QPointF mistake = matrix.cellArea(100, 7).center();
        for (int notch = 0; notch < 10; ++notch)
            QTest::wheelEvent(matrix.windowHandle(), mistake, {0, 120});
        QTRY_COMPARE_GT(matrix.cellArea(100, 7).height(), matrix.fontMetrics().ascent());
        QVERIFY(matrix.cellArea(100, 7).contains(mistake));

        QSignalSpy chosen(&matrix, &ChartWidget::clipsChosen);
        click(&matrix, mistake);
        QCOMPARE(chosen.size(), 1);
        QCOMPARE(chosen[0][0].toString(), uR"(set = test and class = "class 100" and prediction = "class 7")"_s);
    }

    void barsKeepTheirPlacesWhileLabelsAreMended() {
        Evaluation evaluation = manyClasses();
        AccuracyChart chart;
        chart.setResults(&evaluation, nullptr, true);
        QCOMPARE(chart.classNames().first(), u"class 100"_s);
        evaluation.classes[3].tally.correct = 0;
        chart.setResults(&evaluation, nullptr, false);
        QCOMPARE(chart.classNames().first(), u"class 100"_s);
        chart.setOrder(AccuracyChart::Order::WorstFirst);
        QCOMPARE(chart.classNames().first(), u"class 3"_s);
    }
};

KINELENS_TEST(ChartsTest);
#include "charts_test.moc"
