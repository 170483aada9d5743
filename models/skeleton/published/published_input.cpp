#include "models/skeleton/published/published_input.h"

#include "core/skeleton/recorded_skeletons.h"

#include <random>

namespace kinelens {
namespace {

using enum PublishedInput::Space;
using enum PublishedInput::Time;

const Registry<PublishedInput>& inputs() {
    static const Registry<PublishedInput> all(u"published preprocessing"_s,
                                              {{u"stgcn"_s, Raw, Padded, 300, 2},
                                               {u"stgcn-2d"_s, KineticsPicture, Padded, 300, 2},
                                               {u"agcn"_s, EachFrame, Repeated, 300, 2},
                                               {u"agcn-2d"_s, KineticsPicture, Padded, 300, 2},
                                               {u"ctrgcn"_s, FirstFrame, Resized, 64, 2},
                                               {u"ctrgcn-nucla"_s, Cube, Picked, 52, 1},
                                               {u"pyskl"_s, FirstFrameTurned, Sampled, 100, 2, 10},
                                               {u"pyskl-2d"_s, Picture, Sampled, 100, 2, 10},
                                               {u"pyskl-hand"_s, Hand, Sampled, 10, 1}});
    return all;
}

/// The summed deviation of a body's coordinates, by which 2s-AGCN ranks people.
float energyOf(const Skeletons& all, qsizetype person) {
    QVector3D sum, squares;
    float count = 0;
    for (qsizetype frame = 0; frame < all.frames(); ++frame)
        for (const QVector3D point : all.pose(frame, person))
            if (isPresent(point)) {
                sum += point;
                squares += point * point;
                ++count;
            }
    const QVector3D variance = (squares - sum * sum / std::max(count, 1.0F)) / std::max(count, 1.0F);
    return std::sqrt(std::abs(variance.x())) + std::sqrt(std::abs(variance.y())) + std::sqrt(std::abs(variance.z()));
}

std::vector<qsizetype> rankPeople(const Skeletons& all, PublishedInput::Space space) {
    std::vector<qsizetype> people(std::from_range, std::views::iota(qsizetype{0}, all.people));
    const auto framesOf = [&](qsizetype person) {
        return std::ranges::count_if(std::views::iota(qsizetype{0}, all.frames()),
                                     [&](qsizetype frame) { return all.shows(frame, person); });
    };
    if (space == EachFrame || space == FirstFrame)
        std::ranges::stable_sort(people, std::greater(), [&](qsizetype person) { return energyOf(all, person); });
    if (space == FirstFrameTurned || space == Hand) std::ranges::stable_sort(people, std::greater(), framesOf);
    std::ranges::stable_partition(people,
                                  [&](qsizetype person) { return person == all.mainPerson && framesOf(person) > 0; });
    return people;
}

/// Joints are numbered as in NTU: the spine onto z, then the shoulders onto x.
void turnUpright(Skeletons& skeletons) {
    for (const auto& [from, to, axis] : {std::tuple(0, 1, QVector3D(0, 0, 1)), std::tuple(4, 8, QVector3D(1, 0, 0))})
        if (const QVector3D along = skeletons.points.at(to) - skeletons.points.at(from);
            isPresent(along) && !along.isNull())
            rotate(skeletons.points, QQuaternion::rotationTo(along, axis));
}

void placeInSpace(Skeletons& skeletons, PublishedInput::Space space) {
    std::vector<QVector3D> path;
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame) {
        const QVector3D spine = skeletons.pose(space == EachFrame ? frame : 0, 0)[1];
        path.push_back(isPresent(spine) ? spine : QVector3D());
    }
    if (space != Raw) subtractPath(skeletons, path);
    if (space == EachFrame || space == FirstFrameTurned) turnUpright(skeletons);
    const Bounds bounds = boundsOf(skeletons.points);
    for (QVector3D& point : space == Cube ? std::span(skeletons.points) : std::span<QVector3D>())
        point = 2 * (point - bounds.low) / bounds.size() - QVector3D(1, 1, 1);
}

void placeInPicture(Skeletons& skeletons, const PublishedInput& how, QSizeF size) {
    const Bounds bounds = boundsOf(skeletons.points);
    if (size.isEmpty()) size = {1920, 1080}; // pyskl's own default
    if (bounds.high.x() < 2 && bounds.high.y() < 2) size = {1, 1};
    QVector3D centre(QPointF(size.width(), size.height()) / 2), half(centre.x(), centre.y(), 1);
    if (how.space == Hand) {
        // pyskl leaves a hand as it is unless it spans ten pixels each way.
        if (bounds.size().x() <= 10 || bounds.size().y() <= 10) return;
        centre = QVector3D(bounds.centre().toPointF());
        half = {bounds.size().x() / 2, bounds.size().y() / 2, 1};
    }
    if (how.space == KineticsPicture) half *= QVector3D(2, how.name.startsWith(u"agcn") ? -2 : 2, 1);
    for (QVector3D& point : skeletons.points)
        point = (point - centre) / half;
}

/// NumPy's legacy draw of a whole number up to `most`.
std::uint32_t drawUpTo(std::mt19937& numpy, qsizetype most) {
    const std::uint32_t mask = std::bit_ceil(static_cast<std::uint32_t>(most) + 1) - 1;
    std::uint32_t drawn = 0;
    while (most > 0 && std::cmp_greater(drawn = numpy() & mask, most)) {
    }
    return drawn;
}

/// pyskl's uniform sampling for tests, with the very numbers that NumPy draws from the seed 255.
std::vector<double> sampleUniformly(qsizetype available, qsizetype frames, qsizetype start, std::mt19937& numpy) {
    numpy.discard(2); // the share of the clip, which is all of it
    std::vector<qsizetype> skips(frames + 1);
    if (available >= frames && available < 2 * frames) {
        std::vector<qsizetype> places(std::from_range, std::views::iota(qsizetype{0}, frames + 1));
        for (qsizetype last = frames; last > 0; --last)
            std::swap(places[last], places[drawUpTo(numpy, last)]);
        for (const qsizetype place : places | std::views::take(available - frames))
            skips[place] = 1;
    }
    std::vector<double> positions;
    for (qsizetype index = 0, skipped = 0; index < frames; ++index) {
        const qsizetype first = index * available / frames, next = (index + 1) * available / frames;
        skipped += skips[index];
        qsizetype frame = available < frames ? (start + index) % available : index + skipped;
        if (available >= 2 * frames) frame = first + drawUpTo(numpy, next - first - 1);
        positions.push_back(static_cast<double>(frame));
    }
    return positions;
}

double positionOf(const PublishedInput& how, qsizetype index, qsizetype available) {
    if (how.time == Padded) return index < available ? static_cast<double>(index) : -1e9;
    if (how.time == Repeated) return static_cast<double>(index % available);
    if (how.time == Picked) return std::floor(static_cast<double>(index * (available - 1)) / (how.frames - 1));
    // The middle 95%, resized as PyTorch does it.
    const double margin = std::floor((1 - 0.95) * static_cast<double>(available) / 2),
                 kept = static_cast<double>(available) - 2 * margin;
    return margin + std::clamp((static_cast<double>(index) + 0.5) * kept / how.frames - 0.5, 0.0, kept - 1);
}

} // namespace

