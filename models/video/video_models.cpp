#include "models/video/video_models.h"

#include "core/flow/flow_stream.h"
#include "core/json.h"
#include "models/video/hands_stream.h"
#include "models/video/video_pipeline.h"

namespace kinelens {
namespace {

using enum Setting::Type;

QList<Setting> videoSettings(const Setting& backbone) {
    return inherited({
               backbone,
               {u"weights"_s,
                u"What the backbone starts from: a name on Hugging Face, a file, a folder, or random. None is ImageNet's"_s,
                Place},
               {u"layer"_s,
                u"The fully connected layer whose output the LSTM reads"_s,
                Choice,
                0,
                0,
                {u"fc6"_s, u"fc7"_s}},
               {u"fc"_s, u"Width of fc6 and fc7"_s, Integer, 8, 8192},
               {u"side"_s, u"Pixels along the side of the backbone's picture"_s, Integer, 64, 512},
           }) +
           QList<Setting>{
               {u"frozen"_s, u"Keep the backbone as it is, and cache its features"_s, Switch},
               {u"bfloat16"_s, u"Outside training, convolve in bfloat16 if the processor has it"_s, Switch},
               {u"norm"_s, u"Give the backbone's features a batch norm"_s, Switch},
               {u"hidden"_s, u"Width of each of the stacked LSTMs"_s, Integers, 8, 8192},
               {u"window"_s, u"Frames in a window"_s, Integer, 1, 256},
               {u"step"_s, u"A window takes every frame, every second one, and so on"_s, Integer, 1, 32},
               {u"stride"_s, u"Frames of its own by which the window moves on, in scoring"_s, Integer, 1, 256},
               {u"last_window"_s, u"Add a window that ends with the clip"_s, Switch},
               {u"most_windows"_s,
                u"A long clip is scored by this many windows of each view, spread over it; 0 is all"_s, Integer, 0,
                100'000},
               {u"views"_s,
                u"Crops that score a clip and train a frozen model: the centre, the whole mirrored, then others"_s,
                Integer, 1, 32},
               {u"crops"_s, u"Sides of the crops in training, where the picture's short side is 256"_s, Integers, 64,
                256},
               {u"mirror"_s, u"Swap left and right in half of the showings, and turn horizontal flow round"_s, Switch},
               {u"fc_dropout"_s, u"Share of the backbone's features dropped in training"_s, Real, 0, 0.95},
               {u"dropout"_s, u"Share of the LSTMs' outputs dropped in training"_s, Real, 0, 0.95},
               {u"at_once"_s, u"Clips of a batch that go through at a time, to save memory; 0 is all"_s, Integer, 0,
                4096},
               {u"steps"_s, u"Unless epochs is given, train for this many steps, to the nearest epoch; 0 is off"_s,
                Integer, 0, 100'000},
               {u"drop_steps"_s, u"With steps, the rate falls tenfold after each of this many"_s, Integer, 0, 100'000},
               {u"first_epochs"_s,
                u"Unless it starts from a run, first train the backbone on single frames for this many"_s, Integer, 0,
                100'000},
               {u"first_rate"_s, u"The highest learning rate of that"_s, Real, 0, 10},
           };
}

std::optional<PartRecipe> singleFramesFirst(const Recipe& whole) {
    const auto setting = [&](QStringView name) { return whole.settings[name]; };
    if (setting(u"first_epochs").toInt() == 0 || !whole.init.isEmpty()) return {};
    Recipe recipe = whole;
    recipe.teacher.clear();
    recipe.settings =
        overlaid(whole.settings, {{u"first_epochs"_s, 0},
                                  {u"epochs"_s, setting(u"first_epochs")},
                                  {u"rate"_s, setting(u"first_rate")},
                                  {u"steps"_s, 0},
                                  {u"drops"_s, QJsonArray()},
                                  {u"at_once"_s, setting(u"at_once").toInt() * setting(u"window").toInt()},
                                  {u"layer"_s, setting(u"backbone") == u"resnet18"_s ? u"fc6"_s : u"fc7"_s},
                                  {u"frozen"_s, false},
                                  {u"norm"_s, false},
                                  {u"hidden"_s, QJsonArray()},
                                  {u"window"_s, 1},
                                  {u"views"_s, 1},
                                  {u"most_windows"_s, 25}});
    return PartRecipe{.name = u"frames"_s, .recipe = recipe};
}

Model videoModel(const QString& name, const QString& summary, const Setting& backbone) {
    return {.name = name,
            .summary = summary,
            .streamKind = videoKindName,
            .inputs = {u"rgb"_s, flowKindName, handsInput},
            .ownSettings = videoSettings(backbone),
            .measure = [](const QList<const StreamInfo*>&, const QJsonObject&) { return QJsonObject(); },
            .makePipeline = makeVideoPipeline,
            .firstStage = singleFramesFirst,
            .guides = {{handsInput, handsGuide()}}};
}

} // namespace

QList<Model> videoModels() {
    return {videoModel(
                u"lrdcn"_s, u"LRDCN, for video: a deep CNN on each frame or its flow, read by an LSTM"_s,
                {u"backbone"_s, u"The CNN: the paper's, or a small one"_s, Choice, 0, 0, {u"vgg16"_s, u"resnet18"_s}}),
            videoModel(u"lrcn"_s, u"LRCN, a baseline for video: the same on the shallow ZFNet, from random weights"_s,
                       {u"backbone"_s, u"The CNN"_s, Choice, 0, 0, {u"zfnet"_s}})};
}

} // namespace kinelens
