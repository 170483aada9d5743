#include "actions/hub.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"

#include <QCryptographicHash>
#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkProxyFactory>
#include <QNetworkReply>
#include <QStandardPaths>
#include <QTimer>

namespace kinelens {
namespace {

constexpr qint64 largestDownload = qint64{4} << 30;

QString userCache() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
}

/// Those of resources/weights are known beforehand, so that not even the hub can change them.
QJsonObject knownFacts(const QString& name) {
    for (const QString& path : resourceFiles(u"weights"_s))
        if (const QJsonObject known = readJsonObject(path); known[u"name"] == name) return known;
    return {};
}

/// The hub names a large file by its SHA-256, before it redirects to where that is kept.
QByteArray announcedChecksum(const QNetworkReply& reply) {
    static const QRegularExpression sha256(u"[0-9a-f]{64}"_s);
    const QByteArray tag = reply.rawHeader(reply.hasRawHeader("X-Linked-Etag") ? "X-Linked-Etag" : "ETag");
    return sha256.match(QString::fromLatin1(tag)).captured().toLatin1();
}

/// Calls `take` with the contents as they come.
std::unique_ptr<QNetworkReply> ask(QNetworkAccessManager& network, const QUrl& url, const QString& name,
                                   JobContext& job, const std::function<void(const QByteArray&)>& take) {
    QNetworkRequest request(url);
    request.setTransferTimeout(std::chrono::seconds(60));
    if (!take) request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    std::unique_ptr<QNetworkReply> reply(take ? network.get(request) : network.head(request));
    QEventLoop loop;
    QTimer ticks;
    QObject::connect(reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
    QObject::connect(reply.get(), &QNetworkReply::readyRead, &loop, &QEventLoop::quit);
    QObject::connect(&ticks, &QTimer::timeout, &loop, &QEventLoop::quit);
    ticks.start(100);
    for (qint64 done = 0; !reply->isFinished() || reply->bytesAvailable() > 0;) {
        job.stopIfCancelled();
        if (reply->bytesAvailable() == 0) loop.exec();
        const QByteArray bytes = reply->readAll();
        if (!take) continue;
        take(bytes);
        done += bytes.size();
        const qint64 total = reply->header(QNetworkRequest::ContentLengthHeader).toLongLong();
        if (std::max(done, total) > largestDownload) fail(u"it is larger than 4 GB, the limit"_s);
        job.report({.stage = u"Downloading"_s,
                    .done = done,
                    .total = total,
                    .detail = u"%1, %2 of %3 MB"_s.arg(name, QString::number(done / 1'000'000),
                                                       QString::number(total / 1'000'000))});
    }
    if (reply->error() != QNetworkReply::NoError) fail(reply->errorString());
    return reply;
}

void download(const QString& name, const QString& fileName, QByteArray checksum, const QString& path, JobContext& job) {
    if (QStringList{u"1"_s, u"true"_s, u"yes"_s, u"on"_s}.contains(qEnvironmentVariable("HF_HUB_OFFLINE").toLower()))
        fail(u"HF_HUB_OFFLINE is set"_s);
    const QUrl url = QUrl(u"%1/%2/resolve/main/%3"_s.arg(
                              qEnvironmentVariable("HF_ENDPOINT", u"https://huggingface.co"_s), name, fileName))
                         .adjusted(QUrl::NormalizePathSegments);
    QNetworkAccessManager network;
    if (checksum.isEmpty()) checksum = announcedChecksum(*ask(network, url, name, job, {}));
    if (checksum.isEmpty()) fail(u"the hub gives no checksum for it"_s);
    makeFolder(QFileInfo(path).path());
    writeFile(path, [&](QIODevice& file) {
        QCryptographicHash hash(QCryptographicHash::Sha256);
        ask(network, url, name, job, [&](const QByteArray& bytes) {
            hash.addData(bytes);
            file.write(bytes);
        });
        if (const QByteArray found = hash.result().toHex(); found != checksum)
            fail(u"its SHA-256 is %1, where it should be %2"_s.arg(found, checksum));
    });
}

} // namespace

bool isHubName(const QString& text) {
    static const QRegularExpression name(uR"(\A\w[\w.-]*/\w[\w.-]*\z)"_s);
    static const QRegularExpression file(uR"(\.(safetensors|pth?|bin|onnx|tflite)\z)"_s);
    return text.contains(name) && !text.contains(file);
}

QString fetchFromHub(const QString& name, const QString& remedy, JobContext& job) {
    const QJsonObject known = knownFacts(name);
    const QByteArray checksum = known[u"sha256"].toString().toLatin1();
    const QString fileName = known[u"file"].toString(u"model.safetensors"_s);
    const QString folderName = QString(name).replace(u'/', u"--"_s);
    QString own = u"%1/kinelens/weights/%2.%3"_s.arg(userCache(), folderName, QFileInfo(fileName).suffix());
    const QString hubCache = qEnvironmentVariable(
        "HF_HUB_CACHE", qEnvironmentVariable("HF_HOME", userCache() + u"/huggingface"_s) + u"/hub"_s);
    for (const QString& path : {own, u"%1/models--%2/blobs/%3"_s.arg(hubCache, folderName, checksum)})
        if (QFileInfo(path).isFile()) return path;
    const auto fetched = attempt([&] { download(name, fileName, checksum, own, job); });
    job.stopIfCancelled();
    if (!fetched)
        fail(u"Cannot fetch the pretrained weights %1: %2. Fetch its %3 elsewhere, and %4."_s.arg(
            name, fetched.error().message, fileName, remedy));
    return own;
}

} // namespace kinelens
