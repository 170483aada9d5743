#include "core/files.h"
#include "tests/support/program.h"

using namespace kinelens;
using namespace kinelens::testing;

/// Against a copy that is installed in a folder of its own.
class PluginsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    QString prefix_ = folder_.filePath(u"installed here"_s);
    QString project_ = folder_.filePath(u"project"_s);
    Program installed_{prefix_ + u"/bin/kinelens"_s};
    Program withTestPlugins_{.variables = {{"KINELENS_PLUGIN_PATH", KINELENS_BUILD "/test-plugins"}}};

    static constexpr auto markers = "PathFileType\t4\t(X/Y/Z)\twalk.trc\n"
                                    "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\n"
                                    "50\t50\t3\t2\tmm\n"
                                    "Frame#\tTime\tHip\t\t\tKnee\t\t\n"
                                    "\t\tX1\tY1\tZ1\tX2\tY2\tZ2\n\n"
                                    "1\t0.00\t10\t900\t20\t11\t500\t21\n"
                                    "2\t0.02\t12\t901\t22\t\t\t\n"
                                    "3\t0.04\t14\t902\t24\t15\t502\t25.5\n";

    static void cmake(const QStringList& arguments) {
        const ProgramOutcome outcome = Program{QStringLiteral(KINELENS_CMAKE)}.run(arguments);
        if (outcome.code != 0) fail(outcome.output + outcome.messages);
    }

    /// Each plugin's problem, or "fine", by the name of its file or folder.
    static QMap<QString, QString> statesFor(const Program& program) {
        QMap<QString, QString> states;
        for (const QJsonValue plugin : program.run({"plugins", "--json"}).json().toArray())
            states[QFileInfo(plugin[u"path"].toString()).baseName()] = plugin[u"problem"].toString(u"fine"_s);
        return states;
    }

    QString file(const QString& name, const QByteArray& contents) const {
        return put(folder_.filePath(name), contents);
    }

