#include "importers/naming/dataset.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::testing;

class NamingTest : public QObject {
    Q_OBJECT

    static QString fields(const std::optional<QMap<QString, QString>>& found) {
        if (!found) return u"no match"_s;
        QStringList parts;
        for (const auto& [name, value] : found->asKeyValueRange())
            parts << name + u'=' + value;
        return parts.join(u' ');
    }

private Q_SLOTS:
    void patterns_data() {
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("expected");
        for (const auto& [pattern, path, expected] : std::initializer_list<std::array<const char*, 3>>{
                 {"{class}/{index}_{subject}_{*}.avi", "/d/hand_wave/7_s2_x_y.AVI",
                  "class=hand_wave index=7 subject=s2"},
                 {"{class}/{*}", "/d/写字/a.b.json", "class=写字"},
                 {"{label}\\*.json", "/d/jump/a.json", "class=jump"},
                 {"{class}_{subject}", "/d/hand_wave_3.json", "class=hand_wave subject=3"},
                 {"{class}{take:d}", "/d/jump12.json", "class=jump take=12"},
                 {"{id}_rgb", "/d/S001_A2_rgb.avi", "id=S001_A2"},
                 {"a+b ({class})", "/d/a+b (run).json", "class=run"},
                 {"s{subject}", "/d/boss1.json", "no match"}})
            QTest::newRow(pattern) << QString(pattern) << QString(path) << QString(expected);
    }

    void patterns() {
        const QFETCH(QString, pattern);
        const QFETCH(QString, path);
        QTEST(fields(NamePattern(pattern).match(path)), "expected");
    }

    void badPatternsAreExplained() {
        const auto error = [](const char* pattern) { return errorOf([&] { return NamePattern(pattern); }); };
        VERIFY_CONTAINS(error("{class/{*}"), "cannot be read");
        VERIFY_CONTAINS(error("{class}_{class}"), "twice");
        VERIFY_CONTAINS(error("*.json"), "no field");
        VERIFY_CONTAINS(error("{prediction}"), "already use");
    }

    void knownDataSets() {
        const auto read = [](const char* dataset, const char* path) {
            return fields(datasets().get(dataset).read(path));
        };
        QCOMPARE(read("nucla", "/d/a08_s02_e01_v03.json"), u"class=donning repeat=01 subject=02 view=03"_s);
        QCOMPARE(read("nucla", "/d/a07_s02_e01_v03.json"), u"no match"_s);
        QCOMPARE(read("ntu60", "/d/S001C002P003R002A012.skeleton"),
                 u"camera=002 class=writing repeat=002 setup=001 subject=003"_s);
        QCOMPARE(read("ntu60", "/d/S018C001P008R002A116.skeleton"), u"no match"_s);
        QCOMPARE(datasets().get(u"ntu120"_s).classNames.size(), 120);
        QCOMPARE(datasets().get(u"ntu120"_s).classNames.first(60), datasets().get(u"ntu60"_s).classNames);
    }
};

KINELENS_TEST(NamingTest);
#include "naming_test.moc"
