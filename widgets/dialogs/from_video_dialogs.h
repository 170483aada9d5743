#pragma once

#include "widgets/dialogs/job_dialog.h"

namespace kinelens {

/// Asks which videos get a stream that is worked out from them.
class FromVideoDialog : public JobDialog {
protected:
    /// `first` is the clip in view.
    FromVideoDialog(const QString& title, const QString& verb, OpenProject& project, BackgroundWork& work,
                    QString first, QWidget* parent);

    VideoChoice choice() const;
    /// Says how many videos are to be done. Throws if none is.
    static QString describe(const Catalog& catalog, const VideoChoice& choice, const QString& role);

private:
    QString first_;
    QLineEdit* where_;
    QComboBox* again_;
};

class PoseDialog : public FromVideoDialog {
public:
    PoseDialog(OpenProject& project, BackgroundWork& work, const QString& first, QWidget* parent);

protected:
    Trial trial() const override;
    void start(BackgroundWork& work) const override { work.startPose(choice(), options()); }

private:
    QLineEdit* addNetwork(const QString& label);
    PoseOptions options() const;

    QSpinBox* people_;
    QLineEdit* detector_;
    QLineEdit* estimator_;
};

class SimulationDialog : public FromVideoDialog {
public:
    SimulationDialog(OpenProject& project, BackgroundWork& work, const QString& first, QWidget* parent);

protected:
    Trial trial() const override;
    void start(BackgroundWork& work) const override { work.startSimulation(choice(), camera()); }

private:
    SimulatedCamera camera() const;

    QSpinBox* threshold_;
    QSpinBox* side_;
};

} // namespace kinelens