private Q_SLOTS:
    void initTestCase() {
        cmake({"--install", KINELENS_BUILD, "--prefix", prefix_});
        QCOMPARE(installed_.run({"import", project_, writeSmallDataset(folder_.filePath(u"clips"_s))}).code, 0);
    }

    void theInstallationIsWhole() {
        for (const char* path :
             {"share/applications/kinelens.desktop", "share/icons/hicolor/scalable/apps/kinelens.svg",
              "share/bash-completion/completions/kinelens", "share/zsh/site-functions/_kinelens",
              "share/doc/kinelens/licences/qt6-main", "share/doc/kinelens/docs/plugins.md"})
            QVERIFY2(QFileInfo::exists(prefix_ + u'/' + path), path);
        QCOMPARE(statesFor(installed_),
                 (QMap<QString, QString>{{"balance", "fine"}, {"res-tcn", "fine"}, {"trc", "fine"}, {"vtt", "fine"}}));
        const QString recipe = readText(KINELENS_SOURCE "/packaging/conda/recipe.yaml"),
                      environment = readText(KINELENS_SOURCE "/environment.yml");
        VERIFY_CONTAINS(recipe, u"version: "_s + installed_.run({"--version"}).output.section(u' ', 1));
        for (const auto& pin : QRegularExpression(uR"(\n    - ([\w-]+) ([\d.]+)\.\*)"_s).globalMatch(recipe))
            VERIFY_CONTAINS(environment, pin.captured(1) + u'=' + pin.captured(2));
    }

    void aModelTrainsExplainsAndSweeps() {
        const auto call = [&](const QString& run) {
            return QStringList{
                "train",           project_,         "--model=res-tcn", "--run", run, "--json", "--set=channels=16,32",
                "--set=epochs=20", "--set=frames=8", "--set=rotate=5"};
        };
        QCOMPARE_GT(installed_.run(call(u"tcn"_s)).json()[u"top1"].toDouble(), 0.5); // chance is 0.125
        installed_.run(call(u"again"_s));
        const auto weights = [&](const char* run) {
            return readBytes(project_ + u"/runs/%1/weights.safetensors"_s.arg(run));
        };
        QVERIFY(weights("tcn") == weights("again"));
        const QJsonValue explained =
            installed_.run({"explain", project_, "--run=tcn", "--clip=synthetic_a6_s09_t1", "--json"}).json()[0];
        VERIFY_CONTAINS(explained[u"measure"].toString(), "saliency");
        QCOMPARE_GT(explained[u"parts"][0][u"weight"].toDouble(), 0);
        const ProgramOutcome swept = installed_.run(
            {"sweep", project_, "--name=taps", "--model=res-tcn", "--vary=taps=3,5", "--set=epochs=1", "--json"});
        QCOMPARE_LT(swept.json()[u"rows"][0][u"parameters"].toInt(), swept.json()[u"rows"][1][u"parameters"].toInt());
        VERIFY_CONTAINS(installed_.run({"train", "--help"}).output,
                        "Frames that each convolution spans, made odd (res-tcn)");
    }

    void anExporterWritesSubtitles() {
        installed_.run(
            {"mark", project_, "synthetic_a1_s01_t1", "a <b> --> c", "--from=0.5", "--to=1.25", "--person=Ann"});
        const QString out = folder_.filePath(u"subtitles"_s);
        QCOMPARE(installed_.run({"export", project_, out, "--format=vtt", "--where=intervals > 0"}).code, 0);
        QCOMPARE(readBytes(out + u"/synthetic_a1_s01_t1.vtt"_s),
                 "WEBVTT\n\n00:00:00.500 --> 00:00:01.250\nAnn: a &lt;b&gt; --&gt; c\n");
        VERIFY_CONTAINS(installed_.run({"export", "--help"}).output, "vtt");
    }

    void aPluginIsBuiltOutsideAndImportsAFile() {
        QDir(prefix_ + u"/lib/kinelens/plugins"_s).removeRecursively();
        const QString walk = file(u"walk.trc"_s, markers), source = folder_.filePath(u"mine"_s),
                      built = source + u"/build"_s;
        QCOMPARE(installed_.run({"import", project_, walk}).code, 1);
        QVERIFY(QDir().rename(prefix_ + u"/share/doc/kinelens/plugin-examples/trc"_s, source));
        cmake({"-S", source, "-B", built, "-G", KINELENS_GENERATOR, u"-DCMAKE_MAKE_PROGRAM="_s + KINELENS_MAKE,
               u"-DCMAKE_CXX_COMPILER="_s + KINELENS_COMPILER,
               u"-DCMAKE_PREFIX_PATH=%1;%2"_s.arg(prefix_, KINELENS_QT)});
        cmake({"--build", built});
        QCOMPARE(installed_.run({"plugins", "--add", built}).code, 0);
        QCOMPARE(installed_.run({"import", project_, walk, "--json"}).json()[u"added"].toInt(), 1);
        QCOMPARE(installed_.run({"plugins", "--remove", built}).code, 0);
        QVERIFY(statesFor(installed_).isEmpty());
    }

    void theProjectIsWholeWithoutItsPlugins() {
        const QString out = folder_.filePath(u"csv"_s);
        QCOMPARE(installed_.run({"export", project_, out, "--format=csv", "--where=id = walk"}).code, 0);
        VERIFY_CONTAINS(readText(out + u"/walk.csv"_s),
                        "0,1,0.020000,Knee,,,\n0,2,0.040000,Hip,14,902,24\n0,2,0.040000,Knee,15,502,25.5\n");
        QCOMPARE(installed_.run({"report", project_, "--run=tcn", "--json"}).json(),
                 Program().run({"report", project_, "--run=tcn", "--json"}).json());
        for (const QStringList& call : {QStringList{"runs"},
                                        {"table", "map", "--run=tcn"},
                                        {"predict", "--run=tcn"},
                                        {"queue", "--run=tcn"},
                                        {"sweep", "--name=taps", "--resume"},
                                        {"fuse", "tcn", "again", "--run=both"},
                                        {"report", "--run=tcn", "--html", folder_.filePath(u"tcn.html"_s)}}) {
            const ProgramOutcome outcome = installed_.run(QStringList{call[0], project_} + call.mid(1));
            QVERIFY2(outcome.code == 0, qPrintable(call[0] + outcome.messages));
        }
        VERIFY_CONTAINS(installed_.run({"explain", project_, "--run=tcn", "--clip=synthetic_a6_s09_t1"}).messages,
                        "needs the plugin of the model \"res-tcn\"");
    }

    void markersAreReadAsPeopleSaveThem() {
        const auto values = [&](const QByteArray& contents) {
            const QString out = folder_.filePath(u"markers.csv"_s);
            const ProgramOutcome outcome = Program().run({"convert", file(u"saved.TRC"_s, contents), out});
            return outcome.code == 0 ? QString(readText(out)) : outcome.messages;
        };
        const QByteArray clean = markers;
        QCOMPARE(values("\xEF\xBB\xBF" + QByteArray(clean).replace("\n", "\r\n").replace("0.0", "0,0")), values(clean));
        VERIFY_CONTAINS(values(QByteArray(clean).replace("901", "9o1")), "Line 8 has \"9o1\"");
        VERIFY_CONTAINS(values("hello"), "It lacks the five lines");
        QVERIFY(!values(clean.first(clean.indexOf("901"))).contains(u"0.02"));
    }

    void everyContentPassesThrough() {
        const QByteArray events = "64 48 1000 3 4 1 1500 63 47 0";
        const QString copy = folder_.filePath(u"copy.evout"_s), poses = folder_.filePath(u"walk.poses"_s);
        QCOMPARE(withTestPlugins_.run({"convert", file(u"walk.evout"_s, events), copy}).code, 0);
        QCOMPARE(readBytes(copy), events);
        QCOMPARE(withTestPlugins_.run({"convert", folder_.filePath(u"walk.trc"_s), poses}).code, 0);
        QCOMPARE(readBytes(poses), "Hip,Knee 3 25.5 0.001");
        QCOMPARE(withTestPlugins_.run({"import", project_, copy, file(u"walk.marks"_s, "step 0.01 0.03"), "--json"})
                     .json()[u"intervals"]
                     .toInt(),
                 1);
        QCOMPARE(withTestPlugins_.run({"export", project_, folder_.filePath(u"events"_s), "--format=evout"}).code, 0);
        QCOMPARE(readBytes(folder_.filePath(u"events/copy.evout"_s)), events);
        VERIFY_CONTAINS(withTestPlugins_.run({"info", file(u"a.odd"_s, "step 1 2")}).messages,
                        "other content than it declares");
    }

    void faultyOnesAreListedWithTheReason() {
        Program program = withTestPlugins_;
        program.variables["KINELENS_PLUGIN_PATH"] +=
            QDir::listSeparator() + QFileInfo(file(u"junk/noise.so"_s, "junk")).path();
        const QMap<QString, QString> states = statesFor(program);
        VERIFY_CONTAINS(states["ancient"], "built for version 0 of the plugin interface");
        VERIFY_CONTAINS(states["unlinked"], "neverDefined");
        VERIFY_CONTAINS(states["npy"], "already a format named");
        VERIFY_CONTAINS(states["noise"], "noise.so");
        QCOMPARE(states["evin"], "fine");
        VERIFY_CONTAINS(program.run({"info", file(u"a.lost"_s, "1 1")}).messages, "unlinked.so is broken");
    }

    void nothingIsLoadedFromAProjectOrTheCurrentFolder() {
        const QString inProject = project_ + u"/plugins"_s, current = folder_.filePath(u"current"_s);
        for (const QString& place : {inProject, project_, current})
            copyFile(KINELENS_BUILD "/test-plugins/evin.so", place + u"/evin.so"_s);
        for (const char* library : {"libQt6Core.so.6", "libm.so.6", "libdl.so.2"})
            put(current + u'/' + library, "junk");
        QVERIFY(QFile::link(inProject, folder_.filePath(u"link"_s)));
        const QStringList path{"", ".", inProject, folder_.filePath(u"link"_s)};
        const QMap<QString, QString> states =
            statesFor({.variables = {{"KINELENS_PLUGIN_PATH", path.join(QDir::listSeparator())}}, .folder = current});
        QVERIFY(states.contains("trc") && !states.contains("evin"));
        VERIFY_CONTAINS(states[""], "not a full path");
        VERIFY_CONTAINS(states["link"], "within the project");
        QCOMPARE(Program().run({"plugins", "--add", inProject}).code, 2);
    }
};

KINELENS_TEST(PluginsTest);
#include "plugins_test.moc"
