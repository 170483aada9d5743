#include "widgets/annotate/edit_dialog.h"

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QShortcut>
#include <QTableWidget>

namespace kinelens {

EditDialog::EditDialog(const QString& title, Editor& editor, QWidget* parent)
    : QDialog(parent), editor_(editor), body_(new QVBoxLayout), buttons_(new QHBoxLayout),
      message_(plainLabel({}, Wrap::Yes)) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    message_->setObjectName(u"message"_s);
    auto* close = new QPushButton(u"Close"_s);
    close->setAutoDefault(false);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    buttons_->addStretch();
    buttons_->addWidget(close);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(body_, 1);
    layout->addWidget(message_);
    layout->addLayout(buttons_);
    new QShortcut(Qt::CTRL | Qt::Key_Z, this, [&editor] { editor.undo(); });
    new QShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_Z, this, [&editor] { editor.redo(); });
    connect(&editor.project(), &OpenProject::failed, this, [this](const QString& message) { say(message, true); });
    connect(&editor, &Editor::stepsChanged, this, [this] {
        if (message_->palette().color(QPalette::WindowText) == wrongColour()) say({});
    });
}

QTableWidget* EditDialog::addTable(const QStringList& headings, int stretchedColumn) {
    auto* table = new QTableWidget(0, static_cast<int>(headings.size()));
    table->setAccessibleName(windowTitle());
    table->setHorizontalHeaderLabels(headings);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setMaximumSectionSize(560);
    table->horizontalHeader()->setResizeContentsPrecision(40);
    table->horizontalHeader()->setSectionResizeMode(stretchedColumn, QHeaderView::Stretch);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setAlternatingRowColors(true);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    body_->addWidget(table, 1);
    table->setFocus();
    return table;
}

QPushButton* EditDialog::addButton(const QString& text, const std::function<void()>& run) {
    auto* button = new QPushButton(text);
    button->setObjectName(QString(text).remove(u'&').remove(u'…'));
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, run);
    buttons_->insertWidget(buttons_->count() - 2, button);
    return button;
}

void EditDialog::say(const QString& text, bool isProblem) {
    QPalette colours = palette();
    if (isProblem) colours.setColor(QPalette::WindowText, wrongColour());
    message_->setPalette(colours);
    message_->setText(text);
}

void fillTable(QTableWidget* table, const QList<QStringList>& rows) {
    const int current = std::max(0, table->currentRow()), count = static_cast<int>(rows.size());
    table->setRowCount(count);
    for (int row = 0; row < count; ++row)
        for (int column = 0; const QString& text : rows[row]) {
            auto* item = new QTableWidgetItem(text);
            item->setToolTip(plainToolTip(text));
            table->setItem(row, column++, item);
        }
    for (int column = 0; column < table->columnCount(); ++column)
        if (table->horizontalHeader()->sectionResizeMode(column) != QHeaderView::Stretch)
            table->resizeColumnToContents(column);
    table->setCurrentCell(std::min(current, count - 1), 0,
                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

QList<int> selectedRows(const QTableWidget* table) {
    QList<int> rows;
    for (const QModelIndex& index : table->selectionModel()->selectedRows())
        rows << index.row();
    return rows;
}

} // namespace kinelens
