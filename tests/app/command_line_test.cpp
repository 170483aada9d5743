#include "core/files.h"
#include "core/store/run_store.h"
#include "tests/support/program.h"

#include <QImage>
#include <QJsonDocument>

using namespace kinelens;
using namespace kinelens::testing;

/// Runs the real program, with no display.
class CommandLineTest : public QObject {
    Q_OBJECT

    using Outcome = ProgramOutcome;

    QTemporaryDir folder_;
    QString project_ = folder_.filePath(u"my 项目"_s);
    QString clips_ = folder_.filePath(u"clips"_s);

    static std::unique_ptr<QProcess> start(const QStringList& arguments) { return Program().start(arguments); }
    static Outcome run(const QStringList& arguments) { return Program().run(arguments); }
    QStringList trainCall(const QString& name, int epochs) const { return tinyTrainCall(project_, name, epochs); }

private Q_SLOTS:
    void initTestCase() {
        const Outcome imported = run({"import", project_, writeSmallDataset(clips_), "--json"});
        QCOMPARE(imported.code, 0);
        QCOMPARE(imported.json()[u"added"].toInt(), 96);
        QCOMPARE(run(trainCall(u"student"_s, 10)).code, 0);
    }

    void figuresNeedNoDisplay() {
        const auto made = [&](QStringList arguments, const QString& name) {
            arguments.insert(1, project_);
            const Outcome outcome =
                run(arguments << u"--run"_s << u"student"_s << (name.endsWith(u"html") ? u"--html"_s : u"-o"_s)
                              << folder_.filePath(name));
            return outcome.code == 0 ? readBytes(folder_.filePath(name)) : outcome.messages.toUtf8();
        };
        const QString clip = u"synthetic_a6_s09_t1"_s;
        VERIFY_CONTAINS(made({"table", "classes"}, u"t.csv"_s), "class,clips,correct,recall");
        VERIFY_CONTAINS(made({"render", "confusion"}, u"c.svg"_s), "writing</text>");
        VERIFY_CONTAINS(made({"render", "calibration"}, u"c.pdf"_s), "%PDF");
        QCOMPARE(QImage::fromData(made({"render", "map", "--size", "200x100"}, u"c.png"_s)).size(), QSize(600, 300));
        VERIFY_CONTAINS(made({"explain", "--clip", clip, "--class", "waving"}, u"e.npz"_s),
                        clip + u"/Block 2/parts.npy"_s);
        VERIFY_CONTAINS(made({"report"}, u"r.html"_s), "class=\"loop\"");

        QCOMPARE(run({"report", project_, "--run", "student", "--html", project_ + u"/project.sqlite"_s}).code, 2);

        const QByteArray file =
            made({"render", "--clip", clip, "--view", "skeleton", "hands", "--size", "200x200"}, u"v.png"_s);
        const QImage picture = QImage::fromData(file);
        QVERIFY2(picture.width() == 400, file.left(300).constData());
        int coloured = 0;
        for (int at = 0; at < 200 * 180; ++at)
            coloured += picture.pixelColor(at % 200, 20 + at / 200).hsvSaturation() > 120 ? 1 : 0;
        QCOMPARE_GT(coloured, 100); // the joints' attention
        made({"render", "--clip", clip, "--size", "64x64"}, u"v.mp4"_s);
        QCOMPARE(run({"info", folder_.filePath(u"v.mp4"_s), "--json"}).json()[u"frames"].toInt(),
                 perform(SyntheticAction::Waving, 9, 1).frames());
    }

    void infoAndList() {
        const QJsonValue info = run({"info", clips_ + u"/synthetic_a1_s01_t1.skeleton"_s, "--json"}).json();
        QCOMPARE(info[u"kind"].toString(), u"skeleton"_s);
        QCOMPARE(info[u"format"].toString(), u"ntu"_s);
        QCOMPARE(info[u"frames"].toInt(), perform(SyntheticAction::Writing, 1, 1).frames());
        QCOMPARE(info[u"people"].toInt(), 1);
        QCOMPARE(info[u"joints"].toInt(), 25);

        const QJsonValue list =
            run({"list", project_, "--where", "subject in (2,4) and class = writing", "--json"}).json();
        QCOMPARE(list.toArray().size(), 2);
        QCOMPARE(list[1][u"id"].toString(), u"synthetic_a1_s04_t1"_s);
        QCOMPARE(list[1][u"label"].toString(), u"writing"_s);
        QCOMPARE(list[1][u"attributes"][u"subject"].toInt(), 4);
        QCOMPARE(list[1][u"streams"].toArray(), QJsonArray{u"skeleton"_s});
    }

