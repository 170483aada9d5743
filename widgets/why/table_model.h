#pragma once

#include "core/runs/table.h"
#include "widgets/common/plain_text.h"

#include <QAbstractTableModel>

namespace kinelens {

class TableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const Table& table() const { return table_; }
    void setTable(const Table& table) {
        beginResetModel();
        table_ = table;
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(table_.columns.size()); }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::TextAlignmentRole && table_.columns[index.column()].unit != Table::Unit::Text)
            return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
        if (role == Qt::ToolTipRole) return plainToolTip(table_.text(index.row(), index.column()));
        return role == Qt::DisplayRole ? table_.text(index.row(), index.column()) : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return role == Qt::DisplayRole && orientation == Qt::Horizontal ? table_.columns.value(section).name
                                                                        : QVariant();
    }

private:
    Table table_;
};

} // namespace kinelens
