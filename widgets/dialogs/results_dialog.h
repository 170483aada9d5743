#pragma once

#include "widgets/dialogs/job_dialog.h"

namespace kinelens {

/// Imports another program's scores, or a published checkpoint.
class ResultsDialog : public JobDialog {
public:
    ResultsDialog(OpenProject& project, BackgroundWork& work, QWidget* parent, const QString& path = {});

protected:
    Trial trial() const override;
    void start(BackgroundWork& work) const override;

private:
    QLineEdit* addFile(const QString& label, const QString& placeholder);
    bool isCheckpoint() const;
    ScoresRequest scoresRequest() const;
    ModelRequest modelRequest() const;

    QLineEdit* file_;
    QLineEdit* labels_;
    QLineEdit* classes_;
    QLineEdit* split_;
    QComboBox* input_;
    QComboBox* layout_;
};

} // namespace kinelens
