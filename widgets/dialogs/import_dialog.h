#pragma once

#include "actions/import/find_files.h"
#include "core/jobs/job_queue.h"
#include "widgets/dialogs/checked_dialog.h"

class QComboBox;
class QLineEdit;
class QTreeWidget;

namespace kinelens {

class DialogForm;
class RecordingPreview;

/// Chooses recordings, and shows what was recognised, a moving preview, and the labels and attributes to come.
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
    void addPlaces(DialogForm* form, bool asksForProject);
    void addReadOptions(DialogForm* form);
    void offerOptionsFor(const FoundFiles& found);
    void showFiles(const FoundFiles& found);

    QStringList paths_;
    QLineEdit* pathsText_ = nullptr;
    QLineEdit* pattern_ = nullptr;
    QLineEdit* labels_ = nullptr;
    QLineEdit* project_ = nullptr;
    QComboBox* layout_ = nullptr;
    QComboBox* up_ = nullptr;
    QLineEdit* axes_ = nullptr;
    QLineEdit* rate_ = nullptr;
    QLineEdit* bound_ = nullptr;
    QLineEdit* columns_ = nullptr;
    QComboBox* timeUnit_ = nullptr;
    QLineEdit* sensor_ = nullptr;
    QComboBox* turn_ = nullptr;
    DialogForm* options_;
    QTreeWidget* files_;
    RecordingPreview* preview_;
    QList<FoundFile> listed_;
    std::shared_ptr<Job> search_;
    JobQueue jobs_;
};

} // namespace kinelens
