#pragma once

#include "core/query/query.h"
#include "widgets/state/thumbnails.h"

#include <QAbstractTableModel>

namespace kinelens {

/// The clips that pass the filter. A clip that is relabelled keeps its row until the filter is applied again, so that
/// the work does not move under the user's hands.
class ClipTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit ClipTableModel(OpenProject& project, QObject* parent = nullptr);

    /// On an error the rows stay as they were.
    Result<void> setFilter(const QString& query) { return filterFrom(query, 0); }
    /// Puts the run's surest mistakes first, until a column is sorted.
    void sortMistakesFirst();
    /// Likewise these, in their order.
    void sortFirst(const QStringList& clipIds);
    /// The clips for which a query's `chosen` is yes, such as those in a lasso.
    void setChosen(const QStringList& clipIds) { chosen_ = {clipIds.begin(), clipIds.end()}; }

    const QStringList& columns() const { return columns_; }
    bool hasThumbnails() const { return hasThumbnails_; }
    QString clipId(int row) const;
    /// -1 if the filter hides the clip.
    int rowOf(const QString& clipId) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

Q_SIGNALS:
    /// The filter asked about a run that is no longer in view.
    void filterDropped();

private:
    /// The clips before `first` keep their rows, or their lack of one.
    Result<void> filterFrom(const QString& query, qsizetype first);
    void rebuild();
    void followFields();
    QueryFields currentFields() const;
    QStringList currentColumns() const;
    void orderRows();
    QVariant value(const QString& field, qsizetype clip) const;
    bool isMistake(qsizetype clip) const;

    OpenProject& project_;
    mutable Thumbnails thumbnails_{project_};
    bool hasThumbnails_ = false;
    qsizetype clipsSeen_ = 0;
    qsizetype streamsSeen_ = 0;
    std::shared_ptr<const RunResults> results_;
    QueryFields fields_;
    QStringList columns_;
    QString filter_;
    QString sortField_;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    bool mistakesFirst_ = false;
    QStringList first_;
    QSet<QString> chosen_;
    std::vector<qsizetype> rows_;
};

} // namespace kinelens
