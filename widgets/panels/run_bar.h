#pragma once

#include "widgets/state/open_project.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace kinelens {

/// The line of main buttons, the choice of runs, and the accuracy of the one in view.
class RunBar : public QWidget {
    Q_OBJECT

public:
    RunBar(OpenProject& project, const QList<QAction*>& buttons);

private:
    void listRuns();
    void showAccuracy();

    OpenProject& project_;
    QComboBox* run_;
    QComboBox* comparison_;
    QLabel* accuracy_;
    QLabel* caveats_;
};

} // namespace kinelens
