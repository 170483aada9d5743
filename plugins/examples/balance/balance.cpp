// A panel: how many clips each class has for each subject, camera or other attribute. Gaps show what is still to be
// recorded, and classes that a model could tell by their camera alone.

#include <kinelens/plugin.h>

#include <QCollator>
#include <QComboBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableWidget>

using namespace kinelens::plugin;
using namespace Qt::StringLiterals;

namespace {

QStringList sorted(const QSet<QString>& names) {
    QStringList list = names.values();
    QCollator order(QLocale::English);
    order.setNumericMode(true);
    std::ranges::sort(list, order);
    return list;
}

class Balance : public QWidget {
public:
    explicit Balance(Workbench& workbench) : workbench_(workbench) {
        attribute_->setAccessibleName(u"Attribute"_s);
        attribute_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        table_->setAccessibleName(u"Clips by class and attribute"_s);
        table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
        table_->horizontalHeader()->setDefaultSectionSize(56);
        table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
        summary_->setTextFormat(Qt::PlainText);
        auto* layout = new QGridLayout(this);
        layout->addWidget(new QLabel(u"Clips of each class, by"_s), 0, 0);
        layout->addWidget(attribute_, 0, 1);
        layout->addWidget(summary_, 0, 2);
        layout->addWidget(table_, 1, 0, 1, 3);
        layout->setColumnStretch(2, 1);
        connect(attribute_, &QComboBox::activated, this, &Balance::count);
        for (const auto signal : {&QTableWidget::itemClicked, &QTableWidget::itemActivated})
            connect(table_, signal, this, [this](const QTableWidgetItem* item) {
                workbench_.showClips(item->data(Qt::UserRole).toStringList());
            });
        workbench.onChange(this, [this] {
            if (isVisible()) count();
        });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { count(); }

private:
    void count() {
        const QList<Clip> clips = workbench_.clips();
        QSet<QString> names;
        for (const Clip& clip : clips)
            names.unite({clip.attributes.keyBegin(), clip.attributes.keyEnd()});
        const QString wanted = attribute_->count() > 0 ? attribute_->currentText() : u"subject"_s;
        attribute_->clear();
        attribute_->addItems(sorted(names));
        attribute_->setCurrentText(wanted);

        QHash<std::pair<QString, QString>, QStringList> cells;
        QSet<QString> classes, values;
        const QString name = attribute_->currentText();
        for (const Clip& clip : clips)
            if (!clip.label.isEmpty() && clip.attributes.contains(name))
                cells[{*classes.insert(clip.label), *values.insert(clip.attributes[name].toString())}] << clip.id;
        fill(sorted(classes), sorted(values), cells);
    }

    void fill(const QStringList& rows, QStringList columns,
              const QHash<std::pair<QString, QString>, QStringList>& cells) {
        constexpr qsizetype mostColumns = 200;
        const qsizetype gaps = rows.size() * columns.size() - cells.size();
        summary_->setText(cells.isEmpty() ? u"No clip has both a label and an attribute."_s
                                          : u"Empty cells: %1. Click a cell to see its clips."_s.arg(gaps));
        if (columns.size() > mostColumns) summary_->setText(u"Only its first %1 values show."_s.arg(mostColumns));
        columns = columns.mid(0, mostColumns);
        table_->clear();
        table_->setRowCount(static_cast<int>(rows.size()));
        table_->setColumnCount(static_cast<int>(columns.size()));
        table_->setVerticalHeaderLabels(rows);
        table_->setHorizontalHeaderLabels(columns);
        for (int row = 0; row < rows.size(); ++row)
            for (int column = 0; column < columns.size(); ++column) {
                const QStringList ids = cells.value({rows[row], columns[column]});
                auto* item = new QTableWidgetItem(QString::number(ids.size()));
                item->setTextAlignment(Qt::AlignCenter);
                item->setData(Qt::UserRole, ids);
                if (ids.isEmpty()) item->setBackground(QColor(230, 159, 0, 110));
                table_->setItem(row, column, item);
            }
    }

    Workbench& workbench_;
    QComboBox* attribute_ = new QComboBox;
    QLabel* summary_ = new QLabel;
    QTableWidget* table_ = new QTableWidget;
};

} // namespace

class BalancePanel : public QObject, public Panel {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID KINELENS_PANEL_IID FILE "balance.json")
    Q_INTERFACES(kinelens::plugin::Panel)

public:
    QWidget* createWidget(Workbench& workbench) const override { return new Balance(workbench); }
};

#include "balance.moc"
