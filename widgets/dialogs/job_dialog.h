#pragma once

#include "widgets/dialogs/checked_dialog.h"
#include "widgets/dialogs/dialog_form.h"
#include "widgets/state/background_work.h"

namespace kinelens {

class HardwareRow;

/// A dialog that starts a job on the open project when it is accepted.
class JobDialog : public CheckedDialog {
    Q_OBJECT

public:
    JobDialog(const QString& title, const QString& verb, OpenProject& project, BackgroundWork& work, QWidget* parent);

protected:
    /// Runs off the window's thread. It says what the job would do, or throws why it cannot.
    using Trial = std::function<QString(const Project&, const Catalog&)>;
    virtual Trial trial() const = 0;
    virtual void start(BackgroundWork& work) const = 0;

    /// The caller lays it out.
    DialogForm* form() const { return form_; }
    /// Adds the field for the name of what the job makes, with one that is free.
    void addName(const QString& wanted);
    QString name() const;
    /// Adds the choice of where to train, under what the body has.
    HardwareRow* addHardware();

    void check(int ticket) override;

private:
    OpenProject& project_;
    BackgroundWork& work_;
    QString verb_;
    DialogForm* form_ = new DialogForm;
    QLineEdit* name_ = nullptr;
    HardwareRow* hardware_ = nullptr;
};

} // namespace kinelens
