#include "widgets/state/clip_table_model.h"

#include "core/query/clip_fields.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

#include <QIcon>

namespace kinelens {
namespace {

/// A number that orders each value: numbers, then texts, then what has no value.
std::vector<double> placesOf(const std::vector<QVariant>& values) {
    constexpr double firstText = 1e18, step = 256, none = 2e18; // beyond any number that a table holds, and still exact
    QHash<QString, qsizetype> indexOfText;
    QStringList texts;
    std::vector<double> places;
    for (const QVariant& value : values) {
        if (value.typeId() != QMetaType::QString) {
            places.push_back(value.isValid() ? std::min(value.toDouble(), firstText - step) : none);
            continue;
        }
        const auto [found, isNew] = indexOfText.tryInsert(value.toString(), texts.size());
        if (isNew) texts << found.key();
        places.push_back(static_cast<double>(*found));
    }
    const std::vector<qsizetype> ranks = naturalRanks(texts);
    for (const auto& [value, place] : std::views::zip(values, places))
        if (value.typeId() == QMetaType::QString)
            place = firstText + step * static_cast<double>(ranks[static_cast<qsizetype>(place)]);
    return places;
}

} // namespace

ClipTableModel::ClipTableModel(OpenProject& project, QObject* parent) : QAbstractTableModel(parent), project_(project) {
    connect(&project, &OpenProject::clipsChanged, this, [this] {
        if (!filterFrom(filter_, clipsSeen_)) rebuild();
    });
    connect(&project, &OpenProject::shownRunsChanged, this, &ClipTableModel::rebuild);
    connect(&project, &OpenProject::fieldsChanged, this, &ClipTableModel::followFields);
    connect(&project, &OpenProject::labelsChanged, this, [this] {
        if (!rows_.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    });
    connect(&thumbnails_, &Thumbnails::arrived, this, [this] {
        if (!rows_.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, 0), {Qt::DecorationRole});
    });
    rebuild();
}

void ClipTableModel::rebuild() {
    if (setFilter(filter_)) return;
    if (setFilter({})) Q_EMIT filterDropped();
}

QueryFields ClipTableModel::currentFields() const {
    QueryFields fields =
        clipFields(project_.catalog(), project_.run() != nullptr ? project_.run()->results.get() : nullptr);
    if (project_.isBlind()) fields.remove(u"proposal"_s);
    if (!chosen_.isEmpty())
        fields[u"chosen"_s] = {.value = [this](qsizetype clip) {
            return chosen_.contains(project_.catalog().clips()[clip].id) ? u"yes"_s : u"no"_s;
        }};
    return fields;
}

QStringList ClipTableModel::currentColumns() const {
    QStringList columns{u"id"_s, u"label"_s};
    if (results_ && !results_->record().isOfIntervals()) columns << u"prediction"_s << u"confidence"_s << u"set"_s;
    columns << columnsOf(project_.catalog());
    if (project_.isBlind()) columns.removeAll(u"proposal"_s);
    return columns;
}

void ClipTableModel::followFields() {
    results_ = project_.run() != nullptr ? project_.run()->results : nullptr;
    fields_ = currentFields();
    const QStringList columns = currentColumns();
    // A column that has emptied stays, since a reset would take the selection away.
    if (std::ranges::all_of(columns, [&](const QString& column) { return columns_.contains(column); })) return;
    beginResetModel();
    columns_ = columns;
    endResetModel();
}

Result<void> ClipTableModel::filterFrom(const QString& query, qsizetype first) {
    return attempt([&] {
        const Catalog& catalog = project_.catalog();
        const auto results = project_.run() != nullptr ? project_.run()->results : nullptr;
        const QueryFields fields = currentFields();
        const Query filter(query, fields);

        beginResetModel();
        filter_ = query;
        if (std::exchange(streamsSeen_, catalog.streamCount()) != catalog.streamCount())
            hasThumbnails_ = thumbnails_.areOfUse();
        results_ = results;
        fields_ = fields;
        columns_ = currentColumns();
        if (first == 0) rows_.clear();
        const std::size_t before = rows_.size();
        clipsSeen_ = catalog.clips().size();
        for (qsizetype clip = first; clip < clipsSeen_; ++clip)
            if (filter.matches(clip)) rows_.push_back(clip);
        if (rows_.size() > before) orderRows();
        endResetModel();
    });
}

void ClipTableModel::sortMistakesFirst() {
    beginResetModel();
    sortField_ = u"confidence"_s;
    sortOrder_ = Qt::DescendingOrder;
    mistakesFirst_ = true;
    first_.clear();
    orderRows();
    endResetModel();
}

void ClipTableModel::sortFirst(const QStringList& clipIds) {
    beginResetModel();
    first_ = clipIds;
    orderRows();
    endResetModel();
}

void ClipTableModel::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    sortField_ = columns_.value(column);
    sortOrder_ = order;
    mistakesFirst_ = false;
    first_.clear();
    orderRows();
    endResetModel();
}

void ClipTableModel::orderRows() {
    if (!std::ranges::is_sorted(rows_)) std::ranges::sort(rows_);
    if (!first_.isEmpty()) {
        QHash<qsizetype, qsizetype> ranks;
        for (const QString& id : std::as_const(first_))
            ranks.tryInsert(project_.catalog().indexOf(id), ranks.size());
        std::ranges::stable_sort(rows_, {}, [&](qsizetype clip) { return ranks.value(clip, ranks.size()); });
        return;
    }
    if (!fields_.contains(sortField_)) return;
    std::vector<QVariant> values;
    values.reserve(rows_.size());
    for (const qsizetype clip : rows_)
        values.push_back(value(sortField_, clip));
    std::vector<std::tuple<bool, double, qsizetype>> keys;
    for (const auto& [clip, place] : std::views::zip(rows_, placesOf(values)))
        keys.emplace_back(mistakesFirst_ && !isMistake(clip), sortOrder_ == Qt::AscendingOrder ? place : -place, clip);
    std::ranges::sort(keys);
    rows_.assign_range(keys | std::views::elements<2>);
}

QVariant ClipTableModel::value(const QString& field, qsizetype clip) const {
    const auto found = fields_.constFind(field);
    return found == fields_.cend() ? QVariant() : found->value(clip);
}

bool ClipTableModel::isMistake(qsizetype clip) const {
    return value(u"correct"_s, clip) == u"no"_s;
}

QString ClipTableModel::clipId(int row) const {
    return row < 0 || row >= rowCount() ? QString() : project_.catalog().clips().at(rows_[row]).id;
}

int ClipTableModel::rowOf(const QString& clipId) const {
    const auto found = std::ranges::find(rows_, project_.catalog().indexOf(clipId));
    return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

int ClipTableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int ClipTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant ClipTableModel::data(const QModelIndex& index, int role) const {
    const QString& column = columns_[index.column()];
    const qsizetype clip = rows_[index.row()];
    const bool marksMistake = column == u"prediction" && isMistake(clip);
    switch (role) {
    case Qt::DisplayRole:
        return (marksMistake ? u"× "_s : QString()) + displayText(value(column, clip));
    case Qt::DecorationRole:
        return index.column() == 0 && hasThumbnails_ ? QIcon(thumbnails_.of(project_.catalog().clips().at(clip)))
                                                     : QVariant();
    case Qt::ToolTipRole:
        return plainToolTip(displayText(value(column, clip)));
    case Qt::ForegroundRole:
        return marksMistake ? wrongColour() : QVariant();
    default:
        return {};
    }
}

QVariant ClipTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? columns_.value(section) : QVariant();
}

} // namespace kinelens
