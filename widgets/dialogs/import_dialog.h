#pragma once

#include "actions/import/find_files.h"
#include "core/jobs/job_queue.h"
#include "widgets/dialogs/checked_dialog.h"

class QLineEdit;
class QTreeWidget;

namespace kinelens {

/// Chooses recordings, and shows the labels and attributes that their names will give.
class ImportDialog : public CheckedDialog {
    Q_OBJECT

public:
    /// With `asksForProject` it also asks where the project is to be.
    ImportDialog(const QStringList& paths, bool asksForProject, QWidget* parent);

    ImportRequest request() const;
    QString projectFolder() const;

protected:
    void check(int ticket) override;

private:
    void setPaths(const QStringList& paths);
    void showPreview(const FoundFiles& found);

    QStringList paths_;
    QLineEdit* pathsText_;
    QLineEdit* pattern_;
    QLineEdit* project_;
    QTreeWidget* preview_;
    std::shared_ptr<Job> search_;
    JobQueue jobs_;
};

} // namespace kinelens
