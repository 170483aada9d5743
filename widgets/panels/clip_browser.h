#pragma once

#include "widgets/common/panel.h"
#include "widgets/state/clip_table_model.h"
#include "widgets/state/current_clip.h"

class QAbstractItemView;
class QLabel;
class QLineEdit;
class QTableView;

namespace kinelens {

/// The filter and the table of clips. Its current row is the clip in view.
class ClipBrowser : public Panel {
    Q_OBJECT

public:
    ClipBrowser(OpenProject& project, CurrentClip& current);

    /// Filters, puts the run's mistakes first, and plays the first clip.
    void showClips(const QString& query);
    /// Clears the filter, puts these first, and shows the first.
    void showFirst(const QStringList& clipIds);
    /// Shows only these, in their order, and plays one.
    void showOnly(const QStringList& clipIds, const QString& played);
    /// Clears the filter if that hides the clip.
    void showClip(const QString& clipId);
    void moveBy(int rows);
    QStringList selectedClips() const;
    void focusFilter();
    /// Or the view that stands in for it.
    void focusTable();
    /// Gives another view the same rows, selection and typing.
    void share(QAbstractItemView* view);
    /// With null, back to the table.
    void giveKeyboardTo(QAbstractItemView* view);
    void addFooter(QWidget* footer);

Q_SIGNALS:
    /// A letter was typed over the table: the start of a class's name.
    void nameStarted(const QString& text);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void setUpTable();
    void applyFilter();
    void afterReset();
    void selectRow(int row);

    OpenProject& project_;
    CurrentClip& current_;
    ClipTableModel* model_;
    QLineEdit* filter_;
    QLabel* error_;
    QLabel* count_;
    QTableView* table_;
    QPointer<QWidget> standIn_;
    QTimer typingPause_;
    QStringList sizedColumns_;
};

} // namespace kinelens
