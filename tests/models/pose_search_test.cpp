#include "models/pose/looks.h"
#include "models/pose/search.h"
#include "models/pose/tracks.h"
#include "tests/support/test_support.h"
#include "tests/support/tracked_people.h"

#include <QPainter>

using namespace kinelens;
using namespace kinelens::testing;

/// Searching and tracking, with scripted networks in place of the real ones.
class PoseSearchTest : public QObject {
    Q_OBJECT

    struct Actor {
        std::function<float(int frame)> x;
        RowRange present, faceShows;
    };

    /// Each picture's first byte is its number.
    struct Scripted final : PoseNetworks {
        std::vector<Actor> actors;

        std::vector<Patch> detect(ColourView picture, Patch within) override {
            std::vector<Patch> bodies;
            for (const int frame = picture.pixels[0]; const Actor& actor : actors)
                if (within.turn == 0 && frame >= actor.faceShows.begin && frame < actor.faceShows.end)
                    bodies.push_back(figureAt(frame, actor.x(frame)).body);
            return bodies;
        }

        Sighting estimate(ColourView picture, Patch body) override {
            for (const int frame = picture.pixels[0]; const Actor& actor : actors)
                if (frame >= actor.present.begin && frame < actor.present.end &&
                    std::abs(actor.x(frame) - body.x) < 0.05F)
                    return figureAt(frame, actor.x(frame));
            return {};
        }
    };

    static std::vector<Sighting> search(std::vector<Actor> actors, int mostPeople, int blockLength = 60) {
        Scripted networks;
        networks.actors = std::move(actors);
        std::vector<Sighting> found;
        for (int first = 0; first < 60; first += blockLength) {
            std::vector<QImage> pictures;
            for (int frame = first; frame < first + blockLength; ++frame)
                pictures.emplace_back(16, 12, QImage::Format_RGB32).fill(qRgb(0, 0, frame));
            found.append_range(searchFrames(networks, pictures, first, found, mostPeople, {}));
        }
        return found;
    }

    static Actor standing(float x, RowRange present, RowRange faceShows) {
        return {[x](int) { return x; }, present, faceShows};
    }

    static Skeletons tracksOf(std::vector<Sighting> sightings, int frames) {
        std::ranges::stable_sort(sightings, {}, &Sighting::frame);
        return joinIntoTracks(sightings, evenTimes(frames), {100, 75}).value_or(RecordedSkeletons()).skeletons;
    }

    static int xOf(const Skeletons& tracks, qsizetype frame, qsizetype person) {
        return qRound(midway(tracks.pose(frame, person), {Sighting::hips, Sighting::hips + 1}).x());
    }

private Q_SLOTS:
    void whoeverShowsAFaceOnceIsFollowedBothWays() {
        const std::vector<Sighting> found = search({standing(0.3F, {5, 50}, {30, 36})}, 4);
        QCOMPARE(found.size(), 45);
        QCOMPARE(found.front().frame, 5);
        QCOMPARE(found.back().frame, 49);
    }

    void followingGoesOnIntoTheNextBlock() {
        QCOMPARE(search({{[](int frame) { return 0.01F * static_cast<float>(frame); }, {}, {0, 3}}}, 4, 20).size(), 60);
    }

    void aSecondPersonIsFoundAndNobodyTwice() {
        const std::vector<Actor> two{standing(0.3F, {}, {}), standing(0.7F, {20, 60}, {30, 60})};
        QCOMPARE(search(two, 4).size(), 100);
        QCOMPARE(search(two, 1).size(), 60);
        QVERIFY(search({}, 4).empty());
    }

    void peopleKeepTheirTracksThroughACrossing() {
        std::vector<Sighting> sightings;
        for (int frame = 0; frame <= 60; ++frame) {
            const float walked = 0.01F * static_cast<float>(frame);
            sightings.push_back(figureAt(frame, 0.2F + walked));
            if (std::abs(frame - 30) > 5) sightings.push_back(figureAt(frame, 0.8F - walked));
        }
        const Skeletons tracks = tracksOf(sightings, 61);
        QCOMPARE(tracks.people, 2);
        QCOMPARE(xOf(tracks, 60, 0), 80);
        QCOMPARE(xOf(tracks, 60, 1), 20);
        QVERIFY(!tracks.shows(30, 1));
    }

    void clothesTellWhoHasComeBack() {
        std::vector<Sighting> sightings;
        for (int frame = 0; frame < 100; ++frame) {
            if (frame >= 30 && frame < 70) continue;
            sightings.push_back(figureAt(frame, frame < 30 ? 0.45F : 0.55F, 0.4F, 0.1F));
            sightings.push_back(figureAt(frame, frame < 30 ? 0.55F : 0.45F, 0.4F, 0.9F));
        }
        const Skeletons tracks = tracksOf(sightings, 100);
        QCOMPARE(tracks.people, 2);
        QCOMPARE(xOf(tracks, 0, 0) + xOf(tracks, 99, 0), 100);
    }

    void aFitfulSecondFitIsAGhostButAPartnerIsNot() {
        const auto peopleWith = [](const std::function<bool(int)>& secondShows) {
            std::vector<Sighting> sightings;
            for (int frame = 0; frame < 200; ++frame) {
                if (frame != 45) sightings.push_back(figureAt(frame, 0.5F));
                if (secondShows(frame)) sightings.push_back(figureAt(frame, 0.55F, 0.4F, 0.9F));
            }
            return tracksOf(sightings, 200).people;
        };
        QCOMPARE(peopleWith([](int frame) { return frame % 40 < 15; }), 1);
        QCOMPARE(peopleWith([](int frame) { return frame > 130; }), 2);
        QCOMPARE(peopleWith([](int frame) { return frame % 40 > 5; }), 2);
    }

    void movementAwayFromTheKnownIsLookedAt() {
        QImage before(128, 96, QImage::Format_RGB32);
        before.fill(Qt::gray);
        QImage now = before;
        QPainter(&now).fillRect(90, 30, 12, 36, Qt::white);
        const Patch body = movingBodyIn(now, before, {}).value_or(Patch());
        QCOMPARE(QPointF(body.x, body.y), QPointF(0.75, 0.375));
        QCOMPARE_GT(body.side, 36.0F / 128);
        Sighting known = figureAt(0, 0.75F, 0.38F);
        known.body.side = 0.6F;
        QVERIFY(!movingBodyIn(now, before, {&known, 1}));
        now.fill(Qt::white);
        QVERIFY(!movingBodyIn(now, before, {}));
    }

    void aGlimpseIsNobodyAndACrowdPassingTakesFewPlaces() {
        QCOMPARE(tracksOf({figureAt(7, 0.5F), figureAt(8, 0.5F)}, 100).people, 0);
        std::vector<Sighting> sightings;
        for (int frame = 0; frame < 4000; ++frame)
            if (frame % 100 < 20) sightings.push_back(figureAt(frame, 0.5F));
        const Skeletons tracks = tracksOf(sightings, 4000);
        QCOMPARE(tracks.people, 8);
        QCOMPARE(std::ranges::count_if(tracks.points, isPresent), std::ssize(sightings) * Sighting::jointCount);
    }
};

KINELENS_TEST(PoseSearchTest);

#include "pose_search_test.moc"
