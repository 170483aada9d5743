#pragma once

#include "actions/findings/study.h"
#include "widgets/charts/chart_widget.h"
#include "widgets/common/commands.h"
#include "widgets/common/panel.h"
#include "widgets/state/current_clip.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSplitter;
class QTableView;

namespace kinelens {

class TableModel;

/// One finding about the run in view, as a table and a chart. Its rows stay as they are while labels are mended.
class FindingsPanel : public Panel {
    Q_OBJECT

public:
    FindingsPanel(OpenProject& project, CurrentClip& current, const Commands& commands);

    void showFinding(const QString& name);
    const Table& table() const;

Q_SIGNALS:
    void wanted();
    void clipsChosen(const QString& query);
    /// In order, with the one to show.
    void clipsListed(const QStringList& clips, const QString& first);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addCommands(const Commands& commands);
    QString findingName() const;
    StudyRequest request() const;
    void listChoices();
    /// A slow finding waits for its button, unless `now` is set.
    void update(bool now);
    void crossCheck();
    void show(const Table& table, const Evaluation& evaluation = {});
    void chooseRow(qsizetype row);
    void saveReport(const QString& path);

    OpenProject& project_;
    CurrentClip& current_;
    QComboBox* finding_;
    QComboBox* by_;
    QLineEdit* where_;
    QPushButton* compute_;
    QPushButton* crossCheck_;
    QSplitter* halves_;
    TableModel* model_;
    QTableView* rows_;
    QLabel* note_;
    std::unique_ptr<ChartWidget> chart_;
    std::shared_ptr<Job> job_;
    int ticket_ = 0;
    bool isDue_ = true;
};

} // namespace kinelens
