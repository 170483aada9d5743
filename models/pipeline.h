#pragma once

#include "core/streams/explanation.h"
#include "core/streams/stream.h"
#include "models/engine/engine.h"

namespace kinelens {

/// A stream as a pipeline keeps it between epochs.
class Sample {
public:
    virtual ~Sample() = default;
    virtual std::size_t bytes() const = 0;
};

/// One sample in a batch. With a seed it is augmented, for training.
struct Showing {
    std::shared_ptr<const Sample> sample;
    std::optional<std::uint64_t> seed;
};

struct InputView {
    QString title;
    std::shared_ptr<const Stream> stream;
};

/// The way from a stream to one network's input, and from its attention back to the stream.
class Pipeline {
public:
    virtual ~Pipeline() = default;
    virtual engine::NetworkSpec network(qsizetype classes) const = 0;
    /// Why a stream with these details cannot go in, or nothing if it can.
    virtual QString objection(const QJsonObject& streamDetails) const = 0;
    virtual std::shared_ptr<const Sample> prepare(const Stream& stream) const = 0;
    virtual NamedArrays collate(std::span<const Showing> batch) const = 0;
    /// From the network's outputs for a batch of this one sample: for all layers together, then for each.
    virtual QList<Explanation> explain(const Sample& sample, const NamedArrays& outputs) const = 0;
    /// The sample as streams of the same kind and clock as the one that it came from.
    virtual QList<InputView> views(const Sample& sample, const Stream& stream) const = 0;
};

} // namespace kinelens
