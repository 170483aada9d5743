// A model: residual convolutions over time on all joints at once, after Kim and Reiter (2017). It knows nothing of
// the body, so it shows what a graph network's graph is worth on a data set.

#include <kinelens/network.h>
#include <kinelens/plugin.h>

#include <QJsonArray>

#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/conv.h>

using namespace kinelens::plugin;
namespace nn = torch::nn;

namespace {

class ResTcn : public Network {
public:
    explicit ResTcn(const NetworkRequest& request) {
        const QJsonArray widths = request.settings[u"channels"].toArray();
        const int taps = request.settings[u"taps"].toInt() | 1;
        if (widths.isEmpty()) throw std::runtime_error("The setting channels needs at least one value.");
        const auto convolution = [](std::int64_t inputs, std::int64_t outputs, int length, int stride) {
            return nn::Conv1d(nn::Conv1dOptions(inputs, outputs, length).stride(stride).padding(length / 2));
        };
        const std::int64_t inputs = request.people * request.joints * request.channels;
        width_ = widths[0].toInt();
        inputNorm_ = register_module("input_norm", nn::BatchNorm1d(inputs));
        stem_ = register_module("stem", convolution(inputs, width_, 1, 1));
        for (const auto& value : widths) {
            const std::string name = "unit" + std::to_string(units_.size() + 1);
            const int outputs = value.toInt(), stride = outputs == width_ ? 1 : 2;
            Unit unit{register_module(name + "_norm", nn::BatchNorm1d(width_)),
                      register_module(name + "_main", convolution(width_, outputs, taps, stride))};
            if (stride > 1) unit.skip = register_module(name + "_skip", convolution(width_, outputs, 1, stride));
            units_.push_back(unit);
            width_ = outputs;
        }
        lastNorm_ = register_module("last_norm", nn::BatchNorm1d(width_));
    }

    std::int64_t featureCount() const override { return width_; }

    at::Tensor features(const at::Tensor& skeletons) override {
        at::Tensor x = stem_(inputNorm_(skeletons.flatten(2).mT())); // [clips, channels, frames]
        for (Unit& unit : units_)
            x = unit.main(unit.norm(x).relu()) + (unit.skip ? unit.skip(x) : x);
        return lastNorm_(x).relu().mean(2);
    }

private:
    struct Unit {
        nn::BatchNorm1d norm;
        nn::Conv1d main;
        nn::Conv1d skip = nullptr;
    };

    std::int64_t width_ = 0;
    nn::BatchNorm1d inputNorm_ = nullptr;
    nn::Conv1d stem_ = nullptr;
    std::vector<Unit> units_;
    nn::BatchNorm1d lastNorm_ = nullptr;
};

} // namespace

class ResTcnModel : public QObject, public Model {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID KINELENS_MODEL_IID FILE "res_tcn.json")
    Q_INTERFACES(kinelens::plugin::Model)

public:
    std::shared_ptr<Network> createNetwork(const NetworkRequest& request) const override {
        return std::make_shared<ResTcn>(request);
    }
};

#include "res_tcn.moc"
