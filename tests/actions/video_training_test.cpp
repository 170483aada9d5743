#include "actions/explain/inspector.h"
#include "actions/hub.h"
#include "actions/loaded_model.h"
#include "actions/predict.h"
#include "actions/report.h"
#include "actions/sweep/comparisons.h"
#include "actions/sweep/sweep.h"
#include "actions/train/plan_run.h"
#include "actions/train/train.h"
#include "core/files.h"
#include "core/store/clip_store.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/video_files.h"

#include <QCryptographicHash>
#include <QTcpServer>
#include <QTcpSocket>

using namespace kinelens;
using namespace kinelens::testing;

/// On synthetic videos of textures that slide up or down, which no single frame tells apart.
class VideoTrainingTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::optional<Project> opened_;
    JobContext job_;

    QTcpServer hub_;
    QByteArray served_ = "weights";
    QByteArray announced_;

    const Project& project() { return *opened_; } // NOLINT(bugprone-unchecked-optional-access)
    StoredRun runNamed(const QString& name) { return StoredRun::getFinished(project(), name); }

    static TrainRequest small(const QString& run, const QString& input, const QMap<QString, QString>& more = {}) {
        TrainRequest request{.run = run, .model = u"lrdcn"_s, .input = input};
        request.settings = {{u"weights"_s, u"random"_s}, {u"side"_s, u"64"_s},  {u"window"_s, u"4"_s},
                            {u"stride"_s, u"2"_s},       {u"hidden"_s, u"8"_s}, {u"epochs"_s, u"25"_s},
                            {u"batch"_s, u"8"_s},        {u"rate"_s, u"0.01"_s}};
        request.settings.insert(more);
        return request;
    }

    void answer(QTcpSocket* socket) {
        connect(socket, &QTcpSocket::readyRead, socket, [this, socket] {
            const QByteArray request = socket->readAll();
            const QByteArray status = request.contains("/lab/absent/") ? "404 Not Found" : "200 OK";
            socket->write("HTTP/1.1 " + status + "\r\nConnection: close\r\nETag: \"" + announced_ +
                          "\"\r\nContent-Length: " + QByteArray::number(served_.size()) + "\r\n\r\n" +
                          (request.startsWith("GET") ? served_ : QByteArray()));
            socket->disconnectFromHost();
        });
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(hub_.listen(QHostAddress::LocalHost));
        connect(&hub_, &QTcpServer::pendingConnectionAvailable, this, [this] { answer(hub_.nextPendingConnection()); });
        qputenv("HF_ENDPOINT", "http://127.0.0.1:" + QByteArray::number(hub_.serverPort()));
        qputenv("XDG_CACHE_HOME", folder_.filePath(u"cache"_s).toUtf8());
        for (const char* name : {"HF_HUB_OFFLINE", "HF_HUB_CACHE", "HF_HOME"})
            qunsetenv(name);
        for (int index = 0; index < 20; ++index)
            putVideo(folder_.filePath(u"videos/%1/%2.mp4"_s.arg(index % 2 == 0 ? u"up" : u"down").arg(index)),
                     10 + index % 5, {0, index % 2 == 0 ? -1.0 : 1.0}, index);
        opened_ = Project::openOrCreate(folder_.filePath(u"project"_s));
        QCOMPARE(importPaths(project(), {folder_.filePath(u"videos"_s)}).labelled, 20);
    }

    void cleanupTestCase() {
        qunsetenv("HF_ENDPOINT");
        qunsetenv("XDG_CACHE_HOME");
    }

    void flowTellsWhatFramesCannot() {
        train(project(), small(u"flow"_s, u"flow"_s), job_);
        const Report result = report(project(), u"flow"_s);
        QCOMPARE(result.evaluation.overall.correct, 4);
        VERIFY_CONTAINS(result.record.notes.join(u' '), "random weights");
        // A file outside the project has no cache, and gets the same scores.
        const RunResults stored(runNamed(u"flow"_s).record(), runNamed(u"flow"_s).scores(), {});
        const Guess guess = predictFiles(project(), u"flow"_s, {folder_.filePath(u"videos/up/4.mp4"_s)}, {}, job_)
                                .predictions.at(0)
                                .guesses.at(0);
        QCOMPARE(guess.probability, stored.answer(u"4"_s)->confidence);
    }

    void cachedFeaturesNeedNoDecodingAndMissingVideosAreLeftOut() {
        const QString path = folder_.filePath(u"videos/up/0.mp4"_s);
        const QByteArray video = readBytes(path);
        put(path, QByteArray(video.size(), 'x'));
        const QString again =
            errorOf([&] { train(project(), small(u"stacked"_s, u"flow"_s, {{u"hidden"_s, u"8,8"_s}}), job_); });
        const QString other = errorOf([&] { train(project(), small(u"frames"_s, u"rgb"_s), job_); });
        QFile::remove(path);
        const QString without = errorOf([&] { train(project(), small(u"without"_s, u"flow"_s), job_); });
        put(path, video);
        QCOMPARE(again + without, QString());
        VERIFY_CONTAINS(other, "The clip \"0\"");
        VERIFY_CONTAINS(runNamed(u"without"_s).record().notes.first(), "Left out 1 clip whose file is missing");
    }

    void aClipIsExplainedFrameByFrame() {
        const Catalog catalog = loadCatalog(project());
        const Inspection inspection = Inspector().inspect(project(), runNamed(u"flow"_s), catalog.clip(u"4"_s), job_);
        const Explanation& layer = inspection.layers.at(0);
        QCOMPARE(layer.frames.size(), 14);
        QCOMPARE(layer.parts.size(), 4 * layer.partSpans.size());
        QCOMPARE(std::ranges::max(layer.parts), 1);
        QCOMPARE(layer.curves.at(0).name, u"up"_s);
        QCOMPARE(layer.curves.at(0).values.at(5) + layer.curves.at(1).values.at(5), 1.0F);
    }

    void withTheWholePictureHiddenEveryClipScoresAlike() {
        const Catalog catalog = loadCatalog(project());
        Inspector inspector;
        const auto best = [&](const QString& clip, const char* hidden) {
            return inspector.guessWithout(project(), runNamed(u"flow"_s), catalog.clip(clip), Mask::parse(hidden), job_)
                .first()
                .probability;
        };
        QCOMPARE(best(u"4"_s, "area 0 0 1 1"), best(u"5"_s, "0-10s"));
        QVERIFY(best(u"4"_s, "area 0 0 0.5 1") != best(u"4"_s, ""));
        const auto evidenceFor = [&](qsizetype index) {
            return inspector
                .inspect(project(), runNamed(u"flow"_s), catalog.clip(u"4"_s), job_, {catalog.classes()[index].id})
                .layers.at(0)
                .parts;
        };
        QVERIFY(evidenceFor(0) != evidenceFor(1));
    }

    void singleFramesComeFirstAndFlowStartsFromRgb() {
        TrainRequest request = small(u"rgb"_s, u"rgb"_s,
                                     {{u"frozen"_s, u"no"_s},
                                      {u"epochs"_s, u"1"_s},
                                      {u"first_epochs"_s, u"1"_s},
                                      {u"fc"_s, u"16"_s},
                                      {u"rate"_s, u"0.0001"_s}});
        request.model = u"lrcn"_s;
        train(project(), request, job_);
        const auto firstLayer = [&](const char* run) { return runNamed(run).weights().at("backbone.conv1.weight"); };
        QVERIFY(runNamed(u"rgb/frames"_s).weights().contains("backbone.fc7.weight"));
        QVERIFY(firstLayer("rgb") != firstLayer("rgb/frames"));

        request.run = u"from rgb"_s;
        request.input = u"flow"_s;
        request.init = u"rgb"_s;
        request.settings.insert({{u"frozen"_s, u"yes"_s}, {u"hidden"_s, u"12"_s}});
        train(project(), request, job_);
        QVERIFY(!StoredRun::find(project(), u"from rgb/frames"_s));
        QVERIFY(firstLayer("from rgb") == firstLayer("rgb"));
    }

    void thePapersSchedulesAndComparisonsArePlanned() {
        const Catalog catalog = loadCatalog(project());
        const auto settingsOf = [&](const QString& input) {
            const TrainRequest request{.run = u"p"_s,
                                       .model = u"lrdcn"_s,
                                       .preset = u"paper"_s,
                                       .input = input,
                                       .settings = {{u"batch"_s, u"8"_s}}};
            const QJsonObject settings = planRun(project(), catalog, request).record.recipe.settings;
            QStringList texts;
            for (const char* name : {"epochs", "drops", "hidden", "fc_dropout"})
                texts << Setting::format(settings[QLatin1StringView(name)]);
            return texts.join(u' ');
        };
        QCOMPARE(settingsOf(u"rgb"_s), u"10000 4000,8000 1024 0.9"_s); // two steps an epoch
        QCOMPARE(settingsOf(u"flow"_s), u"35000 10000,20000,30000 512 0.7"_s);
        for (const char* name : {"fc-layers", "lstm-width", "lstm-depth", "video-models"})
            QCOMPARE(planSweep(project(), catalog, {.name = u"s"_s, .comparison = name}).rows.size(),
                     comparisons().get(name).rows.size());

        sweep(project(),
              {.name = u"both"_s, .base = small({}, {}, {{u"epochs"_s, u"1"_s}}), .comparison = u"two-stream"_s}, job_);
        const SweepPlan plan = storedSweeps(project()).at(0);
        QCOMPARE(runNamed(plan.rows.at(1).runs.at(0)).record().recipe.init, plan.rows.at(0).runs.at(0));
        QCOMPARE(std::get<FuseRequest>(plan.steps.last()).parts.at(1).weight, 2);
    }

    void weightsThatCannotBeHadMakeNoRun() {
        const auto errorWith = [&](const QString& weights) {
            return errorOf([&] { train(project(), small(u"none"_s, u"rgb"_s, {{u"weights"_s, weights}}), job_); });
        };
        VERIFY_CONTAINS(errorWith({}), "where it should be 80c49dee");
        VERIFY_CONTAINS(errorWith(u"lab/absent"_s), "Cannot fetch the pretrained weights lab/absent");
        VERIFY_CONTAINS(errorWith(u"lab/unsigned"_s), "no checksum");
        VERIFY_CONTAINS(errorWith(folder_.filePath(u"missing.pth"_s)), "Cannot read");
        VERIFY_CONTAINS(errorWith(runNamed(u"flow"_s).folder() + u"/scores.safetensors"_s),
                        "does not hold the weights of this resnet18");
        QVERIFY(!StoredRun::find(project(), u"none"_s));
        QVERIFY(QDir(folder_.filePath(u"cache/kinelens/weights"_s)).isEmpty());
    }

    void weightsComeByNameOnceAndAreUsed() {
        const NamedArrays own = runNamed(u"rgb"_s).weights();
        served_ = readBytes(putAsZfNet(folder_.filePath(u"zf.safetensors"_s), own));
        announced_ = QCryptographicHash::hash(served_, QCryptographicHash::Sha256).toHex();
        TrainRequest request = small(
            u"named"_s, u"rgb"_s,
            {{u"weights"_s, u"lab/zf"_s}, {u"first_epochs"_s, u"0"_s}, {u"fc"_s, u"16"_s}, {u"epochs"_s, u"1"_s}});
        request.model = u"lrcn"_s;
        train(project(), request, job_);
        QVERIFY(runNamed(u"named"_s).weights().at("backbone.fc6.weight") == own.at("backbone.fc6.weight"));
        hub_.close();
        QCOMPARE(readBytes(fetchFromHub(u"lab/zf"_s, {}, job_)), served_);
    }
};

KINELENS_TEST(VideoTrainingTest);
#include "video_training_test.moc"
