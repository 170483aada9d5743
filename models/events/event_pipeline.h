#pragma once

#include "core/events/event_cube.h"
#include "core/runs/run.h"
#include "models/pipeline.h"

namespace kinelens {

struct EventSample final : Sample {
    EventCube cube;
    QTransform placing; ///< From its pixels into the cube.
    QSize streamSensor;
    qint64 frameUs = 1;
    qsizetype streamFrames = 0;

    std::size_t bytes() const override { return cube.events.size() * sizeof(CubeEvent); }

    /// For each frame of the stream, the mean of `weight(index)` over the events in it. NaN where there are none.
    std::vector<float> ontoFrames(std::span<const CubeEvent> events,
                                  const std::function<float(std::size_t)>& weight) const;
};

/// A sample as one showing has it.
struct ShownEvents {
    std::vector<CubeEvent> events;
    QTransform placing;
    std::uint64_t seed = 0; ///< For whatever else is drawn.

    /// Equal spans of time.
    std::span<const CubeEvent> slice(qsizetype index, qsizetype count) const;
};

/// What the event models' pipelines share: filtering, framing and augmentation.
class EventPipeline : public Pipeline {
public:
    EventPipeline(Recipe recipe, const QJsonObject& inputShape);

    QString objection(const QJsonObject& streamDetails) const override;
    std::shared_ptr<const Sample> prepare(const Stream& stream) const override;
    std::shared_ptr<const Sample> hide(engine::Network& network, const Sample& sample, const Stream& stream,
                                       const Mask& mask, const JobContext& job) const override;
    QList<InputView> views(const Sample& /*sample*/, const Stream& /*stream*/) const override { return {}; }

protected:
    const Recipe& recipe() const { return recipe_; }
    QJsonValue setting(QStringView name) const { return recipe_.settings[name]; }
    QSize sensor() const { return sensor_; }

    /// With those of its settings that are whole numbers, or lists of them, as sizes.
    engine::NetworkSpec specOf(qsizetype classes) const;
    ShownEvents show(const Showing& showing) const;
    /// From the outputs "map<l>", which lie over the cube.
    QList<Explanation> explainMaps(const EventSample& sample, const NamedArrays& outputs) const;
    /// With what a view needs to rebuild the model's input.
    Explanation explanation(const QString& title) const;

private:
    Recipe recipe_;
    QSize sensor_;
};

} // namespace kinelens
