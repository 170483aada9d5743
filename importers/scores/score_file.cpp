#include "importers/scores/score_file.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"
#include "importers/scores/text_columns.h"

#include <QFileInfo>

namespace kinelens {
namespace {

/// Rows with a 1 in their class's place give its number.
QStringList textsOf(const FileColumns& columns, const QString& names) {
    if (const auto* texts = columns.find<QStringList>(names)) return *texts;
    const auto* numbers = columns.find<Array>(names);
    QStringList texts;
    for (std::int64_t row = 0; numbers != nullptr && !numbers->values().empty() && row < numbers->shape().at(0);
         ++row) {
        const auto values = numbers->row(row);
        if (std::abs(values[0]) > 1 << 24)
            fail(u"It has names or labels that are numbers above 16 million. Save them as strings."_s);
        texts << (values.size() == 1 ? QString::number(values[0], 'g', 10)
                                     : QString::number(std::ranges::max_element(values) - values.begin()));
    }
    return texts;
}

/// The mean over one axis of clips x A x B.
Array meanOver(const Array& array, int axis) {
    const Shape& shape = array.shape();
    Array means = Array::filled({shape[0], shape[3 - axis]});
    for (std::int64_t row = 0; row < shape[0]; ++row)
        for (std::int64_t at = 0; const float value : array.row(row)) {
            means.row(row)[axis == 1 ? at % shape[2] : at / shape[2]] += value / static_cast<float>(shape[axis]);
            ++at;
        }
    return means;
}

/// Rounded in a text file, they may add up to a little more or less.
bool takeLogarithms(Array& scores) {
    for (const float whole : {1.0F, 100.0F}) {
        const auto addsUp = [&](std::int64_t row) {
            const auto values = scores.row(row);
            return std::ranges::min(values) >= 0 &&
                   std::abs(std::reduce(values.begin(), values.end()) - whole) < 0.05F * whole;
        };
        if (!std::ranges::all_of(std::views::iota(std::int64_t{0}, scores.shape()[0]), addsUp)) continue;
        for (float& value : scores.values())
            value = std::log(std::max(value / whole, 1e-30F));
        return true;
    }
    return false;
}

void addExtras(ScoreFile& file, const FileColumns& columns) {
    const auto checked = [&](const QString& names, std::size_t mostAxes) {
        const auto* array = columns.find<Array>(names);
        if (array != nullptr && (array->shape().size() < 2 || array->shape().size() > mostAxes ||
                                 array->shape()[0] != file.rows() || array->values().empty()))
            fail(u"Its %1 of %2 do not fit its %3."_s.arg(names.section(u' ', 0, 0),
                                                          QString::fromStdString(toString(array->shape())),
                                                          counted(file.rows(), u"row"_s)));
        return array;
    };
    if (const Array* features = checked(u"features feature feats feat embeddings embedding"_s, 8)) {
        file.scores.features = *features;
        file.scores.features.reshape({file.rows(), std::ssize(features->row(0))});
        if (!std::ranges::all_of(features->values(), [](float value) { return std::isfinite(value); }))
            fail(u"Some of its features are not numbers."_s);
    }
    if (const Array* both = checked(u"attention"_s, 3)) {
        const bool hasFrames = both->shape().size() == 3;
        file.scores.jointAttention = hasFrames ? meanOver(*both, 1) : *both;
        if (hasFrames) file.scores.frameAttention = meanOver(*both, 2);
    }
    if (const Array* joints = checked(u"joint_attention"_s, 2)) file.scores.jointAttention = *joints;
    if (const Array* frames = checked(u"frame_attention"_s, 2)) file.scores.frameAttention = *frames;
}

ScoreFile scoresIn(const FileColumns& columns) {
    const auto* found = columns.find<Array>(scoreColumns);
    if (found == nullptr)
        fail(
            u"It has no array named logits, scores or probabilities. It has: %1."_s.arg(someOf(columns.byName.keys())));
    ScoreFile file{.format = columns.format,
                   .clips = {textsOf(columns, nameColumns), textsOf(columns, labelColumns)},
                   .classNames = textsOf(columns, u"classes class_names"_s)};
    file.attributes = columns.attributes;
    if (found->shape().size() == 3) file.views = found->shape()[1];
    Array& logits = file.scores.logits;
    logits = found->shape().size() == 3 && !found->values().empty() ? meanOver(*found, 1) : *found; // several views
    if (logits.shape().size() != 2 || file.rows() < 1 || file.classes() < 2 || file.classes() > 10'000)
        fail(u"Scores are clips x classes, with 2 to 10,000 classes, and these are %1."_s.arg(
            QString::fromStdString(toString(logits.shape()))));
    for (const auto& [what, count, wanted] : {std::tuple(u"name"_s, file.clips.names.size(), file.rows()),
                                              std::tuple(u"label"_s, file.clips.labels.size(), file.rows()),
                                              std::tuple(u"class name"_s, file.classNames.size(), file.classes())})
        if (count != 0 && count != wanted)
            fail(u"It has %1 for scores of %2."_s.arg(counted(count, what),
                                                      QString::fromStdString(toString(logits.shape()))));
    for (qsizetype at = 0; float& value : logits.values()) {
        const qsizetype row = at++ / file.classes();
        if (!(value < std::numeric_limits<float>::max()))
            fail(u"A score of %1 is not a number."_s.arg(file.clips.names.value(row, u"row %1"_s.arg(row + 1))));
        value = std::max(value, -1e9F); // the logarithm of 0
    }
    file.hadProbabilities = takeLogarithms(logits);
    addExtras(file, columns);
    return file;
}

/// pyskl tests in the order of its annotations, not in that of the split's list.
ClipList withinSplit(const ClipList& all, const FileColumns& columns, const QString& split, qsizetype rows) {
    QMap<QString, ClipList> fitting;
    QStringList described;
    for (const QString& key : columns.byName.keys().filter(QRegularExpression(u"\\Asplit "_s))) {
        const auto* listed = std::get_if<QStringList>(&*columns.byName.constFind(key));
        const QSet<QString> members = listed != nullptr ? QSet(listed->begin(), listed->end()) : QSet<QString>();
        ClipList part;
        for (qsizetype row = 0; row < all.names.size(); ++row)
            if (members.contains(all.names[row])) {
                part.names << all.names[row];
                part.labels << all.labels.value(row);
            }
        const QString name = key.section(u' ', 1);
        described << u"%1 (%2)"_s.arg(name, counted(part.names.size(), u"clip"_s));
        if (split.isEmpty() ? part.names.size() == rows && !name.contains(u"train") : name == split)
            fitting[name] = part;
    }
    if (split.isEmpty() && (described.isEmpty() || rows == 0 || rows == all.names.size())) return all;
    if (fitting.isEmpty() ||
        !std::ranges::all_of(fitting, [&](const auto& one) { return one.names == fitting.first().names; }))
        fail(u"Name the split that the scores are of. It has: %1."_s.arg(described.isEmpty() ? u"none"_s
                                                                                             : someOf(described, 20)));
    return fitting.first();
}

template <typename Read>
auto naming(const QString& path, const Read& read) {
    if (!QFileInfo(path).isFile()) fail(u"There is no file %1."_s.arg(path));
    auto result = attempt(read);
    if (!result) fail(path + u": "_s + result.error().message);
    return std::move(*result);
}

} // namespace

ScoreFile readScoreFile(const QString& path) {
    return naming(path, [&] {
        const std::optional<FileColumns> columns = readContainer(path);
        return columns ? scoresIn(*columns) : scoresIn(readScoreTable(path));
    });
}

ClipList readClipList(const QString& path, const QString& split, qsizetype rows) {
    return naming(path, [&] {
        std::optional<FileColumns> columns = readContainer(path);
        if (!columns) columns = readListTable(path);
        ClipList list{textsOf(*columns, nameColumns), textsOf(*columns, labelColumns)};
        const bool isOfNames = list.names.isEmpty() && columns->find<QStringList>(unnamedColumn) != nullptr;
        if (list.labels.isEmpty()) (isOfNames ? list.names : list.labels) = textsOf(*columns, unnamedColumn);
        // A lone list in which anything comes twice cannot be of names.
        if (list.labels.isEmpty() && QStringList(list.names).removeDuplicates() > 0) std::swap(list.names, list.labels);
        if (list.names.isEmpty() && list.labels.isEmpty()) fail(u"It has neither names nor labels."_s);
        if (!list.names.isEmpty() && !list.labels.isEmpty() && list.names.size() != list.labels.size())
            fail(u"It has %1 and %2."_s.arg(counted(list.names.size(), u"name"_s),
                                            counted(list.labels.size(), u"label"_s)));
        return withinSplit(list, *columns, split, rows);
    });
}

bool isCheckpointName(const QString& path) {
    return path.contains(QRegularExpression(uR"((?i)\.(pth?(\.tar)?|ckpt)\z)"_s));
}

bool seemsToHoldResults(const QString& path) {
    if (!QFileInfo(path).isFile()) return false;
    const QByteArray head = path.endsWith(u".pkl") ? attempt([&] { return readBytes(path, 4096); }).value_or("") : "";
    const auto has = [&](const char* word) { return head.contains(word); };
    return isCheckpointName(path) ||
           (!head.isEmpty() && std::ranges::none_of(std::array{"keypoint", "frame_dir", "split", "annotations"}, has));
}

} // namespace kinelens
