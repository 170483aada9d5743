#include "core/files.h"
#include "core/store/clip_store.h"
#include "core/store/label_store.h"
#include "core/store/run_store.h"
#include "tests/support/test_support.h"

#include <QLockFile>

#include <highfive/highfive.hpp>

using namespace kinelens;
using namespace kinelens::testing;

class StoreTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void editsAreAppendedAndChained() {
        const QTemporaryDir folder;
        const Project project = Project::openOrCreate(folder.path());
        const QString id = u"x'); DROP TABLE clips; -- 写"_s;
        addClip(project, id, {{u"subject"_s, 4}});
        const QString writing = ensureClass(project, u"writing"_s).id, phone = ensureClass(project, u"on a phone"_s).id;
        QCOMPARE(ensureClass(project, u" On a  PHONE "_s).id, phone);

        addImportedLabel(project, id, writing);
        QCOMPARE(applyChanges(project, {labelChange(id, phone)}, Origin::Person, true).first().classId(), writing);
        QVERIFY(applyChanges(project, {labelChange(id, phone)}).isEmpty());
        QCOMPARE(applyChanges(project, {labelChange(id, {})}).first().classId(), phone);

        const QList<Edit> history = loadHistory(project, id);
        QCOMPARE(history.size(), 3);
        QCOMPARE(history[2].origin, Origin::File);
        QCOMPARE(history[1].replaces, history[2].id);
        QCOMPARE(history[1].author, currentAuthor());
        QVERIFY(history[1].predictionShown && QDateTime::fromString(history[1].time, Qt::ISODateWithMs).isValid());
        QCOMPARE(history[0].replaces, history[1].id);
        const Clip clip = loadCatalog(Project::open(folder.path())).clip(id);
        QCOMPARE(clip.label, QString());
        QCOMPARE(clip.importedLabel, writing);
        QCOMPARE(clip.attributes[u"subject"_s].toInt(), 4);
    }

    void aFailedWriteLeavesNothing() {
        const QTemporaryDir folder;
        const Project project = Project::openOrCreate(folder.path());
        const auto writeBoth = [&] {
            ensureClass(project, u"writing"_s);
            applyChanges(project, {labelChange(u"absent"_s, {})});
        };
        VERIFY_CONTAINS(errorOf([&] { project.database().write(writeBoth); }), "no clip \"absent\"");
        QVERIFY(loadClasses(project).isEmpty());
    }

    void refusesWhatItCannotRead() {
        const QTemporaryDir folder;
        VERIFY_CONTAINS(errorOf([&] { Project::open(folder.path()); }), "not a Kinelens project");
        Project::openOrCreate(folder.path()).database().executeScript("PRAGMA user_version = 99");
        const QString path = folder.filePath(u"project.sqlite"_s);
        const QByteArray before = readBytes(path);
        VERIFY_CONTAINS(errorOf([&] { Project::openOrCreate(folder.path()); }), "a newer Kinelens");
        QCOMPARE(readBytes(path), before);
        put(path, "a shopping list, which is long enough to have a header");
        VERIFY_CONTAINS(errorOf([&] { Project::open(folder.path()); }), "not a database");
    }

    void arraysAreReadByRows() {
        const QTemporaryDir folder;
        const ArrayStore store(folder.filePath(u"数据 arrays"_s));
        const NamedArrays arrays{{"values", Array({3, 2}, std::vector<float>{0, 1, 2, 3, 4, 5})},
                                 {"times", Array({3}, std::vector<std::int64_t>{0, 1, std::int64_t{1} << 60})}};
        const ArrayReader read = store.reader(store.write({&arrays, &arrays}), u"1"_s);
        QCOMPARE(read("times", {}), arrays.at("times"));
        QCOMPARE(read("values", {.begin = 1, .end = 9}), Array({2, 2}, std::vector<float>{2, 3, 4, 5}));
        QCOMPARE(read("values", {.begin = 7}).shape(), (Shape{0, 2}));
    }

    void linksOutOfAnArrayFileAreRefused() {
        const QTemporaryDir folder;
        const ArrayStore store(folder.path());
        const NamedArrays arrays{{"values", Array::filled({1})}};
        const std::string target = folder.filePath(store.write({&arrays})).toStdString();
        HighFive::File(folder.filePath(u"link.h5"_s).toStdString(), HighFive::File::Create)
            .createExternalLink("0", target, "0");
        VERIFY_CONTAINS(errorOf([&] { store.reader(u"link.h5"_s, u"0"_s)("values", {}); }), "outside itself");
    }

    void safetensorsSurviveAndCutOnesAreRefused() {
        const QTemporaryDir folder;
        const QString path = folder.filePath(u"a.safetensors"_s);
        const TensorFile written{
            .arrays = {{"a", Array({2, 1}, std::vector<float>{1.5, -2})}, {"b", Array::filled<std::int64_t>({3}, 7)}},
            .metadata = {{u"step"_s, 3}}};
        writeSafetensors(path, written);
        QCOMPARE(readSafetensors(path).arrays, written.arrays);
        QCOMPARE(readSafetensors(path).metadata, written.metadata);
        const QByteArray whole = readBytes(path);
        for (qsizetype length = 0; length < whole.size(); length += 7)
            VERIFY_CONTAINS(errorOf([&] { readSafetensors(put(path, whole.left(length))); }), "Cannot read");
    }

    void runsStayInsideTheProjectAndKnowIfTheyAreAlive() {
        const QTemporaryDir folder;
        const Project project = Project::openOrCreate(folder.path());
        StoredRun run = StoredRun::create(project, u"../up"_s, {});
        QCOMPARE(QFileInfo(run.folder()).canonicalPath(), QDir(folder.filePath(u"runs"_s)).canonicalPath());
        QVERIFY(StoredRun::create(project, u"__/UP"_s, {}).folder().compare(run.folder(), Qt::CaseInsensitive) != 0);
        VERIFY_CONTAINS(errorOf([&] { StoredRun::create(project, run.name(), {}); }), "already a run");

        auto lock = run.lock();
        run.setState(project, RunState::Training);
        QCOMPARE(StoredRun::get(project, run.name()).state(), RunState::Training);
        VERIFY_CONTAINS(errorOf([&] { run.lock(); }), "in use");
        lock.reset();
        QCOMPARE(StoredRun::get(project, run.name()).state(), RunState::Stopped);
    }
};

KINELENS_TEST(StoreTest);
#include "store_test.moc"
