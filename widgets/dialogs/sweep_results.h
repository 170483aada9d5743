#pragma once

#include "actions/sweep/sweep_table.h"
#include "widgets/state/background_work.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QPushButton;
class QTreeWidget;

namespace kinelens {

/// The table of one of the project's sweeps, which fills as its runs finish.
class SweepResults : public QDialog {
    Q_OBJECT

public:
    SweepResults(OpenProject& project, BackgroundWork& work, QWidget* parent);

    /// With no name, the one that is showing or else the newest.
    void showSweep(const QString& name = {});

private:
    void showTable(const QStringList& names, const SweepTable& table);
    void save();

    OpenProject& project_;
    BackgroundWork& work_;
    QComboBox* sweeps_;
    QLabel* method_;
    QTreeWidget* rows_;
    QPushButton* resume_;
    QPushButton* save_;
    QString wanted_;
    SweepTable table_;
};

} // namespace kinelens
