#pragma once

#include "core/streams/explanation.h"
#include "core/streams/mask.h"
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

inline engine::StopRequested stopWith(const JobContext& job) {
    return [&job] { return job.cancelRequested(); };
}

/// The way from a stream to one network's input, and from its attention back to the stream.
class Pipeline {
public:
    virtual ~Pipeline() = default;
    virtual engine::NetworkSpec network(qsizetype classes) const = 0;
    /// Why a stream with these details cannot go in, or nothing if it can.
    virtual QString objection(const QJsonObject& streamDetails) const = 0;
    /// What has to be made up for such a stream to go in, if anything.
    virtual QString invention(const QJsonObject& /*streamDetails*/) const { return {}; }
    virtual std::shared_ptr<const Sample> prepare(const Stream& stream) const = 0;
    virtual NamedArrays collate(std::span<const Showing> batch) const = 0;
    /// From the network's outputs for a batch of this one sample: for all layers together, then for each.
    virtual QList<Explanation> explain(const Sample& sample, const NamedArrays& outputs) const = 0;
    /// The sample without what the mask covers, on its stream's clock. The rest stays placed and scaled as it was.
    virtual std::shared_ptr<const Sample> hide(engine::Network& network, const Sample& sample, const Stream& stream,
                                               const Mask& mask, const JobContext& job) const = 0;
    /// The sample as streams of the same kind and clock as the one that it came from.
    virtual QList<InputView> views(const Sample& sample, const Stream& stream) const = 0;

    // A pipeline that runs a part of the network by itself, such as a backbone on each frame, has these its own way.
    virtual std::shared_ptr<const Sample> prepareFor(engine::Network& /*network*/, const Stream& stream,
                                                     const JobContext& /*job*/) const {
        return prepare(stream);
    }
    virtual NamedArrays infer(engine::Network& network, std::span<const Showing> batch, bool explain,
                              const JobContext& job) const {
        return network.infer(collate(batch), explain, stopWith(job));
    }

    /// The name on Hugging Face, or the path, of the weights that the network's backbone starts from, if there are any.
    virtual QString pretrainedSource() const { return {}; }
    /// Those, under the network's own names.
    virtual NamedArrays adopt(NamedArrays published) const { return published; }
};

} // namespace kinelens