QString PublishedInput::describe() const {
    return u"%1 of %2, prepared as by %3"_s.arg(counted(frames, u"frame"_s), counted(people, u"person"_s, u"people"_s),
                                                name.section(u'-', 0, 0));
}

SkeletonSample PublishedInput::prepare(const RecordedSkeletons& recorded, const Layout& layout) const {
    Skeletons all = recorded.trusted();
    SkeletonSample sample(all, layout);
    const bool isFlat = all.coordinates == 2;
    std::vector<float> scores = recorded.confidence;
    scores.resize(all.points.size(), 1);
    for (std::size_t at = 0; isFlat && at < scores.size(); ++at) {
        if (space != KineticsPicture && scores[at] <= 0.01F) all.points[at] = missingPoint;
        all.points[at].setZ(scores[at]);
    }
    all = SkeletonSample::inLayout(all, layout);
    sample.sourcePeople = rankPeople(all, space);
    sample.sourcePeople.resize(std::min<qsizetype>(people, all.people));
    sample.skeletons = {.layout = &layout, .people = std::ssize(sample.sourcePeople), .invented = all.invented};
    for (qsizetype frame = 0; frame < all.frames(); ++frame) {
        if (space != Raw && space != Picture && space != KineticsPicture && !all.shows(frame, sample.sourcePeople[0]))
            continue;
        sample.sourceFrames.push_back(frame);
        for (const qsizetype person : sample.sourcePeople)
            sample.skeletons.points.append_range(all.pose(frame, person));
    }
    if (sample.sourceFrames.empty()) fail(u"There is no body in any frame."_s);
    if (isFlat)
        placeInPicture(sample.skeletons, *this, recorded.imageSize);
    else
        placeInSpace(sample.skeletons, space);
    std::ranges::replace_if(sample.skeletons.points, std::not_fn(isPresent), QVector3D());
    return sample;
}

std::vector<std::vector<double>> PublishedInput::positions(qsizetype available) const {
    std::mt19937 numpy(255); // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
    std::vector<std::vector<double>> all(samplings);
    for (qsizetype sampling = 0; sampling < samplings; ++sampling) {
        if (time == Sampled)
            all[sampling] = sampleUniformly(available, frames,
                                            available < samplings ? sampling : sampling * available / samplings, numpy);
        for (qsizetype index = std::ssize(all[sampling]); index < frames; ++index)
            all[sampling].push_back(positionOf(*this, index, available));
    }
    return all;
}

QJsonObject publishedShape(const Checkpoint& checkpoint, const Layout& layout) {
    const bool isFlat =
        checkpoint.channels == 2 || layout.name.contains(QRegularExpression(u"coco|openpose|halpe|hand"_s));
    QString name = checkpoint.source + (isFlat ? u"-2d"_s : QString());
    if (name == u"pyskl-2d" && checkpoint.joints == 21) name = u"pyskl-hand"_s;
    if (name == u"ctrgcn" && checkpoint.joints == 20) name = u"ctrgcn-nucla"_s;
    if (inputs().find(name) == nullptr || (!isFlat && checkpoint.joints < 9))
        fail(u"Its authors publish no preprocessing for the layout %1."_s.arg(layout.name));
    QJsonObject shape = layout.reference();
    shape[publishedKey] = name;
    shape[u"coordinates"] = isFlat ? 2 : 3;
    shape[u"channels"] = checkpoint.channels;
    shape[u"norm_people"] = checkpoint.normPeople;
    shape[u"people"] =
        checkpoint.normPeople > 1 || name.startsWith(u"ctrgcn") ? checkpoint.normPeople : inputs().get(name).people;
    return shape;
}

const PublishedInput& publishedInputOf(const QJsonObject& inputShape) {
    return inputs().get(inputShape[publishedKey].toString());
}

} // namespace kinelens
