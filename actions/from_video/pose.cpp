#include "actions/from_video/pose.h"

#include "actions/hub.h"
#include "core/files.h"
#include "core/parallel.h"
#include "core/skeleton/kept_sightings.h"
#include "models/pose/open_networks.h"
#include "models/pose/search.h"
#include "models/pose/tracks.h"

#include <QCryptographicHash>

namespace kinelens {
namespace {

/// A block of frames is held in memory. The networks see a body at 256 pixels.
constexpr int longestSide = 960;

QString sourceOf(const QString& given, const QString& lastUsed, const QString& usual) {
    if (given.isEmpty()) return QDir::isAbsolutePath(lastUsed) && QFileInfo(lastUsed).isFile() ? lastUsed : usual;
    if (QFileInfo(given).isFile()) return QFileInfo(given).absoluteFilePath();
    if (given != usual) refuse(u"There is no file %1."_s.arg(given));
    return usual;
}

QString fileOf(const QString& source, const QString& what, JobContext& job) {
    return QDir::isAbsolutePath(source) ? source
                                        : fetchFromHub(source, u"name the file as the %1 (--%1)"_s.arg(what), job);
}

} // namespace

PoseOptions PoseOptions::settled(const Project& project) const {
    if (people < 1 || people > mostPosePeople)
        refuse(u"From 1 to %1 people can be followed at a time."_s.arg(mostPosePeople));
    const QJsonObject last = lastMadeAs(project, poseRole);
    return {.detector = sourceOf(detector, last[u"detector"].toString(), u"opencv/person_detection_mediapipe"_s),
            .estimator = sourceOf(estimator, last[u"estimator"].toString(), u"opencv/pose_estimation_mediapipe"_s),
            .people = people};
}

PoseFinder::PoseFinder(const Project& project, const PoseOptions& options, qsizetype videos, JobContext& job)
    : options_(options.settled(project)), job_(job), detectorFile_(fileOf(options_.detector, u"detector"_s, job)),
      estimatorFile_(fileOf(options_.estimator, u"estimator"_s, job)),
      threads_(static_cast<int>(std::max<qsizetype>(1, threadCount() / videos))) {
    job.report({.stage = u"Loading the networks"_s});
    idle_.push_back(takeNetworks());
    const QByteArray hash =
        QCryptographicHash::hash(readWhole(detectorFile_) + readWhole(estimatorFile_), QCryptographicHash::Sha256);
    identity_ = u"%1 %2"_s.arg(hash.first(16).toHex()).arg(options_.people);
}

PoseFinder::~PoseFinder() = default;

std::unique_ptr<PoseNetworks> PoseFinder::takeNetworks() {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
        std::unique_ptr<PoseNetworks> networks = std::move(idle_.back());
        idle_.pop_back();
        return networks;
    }
    return openPoseNetworks(detectorFile_, estimatorFile_, threads_);
}

std::optional<Recording> PoseFinder::find(const VideoStream& video, const FramesDone& onFrames) {
    const std::vector<qsizetype> steady = steadyFrames(video.frameTimes());
    const QSize shape = video.shape();
    const QSize size = std::max(shape.width(), shape.height()) > longestSide
                           ? shape.scaled(longestSide, longestSide, Qt::KeepAspectRatio).expandedTo({1, 1})
                           : shape;
    std::unique_ptr<PoseNetworks> networks = takeNetworks();
    const std::unique_ptr<FrameSource> source = video.openFrames();
    std::vector<Sighting> sightings;
    qsizetype done = 0;
    for (const auto [block, frames] : steady | std::views::chunk(framesInBlock) | std::views::enumerate) {
        std::optional<std::vector<Sighting>> found = keptSightings(video, block, identity_);
        if (!found) {
            std::vector<QImage> pictures;
            for (const qsizetype frame : frames) {
                job_.stopIfCancelled();
                pictures.push_back(source->at(frame)(size, QImage::Format_RGB32));
            }
            found = searchFrames(*networks, pictures, static_cast<int>(block * framesInBlock), sightings,
                                 options_.people, job_);
            keepSightings(video, block, identity_, *found);
        }
        sightings.append_range(*found);
        onFrames(frames.back() + 1 - done);
        done = frames.back() + 1;
    }
    {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(networks));
    }
    std::erase_if(sightings, [&](const Sighting& one) { return one.frame >= std::ssize(steady); });
    const auto timeOf = [&](qsizetype frame) { return video.frameTimes()[frame]; };
    return joinIntoTracks(sightings, {std::from_range, steady | std::views::transform(timeOf)}, shape)
        .transform([&](const RecordedSkeletons& tracks) {
            Recording recording = tracks.toRecording();
            recording.details[u"detector"] = options_.detector;
            recording.details[u"estimator"] = options_.estimator;
            return recording;
        });
}

MadeStreams findPoses(const Project& project, const VideoChoice& choice, const PoseOptions& options, JobContext& job) {
    std::unique_ptr<PoseFinder> finder;
    return makeStreams(
        project, choice,
        {.role = poseRole,
         .stage = u"Finding people"_s,
         .prepare = [&](qsizetype videos) { finder = std::make_unique<PoseFinder>(project, options, videos, job); },
         .make = [&](const VideoStream& video, const FramesDone& onFrames) { return finder->find(video, onFrames); }},
        job);
}

QString summaryOfPoses(const MadeStreams& made) {
    return made.summary(u"Found skeletons in"_s, u"Nobody was found in"_s);
}

} // namespace kinelens
