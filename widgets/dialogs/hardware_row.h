#pragma once

#include "widgets/state/background_work.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;

namespace kinelens {

/// Where a dialog's training is to run: on one of this machine's devices, or on a cluster.
class HardwareRow : public QWidget {
    Q_OBJECT

public:
    explicit HardwareRow(OpenProject& project);

    /// Where the work is to be exported, if a cluster is chosen.
    std::optional<QString> jobFolder() const;
    /// Trains here, or exports the work.
    void start(BackgroundWork& work, const std::variant<TrainRequest, SweepRequest>& request) const;

Q_SIGNALS:
    void changed();

private:
    Hardware hardware() const;
    void offer(const QStringList& devices);

    OpenProject& project_;
    QComboBox* device_;
    QSpinBox* atOnce_;
    QCheckBox* fullPrecision_;
    QLineEdit* folder_;
};

} // namespace kinelens
