#include "models/events/event_models.h"

#include "models/events/graph_pipeline.h"
#include "models/events/image_pipeline.h"

namespace kinelens {
namespace {

using enum Setting::Type;

QList<Setting> eventSettings() {
    return inherited({
               {u"centre"_s, u"Move the events' mean to the middle"_s, Switch},
               {u"spread"_s, u"Scale each axis so that the events' deviation is this, in the cube of 128; 0 is off"_s,
                Real, 0, 64},
           }) +
           noiseSettings() +
           QList<Setting>{
               {u"shift"_s, u"Random shift in training, as a share of the picture"_s, Real, 0, 0.5},
               {u"rotate"_s, u"Random turn of the picture in training, in degrees"_s, Real, 0, 180},
               {u"stretch"_s, u"Random change of scale along each axis in training"_s, Real, 0, 0.9},
               {u"mirror"_s, u"Swap left and right in half of the showings"_s, Switch},
               {u"crop"_s, u"Training sees a random span of at least this share of a clip"_s, Real, 0.05, 1},
               {u"thin"_s, u"Training drops up to this share of a clip's events"_s, Real, 0, 0.95},
               {u"dropout"_s, u"Share of the last layers' features dropped in training"_s, Real, 0, 0.9},
           };
}

QList<Setting> graphSettings(const Setting& kernel, const QList<Setting>& own) {
    return inherited(
               QList<Setting>{
                   {u"box"_s, u"The most events in a box, of which one becomes a node; 0 follows from nodes"_s, Integer,
                    0, 1'000'000},
                   {u"nodes"_s, u"With a box of 0, the most nodes in a graph; a power of two"_s, Integer, 8, 131'072},
                   {u"radius"_s, u"Nodes this close in the cube of 128 are joined; 0 follows from their number"_s, Real,
                    0, 128},
                   {u"widths"_s, u"Channels in each stage of the graph"_s, Integers, 1, 2048},
                   {u"cells"_s, u"The pooling cell after each stage but the last, in the cube of 128"_s, Integers, 1,
                    128},
                   {u"last_cell"_s, u"The last pooling cell, which makes the fixed grid"_s, Integer, 2, 128},
                   kernel,
                   {u"residual"_s, u"Give each block its shortcut"_s, Switch},
               } +
               own) +
           eventSettings();
}

QList<Setting> imageSettings(const QList<Setting>& own) {
    return inherited(QList<Setting>{
                         {u"side"_s, u"Pixels along the image's side, unless the sensor has fewer"_s, Integer, 8, 1024},
                         {u"even_counts"_s, u"Give the logarithm of each count over the mean, not the count"_s, Switch},
                         {u"widths"_s, u"Channels in each convolution"_s, Integers, 1, 2048},
                         {u"strides"_s, u"Stride of each convolution"_s, Integers, 1, 4},
                         {u"norm"_s, u"Give each of those a batch norm"_s, Switch},
                         {u"blocks"_s, u"Residual blocks after them"_s, Integer, 0, 32},
                         {u"kernel"_s, u"Side of the residual blocks' kernels"_s, Integer, 1, 9},
                         {u"grid"_s, u"The last map is averaged down to at most this side"_s, Integer, 1, 32},
                     } +
                     own) +
           eventSettings();
}

QJsonObject measureEvents(const QList<const StreamInfo*>& streams, const QJsonObject& /*settings*/) {
    QSize largest(1, 1);
    for (const StreamInfo* stream : streams)
        largest = largest.expandedTo(Orientation{.turnDegrees = stream->details[u"turn"].toInt()}.upright(
            {stream->details[u"width"].toInt(), stream->details[u"height"].toInt()}));
    return {{u"width"_s, largest.width()}, {u"height"_s, largest.height()}};
}

} // namespace

QList<Setting> noiseSettings() {
    return {
        {u"hot_pixels"_s, u"Drop pixels that fire this many times as often as their neighbours; 0 is off"_s, Real, 0,
         1000},
        {u"refractory"_s, u"Drop a pixel's events for this many milliseconds after one"_s, Real, 0, 10'000},
        {u"support"_s, u"Drop an event unless a neighbour fired within this many milliseconds; 0 is off"_s, Real, 0,
         10'000},
        {u"motion"_s,
         u"Drop an event unless its neighbours within this many milliseconds show a moving edge; 0 is off"_s, Real, 0,
         10'000},
    };
}

QList<Model> eventModels() {
    const auto model = [](const QString& name, const QString& summary, const QStringList& inputs,
                          const QList<Setting>& settings, auto makePipeline) {
        return Model{name, summary, eventsKindName, inputs, settings, measureEvents, makePipeline};
    };
    const Setting slices{u"slices"_s, u"Equal spans of time that a clip is cut into"_s, Integer, 1, 128};
    return {
        model(u"ev-gait-3dgraph"_s,
              u"EV-Gait-3DGraph, for events: Gaussian mixture convolutions on a graph in space and time"_s,
              {u"graph"_s},
              graphSettings(
                  {u"kernel"_s, u"Gaussians in each convolution"_s, Integer, 1, 32},
                  {{u"time_weight"_s, u"How much a step in time counts in a distance, against one in space"_s, Real,
                    0.01, 100},
                   {u"with_ones"_s,
                    u"Give each node a 1 beside its polarity, so that neighbours count whatever theirs"_s, Switch},
                   {u"keep_time"_s, u"The last cells divide time too"_s, Switch},
                   {u"even_start"_s, u"Start the Gaussians wide and among the edges, not by Glorot's rule"_s, Switch},
                   {u"hidden"_s, u"Width of the linear layer"_s, Integer, 8, 8192}}),
              makeGraphPipeline),
        model(u"ev-gait-img"_s, u"EV-Gait-IMG, for events: a residual CNN on an image of counts and latest times"_s,
              imageInputs(),
              imageSettings({{u"bins"_s, u"Equal spans of time, each with channels of its own"_s, Integer, 1, 64},
                             {u"hidden"_s, u"Width of each linear layer"_s, Integers, 8, 8192}}),
              makeImagePipeline),
        model(u"lstm-cnn"_s, u"LSTM-CNN, a baseline for events: a CNN on each slice's image, read by an LSTM"_s,
              imageInputs(), imageSettings({slices, {u"hidden"_s, u"Width of each LSTM"_s, Integers, 8, 8192}}),
              makeImagePipeline),
        model(u"2dgraph-3dcnn"_s,
              u"2DGraph-3DCNN, a baseline for events: B-spline convolutions on each slice's graph, then a 3D CNN"_s,
              {u"graph"_s},
              graphSettings({u"kernel"_s, u"B-splines along each axis"_s, Integer, 1, 8},
                            {slices, {u"volume_widths"_s, u"Channels in each 3D convolution"_s, Integers, 1, 2048}}),
              makeGraphPipeline),
    };
}

} // namespace kinelens