    void reportFollowsALabel() {
        const QStringList reportCall{"report", project_, "--run", "student"};
        const QJsonValue before = run(reportCall + QStringList{"--json"}).json();
        QCOMPARE(before[u"clips"].toInt(), 32);
        QCOMPARE(before[u"top1"].toDouble(), before[u"correct"].toDouble() / 32);
        QCOMPARE_GT(before[u"parameters"].toInt(), 0);
        for (int index = 0; index < 8; ++index)
            QCOMPARE(before[u"confusion"][index][index], before[u"classes"][index][u"correct"]);

        const QJsonValue mistake =
            run({"list", project_, "--run", "student", "--where", "set = test and correct = no", "--json"}).json()[0];
        QCOMPARE(run({"label", project_, mistake[u"id"].toString(), mistake[u"prediction"].toString()}).code, 0);
        const QJsonValue after = run(reportCall + QStringList{"--json"}).json();
        QCOMPARE(after[u"correct"].toInt(), before[u"correct"].toInt() + 1);
        QCOMPARE(after[u"with_imported_labels"][u"correct"], before[u"correct"]);
        VERIFY_CONTAINS(run(reportCall).output, "With the imported labels");
        QCOMPARE(run({"predict", project_, "--run", "student", "--json"}).json().toArray().size(), 96);
    }

    void sweepFuseConvertAndExport() {
        QStringList sweep =
            trainCall(u"inputs"_s, 1) +
            QStringList{"--vary", "input=joint,bone", "--on", "test", "--csv", folder_.filePath(u"table.csv"_s)};
        sweep[0] = u"sweep"_s;
        sweep[4] = u"--name"_s;
        const QJsonValue rows = run(sweep).json()[u"rows"];
        QCOMPARE(readBytes(folder_.filePath(u"table.csv"_s)).count('\n'), 3);
        const QJsonValue fused = run({"fuse", project_, rows[0][u"runs"][0].toString(), rows[1][u"runs"][0].toString(),
                                      "--run", "both", "--weights", "1,0", "--json"})
                                     .json();
        QCOMPARE(fused[u"top1"], rows[0][u"mean"]);
        QCOMPARE(run({"runs", project_, "--json"}).json().toArray().last()[u"run"].toString(), u"both"_s);

        const QString pickle = folder_.filePath(u"all.pkl"_s), array = folder_.filePath(u"one.npy"_s);
        QCOMPARE(run({"export", project_, pickle}).code, 0);
        QCOMPARE(run({"convert", pickle, array, "--clip", "synthetic_a2_s03_t1", "--layout", "utd-mhad"}).code, 0);
        const QJsonValue info = run({"info", array, "--json"}).json();
        QCOMPARE(info[u"layout"].toString(), u"utd-mhad"_s);
        QCOMPARE(info[u"frames"].toInt(), perform(SyntheticAction::Phone, 3, 1).frames());
        VERIFY_CONTAINS(run({"predict", project_, "--run", "both", array}).messages, "with 5 invented joints");
    }

    void exitCodesAndMessages() {
        const QString elsewhere = folder_.filePath(u"nowhere"_s);
        const QString broken = put(folder_.filePath(u"broken.skeleton"_s), "1\n0\n");
        for (const auto& [arguments, code, message] : std::initializer_list<std::tuple<QStringList, int, const char*>>{
                 {{"trian"}, 2, "not a command"},
                 {{"report", project_}, 2, "--run is required"},
                 {{"list", project_, "--where", "subjct = 1"}, 2, "no field"},
                 {{"train", project_, "--model", "agcnnet", "--run", "x", "--set", "epochs"}, 2, "KEY=VALUE"},
                 {{"train", project_, "--model", "agcnnet", "--run", "student"}, 2, "already a run"},
                 {{"demo", clips_}, 2, "holds other files"},
                 {{"list", elsewhere}, 1, "not a Kinelens project"},
                 {{"import", elsewhere, elsewhere + u"-too"_s}, 1, "no file or folder"},
                 {{"label", project_, "absent", "writing"}, 1, "no clip"},
                 {{"info", broken}, 1, "no body"},
                 {{project_}, 1, "no display"}}) {
            const Outcome outcome = run(arguments);
            VERIFY_CONTAINS(outcome.messages, message);
            QCOMPARE(outcome.code, code);
            QCOMPARE(outcome.output, QString());
        }
        QVERIFY(!QFileInfo::exists(elsewhere));
        QCOMPARE(run({"import", project_, broken}).code, 1);
        VERIFY_CONTAINS(run({"train", "--help"}).output, "freeze_graph");
    }

    void devicesAreChecked() {
        const Outcome odd = run(trainCall(u"odd"_s, 1) << "--device" << "gpu"),
                      absent = run(trainCall(u"odd"_s, 1) << "--device=cuda:1");
        QCOMPARE(std::pair(odd.code, absent.code), std::pair(2, 2));
        VERIFY_CONTAINS(odd.messages, "auto, cpu, cuda or cuda:N");
        VERIFY_CONTAINS(absent.messages, "There is no GPU");
        QVERIFY(!StoredRun::find(Project::open(project_), u"odd"_s));
    }

