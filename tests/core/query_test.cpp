#include "core/query/clip_fields.h"
#include "tests/support/properties.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::testing;

class QueryTest : public QObject {
    Q_OBJECT

    static Catalog catalog() {
        const auto clip = [](const char* id, const char* label, int subject, const char* room) {
            return Clip{.id = id,
                        .label = label,
                        .importedLabel = label,
                        .attributes = {{u"subject"_s, subject}, {u"room"_s, room}}};
        };
        return {{{u"w"_s, u"writing"_s}, {u"p"_s, u"playing with a phone"_s}, {u"c"_s, u"cheers and drink"_s}},
                {clip("a", "w", 2, "lab 2"), clip("b", "p", 4, "lab 10"), clip("c", "c", 10, "Bo's"),
                 clip("d", "", 2, "lab 2")}};
    }

private Q_SLOTS:
    void selects_data() {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("ids");
        for (const auto& [query, ids] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"", "abcd"},
                 {"subject in (2,4) and class = writing", "a"},
                 {"SUBJECT = 002", "ad"},
                 {"subject > 4", "c"},
                 {"subject <= 4 and not (class = Writing or id = d)", "b"},
                 {"id = a or id = b and subject = 2", "a"},
                 {"class = playing with a phone", "b"},
                 {"class = \"cheers and drink\"", "c"},
                 {"class = “cheers and drink”", "c"},
                 {"class = \"\"", "d"},
                 {"class not in (writing, playing with a phone)", "cd"},
                 {"class != writing", "bcd"},
                 {"room = Bo's", "c"},
                 {"room > lab 2", "b"},
                 {"room ~ LAB", "abd"},
                 {"phone", "b"}})
            QTest::newRow(query) << QString(query) << QString(ids);
    }

    void selects() {
        const QFETCH(QString, query);
        const QFETCH(QString, ids);
        const Catalog clips = catalog();
        QString found;
        for (const Clip* clip : selectClips(clips, query))
            found += clip->id;
        QCOMPARE(found, ids);
    }

    void namesWhatIsWrong() {
        const auto error = [](const QString& query) { return errorOf([&] { selectClips(catalog(), query); }); };
        VERIFY_CONTAINS(error(u"subjct = 2"_s), "no field \"subjct\"");
        VERIFY_CONTAINS(error(u"class in (writing, readng)"_s), "\"readng\" is not a value of class");
        VERIFY_CONTAINS(error(u"class = cheers and drink"_s), "in quotes");
        VERIFY_CONTAINS(error(u"subject ="_s), "ends where a value");
        VERIFY_CONTAINS(error(u"subject in (2"_s), "ends where \")\"");
        VERIFY_CONTAINS(error(u"room = \"lab"_s), "never closed");
        VERIFY_CONTAINS(error(QString(100'000, u'(')), "nests more than");
    }

    void anyTextIsOneValueOnceQuoted() {
        QVERIFY(rc::check([] {
            const auto pieces = *rc::gen::container<std::vector<const char*>>(rc::gen::element<const char*>(
                "and", "or", "not", " ", "\"", "'", "(", ")", ",", "=", "in", "x", "写", "“"));
            QString text;
            for (const char* piece : pieces)
                text += piece;
            const QueryFields fields{
                {u"note"_s, {.value = [&](qsizetype item) { return item == 0 ? text : text + u'!'; }}}};
            const Query query(u"note = "_s + Query::literal(text), fields);
            RC_ASSERT(query.matches(0) && !query.matches(1));
        }));
    }
};

KINELENS_TEST(QueryTest);
#include "query_test.moc"
