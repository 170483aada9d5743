#pragma once

#include "core/events/graph_recipe.h"
#include "viz/scene.h"

namespace kinelens {

/// A span of events, few enough to draw from, and the graph that a model makes of them.
struct EventContent final : SceneContent {
    EventContent(const EventStream& stream, const SceneRequest& request);

    /// The span around the time that holds a few million events at most.
    static SceneRequest requestAt(const EventStream& stream, qint64 timeUs, SceneRequest wanted);

    /// The slab ends with the frame at the time.
    TimeRange slabAt(qint64 timeUs) const;
    /// Null if the recording has none so early.
    const CameraFrame* pictureAt(qint64 timeUs) const;

    QSize sensor;
    TimeRange range; ///< That of the cloud.
    qint64 frameUs;
    qint64 slabUs;
    bool isFiltered = false;
    Events kept; ///< From a slab before the range.
    Events removed;
    std::vector<CameraFrame> pictures;

    std::optional<EventGraph> graph;
    std::vector<bool> nodeIsOn; ///< Empty after pooling.
    TimeRange graphRange;
    bool graphIsTheRuns = false;

private:
    void readEvents(const EventStream& stream, const NoiseSettings& noise);
    void readPictures(const EventStream& stream);
    void buildGraph(const EventStream& stream, const SceneRequest& request, const NoiseSettings& noise);
};

/// Those within the range, of events in the order of their times.
std::span<const Event> within(const Events& events, TimeRange range);

QList<SceneSlider> eventSliders();

} // namespace kinelens
