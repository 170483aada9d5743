#include "models/skeleton/published/checkpoint.h"

#include "core/result.h"
#include "core/text.h"
#include "models/skeleton/published/renaming.h"

#include <format>

namespace kinelens {
namespace {

using std::string;
using Names = Renaming::Names;

/// Where one block's layers are, in their file and in our network.
struct Block {
    int index;
    string theirs, spatial, temporal; ///< The last two end in a dot, as the first does.
    string ours;
};

Names numbered(const string& prefix, const string& suffix, int count) {
    Names names;
    for (int index = 0; index < count; ++index)
        names.push_back(std::format("{}{}{}", prefix, index, suffix));
    return names;
}

Names joined(Names first, const Names& second) {
    first.append_range(second);
    return first;
}

void skip(Renaming& names, const string& to, const string& projection, const string& norm) {
    if (!names.has(projection + ".weight")) return;
    names.layer(to + "skip.projection", {projection});
    names.layer(to + "skip.norm", {norm});
}

void spatialEnd(Renaming& names, const Block& block) {
    names.layer(block.ours + "spatial.norm", {block.spatial + "bn"});
    skip(names, block.ours + "spatial.", block.spatial + "down.0", block.spatial + "down.1");
    skip(names, block.ours + "tail.", block.theirs + "residual.conv", block.theirs + "residual.bn");
}

void fullTemporal(Renaming& names, const string& tail, const string& temporal) {
    names.layer(tail + "temporal.filter", {temporal + "conv"});
    names.layer(tail + "norm", {temporal + "bn"});
}

void branches(Renaming& names, const Block& block, int convolutions, const string& bare) {
    const string from = block.temporal + "branches.", to = block.ours + "tail.temporal.";
    names.layer(to + "reduce", numbered(from, ".0", convolutions + 1));
    names.layer(to + "reduce_norm", numbered(from, ".1", convolutions + 1));
    for (int index = 0; index < convolutions; ++index)
        names.layer(std::format("{}branch{}.filter", to, index), {std::format("{}{}.3.conv", from, index)});
    names.layer(to + "bare", {from + bare});
}

string graphOf(const Renaming& names, const Block& block) {
    return block.spatial + (names.has(block.spatial + "PA") ? "PA" : "A");
}

void firstStgcn(Renaming& names, const Block& block) {
    names.array(block.ours + "spatial.body", {"A"});
    names.array(block.ours + "spatial.graph", {"edge_importance." + std::to_string(block.index)});
    names.layer(block.ours + "spatial.projection", {block.spatial + "conv"});
    names.layer(block.ours + "spatial.norm", {block.temporal + "0"});
    names.layer(block.ours + "tail.temporal.filter", {block.temporal + "2"});
    names.layer(block.ours + "tail.norm", {block.temporal + "3"});
    skip(names, block.ours + "tail.", block.theirs + "residual.0", block.theirs + "residual.1");
}

void pysklStgcn(Renaming& names, const Block& block) {
    names.array(block.ours + "spatial.body", {block.spatial + "A"});
    names.array(block.ours + "spatial.graph", {block.spatial + "PA"});
    names.layer(block.ours + "spatial.projection", {block.spatial + "conv"});
    spatialEnd(names, block);
    fullTemporal(names, block.ours + "tail.", block.temporal);
}

void stgcnPlusPlus(Renaming& names, const Block& block) {
    names.array(block.ours + "spatial.graph", {block.spatial + "A"});
    names.layer(block.ours + "spatial.projection", {block.spatial + "conv"});
    spatialEnd(names, block);
    branches(names, block, 4, "5");
    names.layer(block.ours + "tail.temporal.mix_norm", {block.temporal + "transform.0"});
    names.layer(block.ours + "tail.temporal.mix", {block.temporal + "transform.2"});
    names.layer(block.ours + "tail.norm", {block.temporal + "bn"});
}

void adaptive(Renaming& names, const Block& block) {
    const string &from = block.spatial, to = block.ours + "spatial.", gates = block.ours + "tail.gates.";
    names.array(to + "graph", {graphOf(names, block)});
    names.layer(to + "embed", joined(numbered(from + "conv_a.", "", 3), numbered(from + "conv_b.", "", 3)));
    for (int part = 0; part < 3; ++part)
        names.layer(std::format("{}projection{}", to, part), {std::format("{}conv_d.{}", from, part)});
    spatialEnd(names, block);
    fullTemporal(names, block.ours + "tail.", block.temporal);
    if (!names.has(from + "alpha")) return;
    names.array(to + "alpha", {from + "alpha"});
    for (const auto& [gate, convolution] :
         {std::pair(gates + "joint", from + "conv_sa"), std::pair(gates + "frame", from + "conv_ta")}) {
        names.layer(gate, {convolution});
        Renaming::transpose(names.ours[gate + ".weight"], names.extent(convolution + ".weight", 1),
                            names.extent(convolution + ".weight", 2));
    }
    names.layer(gates + "squeeze", {from + "fc1c"});
    names.layer(gates + "excite", {from + "fc2c"});
}

/// pyskl sums over the graph's other axis. That is the same as transposing it, and swapping and negating p and q.
void channelwise(Renaming& names, const Block& block) {
    const string from = block.spatial + "convs.", to = block.ours + "spatial.", graph = graphOf(names, block);
    const bool isTransposed = !names.has(block.spatial + "PA");
    const Names p = numbered(from, ".conv1", 3), q = numbered(from, ".conv2", 3);
    Array& ours = names.array(to + "graph", {graph});
    if (isTransposed) Renaming::transpose(ours, names.extent(graph, 1), names.extent(graph, 2));
    names.layer(to + "embed", isTransposed ? joined(q, p) : joined(p, q), isTransposed ? -1 : 1);
    names.array(to + "alpha", {block.spatial + "alpha"});
    names.layer(to + "projection", numbered(from, ".conv3", 3));
    for (int part = 0; part < 3; ++part)
        names.layer(std::format("{}expansion{}", to, part), {std::format("{}{}.conv4", from, part)});
    spatialEnd(names, block);
    branches(names, block, 2, "3.0");
    const string branch = block.temporal + "branches.";
    names.layer(block.ours + "tail.norm", {branch + "0.3.bn", branch + "1.3.bn", branch + "2.4", branch + "3.1"});
}

/// Joints and bones share one temporal convolution and one skip.
void directed(Renaming& names, const Block& block) {
    names.array(block.ours + "spatial.graph", {block.spatial + "source_M", block.spatial + "target_M"});
    for (const auto& [to, from] : {std::pair("joint_update", "H_v"), std::pair("edge_update", "H_e"),
                                   std::pair("joint_norm", "bn_v"), std::pair("edge_norm", "bn_e")})
        names.layer(block.ours + "spatial." + to, {block.spatial + from});
    for (const string& tail : {block.ours + "joint_tail.", block.ours + "bone_tail."}) {
        fullTemporal(names, tail, block.temporal + "tempconv.");
        skip(names, tail, block.theirs + "residual.tempconv.conv", block.theirs + "residual.tempconv.bn");
    }
}

struct Family {
    const char *title, *model, *source;
    const char* telltale; ///< An array that the families before it lack.
    const char *blocks, *spatial, *temporal;
    int firstNumber;
    const char* firstLayer; ///< Of the first block. Its second axis is the input's channels.
    void (*rename)(Renaming&, const Block&);
};

constexpr std::array<Family, 9> families{{
    {"ST-GCN", "stgcn", "stgcn", "edge_importance.0", "st_gcn_networks.", "gcn.", "tcn.", 0, "conv", firstStgcn},
    {"DGNN", "dgnn", "agcn", "l1.dgn.source_M", "l", "dgn.", "tcn.", 1, "H_v", directed},
    {"CTR-GCN", "ctrgcn", "ctrgcn", "l1.gcn1.convs.0.conv4.weight", "l", "gcn1.", "tcn1.", 1, "convs.0.conv1",
     channelwise},
    {"AAGCN", "aagcn", "agcn", "l1.gcn1.conv_sa.weight", "l", "gcn1.", "tcn1.", 1, "conv_a.0", adaptive},
    {"2s-AGCN", "agcn", "agcn", "l1.gcn1.conv_a.0.weight", "l", "gcn1.", "tcn1.", 1, "conv_a.0", adaptive},
    {"pyskl's CTR-GCN", "ctrgcn", "pyskl", "backbone.net.0.gcn1.A", "backbone.net.", "gcn1.", "tcn1.", 0,
     "convs.0.conv1", channelwise},
    {"pyskl's AAGCN", "aagcn", "pyskl", "backbone.gcn.0.gcn.conv_sa.weight", "backbone.gcn.", "gcn.", "tcn.", 0,
     "conv_a.0", adaptive},
    {"pyskl's ST-GCN", "stgcn", "pyskl", "backbone.gcn.0.gcn.PA", "backbone.gcn.", "gcn.", "tcn.", 0, "conv",
     pysklStgcn},
    {"pyskl's ST-GCN++", "stgcnpp", "pyskl", "backbone.gcn.0.tcn.branches.5.weight", "backbone.gcn.", "gcn.", "tcn.", 0,
     "conv", stgcnPlusPlus},
}};

const Family& familyOf(const Renaming& names) {
    QStringList titles;
    for (const Family& family : families)
        titles << family.title;
    const QString readable = u"Kinelens runs %1. It can import the scores of any other."_s.arg(titles.join(u", "));
    for (const auto& [telltale, title] :
         {std::pair("Feature_Mask", "Shift-GCN"), std::pair("input_branches", "EfficientGCN"),
          std::pair("gcn3d", "MS-G3D"), std::pair("add_coeff", "DG-STGCN"), std::pair("to_joint_embedding", "InfoGCN"),
          std::pair("backbone.layer1.0.conv1.conv", "PoseC3D or another 3D ResNet")})
        if (names.mentions(telltale)) fail(u"It is %1, an architecture that Kinelens lacks. %2"_s.arg(title, readable));
    for (const Family& family : families)
        if (names.has(family.telltale)) return family;
    fail(u"Its architecture is unknown: its arrays are named like %1. %2"_s.arg(
        inQuotes(QString::fromStdString(names.unused().at(0))), readable));
}

void renameBlocks(Renaming& names, const Family& family, Checkpoint& checkpoint) {
    for (int index = 0;; ++index) {
        const string theirs = std::format("{}{}.", family.blocks, index + family.firstNumber);
        const Block block{index, theirs, theirs + family.spatial, theirs + family.temporal,
                          std::format("block{}.", index + 1)};
        if (!names.has(block.spatial + family.firstLayer + ".weight")) return;
        const bool isDirected = family.rename == directed;
        if (index == 0)
            checkpoint.channels = names.extent(block.spatial + family.firstLayer + ".weight", 1) / (isDirected ? 3 : 1);
        family.rename(names, block);
        const string tail = block.ours + (isDirected ? "joint_tail." : "tail.");
        checkpoint.widths << static_cast<qint64>(names.ours.at(tail + "norm.bias").shape()[0]);
        // Every one of these halves its frames where it widens, and only there needs a projection.
        checkpoint.strides << (names.ours.contains(tail + "skip.norm.bias") ? 2 : 1);
    }
}

} // namespace

Checkpoint Checkpoint::of(const NamedArrays& published) {
    Renaming names(published);
    const Family& family = familyOf(names);
    Checkpoint checkpoint{.model = family.model, .title = family.title, .source = family.source};
    renameBlocks(names, family, checkpoint);
    const bool isDirected = family.rename == directed;
    const string norm = isDirected ? "joint_norm" : "input_norm";
    names.layer(norm, {isDirected ? "data_bn_v" : (checkpoint.source == u"pyskl" ? "backbone.data_bn" : "data_bn")});
    if (isDirected) names.layer("bone_norm", {"data_bn_e"});
    for (const string head : {"fc", "fcn", "cls_head.fc_cls", "cls_head.fc"})
        if (names.has(head + ".weight")) names.layer("classifier", {head});
    Names left = names.unused();
    std::erase(left, "backbone.A"); // the graph that pyskl's blocks started from
    if (!left.empty() || !names.ours.contains("classifier.bias"))
        fail(u"It is like %1, but has other layers, such as %2."_s.arg(
            checkpoint.title, left.empty() ? u"its last"_s : inQuotes(QString::fromStdString(left.front()))));
    const auto sizeOf = [&](const string& name) { return arrayNamed(names.ours, name).shape()[0]; };
    checkpoint.classes = sizeOf("classifier.bias");
    checkpoint.joints = qRound(std::sqrt(static_cast<double>(sizeOf("block1.spatial.graph")) / (isDirected ? 2 : 3)));
    checkpoint.normPeople = sizeOf(norm + ".bias") / std::max<qint64>(1, checkpoint.joints * checkpoint.channels);
    if (checkpoint.channels < 2 || checkpoint.channels > 3 || checkpoint.normPeople < 1 || checkpoint.classes < 2)
        fail(u"It takes %1 for each joint. Kinelens knows the inputs of those that take 2 or 3."_s.arg(
            counted(checkpoint.channels, u"channel"_s)));
    checkpoint.weights = std::move(names.ours);
    return checkpoint;
}

NamedArrays Checkpoint::fittedTo(NamedArrays own) const {
    for (auto& [name, array] : own) {
        const auto found = weights.find(name);
        if (found == weights.end() && name.ends_with("spatial.body")) continue;
        if (found == weights.end() || found->second.values().size() != array.values().size())
            fail(u"The checkpoint is like %1, but its sizes differ at %2."_s.arg(title, QString::fromStdString(name)));
        std::ranges::copy(found->second.values(), array.values().begin());
    }
    return own;
}

} // namespace kinelens