    void aRunThatExhaustsMemoryResumesInParts() {
        const QStringList call{"train",
                               project_,
                               "--run",
                               "large",
                               "--resume",
                               "--model",
                               "agcnnet",
                               "--where",
                               "class in (waving, reading)",
                               "--set=epochs=1",
                               "--set=frames=3000",
                               "--set=widths=256,64",
                               "--set=strides=4,4",
                               "--set=test_samplings=1"};
        const Program limited{u"sh"_s, {{"OMP_NUM_THREADS", "2"}, {"MALLOC_ARENA_MAX", "2"}}};
        const QStringList within{"-c", "ulimit -d 2000000 && exec \"$@\"", "sh", Program().path};
        const Outcome whole = limited.run(within + call);
        QCOMPARE(whole.code, 1);
        VERIFY_CONTAINS(whole.messages, "ran out of memory with a batch size of 16");
        VERIFY_CONTAINS(whole.messages, "--at-once 8");
        QCOMPARE(limited.run(within + call << "--at-once=1").code, 0);
    }

    void shellsAreToldWhatCouldFollow() {
        const auto offered = [](const QStringList& words) { return run(QStringList{"--complete"} + words).output; };
        QCOMPARE(offered({"import-"}), "import-scores\nimport-runs\nimport-model\n");
        QCOMPARE(offered({"train", project_, "--dev"}), "--device\n");
        QCOMPARE(offered({"train", project_, "--model", "res"}), "res-tcn\n");
        QCOMPARE(offered({"train", "--model", "lrdcn", "--set", "backb"}), "backbone=\n");
        QCOMPARE(offered({"report", project_, "--run", "stud"}), "student\n");
        QCOMPARE(offered({"import", ""}), "");
        const Program bash{u"bash"_s,
                           {{"PATH", QCoreApplication::applicationDirPath() + u':' + qEnvironmentVariable("PATH")}}};
        QCOMPARE(
            bash.run({"-c",
                      R"(. "$0"; COMP_WORDS=(kinelens table p cal) COMP_CWORD=3; _kinelens; echo "${COMPREPLY[@]}")",
                      KINELENS_SOURCE "/packaging/completions/kinelens.bash"})
                .output,
            "calibration\n");
    }

    void aKilledRunResumesToTheSameWeights() {
        const QStringList extras{"--teacher", "student",     "--validation", "subject = 1",
                                 "--set",     "balance=yes", "--set",        "freeze_graph=3"};
        constexpr int epochs = 150;
        QCOMPARE(run(trainCall(u"undisturbed"_s, epochs) + extras).code, 0);

        const Project project = Project::open(project_);
        const auto killed = start(trainCall(u"killed"_s, epochs) + extras);
        const auto hasCheckpoint = [&] {
            const auto stored = StoredRun::find(project, u"killed"_s);
            return stored && stored->checkpoint();
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasCheckpoint(), 60'000);
        killed->kill();
        killed->waitForFinished();
        const StoredRun stopped = StoredRun::get(project, u"killed"_s);
        QCOMPARE(stopped.state(), RunState::Stopped);
        QCOMPARE_LT(stopped.curves().size(), epochs);

        const Outcome resumed = run({"train", project_, "--run", "killed", "--resume"});
        VERIFY_CONTAINS(resumed.messages, "Resuming after");
        const StoredRun undisturbed = StoredRun::get(project, u"undisturbed"_s);
        QVERIFY(stopped.weights() == undisturbed.weights());
        QCOMPARE(stopped.curves().size(), epochs);
        QCOMPARE(stopped.curves().last().loss, undisturbed.curves().last().loss);
    }

    void theDemoWithoutADisplayPrintsItsReport() {
        const Outcome demo = run({"demo", folder_.filePath(u"demo"_s)});
        QCOMPARE(demo.code, 0);
        VERIFY_CONTAINS(demo.output, "taught by teacher");
        VERIFY_CONTAINS(demo.output, "playing with a phone");
        VERIFY_CONTAINS(demo.messages, "weakest on");

        // A second time it trains nothing. The desk actions are the hard ones, but far above chance.
        const Outcome again = run({"demo", folder_.filePath(u"demo"_s), "--json"});
        VERIFY_CONTAINS(again.messages, "finished already");
        QCOMPARE_GT(again.json()[u"top1"].toDouble(), 0.75);
        const QJsonValue confusion = again.json()[u"confusion"];
        QCOMPARE_GT(confusion[0][1].toInt() + confusion[1][0].toInt(), 0);
        const QJsonValue mended =
            run({"report", folder_.filePath(u"demo"_s), "--run", "student+hands", "--json"}).json()[u"confusion"];
        QCOMPARE_LT(2 * (mended[0][1].toInt() + mended[1][0].toInt()),
                    confusion[0][1].toInt() + confusion[1][0].toInt());
    }
};

KINELENS_TEST(CommandLineTest);
#include "command_line_test.moc"
